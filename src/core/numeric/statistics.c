#include "core/numeric/statistics.h"

#include <math.h>

#include "core/base/sort.h"
#include "core/numeric/kernels.h"

#define BINS 1024
#define BLOCK 256

static const double levels[KGP_QUANTILES] = {0.1, 0.25, 0.5, 0.75, 0.9};

/* Sums run over short blocks in floats, and across blocks in doubles. */
static void find_moments(KgpStatistics *result, const float *values, size_t count)
{
    const KgpKernels *kernels = kgp_kernels;
    double sum = 0, squares = 0, cubes = 0, weights = 0, weighted = 0;
    float gaps[BLOCK], work[BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t size = KGP_MIN(BLOCK, count - first);
        for (size_t i = 0; i < size; i++)
            work[i] = gaps[i] = values[first + i] - result->min;
        sum += kernels->sum(gaps, size);
        weights += kernels->exponentials(work, -1, 0, size);
        weighted += kernels->dot(work, gaps, size);
    }
    result->mean = (float)(result->min + sum / (double)count);
    result->entropy = (float)(log(weights) + weighted / weights);

    float range = result->max - result->min, unit = range > 1e-30F ? 1 / range : 0;
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t size = KGP_MIN(BLOCK, count - first);
        for (size_t i = 0; i < size; i++) {
            gaps[i] = (values[first + i] - result->mean) * unit;
            work[i] = gaps[i] * gaps[i];
        }
        squares += kernels->dot(gaps, gaps, size) / (double)count;
        cubes += kernels->dot(work, gaps, size) / (double)count;
    }
    result->variance = (float)(squares * range * range);
    result->skew = squares > 0 ? (float)(cubes / pow(squares, 1.5)) : 0;
}

/* A histogram says which bins hold the wanted ranks, and only their values are sorted. */
static void find_quantiles(KgpPool *pool, KgpStatistics *result, const float *values, size_t count)
{
    float range = result->max - result->min, scale = range > 1e-30F ? (BINS - 1) / range : 0;
    uint32_t sizes[BINS] = {0};
    size_t skipped[KGP_QUANTILES], kept = 0;
    bool wanted[BINS] = {false};
    uint16_t *bins = KGP_NEW(pool, uint16_t, count);
    kgp_kernels->bin(values, count, result->min, scale, bins);
    for (size_t i = 0; i < count; i++)
        sizes[bins[i]]++;
    /* Each quantile lies between the value at its rank and the next. */
    for (size_t q = 0, bin = 0, before = 0; q < KGP_QUANTILES; q++) {
        const size_t rank = (size_t)(levels[q] * (double)(count - 1));
        for (; before + sizes[bin] <= rank; before += sizes[bin++])
            kept += wanted[bin] ? sizes[bin] : 0;
        skipped[q] = before - kept;
        for (size_t next = bin, reached = before; reached <= KGP_MIN(rank + 1, count - 1); reached += sizes[next++])
            wanted[next] = true;
    }

    KgpKeys chosen = {0};
    KGP_RESERVE(pool, chosen, count / 16);
    for (size_t i = 0; i < count; i++)
        if (wanted[bins[i]])
            KGP_PUSH(pool, chosen, kgp_float_key(values[i]));
    kgp_free(bins);
    uint64_t *keys = chosen.items;
    kgp_sort_keys(pool, keys, chosen.count);
    for (int q = 0; q < KGP_QUANTILES; q++) {
        double position = levels[q] * (double)(count - 1);
        size_t at = (size_t)position - skipped[q];
        double low = kgp_key_float(keys[at]), high = kgp_key_float(keys[KGP_MIN(at + 1, chosen.count - 1)]);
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
