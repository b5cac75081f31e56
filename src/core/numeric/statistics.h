/* The summary of a list of distances or losses that the paper's classifiers read. */
#ifndef KGP_STATISTICS_H
#define KGP_STATISTICS_H

#include <assert.h>
#include <string.h>

#include "core/base/pool.h"

#define KGP_QUANTILES 5 /* at 0.1, 0.25, 0.5, 0.75 and 0.9, interpolated as by percentile_cont */

typedef struct KgpStatistics {
    float mean, variance, min, max; /* the variance and the skew are the population's */
    float quantiles[KGP_QUANTILES];
    float entropy; /* in nats, of probabilities in proportion to e^-value */
    float skew;    /* 0 if all values are equal */
} KgpStatistics;

#define KGP_STATISTICS (KGP_QUANTILES + 6)

static inline void kgp_list_statistics(const KgpStatistics *statistics, float values[KGP_STATISTICS])
{
    static_assert(sizeof *statistics == KGP_STATISTICS * sizeof(float), "the statistics are floats alone");
    memcpy(values, statistics, sizeof *statistics);
}

/* The values are finite, and there is at least one. The pool lends scratch space. */
KgpStatistics kgp_statistics(KgpPool *pool, const float *values, size_t count);

#endif
