/* Predicts an entity's facts in the best way that a model has, for one text or for many on all threads. */
#ifndef KGP_PREDICTION_H
#define KGP_PREDICTION_H

#include "core/model/model.h"

typedef struct KgpPredicted {
    uint32_t role, other;
    float probability; /* NaN for a model that has none */
    KgpText evidence;  /* may be missing */
} KgpPredicted;

typedef KGP_LIST(KgpPredicted) KgpPredictions;

/* One new text. The caller fills in the first part. */
typedef struct KgpCase {
    KgpDescription description;
    KgpText body;       /* what the description was read from; missing if no evidence is wanted */
    KgpRequest request; /* with a k of 0, nothing is predicted */
    /* Facts are predicted if the probability of being new is at least this. With NaN, novelty is not judged. */
    float novelty_threshold;
    /* Asks for the facts that a known entity lacks. The text is then a report about it, and may be empty. */
    bool completes;
    uint32_t subject;

    KgpVerdict verdict;
    KgpPredictions facts; /* best first */
} KgpCase;

/* The results are in the pool. */
void kgp_model_predict(KgpPool *pool, const KgpModel *model, KgpCase *cases, size_t count, int threads);

/* From keys with scores, best first. */
KgpPredictions kgp_list_facts(KgpPool *pool, const KgpTopK *top, bool has_probabilities);
/* The body is what the clues' description was read from. */
void kgp_add_evidence(KgpPool *pool, const KgpModel *model, const KgpClues *clues, KgpText body, KgpPredictions facts);

#endif
