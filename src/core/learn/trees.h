/*
 * Gradient-boosted trees under the logistic loss. The trees are oblivious: all nodes of one level ask the same
 * question, so a row's leaf is a few comparisons packed into bits, and many rows are scored at once in vector code.
 * At depth 1 they are boosted stumps.
 */
#ifndef KGP_TREES_H
#define KGP_TREES_H

#include <math.h>

#include "core/base/archive.h"
#include "core/numeric/dispatch.h"

#define KGP_MAX_TREE_DEPTH 8
#define KGP_MAX_TREE_FEATURES 256

typedef struct KgpSplit {
    uint32_t feature;
    float threshold; /* a greater value sets the level's bit */
} KgpSplit;

/* A zeroed one has no trees, and adds nothing. */
typedef struct KgpTrees {
    uint32_t depth;
    KGP_LIST(KgpSplit) splits; /* depth for each tree */
    KgpFloats leaves;          /* 2^depth for each tree */
} KgpTrees;

typedef struct KgpExample {
    float offset; /* the logit that the trees correct */
    float weight;
    bool positive;
    bool validates; /* it is not learned from, and decides how many trees are kept */
} KgpExample;

/* For a zeroed one, set pool and width and it is ready. */
typedef struct KgpExamples {
    KgpPool *pool;
    uint32_t width;
    KgpFloats features; /* row by row, all finite */
    KGP_LIST(KgpExample) rows;
} KgpExamples;

void kgp_examples_add(KgpExamples *examples, const float *features, KgpExample example);
void kgp_examples_add_all(KgpExamples *examples, const KgpExamples *more);

typedef struct KgpTreeSettings {
    uint32_t trees, depth;
    float learning_rate;
    float ridge; /* the penalty on a leaf's value */
    uint64_t seed;
    int threads; /* the result does not depend on it */
    KgpStage stage;
} KgpTreeSettings;

KgpTrees kgp_trees_fit(KgpPool *pool, const KgpExamples *examples, const KgpTreeSettings *settings);
void kgp_archive_trees(const KgpArchive *archive, const char *name, KgpTrees *trees, uint32_t width);

typedef struct KgpTreeScorer {
    /* Adds the trees' sum to each row's logit. */
    void (*add)(const KgpTrees *trees, const float *features, uint32_t width, size_t rows, float *logits);
} KgpTreeScorer;

KGP_DECLARE_VARIANTS(KgpTreeScorer, kgp_tree_scorer);
#define kgp_tree_scorer KGP_DISPATCH(kgp_tree_scorer)

static inline float kgp_sigmoid(float logit)
{
    return 1 / (1 + expf(-logit));
}

/* The probability is first brought within [margin, 1 - margin]. */
static inline float kgp_logit(float probability, float margin)
{
    float kept = fminf(fmaxf(probability, margin), 1 - margin);
    return logf(kept / (1 - kept));
}

#endif
