/* predict_triples. */
#include "pg/base/server.h"

#include "core/model/prediction.h"
#include "pg/base/host.h"
#include "pg/base/result.h"
#include "pg/base/settings.h"
#include "pg/model/arguments.h"

enum { MODEL, BODY, K, LABEL, RELATION, DIRECTION, MIN_PROBABILITY };

static float min_probability(FunctionCallInfo fcinfo, const KgpOpenModel *open)
{
    if (PG_ARGISNULL(MIN_PROBABILITY))
        return 0;
    double least = PG_GETARG_FLOAT8(MIN_PROBABILITY);
    if (!(least >= 0 && least <= 1))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("argument \"min_probability\" must be from 0 to 1"));
    kgp_require_predictor(open, "min_probability");
    return (float)least;
}

KGP_FUNCTION(kgp_predict_triples)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_PREDICTOR);
    KgpPool *pool = kgp_call_pool();
    KgpText body = kgp_text_argument(fcinfo, BODY);
    KgpRequest request = {kgp_limit_argument(fcinfo, K, "k"), kgp_filter_arguments(fcinfo, RELATION, &open),
                          min_probability(fcinfo, &open)};
    KgpCase item = {kgp_describe(pool, &open, body, kgp_text_argument(fcinfo, LABEL)), body, request, NAN};
    kgp_model_predict(pool, open.model, &item, 1, kgp_max_threads);

    KgpResult result = kgp_result_begin(fcinfo);
    for (size_t i = 0; i < item.count; i++) {
        KgpPredicted fact = item.facts[i];
        kgp_result_add(&result,
                       KGP_VALUES(kgp_int_value((int64)i + 1), KGP_FACT_VALUES(open.model, fact.role, fact.other),
                                  kgp_real_value(fact.probability), kgp_text_value(fact.evidence)));
    }
    return kgp_result_end(&result);
}
