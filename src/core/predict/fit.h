/* Trains the predictor's rankers, and measures them on entities that they have not seen. */
#ifndef KGP_FIT_H
#define KGP_FIT_H

#include "core/predict/guide.h"
#include "core/predict/scorecard.h"

/* Counts of the held-out entities' facts with one role. */
typedef struct KgpRoleScore {
    uint32_t truths, answers, correct, baseline_correct;
} KgpRoleScore;

/* Means over the held-out entities, at KGP_HELD_OUT_K. All NaN if there were none. */
typedef struct KgpHeldOut {
    uint32_t entities;
    KgpMeans scores;
    KgpMeans baseline; /* of always answering with the commonest facts */
    KgpBin bins[KGP_CALIBRATION_BINS];
    KgpRoleScore *by_role; /* NULL without a predictor */
} KgpHeldOut;

typedef struct KgpFitted {
    KgpRankers rankers;
    KgpGuideModel guide;
    KgpRanker completer;
    KgpHeldOut held_out;
} KgpFitted;

/* Another learner that needs entities which the vectors have not seen. It is lent the first fold. */
typedef struct KgpFoldUser {
    void (*use)(void *context, const KgpFold *fold, KgpStage stage);
    void *context;
} KgpFoldUser;

KgpFitted kgp_fit_rankers(KgpPool *pool, const KgpInputs *inputs, const KgpGraph *graph, const KgpSettings *settings,
                          KgpFoldUser guest, KgpStage stage);

#endif
