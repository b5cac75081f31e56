#include "pg/base/server.h"

#include "core/graph/splice.h"
#include "pg/base/query.h"
#include "pg/model/rows.h"
#include "pg/vector/vector.h"

enum { POSITION, REVISION, EMBEDDING, KEY, LABEL };

typedef struct Arrival {
    uint32_t row; /* its number, plus one */
    int32_t revision;
} Arrival;

/* Rows come in any order, since sorting them would cost more than reading them. Each says where it belongs. */
typedef struct Rows {
    KgpMatrix *vectors;
    uint32_t before; /* how many the model had */
    Arrival *latest; /* by position */
    KgpStrings keys; /* these three are in order of arrival */
    KgpStrings labels;
    KgpIds owners;
    uint32_t count;
} Rows;

static void copy_vector(KgpValue value, KgpMatrix *vectors, uint32_t position)
{
    const KgpVector *vector = KGP_DATUM_VECTOR(value.datum);
    kgp_require((uint32_t)vector->dimensions == vectors->columns &&
                    kgp_all_within(vector->values, vector->dimensions, KGP_SANE_BOUND),
                "vectors");
    memcpy(kgp_row(vectors, position), vector->values, vector->dimensions * sizeof(float));
}

static void read_row(void *argument, const KgpValue *row)
{
    Rows *rows = argument;
    uint32_t position = DatumGetInt32(row[POSITION].datum);
    kgp_require(position < rows->vectors->rows, "positions");
    Arrival *latest = &rows->latest[position];
    if (latest->row && latest->revision > DatumGetInt32(row[REVISION].datum))
        return;
    *latest = (Arrival){++rows->count, DatumGetInt32(row[REVISION].datum)};
    if (!row[EMBEDDING].is_null)
        copy_vector(row[EMBEDDING], rows->vectors, position);
    if (row[KEY].type == TEXTOID) {
        kgp_strings_add(&rows->keys, kgp_value_text(row[KEY]));
        kgp_strings_add(&rows->labels, kgp_value_text(row[LABEL]));
    } else {
        KGP_PUSH(rows->keys.pool, rows->owners, row[KEY].is_null ? KGP_NONE : (uint32_t)DatumGetInt32(row[KEY].datum));
    }
}

typedef struct Table {
    const char *sql, *columns;
    KgpMatrix *vectors;
    uint32_t width;
    size_t *room;
} Table;

static Rows read_table(const KgpPartStore *store, KgpModel *model, KgpPool *scratch, Table table, uint32_t count)
{
    if (!table.vectors->values)
        *table.vectors = kgp_matrix(model->pool, 0, table.width);
    Rows rows = {table.vectors, table.vectors->rows, .keys.pool = scratch, .labels.pool = scratch};
    kgp_require(count >= rows.before, "counts");
    kgp_add_zero_rows(model->pool, table.vectors, table.room, count);
    rows.latest = KGP_NEW(scratch, Arrival, count);
    /* The constant lets the planner use the index that holds only the rows of updates. */
    const char *sql = psprintf("SELECT position, revision, embedding, %s "
                               "WHERE part = $1[1] AND revision > $2 AND revision <= $3 %s",
                               table.sql, store->after < 0 ? "" : "AND revision > 0");
    kgp_query((KgpQuery){store->workspace, sql,
                         KGP_VALUES(store->parts, kgp_int_value(store->after), kgp_int_value(store->revision)),
                         table.columns},
              read_row, &rows);
    for (uint32_t position = rows.before; position < count; position++)
        kgp_require(rows.latest[position].row, "vectors");
    return rows;
}

static void number_keys(const Rows *rows, KgpDictionary *keys, KgpStrings *labels)
{
    for (uint32_t position = rows->before; position < rows->vectors->rows; position++) {
        uint32_t row = rows->latest[position].row - 1;
        kgp_require(kgp_dictionary_add(keys, kgp_strings_at(&rows->keys, row)) == position, "keys");
        if (labels)
            kgp_strings_add(labels, kgp_strings_at(&rows->labels, row));
        kgp_poll_at(position);
    }
}

void kgp_load_space(const KgpPartStore *store, KgpModel *model, uint32_t entities, uint32_t relations)
{
    KgpPool *scratch = kgp_pool_create(model->pool);
    KgpSpace *space = &model->space;
    space->metric = model->settings.graph.metric;
    model->labels.pool = model->pool;
    Rows rows = read_table(store, model, scratch,
                           (Table){"entity, label FROM @.entity_store", "iivtT", &space->entities,
                                   model->settings.dimensions, &model->room.entities},
                           entities);
    number_keys(&rows, &model->inputs.entities, &model->labels);
    KgpLabelChanges changes = {.texts.pool = scratch};
    for (uint32_t entity = 0; entity < rows.before; entity++)
        if (rows.latest[entity].row)
            kgp_note_label(&changes, entity, kgp_strings_at(&rows.labels, rows.latest[entity].row - 1));
    kgp_model_relabel(model, &changes);

    rows = read_table(store, model, scratch,
                      (Table){"relation, '' FROM @.relation_store", "iivtT", &space->relations,
                              kgp_relation_columns(&model->settings), &model->room.relations},
                      relations);
    number_keys(&rows, &model->inputs.relations, NULL);
    kgp_pool_destroy(scratch);
    kgp_model_finish_space(model);
}

void kgp_load_documents(const KgpPartStore *store, KgpModel *model, uint32_t documents)
{
    KgpPool *scratch = kgp_pool_create(model->pool);
    Rows rows = read_table(store, model, scratch,
                           (Table){"entity_position FROM @.document_store", "iiVI", &model->document_vectors,
                                   model->settings.dimensions, &model->room.documents},
                           documents);
    KgpIds owners = {model->document_owners, rows.before, rows.before};
    model->document_owners = KGP_EXTEND(model->pool, owners, NULL, documents - rows.before);
    for (uint32_t position = rows.before; position < documents; position++) {
        uint32_t owner = model->document_owners[position] = rows.owners.items[rows.latest[position].row - 1];
        kgp_require(owner < kgp_model_entities(model) || owner == KGP_NONE, "documents");
    }
    kgp_pool_destroy(scratch);
}

typedef struct Lookup {
    const KgpPartStore *store;
    KgpText key;
    KgpDictionary *keys;
    KgpMatrix *vectors;
    int32 latest;
} Lookup;

static void read_match(void *argument, const KgpValue *row)
{
    Lookup *lookup = argument;
    const int32 revision = DatumGetInt32(row[1].datum);
    if (memcmp(DatumGetUUIDP(row[0].datum), DatumGetUUIDP(lookup->store->parts.datum), sizeof(pg_uuid_t)) != 0 ||
        revision > lookup->store->revision || revision < lookup->latest)
        return;
    lookup->latest = revision;
    copy_vector(row[2], lookup->vectors, kgp_dictionary_add(lookup->keys, lookup->key));
}

/* The query does not name the part. If it did, the planner might read all of the part's index entries to narrow it. */
static void look_up(Lookup lookup, const char *sql)
{
    if (lookup.key.bytes)
        kgp_query((KgpQuery){lookup.store->workspace, sql, KGP_VALUES(kgp_text_value(lookup.key)), "uiv"}, read_match,
                  &lookup);
}

void kgp_load_triple(const KgpPartStore *store, KgpModel *model, KgpTripleKeys keys)
{
    static const char *const by_entity = "SELECT part, revision, embedding FROM @.entity_store WHERE entity = $1";
    KgpSpace *space = &model->space;
    *space = (KgpSpace){model->settings.graph.metric, kgp_matrix(model->pool, 2, model->settings.dimensions),
                        kgp_matrix(model->pool, 1, kgp_relation_columns(&model->settings))};
    look_up((Lookup){store, keys.head, &model->inputs.entities, &space->entities}, by_entity);
    look_up((Lookup){store, keys.tail, &model->inputs.entities, &space->entities}, by_entity);
    look_up((Lookup){store, keys.relation, &model->inputs.relations, &space->relations},
            "SELECT part, revision, embedding FROM @.relation_store WHERE relation = $1");
    kgp_model_finish_space(model);
}
