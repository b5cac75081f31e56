#include "pg/base/server.h"

#include "core/numeric/kernels.h"
#include "pg/base/host.h"
#include "pg/base/query.h"
#include "pg/model/arguments.h"
#include "pg/model/store.h"
#include "pg/vector/vector.h"

static KgpValue row_value(const KgpMatrix *matrix, uint32_t row)
{
    return kgp_vector_value(kgp_row(matrix, row), matrix->columns);
}

static KgpInserter insert_into(const KgpPartStore *store, const char *table, const char *arrays)
{
    return kgp_insert_begin(store->workspace, psprintf("INSERT INTO @.%s SELECT $1, * FROM unnest(%s)", table, arrays),
                            KGP_VALUES(store->parts));
}

/* For the tables whose rows have a revision. */
static KgpInserter append_to(const KgpPartStore *store, const char *table, const char *arrays)
{
    return kgp_insert_begin(store->workspace,
                            psprintf("INSERT INTO @.%s SELECT $1, $2, * FROM unnest(%s)", table, arrays),
                            KGP_VALUES(store->parts, kgp_int_value(store->revision)));
}

static void store_space(const KgpPartStore *store, const KgpModel *model, KgpIds entities, uint32_t first_relation)
{
    KgpInserter rows = append_to(store, "entity_store", "$3, $4, $5, $6");
    for (size_t i = 0; i < entities.count; i++) {
        uint32_t entity = entities.items[i];
        kgp_insert(&rows, KGP_VALUES(kgp_int_value(entity), kgp_entity_value(model, entity),
                                     kgp_label_value(model, entity), row_value(&model->space.entities, entity)));
    }
    kgp_insert_end(&rows);

    rows = append_to(store, "relation_store", "$3, $4, $5");
    for (uint32_t i = first_relation; i < kgp_model_relations(model); i++)
        kgp_insert(&rows, KGP_VALUES(kgp_int_value(i), kgp_text_value(kgp_dictionary_key(&model->inputs.relations, i)),
                                     row_value(&model->space.relations, i)));
    kgp_insert_end(&rows);
}

/* For the relations that those triples have, which are in order of relation. */
static void store_roles(const KgpPartStore *store, const KgpGraph *graph, const KgpTriples *triples)
{
    KgpInserter rows = append_to(store, "role_store", "$3, $4, $5, $6");
    for (size_t i = 0; i < triples->count; i++) {
        const uint32_t relation = triples->items[i].relation;
        if (i == 0 || relation != triples->items[i - 1].relation)
            kgp_insert(&rows, KGP_VALUES(kgp_int_value(relation), kgp_int_value(graph->relation_triples[relation]),
                                         kgp_int_value(kgp_role_holders(graph, kgp_role(relation, KGP_OUT))),
                                         kgp_int_value(kgp_role_holders(graph, kgp_role(relation, KGP_IN)))));
    }
    kgp_insert_end(&rows);
}

static void store_documents(const KgpPartStore *store, const KgpOwnedTexts *documents, const KgpMatrix *vectors,
                            uint32_t first_position)
{
    KgpInserter rows = append_to(store, "document_store", "$3, $4, $5, $6");
    for (uint32_t i = 0; i < vectors->rows; i++) {
        KgpText id = kgp_strings_at(&documents->texts, i);
        uint32_t owner = documents->owners.items[i];
        const float *vector = kgp_row(vectors, i);
        bool has_vector = kgp_kernels->dot(vector, vector, vectors->columns) > 0;
        kgp_insert(&rows, KGP_VALUES(kgp_int_value(first_position + i), kgp_optional_text_value(id),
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

static KgpPartStore new_part(KgpName name)
{
    KgpPartStore store = {name.workspace, kgp_uuid_value()};
    kgp_execute(name.workspace, "INSERT INTO @.part_store VALUES ($1)", KGP_VALUES(store.parts));
    return store;
}

void kgp_store_model(KgpName name, KgpModel *model, const char *method, KgpValue options, double started)
{
    KgpPartStore store = new_part(name);
    KgpArchive archive = kgp_saving_archive(&store);
    const uint32_t entities = kgp_model_entities(model);
    store_space(&store, model, (KgpIds){kgp_identity(model->pool, entities), entities}, 0);
    store_documents(&store, &model->inputs.documents, &model->document_vectors, 0);
    store_roles(&store, &model->graph, &model->inputs.triples);
    store_held_out(&store, model);
    kgp_archive_model(&archive, model, kgp_stored_sections(model));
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

void kgp_store_lessons(KgpName name, KgpLessons *lessons)
{
    KgpPartStore store = new_part(name);
    KgpArchive archive = kgp_saving_archive(&store);
    kgp_archive_lessons(&archive, lessons);
    kgp_execute(name.workspace,
                "UPDATE @.model_store SET version = gen_random_uuid(), parts = ARRAY[parts[1], $2] WHERE name = $1",
                KGP_VALUES(kgp_cstring_value(name.name), store.parts));
    kgp_execute(name.workspace, "SELECT kgpredict._delete_unused_parts($1)",
                KGP_VALUES(kgp_cstring_value(name.workspace)));
}

void kgp_store_update(KgpName name, const KgpDraft *draft, KgpUpdate *update, KgpValue version, double started)
{
    KgpModel *model = draft->model;
    KgpPartStore store = {name.workspace, kgp_value(UUIDOID, UUIDPGetDatum(&draft->trained_part)), draft->revision};
    KgpArchive archive = kgp_saving_archive(&store);
    archive.pool = kgp_call_pool();
    store_space(&store, model, update->entities, update->change.before.relations);
    store_documents(&store, &update->documents, &update->document_vectors, draft->documents);
    store_roles(&store, &model->graph, &update->change.flips);
    kgp_save_change(&archive, model, &update->change);
    kgp_execute(name.workspace,
                "WITH logged AS (INSERT INTO @.update_store SELECT parts[1], $3, version, $4, $5, $6, $7, $8, $9, $10,"
                " $11 FROM @.model_store WHERE name = $1) "
                "UPDATE @.model_store SET version = $2, revision = $3, entities = entities + $4,"
                " relations = relations + $5, triples = triples + $6 - $7, documents = documents + $8 WHERE name = $1",
                KGP_VALUES(kgp_cstring_value(name.name), version, kgp_int_value(draft->revision),
                           KGP_UPDATE_VALUES(model, update), kgp_real_value(kgp_seconds() - started)));
}
