/* What a user can set for training, and what training records. */
#ifndef KGP_EMBED_SETTINGS_H
#define KGP_EMBED_SETTINGS_H

#include "core/base/pool.h"

/* Within these, one batch ends well inside the time allowed for a cancel. */
#define KGP_MAX_MODEL_DIMENSIONS 2048
#define KGP_MAX_NEGATIVES 2048
#define KGP_MAX_WORD_NEGATIVES 15
#define KGP_MAX_WINDOW 32

typedef enum KgpMetric { KGP_L2, KGP_L1, KGP_DOT, KGP_COSINE, KGP_COMPLEX } KgpMetric; /* see space.h */
typedef enum KgpGraphLoss { KGP_SOFTMAX, KGP_MARGIN } KgpGraphLoss;
typedef enum KgpTextModel { KGP_DBOW, KGP_DM, KGP_WORD_SUM } KgpTextModel;

typedef struct KgpGraphSettings {
    KgpGraphLoss loss;
    KgpMetric metric;
    uint32_t negatives;
    float learning_rate, margin;
    float sharpness;      /* the softmax is over -sharpness * loss */
    float regularization; /* the weight of ComplEx's N3 penalty */
} KgpGraphSettings;

typedef struct KgpTextSettings {
    KgpTextModel model;
    uint32_t negatives, window;
    uint32_t min_count; /* 0 lets the size of the corpus decide */
    uint32_t passes;    /* over a text that is being embedded */
    float learning_rate;
    /* The share of the gap between a document and its entity that each of them closes in one epoch. */
    float document_pull, entity_pull;
} KgpTextSettings;

typedef struct KgpSettings {
    uint32_t dimensions;
    uint32_t epochs; /* 0 until the data's size has decided it */
    uint64_t seed;
    int threads;
    KgpGraphSettings graph;
    KgpTextSettings text;
    uint32_t patience; /* checks on validation triples without a gain, before training stops */
} KgpSettings;

typedef struct KgpEpoch {
    const char *phase;
    uint32_t number; /* from 1 */
    double loss;     /* the mean */
    uint64_t examples;
    double seconds;
} KgpEpoch;

typedef KGP_LIST(KgpEpoch) KgpHistory;

#endif
