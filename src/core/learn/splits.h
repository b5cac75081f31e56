/* Chooses the questions of one oblivious tree, level by level, from histograms of a sample of the rows. */
#ifndef KGP_SPLITS_H
#define KGP_SPLITS_H

#include "core/base/pool.h"

#define KGP_BINS 64

typedef float KgpSlope __attribute__((vector_size(2 * sizeof(float)))); /* gradient, curvature */

typedef struct KgpBinSplit {
    uint32_t feature, bin; /* a later bin sets the level's bit */
    double gain;
} KgpBinSplit;

typedef struct KgpSplitSearch {
    uint32_t features, depth;
    float ridge;
    int threads;
    /* The sample, which the caller fills in for each tree. */
    uint32_t rows, most_rows;
    KgpSlope *slopes;
    uint8_t *bins; /* most_rows for each feature */

    uint32_t level;
    uint8_t *leaves; /* by row: so far */
    /* The rows on the smaller side of the last split. */
    uint32_t counted;
    bool counts_high_side;
    struct KgpCountedRow *counted_rows;
    struct KgpLeafSums *sums; /* by feature and leaf */
    KgpBinSplit *best;        /* by feature */
} KgpSplitSearch;

KgpSplitSearch kgp_split_search(KgpPool *pool, uint32_t features, uint32_t most_rows, uint32_t depth, float ridge,
                                int threads);
void kgp_choose_splits(KgpSplitSearch *search, KgpBinSplit *by_level);

#endif
