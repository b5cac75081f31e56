#include "core/numeric/statistics.h"

#include <math.h>

#include "core/base/sort.h"
#include "core/numeric/kernels.h"
#include "core/numeric/statistics_steps.h"

#define BINS 4096
#define BLOCK 512

static const double levels[KGP_QUANTILES] = {0.1, 0.25, 0.5, 0.75, 0.9};

/* Sums run over short blocks in floats, and across blocks in doubles. */
static void find_moments(KgpStatistics *result, const float *values, size_t count)
{
    double sum = 0, squares = 0, cubes = 0, weights = 0, weighted = 0;
    for (size_t first = 0; first < count; first += BLOCK) {
        const KgpPowerSums sums =
            kgp_statistics_steps->sum_gaps(values + first, KGP_MIN(BLOCK, count - first), result->min);
        sum += sums.plain;
        weights += sums.weights;
        weighted += sums.weighted;
    }
    result->mean = (float)(result->min + sum / (double)count);
    result->entropy = (float)(log(weights) + weighted / weights);

    float range = result->max - result->min, unit = range > 1e-30F ? 1 / range : 0;
    for (size_t first = 0; first < count; first += BLOCK) {
        const KgpPowerSums sums =
            kgp_statistics_steps->sum_powers(values + first, KGP_MIN(BLOCK, count - first), result->mean, unit);
        squares += sums.squares / (double)count;
        cubes += sums.cubes / (double)count;
    }
    result->variance = (float)(squares * range * range);
    result->skew = squares > 0 ? (float)(cubes / pow(squares, 1.5)) : 0;
}

/* A histogram says which bins hold the wanted ranks, and only their values are sorted. */
static void find_quantiles(KgpPool *pool, KgpStatistics *result, const float *values, size_t count)
{
    const float range = result->max - result->min, bins = (float)KGP_MIN(BINS, count);
    const float scale = range > 1e-30F ? (bins - 1) / range : 0;
    uint32_t sizes[BINS];
    memset(sizes, 0, KGP_MIN(BINS, count) * sizeof *sizes);
    kgp_statistics_steps->count_bins(values, count, result->min, scale, sizes);
    /* Each quantile lies between the value at its rank and the next. */
    KgpBinRange wanted[KGP_QUANTILES];
    size_t skipped[KGP_QUANTILES], kept = 0;
    for (size_t q = 0, bin = 0, before = 0, covered = 0; q < KGP_QUANTILES; q++) {
        const size_t rank = (size_t)(levels[q] * (double)(count - 1));
        while (before + sizes[bin] <= rank)
            before += sizes[bin++];
        size_t next = bin, reached = before;
        while (reached <= KGP_MIN(rank + 1, count - 1))
            reached += sizes[next++];
        wanted[q] = (KgpBinRange){(int32_t)bin, (int32_t)next - 1};
        kept += reached - KGP_MAX(before, covered);
        covered = reached;
        skipped[q] = reached - kept;
    }

    uint64_t *keys = KGP_NEW(pool, uint64_t, kept);
    kgp_statistics_steps->select(values, count, result->min, scale, wanted, keys);
    kgp_sort_keys(pool, keys, kept);
    for (int q = 0; q < KGP_QUANTILES; q++) {
        double position = levels[q] * (double)(count - 1);
        size_t at = (size_t)position - skipped[q];
        double low = kgp_key_float(keys[at]), high = kgp_key_float(keys[KGP_MIN(at + 1, kept - 1)]);
        result->quantiles[q] = (float)(low + (high - low) * (position - floor(position)));
    }
    kgp_free(keys);
}

KgpStatistics kgp_statistics(KgpPool *pool, const float *values, size_t count)
{
    KgpStatistics result = {0};
    kgp_kernels->extremes(values, count, &result.min, &result.max);
    find_moments(&result, values, count);
    find_quantiles(pool, &result, values, count);
    return result;
}
