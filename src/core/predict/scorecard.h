/* Scores predicted facts against the truth, entity by entity, and gives the baseline to hold them against. */
#ifndef KGP_SCORECARD_H
#define KGP_SCORECARD_H

#include "core/graph/graph.h"
#include "core/numeric/topk.h"

#define KGP_CALIBRATION_BINS 10

/* The answers whose probability lies in one tenth of the range. */
typedef struct KgpBin {
    uint32_t answers, correct;
    double probabilities; /* their sum */
} KgpBin;

/* A zeroed one is empty. */
typedef struct KgpScorecard {
    uint32_t entities;
    double precisions, recalls;
    uint32_t hits; /* of the current entity */
    double probabilities, squared_errors;
    KgpBin bins[KGP_CALIBRATION_BINS];
} KgpScorecard;

/* Score each of an entity's answers, then the entity. The probability may be NaN. */
void kgp_score_answer(KgpScorecard *card, bool is_true, float probability);
void kgp_score_entity(KgpScorecard *card, size_t k, uint32_t truths); /* a missing answer counts as a wrong one */

/* NaN where there was nothing to average. */
typedef struct KgpMeans {
    double precision, recall, calibration_error, brier;
} KgpMeans;

KgpMeans kgp_scorecard_means(const KgpScorecard *card);

KgpTopK kgp_commonest_facts(KgpPool *pool, const KgpGraph *graph, size_t k); /* as keys, commonest first */

#endif
