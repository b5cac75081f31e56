#include "pg/base/server.h"

#include "access/xact.h"
#include "utils/datum.h"
#include "utils/snapmgr.h"

#include "pg/base/cache.h"
#include "pg/base/query.h"
#include "pg/base/stemmer.h"
#include "pg/model/load.h"
#include "pg/model/settings.h"
#include "pg/model/store.h"
#include "pg/vector/vector.h"

typedef struct Loaded {
    KgpModel model;
    unsigned sections;
    const char *method, *language;
    KgpValue parts;
    uint32_t entities, relations, documents;
    uint64 triples;
} Loaded;

/* Everything that decides which rows a query sees, and whether the caller may see them. */
typedef struct Viewpoint {
    Oid user;
    LocalTransactionId transaction;
    SubTransactionId subtransaction;
    TimestampTz statement;
    TransactionId xmin, xmax;
    uint32 running;
    CommandId command;
} Viewpoint;

/* The last answer, which spares a query for each row when a function is called over a table. */
static struct {
    Viewpoint viewpoint;
    char name[512];
    Oid table;
    pg_uuid_t version;
} last_found;

static bool is_last_found(const Viewpoint *now, const char *name)
{
    const Viewpoint *then = &last_found.viewpoint;
    return now->user == then->user && now->transaction == then->transaction &&
           now->subtransaction == then->subtransaction && now->statement == then->statement &&
           now->xmin == then->xmin && now->xmax == then->xmax && now->running == then->running &&
           now->command == then->command && strcmp(name, last_found.name) == 0;
}

static KgpCached *find_version(KgpName name)
{
    Snapshot snapshot = GetActiveSnapshot();
    Viewpoint viewpoint = {GetUserId(),
                           KGP_LOCAL_TRANSACTION_ID,
                           GetCurrentSubTransactionId(),
                           GetCurrentStatementStartTimestamp(),
                           snapshot->xmin,
                           snapshot->xmax,
                           snapshot->xcnt + snapshot->subxcnt,
                           snapshot->curcid};
    const char *full_name = kgp_full_name(name);
    if (!is_last_found(&viewpoint, full_name)) {
        Oid table = kgp_workspace_table(name.workspace, KGP_MODEL_TABLE);
        KgpValue version;
        /* The second branch returns nothing. It has the server check the privileges that cached parts were read by. */
        KgpQuery query = {name.workspace,
                          "SELECT version FROM @.model_store WHERE name = $1 UNION ALL "
                          "SELECT NULL FROM @.entity_store e, @.relation_store r, @.document_store d, @.array_store a "
                          "WHERE false AND (e, r, d, a) IS NULL",
                          KGP_VALUES(kgp_cstring_value(name.name)), "u"};
        if (!OidIsValid(table) || !kgp_query_row(query, &version))
            kgp_report_missing(name, KGP_MODEL_TABLE);
        last_found.viewpoint = viewpoint;
        last_found.table = table;
        last_found.version = *DatumGetUUIDP(version.datum);
        strlcpy(last_found.name, full_name, sizeof last_found.name);
    }
    return kgp_cache_get(last_found.table, name.name, &last_found.version);
}

static const char *keep_string(KgpPool *pool, const char *string)
{
    return string ? kgp_duplicate(pool, string, strlen(string) + 1, 1) : NULL;
}

static Loaded *load_header(KgpName name, KgpPool *pool)
{
    enum { METHOD, OPTIONS, PARTS, ENTITIES, RELATIONS, DOCUMENTS, TRIPLES, COLUMNS };
    KgpValue row[COLUMNS];
    kgp_require(
        kgp_query_row((KgpQuery){name.workspace,
                                 "SELECT method, options, parts::uuid[], entities, relations, documents, triples "
                                 "FROM @.model_store WHERE name = $1",
                                 KGP_VALUES(kgp_cstring_value(name.name)), "tjxiiil"},
                      row),
        "models");
    Loaded *loaded = KGP_NEW(pool, Loaded, 1);
    loaded->method = keep_string(pool, TextDatumGetCString(row[METHOD].datum));
    loaded->entities = DatumGetInt32(row[ENTITIES].datum);
    loaded->relations = DatumGetInt32(row[RELATIONS].datum);
    loaded->documents = DatumGetInt32(row[DOCUMENTS].datum);
    loaded->triples = DatumGetInt64(row[TRIPLES].datum);
    kgp_require(loaded->entities - 1 < KGP_MAX_ENTITIES && loaded->relations - 1 < KGP_MAX_RELATIONS &&
                    loaded->documents <= KGP_MAX_STRINGS,
                "counts");
    const void *parts = DatumGetPointer(row[PARTS].datum);
    loaded->parts = kgp_value(UUIDARRAYOID, PointerGetDatum(kgp_duplicate(pool, parts, VARSIZE(parts), 1)));

    loaded->model = kgp_new_model(pool, loaded->method, loaded->documents > 0);
    KgpOptions options = kgp_options(row[OPTIONS]);
    loaded->language = keep_string(pool, kgp_read_settings(&options, &loaded->model));
    return loaded;
}

/* Rows come in any order, since sorting them would cost more than reading them. Each says where it belongs. */
typedef struct Rows {
    KgpMatrix vectors;
    uint32_t *arrival; /* by position: its row's number, plus one */
    KgpStrings keys;   /* these three are in order of arrival */
    KgpStrings labels;
    KgpIds owners;
    uint32_t count;
} Rows;

static void read_vector_row(void *argument, const KgpValue *row)
{
    Rows *rows = argument;
    uint32_t position = DatumGetInt32(row[0].datum);
    kgp_require(position < rows->vectors.rows && !rows->arrival[position], "positions");
    rows->arrival[position] = ++rows->count;
    if (!row[1].is_null) {
        const KgpVector *vector = KGP_DATUM_VECTOR(row[1].datum);
        kgp_require((uint32_t)vector->dimensions == rows->vectors.columns &&
                        kgp_all_within(vector->values, vector->dimensions, KGP_SANE_BOUND),
                    "vectors");
        memcpy(kgp_row(&rows->vectors, position), vector->values, vector->dimensions * sizeof(float));
    }
    if (row[2].type == TEXTOID) {
        kgp_strings_add(&rows->keys, kgp_value_text(row[2]));
        kgp_strings_add(&rows->labels, kgp_value_text(row[3]));
    } else {
        KGP_PUSH(rows->keys.pool, rows->owners, row[2].is_null ? KGP_NONE : (uint32_t)DatumGetInt32(row[2].datum));
    }
}

static Rows read_vectors(const char *workspace, const Loaded *loaded, KgpPool *scratch, const char *sql,
                         const char *columns, uint32_t count)
{
    Rows rows = {kgp_matrix(loaded->model.pool, count, loaded->model.settings.dimensions),
                 KGP_NEW(scratch, uint32_t, count), .keys.pool = scratch, .labels.pool = scratch};
    kgp_query((KgpQuery){workspace, psprintf("SELECT position, embedding, %s WHERE part = ANY ($1)", sql),
                         KGP_VALUES(loaded->parts), columns},
              read_vector_row, &rows);
    kgp_require(rows.count == count, "vectors");
    return rows;
}

static void number_keys(const Rows *rows, KgpDictionary *keys, KgpStrings *labels)
{
    for (uint32_t position = 0; position < rows->count; position++) {
        uint32_t row = rows->arrival[position] - 1;
        kgp_require(kgp_dictionary_add(keys, kgp_strings_at(&rows->keys, row)) == position, "keys");
        if (labels)
            kgp_strings_add(labels, kgp_strings_at(&rows->labels, row));
        kgp_poll_at(position);
    }
}

static void load_space(const char *workspace, Loaded *loaded, KgpPool *scratch)
{
    KgpModel *model = &loaded->model;
    Rows entities =
        read_vectors(workspace, loaded, scratch, "entity, label FROM @.entity_store", "ivtT", loaded->entities);
    Rows relations =
        read_vectors(workspace, loaded, scratch, "relation, '' FROM @.relation_store", "ivtT", loaded->relations);
    model->labels.pool = model->pool;
    number_keys(&entities, &model->inputs.entities, &model->labels);
    number_keys(&relations, &model->inputs.relations, NULL);
    model->space = (KgpSpace){model->settings.graph.metric, entities.vectors, relations.vectors};
    kgp_space_finish(model->pool, &model->space);
}

static void load_documents(const char *workspace, Loaded *loaded, KgpPool *scratch)
{
    KgpModel *model = &loaded->model;
    Rows rows =
        read_vectors(workspace, loaded, scratch, "entity_position FROM @.document_store", "iVI", loaded->documents);
    model->document_vectors = rows.vectors;
    model->document_owners = KGP_NEW(model->pool, uint32_t, rows.count);
    for (uint32_t position = 0, before = 0; position < rows.count; position++) {
        uint32_t owner = rows.owners.items[rows.arrival[position] - 1];
        kgp_require(owner >= before && (owner < loaded->entities || owner == KGP_NONE), "documents");
        model->document_owners[position] = before = owner;
    }
}

static void load_sections(const char *workspace, Loaded *loaded, unsigned sections)
{
    KgpPool *scratch = kgp_pool_create(loaded->model.pool);
    if (sections & KGP_VECTORS)
        load_space(workspace, loaded, scratch);
    if (sections & KGP_DOCUMENTS)
        load_documents(workspace, loaded, scratch);
    kgp_pool_destroy(scratch);
    KgpPartStore store = {workspace, loaded->parts};
    KgpArchive archive = kgp_loading_archive(&store, loaded->model.pool);
    kgp_archive_model(&archive, &loaded->model, sections);
    kgp_require(!(sections & KGP_GRAPH) || loaded->model.inputs.triples.count == loaded->triples, "triples");
    loaded->sections |= sections;
}

KgpOpenModel kgp_open_model(KgpName name, unsigned sections)
{
    KgpCached *cached = find_version(name);
    if (!cached->value)
        cached->value = load_header(name, cached->pool);
    Loaded *loaded = cached->value;
    bool needs_text = sections & ~(KGP_VECTORS | KGP_GRAPH);
    if (needs_text && !loaded->language)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("model \"%s\" cannot read text", kgp_full_name(name)),
                errdetail("It was trained on the graph alone, with method %s.", loaded->method),
                errhint("Train with documents, and the method auto or kade."));
    if (sections & KGP_PREDICTOR)
        sections |= KGP_GRAPH | KGP_TEXT;
    if (!loaded->model.has_predictor)
        sections &= ~KGP_PREDICTOR;
    unsigned missing = (sections | KGP_VECTORS) & ~loaded->sections;
    if (missing) {
        cached->changing = true;
        load_sections(name.workspace, loaded, missing);
        cached->changing = false;
    }
    return (KgpOpenModel){name, &loaded->model, needs_text ? kgp_stemmer(loaded->language) : (KgpStemmer){NULL}};
}

KgpOpenModel kgp_open_locked_model(KgpName name, const char *table, unsigned sections)
{
    Oid locked = kgp_workspace_table(name.workspace, table);
    if (OidIsValid(locked))
        kgp_lock_name(name, locked);
    CommandCounterIncrement();
    PushActiveSnapshot(GetTransactionSnapshot());
    KgpOpenModel open = kgp_open_model(name, sections);
    PopActiveSnapshot();
    return open;
}
