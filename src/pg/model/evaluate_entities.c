/* evaluate_entities. */
#include "pg/base/server.h"

#include "core/predict/scorecard.h"
#include "core/text/mask.h"
#include "pg/base/host.h"
#include "pg/base/options.h"
#include "pg/base/progress.h"
#include "pg/base/result.h"
#include "pg/model/arguments.h"
#include "pg/model/documents.h"
#include "pg/model/truths.h"

typedef struct Evaluation {
    const KgpModel *model;
    KgpDocuments documents;
    size_t k;
    bool masks;
    KgpDictionary entities; /* the documents' new ones */
    KgpNumbering *truths;   /* by entity */
    KgpTopK commonest;
    KgpScorecard scores, baseline;
} Evaluation;

/* KGP_NONE if the document is skipped. */
static uint32_t entity_of(const Evaluation *evaluation, uint32_t document)
{
    uint32_t entity =
        kgp_dictionary_find(&evaluation->entities, kgp_strings_at(&evaluation->documents.entities, document));
    return entity != KGP_NONE && evaluation->truths[entity].keys.count > 0 ? entity : KGP_NONE;
}

static bool is_true(const Evaluation *evaluation, uint32_t entity, uint64_t key)
{
    return kgp_numbering_find(&evaluation->truths[entity], key) != KGP_NONE;
}

static void prepare(void *argument, uint32_t document, KgpCase *item, KgpText *label, KgpPool *pool)
{
    const Evaluation *evaluation = argument;
    item->request = (KgpRequest){entity_of(evaluation, document) == KGP_NONE ? 0 : evaluation->k, KGP_ALL_ROLES};
    item->novelty_threshold = NAN;
    if (evaluation->masks) {
        item->body = kgp_mask_label(pool, item->body, *label);
        *label = (KgpText){NULL, 0};
    }
}

static void finish(void *argument, uint32_t first, const KgpCase *cases, uint32_t count)
{
    Evaluation *evaluation = argument;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t entity = entity_of(evaluation, first + i);
        if (entity == KGP_NONE)
            continue;
        for (const KgpPredicted *fact = cases[i].facts.items; fact != cases[i].facts.items + cases[i].facts.count;
             fact++)
            kgp_score_answer(&evaluation->scores, is_true(evaluation, entity, kgp_pair(fact->role, fact->other)),
                             fact->probability);
        for (size_t j = 0; j < evaluation->commonest.best.count; j++)
            kgp_score_answer(&evaluation->baseline, is_true(evaluation, entity, evaluation->commonest.best.items[j].id),
                             NAN);
        kgp_score_entity(&evaluation->scores, evaluation->k, (uint32_t)evaluation->truths[entity].keys.count);
        kgp_score_entity(&evaluation->baseline, evaluation->k, (uint32_t)evaluation->truths[entity].keys.count);
        CHECK_FOR_INTERRUPTS();
    }
}

KGP_FUNCTION(kgp_evaluate_entities)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_PREDICTOR);
    kgp_require_argument(fcinfo, 1, "documents");
    kgp_require_argument(fcinfo, 2, "triples");
    if (PG_ARGISNULL(3) || PG_GETARG_INT32(3) < 1)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("argument \"k\" must be at least 1"));
    KgpPool *pool = kgp_call_pool();
    Evaluation evaluation = {open.model, .k = PG_GETARG_INT32(3), .entities = kgp_dictionary(pool)};
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 4, JSONBOID));
    evaluation.masks = kgp_option_boolean(&options, "mask", false);
    int threads = kgp_option_threads(&options);
    kgp_options_finish(&options);

    kgp_progress_begin("evaluate_entities", false);
    evaluation.documents = kgp_read_documents(pool, kgp_text_argument(fcinfo, 1));
    const int64 already_known = kgp_find_new_entities(&evaluation.documents, open.model, &evaluation.entities);
    evaluation.truths =
        kgp_read_truths(pool, open.model, &evaluation.entities, "triples", kgp_text_argument(fcinfo, 2));
    evaluation.commonest = kgp_commonest_facts(pool, &open.model->graph, evaluation.k);
    kgp_predict_documents(pool, &open, &evaluation.documents,
                          (KgpBatchWork){prepare, finish, &evaluation, threads, false});
    kgp_progress_end();

    KgpMeans scores = kgp_scorecard_means(&evaluation.scores), baseline = kgp_scorecard_means(&evaluation.baseline);
    int64 scored = evaluation.scores.entities;
    return kgp_result_row(fcinfo,
                          KGP_VALUES(kgp_bigint_value(scored), kgp_bigint_value(already_known),
                                     kgp_bigint_value(evaluation.documents.count - scored - already_known),
                                     kgp_double_value(scores.precision), kgp_double_value(scores.recall),
                                     kgp_double_value(baseline.precision), kgp_double_value(baseline.recall),
                                     kgp_double_value(scores.calibration_error), kgp_double_value(scores.brier)));
}
