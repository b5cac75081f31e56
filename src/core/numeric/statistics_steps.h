/* The inner loops of statistics.c, for each instruction set. */
#ifndef KGP_STATISTICS_STEPS_H
#define KGP_STATISTICS_STEPS_H

#include "core/numeric/dispatch.h"
#include "core/numeric/statistics.h"

/* Sums over some values. */
typedef struct KgpPowerSums {
    float plain, weights, weighted; /* of x, e^-x and x e^-x, for x = value - least */
    float squares, cubes;           /* of (value - centre) * unit */
} KgpPowerSums;

typedef struct KgpBinRange {
    int32_t first, last;
} KgpBinRange;

/* A value's bin is (value - least) * scale, rounded down. */
typedef struct KgpStatisticsSteps {
    KgpPowerSums (*sum_gaps)(const float *values, size_t count, float least);
    KgpPowerSums (*sum_powers)(const float *values, size_t count, float centre, float unit);
    void (*count_bins)(const float *values, size_t count, float least, float scale, uint32_t *sizes);
    /* Writes kgp_float_key of each value that lies in one of the ranges. */
    void (*select)(const float *values, size_t count, float least, float scale, const KgpBinRange ranges[KGP_QUANTILES],
                   uint64_t *keys);
} KgpStatisticsSteps;

KGP_DECLARE_VARIANTS(KgpStatisticsSteps, kgp_statistics_steps);
#define kgp_statistics_steps KGP_DISPATCH(kgp_statistics_steps)

#endif
