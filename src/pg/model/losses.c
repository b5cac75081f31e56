/* triple_loss, loss_row, loss_stats and rank_triples. */
#include "pg/base/server.h"

#include "core/embed/loss_statistics.h"
#include "core/embed/ranking.h"
#include "pg/base/host.h"
#include "pg/base/options.h"
#include "pg/base/result.h"
#include "pg/base/settings.h"
#include "pg/model/arguments.h"
#include "pg/model/settings.h"

static const float *make_query(const KgpSpace *space, const float *vector, uint32_t role)
{
    float *query = palloc(space->entities.columns * sizeof *query);
    kgp_space_query(space, vector, role, query);
    return query;
}

KGP_FUNCTION(kgp_triple_loss)
{
    KgpOpenModel open = kgp_open_for_triple(
        kgp_name_argument(fcinfo, 0, "model"),
        (KgpTripleKeys){kgp_text_argument(fcinfo, 1), kgp_text_argument(fcinfo, 2), kgp_text_argument(fcinfo, 3)});
    const KgpSpace *space = &open.model->space;
    uint32_t head = kgp_entity_argument(fcinfo, 1, &open), relation = kgp_relation_argument(fcinfo, 2, &open);
    uint32_t tail = kgp_entity_argument(fcinfo, 3, &open), direction = kgp_direction_argument(fcinfo, 4);
    const float *known = kgp_row(&space->entities, direction == KGP_OUT ? head : tail);
    PG_RETURN_FLOAT4(kgp_space_loss(space, make_query(space, known, kgp_role(relation, direction)),
                                    direction == KGP_OUT ? tail : head));
}

KGP_FUNCTION(kgp_loss_row)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_VECTORS);
    const KgpSpace *space = &open.model->space;
    KgpRoleFilter row = kgp_filter_arguments(fcinfo, 2, &open);
    const float *query =
        make_query(space, kgp_embedding_argument(fcinfo, 1, &open), kgp_role(row.relation, row.direction));

    KgpResult result = kgp_result_begin(fcinfo);
    for (uint32_t other = 0; other < space->entities.rows; other++)
        kgp_result_add(&result, KGP_VALUES(kgp_entity_value(open.model, other),
                                           kgp_real_value(kgp_space_loss(space, query, other))));
    return kgp_result_end(&result);
}

KGP_FUNCTION(kgp_loss_stats)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_PRODUCTS);
    KgpPool *pool = kgp_call_pool();
    const uint32_t roles = 2 * kgp_model_relations(open.model);
    const KgpStatistics *rows =
        kgp_loss_statistics(pool, &open.model->space, kgp_embedding_argument(fcinfo, 1, &open),
                            (KgpSparseRow){kgp_identity(pool, roles), .count = roles}, kgp_max_threads);

    KgpResult result = kgp_result_begin(fcinfo);
    for (uint32_t role = 0; role < roles; role++) {
        const KgpStatistics *row = &rows[role];
        kgp_result_add(&result, KGP_VALUES(kgp_relation_value(open.model, role), kgp_direction_value(role),
                                           KGP_STATISTICS_VALUES(row)));
    }
    return kgp_result_end(&result);
}

KGP_FUNCTION(kgp_rank_triples_of_vector)
{
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 5, JSONBOID));
    KgpWeighting weighting = kgp_read_weighting(&options, false);
    kgp_options_finish(&options);
    KgpOpenModel open = kgp_model_argument(fcinfo, (weighting.kind == KGP_UNWEIGHTED ? KGP_VECTORS : KGP_GRAPH) |
                                                       (PG_ARGISNULL(3) ? KGP_PRODUCTS : KGP_FEW_ROWS));
    KgpRanking ranking = {&open.model->space, &open.model->graph, weighting, kgp_filter_arguments(fcinfo, 3, &open),
                          kgp_max_threads};
    size_t k = kgp_limit_argument(fcinfo, 2, "k");
    if (PG_ARGISNULL(1))
        return kgp_result_empty(fcinfo);
    KgpTopK top = kgp_rank_triples(kgp_call_pool(), &ranking, kgp_embedding_argument(fcinfo, 1, &open), k);

    KgpResult result = kgp_result_begin(fcinfo);
    for (size_t i = 0; i < top.best.count; i++) {
        KgpScored cell = top.best.items[i];
        kgp_result_add(&result, KGP_VALUES(kgp_int_value((int64)i + 1),
                                           KGP_FACT_VALUES(open.model, kgp_first(cell.id), kgp_second(cell.id)),
                                           kgp_real_value(-cell.score)));
    }
    return kgp_result_end(&result);
}
