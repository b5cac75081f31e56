/*
 * A trial asks a fold about an entity, and checks the answers against the whole graph. Most trials teach a ranker, some
 * say when to stop adding trees, and the rest calibrate its probabilities and measure it.
 */
#ifndef KGP_TRIALS_H
#define KGP_TRIALS_H

#include "core/predict/fold.h"
#include "core/predict/predictor.h"

#define KGP_HELD_OUT_K 10
#define KGP_CALIBRATED_K 20

typedef enum KgpUse { KGP_TEACHES, KGP_VALIDATES, KGP_MEASURES } KgpUse;

static inline KgpUse kgp_use_of(size_t number)
{
    return number % 8 == 3 ? KGP_MEASURES : number % 16 == 6 ? KGP_VALIDATES : KGP_TEACHES;
}

typedef struct KgpTrial {
    uint32_t entity;
    const KgpFold *fold;
    KgpUse use;
    float weight; /* in teaching */
    KgpDescription description;
    const KgpNeighbour *neighbours; /* kept from one pass to the next, since weighing them takes longest */
    KgpExamples examples;           /* its own, until they are joined in order */
    /* Of a trial that measures: its best facts, with their logits before calibration. */
    KgpScored answers[KGP_HELD_OUT_K];
    size_t answer_count;
} KgpTrial;

typedef struct KgpTrials {
    KgpPool *pool;
    const KgpGraph *graph; /* the whole */
    const KgpSettings *settings;
    KGP_LIST(KgpTrial) list;
} KgpTrials;

static inline bool kgp_is_true(const KgpTrials *trials, const KgpTrial *trial, uint64_t key)
{
    return kgp_has_fact(trials->graph, trial->entity, kgp_first(key), kgp_second(key));
}

/* Runs one trial, on any thread, and ends in kgp_teach or kgp_measure unless there is nothing to go on. */
typedef void (*KgpAttempt)(const void *context, KgpTrial *trial, KgpPool *scratch);

bool kgp_gather_for_trial(const KgpTrials *trials, KgpTrial *trial, KgpPool *scratch,
                          KgpClues *clues); /* as a new entity */
void kgp_teach(const KgpTrials *trials, KgpTrial *trial, const KgpClues *clues, KgpScores scores, uint64_t stream);
void kgp_measure(const KgpTrials *trials, KgpTrial *trial, const KgpTopK *uncalibrated);

/* The settings' seed, threads and stage are filled in here. */
KgpTrees kgp_learn_from_trials(KgpPool *pool, KgpTrials *trials, KgpAttempt attempt, const void *context,
                               uint32_t width, KgpTreeSettings settings, KgpStage stage);
/* With a usual_ceiling of 1, the graph counts as the whole truth. */
KgpCalibration kgp_calibrate_on_trials(KgpTrials *trials, KgpAttempt attempt, const void *context, float usual_ceiling,
                                       KgpStage stage);

#endif
