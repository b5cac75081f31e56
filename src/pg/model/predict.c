/* predict_triples. */
#include "pg/base/server.h"

#include "core/embed/ranking.h"
#include "pg/base/host.h"
#include "pg/base/result.h"
#include "pg/base/settings.h"
#include "pg/model/arguments.h"

KGP_FUNCTION(kgp_predict_triples)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_GRAPH | KGP_TEXT);
    KgpPool *pool = kgp_call_pool();
    KgpRanking ranking = {&open.model->space,
                          &open.model->graph,
                          {KGP_LOG_FREQUENCY},
                          kgp_filter_arguments(fcinfo, 4, &open),
                          kgp_max_threads};
    size_t k = kgp_limit_argument(fcinfo, 2, "k");
    const float *vector = kgp_embed_text(pool, &open, kgp_text_argument(fcinfo, 1));
    if (!vector)
        return kgp_result_empty(fcinfo);
    KgpTopK top = kgp_rank_triples(pool, &ranking, vector, k);

    KgpResult result = kgp_result_begin(fcinfo);
    for (size_t i = 0; i < top.best.count; i++) {
        KgpScored cell = top.best.items[i];
        kgp_result_add(&result, KGP_VALUES(kgp_int_value((int64)i + 1),
                                           KGP_FACT_VALUES(open.model, kgp_first(cell.id), kgp_second(cell.id)),
                                           kgp_null_value(FLOAT4OID), kgp_null_value(TEXTOID)));
    }
    return kgp_result_end(&result);
}
