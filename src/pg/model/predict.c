/* predict_triples and complete_entity. */
#include "pg/base/server.h"

#include "core/model/prediction.h"
#include "pg/base/host.h"
#include "pg/base/result.h"
#include "pg/base/settings.h"
#include "pg/model/arguments.h"
#include "pg/model/rejections.h"

enum { MODEL, BODY, K, LABEL, RELATION, DIRECTION, MIN_PROBABILITY };
enum { ENTITY = BODY, REPORT = LABEL }; /* where complete_entity differs */

static float min_probability(FunctionCallInfo fcinfo, const KgpOpenModel *open)
{
    if (PG_ARGISNULL(MIN_PROBABILITY))
        return 0;
    double least = PG_GETARG_FLOAT8(MIN_PROBABILITY);
    if (!(least >= 0 && least <= 1))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("argument \"min_probability\" must be from 0 to 1"));
    if (!open->model->has_completer)
        kgp_require_predictor(open, "min_probability");
    return (float)least;
}

static KgpRequest request_of(FunctionCallInfo fcinfo, const KgpOpenModel *open)
{
    return (KgpRequest){kgp_limit_argument(fcinfo, K, "k"), kgp_filter_arguments(fcinfo, RELATION, open),
                        min_probability(fcinfo, open)};
}

KGP_FUNCTION(kgp_predict_triples)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_PREDICTOR | (PG_ARGISNULL(RELATION) ? 0 : KGP_FEW_ROWS));
    KgpPool *pool = kgp_call_pool();
    KgpText body = kgp_text_argument(fcinfo, BODY);
    KgpCase item = {kgp_describe(pool, &open, body, kgp_text_argument(fcinfo, LABEL)), body, request_of(fcinfo, &open),
                    NAN};
    kgp_model_predict(pool, open.model, &item, 1, kgp_max_threads);

    KgpResult result = kgp_result_begin(fcinfo);
    for (size_t i = 0; i < item.facts.count; i++) {
        KgpPredicted fact = item.facts.items[i];
        kgp_result_add(&result,
                       KGP_VALUES(kgp_int_value((int64)i + 1), KGP_FACT_VALUES(open.model, fact.role, fact.other),
                                  kgp_real_value(fact.probability), kgp_text_value(fact.evidence)));
    }
    return kgp_result_end(&result);
}

KGP_FUNCTION(kgp_complete_entity)
{
    KgpText report = kgp_text_argument(fcinfo, REPORT);
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_COMPLETER | (report.bytes ? KGP_TEXT : 0));
    KgpCase item = {.body = report, request_of(fcinfo, &open), NAN, .completes = true};
    if (PG_ARGISNULL(ENTITY))
        return kgp_result_empty(fcinfo);
    KgpPool *pool = kgp_call_pool();
    item.subject = kgp_entity_argument(fcinfo, ENTITY, &open);
    if (report.bytes)
        item.description.text = kgp_tokenize(pool, &open, report);
    KgpRejections rejections = kgp_rejections_of(pool, &open, kgp_argument(fcinfo, ENTITY, TEXTOID));
    item.request.rejected = kgp_rejected_facts(&rejections, kgp_text_argument(fcinfo, ENTITY));
    kgp_model_predict(pool, open.model, &item, 1, 1);

    KgpResult result = kgp_result_begin(fcinfo);
    for (size_t i = 0; i < item.facts.count; i++) {
        KgpPredicted fact = item.facts.items[i];
        kgp_result_add(&result,
                       KGP_VALUES(kgp_int_value((int64)i + 1), KGP_FACT_VALUES(open.model, fact.role, fact.other),
                                  kgp_real_value(fact.probability), kgp_text_value(fact.evidence),
                                  KGP_END_VALUES(fact.role, kgp_entity_value(open.model, item.subject),
                                                 kgp_entity_value(open.model, fact.other))));
    }
    return kgp_result_end(&result);
}
