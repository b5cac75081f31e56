/* train_relations and relation_confidence. */
#include "pg/base/server.h"

#include "core/graph/confidence.h"
#include "pg/base/host.h"
#include "pg/base/options.h"
#include "pg/base/progress.h"
#include "pg/model/arguments.h"
#include "pg/model/documents.h"
#include "pg/model/lessons.h"
#include "pg/model/store.h"
#include "pg/model/truths.h"

typedef struct Stored {
    const KgpModel *model;
    KgpStrings bodies;
    KgpKeys roles; /* pairs of an example and a role */
} Stored;

static void read_stored(void *argument, const KgpValue *row)
{
    Stored *stored = argument;
    if (!row[0].is_null)
        kgp_strings_add(&stored->bodies, kgp_value_text(row[0]));
    uint32_t relation = kgp_dictionary_find(&stored->model->inputs.relations, kgp_value_text(row[1]));
    if (relation != KGP_NONE && kgp_strings_count(&stored->bodies))
        KGP_PUSH(stored->bodies.pool, stored->roles,
                 kgp_pair(kgp_strings_count(&stored->bodies) - 1, kgp_role(relation, DatumGetBool(row[2].datum))));
}

uint32_t kgp_teach_relations(const KgpOpenModel *open, KgpLessons *lessons, int threads)
{
    const KgpModel *model = open->model;
    KgpPool *pool = kgp_call_pool();
    Stored stored = {model, {pool}};
    /* A body comes with its first role. They are ordered by content, so the order in which they were given changes
     * nothing. */
    kgp_query(
        (KgpQuery){
            open->name.workspace,
            "SELECT CASE WHEN place = 1 THEN body END, role ->> 'relation', role ->> 'direction' = 'in' "
            "FROM (SELECT * FROM @.relation_example_store WHERE model = $1 ORDER BY kgpredict._key(body), position) e,"
            " jsonb_array_elements(roles) WITH ORDINALITY r (role, place)",
            KGP_VALUES(kgp_cstring_value(open->name.name)), "Ttb", .writes = true},
        read_stored, &stored);
    const uint32_t count = kgp_strings_count(&stored.bodies);
    KgpSparse roles = kgp_sparse_from_pairs(pool, stored.roles.items, stored.roles.count, count, false);
    KgpRelationExamples examples = {kgp_matrix(pool, count, model->settings.dimensions), kgp_sparse(pool)};
    examples.vectors.rows = 0;
    for (uint32_t i = 0; i < count; i++) {
        const KgpSparseRow own = kgp_sparse_row(&roles, i);
        const float *vector = kgp_model_embed(pool, model, kgp_tokenize(pool, open, kgp_strings_at(&stored.bodies, i)));
        if (!vector || own.count == 0)
            continue;
        memcpy(kgp_row(&examples.vectors, examples.vectors.rows++), vector, examples.vectors.stride * sizeof *vector);
        KGP_EXTEND(pool, examples.roles.ids, own.ids, own.count);
        kgp_sparse_end_row(&examples.roles);
    }
    if (examples.vectors.rows)
        lessons->classifiers.relations = kgp_fit_relations(pool, &model->space, &examples, threads, (KgpStage){0, 1});
    return examples.vectors.rows;
}

static void store_examples(const KgpOpenModel *open, const KgpDocuments *documents, const KgpDictionary *entities,
                           const KgpNumbering *truths)
{
    KgpValue model = kgp_cstring_value(open->name.name);
    kgp_execute(open->name.workspace, "DELETE FROM @.relation_example_store WHERE model = $1", KGP_VALUES(model));
    KgpNumbering roles = {kgp_call_pool()};
    KgpInserter rows =
        kgp_insert_begin(open->name.workspace,
                         "INSERT INTO @.relation_example_store AS e SELECT $1, position, max(body),"
                         " jsonb_agg(jsonb_build_object('relation', relation, 'direction', direction)) "
                         "FROM unnest($2, $3, $4, $5) g (position, body, relation, direction) GROUP BY position "
                         "ON CONFLICT (model, position) DO UPDATE SET roles = e.roles || excluded.roles",
                         KGP_VALUES(model));
    for (uint32_t i = 0; i < documents->count; i++) {
        uint32_t entity = kgp_dictionary_find(entities, kgp_strings_at(&documents->entities, i));
        kgp_numbering_clear(&roles);
        for (size_t j = 0; entity != KGP_NONE && j < truths[entity].keys.count; j++)
            kgp_numbering_add(&roles, kgp_first(truths[entity].keys.items[j]));
        for (size_t j = 0; j < roles.keys.count; j++)
            kgp_insert(&rows, KGP_VALUES(kgp_int_value(i),
                                         kgp_text_value(j ? kgp_text("") : kgp_strings_at(&documents->bodies, i)),
                                         kgp_relation_value(open->model, (uint32_t)roles.keys.items[j]),
                                         kgp_direction_value((uint32_t)roles.keys.items[j])));
    }
    kgp_insert_end(&rows);
}

KGP_FUNCTION(kgp_train_relations)
{
    KgpName name = kgp_name_argument(fcinfo, 0, "model");
    kgp_require_argument(fcinfo, 1, "documents");
    kgp_require_argument(fcinfo, 2, "triples");
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 3, JSONBOID));
    int threads = kgp_option_threads(&options);
    kgp_options_finish(&options);
    KgpOpenModel open = kgp_open_locked_model(name, KGP_MODEL_TABLE, KGP_TEXT | KGP_CLASSIFIERS | KGP_PRODUCTS);

    KgpPool *pool = kgp_call_pool();
    kgp_progress_begin("train_relations", false);
    const KgpDocuments documents = kgp_read_documents(pool, kgp_text_argument(fcinfo, 1));
    KgpDictionary entities = kgp_dictionary(pool);
    const uint32_t known = kgp_find_new_entities(&documents, open.model, &entities);
    store_examples(&open, &documents, &entities,
                   kgp_read_truths(pool, open.model, &entities, "triples", kgp_text_argument(fcinfo, 2)));
    KgpLessons lessons = open.model->lessons;
    const uint32_t used = kgp_teach_relations(&open, &lessons, threads);
    if (used == 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("no document can teach the relation classifier"),
                errdetail("Of %u, %u are of entities that the model has. The rest lack a known word, or a triple with "
                          "a known entity.",
                          documents.count, known),
                errhint("Pass texts of entities that were left out of training, with their true triples."));
    kgp_store_lessons(name, &lessons);
    kgp_progress_end();
    return kgp_result_row(
        fcinfo, KGP_VALUES(kgp_int_value(used), kgp_int_value(known), kgp_int_value(documents.count - known - used)));
}

KGP_FUNCTION(kgp_relation_confidence)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_GRAPH);
    const KgpRoleFilter given = kgp_filter_arguments(fcinfo, 1, &open);
    const float *shares =
        kgp_confidences(kgp_call_pool(), &open.model->graph, kgp_role(given.relation, given.direction), SIZE_MAX);
    KgpResult result = kgp_result_begin(fcinfo);
    for (uint32_t role = 0; role < open.model->graph.roles; role++)
        if (shares[role] > 0)
            kgp_result_add(&result, KGP_VALUES(kgp_direction_value(role), kgp_relation_value(open.model, role),
                                               kgp_real_value(shares[role])));
    return kgp_result_end(&result);
}
