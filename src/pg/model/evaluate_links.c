/* evaluate_links. */
#include "pg/base/server.h"

#include "core/embed/links.h"
#include "pg/base/host.h"
#include "pg/base/progress.h"
#include "pg/base/result.h"
#include "pg/base/settings.h"
#include "pg/model/arguments.h"
#include "pg/model/sources.h"

KGP_FUNCTION(kgp_evaluate_links_of_model)
{
    const KgpModel *model = kgp_model_argument(fcinfo, KGP_GRAPH).model;
    kgp_require_argument(fcinfo, 1, "triples");
    KgpPool *pool = kgp_call_pool();
    kgp_progress_begin("evaluate_links", false);
    KgpKnownTriples test = kgp_read_known_triples(pool, &model->inputs, "triples", kgp_text_argument(fcinfo, 1));
    KgpTriples truths = kgp_read_known_triples(pool, &model->inputs, "known", kgp_text_argument(fcinfo, 2)).triples;
    kgp_triples_add_all(pool, &truths, &test.triples);
    KgpGraph known = kgp_known_graph(pool, &model->inputs, &truths);
    KgpLinkScores scores =
        kgp_evaluate_links(pool, &model->space, &test.triples, &known, kgp_max_threads, (KgpStage){0, 1});
    kgp_progress_end();
    return kgp_result_row(fcinfo,
                          KGP_VALUES(kgp_bigint_value((int64)test.triples.count), kgp_bigint_value(test.skipped),
                                     kgp_double_value(scores.reciprocal_rank), kgp_double_value(scores.rank),
                                     kgp_double_value(scores.hits_at_1), kgp_double_value(scores.hits_at_3),
                                     kgp_double_value(scores.hits_at_10), kgp_cstring_value(KGP_LINK_PROTOCOL)));
}
