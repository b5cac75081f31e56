#include "pg/base/server.h"

#include "core/numeric/kernels.h"
#include "pg/base/cache.h"
#include "pg/base/query.h"
#include "pg/model/arguments.h"
#include "pg/model/store.h"
#include "pg/vector/vector.h"

#define CHUNK_BYTES ((size_t)4 << 20)

static void save_array(void *argument, const char *name, KgpText bytes)
{
    const KgpPartStore *store = argument;
    for (size_t at = 0; at < bytes.length; at += CHUNK_BYTES) {
        KgpValue chunk = kgp_bytea_value(bytes.bytes + at, Min(CHUNK_BYTES, bytes.length - at));
        kgp_execute(store->workspace, "INSERT INTO @.array_store VALUES ($1, $2, $3, $4)",
                    KGP_VALUES(store->parts, kgp_cstring_value(name), kgp_int_value((int64)(at / CHUNK_BYTES)), chunk));
        pfree(DatumGetPointer(chunk.datum));
    }
}

typedef struct Loading {
    KgpPool *pool;
    KgpBytes bytes;
    int chunks;
} Loading;

static void load_chunk(void *argument, const KgpValue *row)
{
    Loading *loading = argument;
    kgp_require(DatumGetInt32(row[0].datum) == loading->chunks++, "arrays");
    KGP_RESERVE(loading->pool, loading->bytes, (size_t)DatumGetInt64(row[1].datum) + 1);
    KgpText chunk = kgp_value_bytes(row[2]);
    kgp_append(loading->pool, &loading->bytes, chunk.bytes, chunk.length);
}

static KgpBytes load_array(void *argument, const char *name, KgpPool *pool)
{
    const KgpPartStore *store = argument;
    Loading loading = {pool};
    kgp_query((KgpQuery){store->workspace,
                         "SELECT chunk, sum(octet_length(bytes)) OVER (), bytes FROM @.array_store "
                         "WHERE part = ANY ($1) AND name = $2 ORDER BY chunk",
                         KGP_VALUES(store->parts, kgp_cstring_value(name)), "ily"},
              load_chunk, &loading);
    return loading.bytes;
}

KgpArchive kgp_saving_archive(KgpPartStore *store)
{
    return (KgpArchive){.save = save_array, .store = store};
}

KgpArchive kgp_loading_archive(KgpPartStore *store, KgpPool *pool)
{
    return (KgpArchive){.pool = pool, .load = load_array, .store = store};
}

static KgpValue row_value(const KgpMatrix *matrix, uint32_t row)
{
    return kgp_vector_value(kgp_row(matrix, row), matrix->columns);
}

static KgpInserter insert_into(const KgpPartStore *store, const char *table, const char *arrays)
{
    return kgp_insert_begin(store->workspace, psprintf("INSERT INTO @.%s SELECT $1, * FROM unnest(%s)", table, arrays),
                            KGP_VALUES(store->parts));
}

static void store_space(const KgpPartStore *store, const KgpModel *model)
{
    KgpInserter rows = insert_into(store, "entity_store", "$2, $3, $4, $5");
    for (uint32_t i = 0; i < kgp_model_entities(model); i++)
        kgp_insert(&rows, KGP_VALUES(kgp_int_value(i), kgp_text_value(kgp_dictionary_key(&model->inputs.entities, i)),
                                     kgp_text_value(kgp_model_label(model, i)), row_value(&model->space.entities, i)));
    kgp_insert_end(&rows);

    rows = insert_into(store, "relation_store", "$2, $3, $4");
    for (uint32_t i = 0; i < kgp_model_relations(model); i++)
        kgp_insert(&rows, KGP_VALUES(kgp_int_value(i), kgp_text_value(kgp_dictionary_key(&model->inputs.relations, i)),
                                     row_value(&model->space.relations, i)));
    kgp_insert_end(&rows);
}

static void store_documents(const KgpPartStore *store, const KgpModel *model)
{
    const KgpOwnedTexts *documents = &model->inputs.documents;
    const KgpMatrix *vectors = &model->document_vectors;
    KgpInserter rows = insert_into(store, "document_store", "$2, $3, $4, $5");
    for (uint32_t i = 0; i < vectors->rows; i++) {
        KgpText id = kgp_strings_at(&documents->texts, i);
        uint32_t owner = documents->owners.items[i];
        const float *vector = kgp_row(vectors, i);
        bool has_vector = kgp_kernels->dot(vector, vector, vectors->columns) > 0;
        kgp_insert(&rows, KGP_VALUES(kgp_int_value(i), kgp_optional_text_value(id),
                                     owner == KGP_NONE ? kgp_null_value(INT4OID) : kgp_int_value(owner),
                                     kgp_vector_value(has_vector ? vector : NULL, vectors->columns)));
    }
    kgp_insert_end(&rows);
}

/* Returns the graph's last loss. */
static double store_history(const KgpPartStore *store, const KgpHistory *history)
{
    double loss = NAN;
    KgpInserter rows = insert_into(store, "history_store", "$2, $3, $4, $5, $6");
    for (size_t i = 0; i < history->count; i++) {
        KgpEpoch epoch = history->items[i];
        kgp_insert(&rows,
                   KGP_VALUES(kgp_cstring_value(epoch.phase), kgp_int_value(epoch.number), kgp_real_value(epoch.loss),
                              kgp_bigint_value((int64)epoch.examples), kgp_real_value(epoch.seconds)));
        if (strcmp(epoch.phase, "graph") == 0)
            loss = epoch.loss;
    }
    kgp_insert_end(&rows);
    return loss;
}

static void store_held_out(const KgpPartStore *store, const KgpModel *model)
{
    KgpInserter rows = insert_into(store, "calibration_store", "$2, $3, $4, $5");
    for (int i = 0; i < KGP_CALIBRATION_BINS; i++) {
        KgpBin bin = model->held_out.bins[i];
        if (bin.answers)
            kgp_insert(&rows, KGP_VALUES(kgp_int_value(i), kgp_int_value(bin.answers), kgp_int_value(bin.correct),
                                         kgp_real_value(bin.probabilities / bin.answers)));
    }
    kgp_insert_end(&rows);

    rows = insert_into(store, "accuracy_store", "$2, $3, $4, $5, $6, $7, $8");
    for (uint32_t role = 0; model->held_out.by_role && role < model->graph.roles; role++) {
        KgpRoleScore score = model->held_out.by_role[role];
        if (score.truths || score.answers)
            kgp_insert(&rows,
                       KGP_VALUES(kgp_int_value(role), kgp_relation_value(model, role), kgp_direction_value(role),
                                  kgp_int_value(score.truths), kgp_int_value(score.answers),
                                  kgp_int_value(score.correct), kgp_int_value(score.baseline_correct)));
    }
    kgp_insert_end(&rows);
}

void kgp_store_model(KgpName name, KgpModel *model, const char *method, KgpValue options, double started)
{
    KgpPartStore store = {name.workspace, kgp_uuid_value()};
    KgpArchive archive = kgp_saving_archive(&store);
    store_space(&store, model);
    store_documents(&store, model);
    store_held_out(&store, model);
    kgp_archive_model(&archive, model,
                      KGP_GRAPH | (model->method->embed ? KGP_TEXT : 0) | (model->has_predictor ? KGP_PREDICTOR : 0));
    double loss = store_history(&store, &model->history);
    const KgpHeldOut *held_out = &model->held_out;
    kgp_execute(
        name.workspace,
        "INSERT INTO @.model_store (name, version, parts, method, options, dim, entities, relations, triples,"
        " documents, loss, seconds, held_out_entities, held_out_precision, held_out_recall,"
        " baseline_precision, baseline_recall) "
        "VALUES ($1, gen_random_uuid(), ARRAY[$2], $3, jsonb_strip_nulls($4) || jsonb_build_object('epochs', $5),"
        " $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)",
        KGP_VALUES(kgp_cstring_value(name.name), store.parts, kgp_cstring_value(method), options,
                   kgp_int_value(model->settings.epochs), kgp_int_value(model->settings.dimensions),
                   kgp_int_value(kgp_model_entities(model)), kgp_int_value(kgp_model_relations(model)),
                   kgp_bigint_value((int64)model->inputs.triples.count), kgp_int_value(model->document_vectors.rows),
                   kgp_real_value(loss), kgp_real_value(kgp_seconds() - started), kgp_int_value(held_out->entities),
                   kgp_real_value(held_out->scores.precision), kgp_real_value(held_out->scores.recall),
                   kgp_real_value(held_out->baseline.precision), kgp_real_value(held_out->baseline.recall)));
}

void kgp_store_lesson(KgpName name, KgpLesson *lesson)
{
    KgpPartStore store = {name.workspace, kgp_uuid_value()};
    KgpArchive archive = kgp_saving_archive(&store);
    kgp_archive_lesson(&archive, lesson);
    kgp_execute(name.workspace,
                "WITH earlier AS (DELETE FROM @.array_store a USING @.model_store m"
                " WHERE m.name = $1 AND a.part = ANY (m.parts[2:])) "
                "UPDATE @.model_store SET version = gen_random_uuid(), parts = ARRAY[parts[1], $2] WHERE name = $1",
                KGP_VALUES(kgp_cstring_value(name.name), store.parts));
}

bool kgp_lock_model(KgpName name)
{
    kgp_lock_name(name, kgp_workspace_table(name.workspace, KGP_MODEL_TABLE));
    /* Above READ COMMITTED, the row lock fails at once if the model changed after the snapshot. */
    return kgp_execute(name.workspace, "SELECT FROM @.model_store WHERE name = $1 FOR UPDATE",
                       KGP_VALUES(kgp_cstring_value(name.name))) > 0;
}

void kgp_delete_model(KgpName name)
{
    kgp_execute(name.workspace, "SELECT kgpredict._delete_model($1, $2)",
                KGP_VALUES(kgp_cstring_value(name.workspace), kgp_cstring_value(name.name)));
    kgp_cache_forget(kgp_workspace_table(name.workspace, KGP_MODEL_TABLE), name.name);
}
