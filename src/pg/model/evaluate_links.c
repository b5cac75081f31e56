/* evaluate_links. */
#include "pg/base/server.h"

#include "core/embed/links.h"
#include "pg/base/host.h"
#include "pg/base/progress.h"
#include "pg/base/result.h"
#include "pg/base/settings.h"
#include "pg/model/arguments.h"

typedef struct Collection {
    const KgpInputs *known;
    KgpPool *pool;
    KgpTriples triples;
    KgpDictionary skipped; /* the distinct triples that have an unknown key */
    KgpBytes key;
} Collection;

static void collect(void *argument, const KgpText *row)
{
    Collection *collection = argument;
    const KgpInputs *known = collection->known;
    KgpTriple triple = {kgp_dictionary_find(&known->entities, row[0]), kgp_dictionary_find(&known->relations, row[1]),
                        kgp_dictionary_find(&known->entities, row[2])};
    if (triple.head != KGP_NONE && triple.relation != KGP_NONE && triple.tail != KGP_NONE) {
        kgp_triples_add(collection->pool, &collection->triples, triple);
        return;
    }
    collection->key.count = 0;
    for (int i = 0; i < 3; i++) {
        kgp_append(collection->pool, &collection->key, row[i].bytes, row[i].length);
        kgp_append(collection->pool, &collection->key, "", 1);
    }
    kgp_dictionary_add(&collection->skipped, (KgpText){collection->key.items, collection->key.count});
}

static Collection read_triples(KgpPool *pool, const KgpModel *model, const char *argument, KgpText source)
{
    Collection collection = {&model->inputs, pool, .skipped = kgp_dictionary(pool)};
    kgp_read_source((KgpSource){argument, source, kgp_triple_columns, collect, &collection});
    return collection;
}

KGP_FUNCTION(kgp_evaluate_links_of_model)
{
    const KgpModel *model = kgp_model_argument(fcinfo, KGP_GRAPH).model;
    kgp_require_argument(fcinfo, 1, "triples");
    KgpPool *pool = kgp_call_pool();
    kgp_progress_begin("evaluate_links", false);
    Collection test = read_triples(pool, model, "triples", kgp_text_argument(fcinfo, 1));
    KgpTriples truths = read_triples(pool, model, "known", kgp_text_argument(fcinfo, 2)).triples;
    kgp_triples_sort(pool, &test.triples, kgp_model_relations(model));
    kgp_triples_add_all(pool, &truths, &test.triples);
    kgp_triples_add_all(pool, &truths, &model->inputs.triples);
    kgp_triples_sort(pool, &truths, kgp_model_relations(model));

    KgpGraph known = kgp_graph(pool, &truths, kgp_model_entities(model), kgp_model_relations(model));
    KgpLinkScores scores =
        kgp_evaluate_links(pool, &model->space, &test.triples, &known, kgp_max_threads, (KgpStage){0, 1});
    kgp_progress_end();
    return kgp_result_row(fcinfo,
                          KGP_VALUES(kgp_bigint_value((int64)test.triples.count),
                                     kgp_bigint_value(kgp_dictionary_count(&test.skipped)),
                                     kgp_double_value(scores.reciprocal_rank), kgp_double_value(scores.rank),
                                     kgp_double_value(scores.hits_at_1), kgp_double_value(scores.hits_at_3),
                                     kgp_double_value(scores.hits_at_10), kgp_cstring_value(KGP_LINK_PROTOCOL)));
}
