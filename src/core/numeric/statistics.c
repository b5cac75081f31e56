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
    size_t sizes[BINS] = {0}, skipped[KGP_QUANTILES] = {0}, kept = 0;
    bool wanted[BINS] = {false};
    for (size_t i = 0; i < count; i++)
        sizes[(int)((values[i] - result->min) * scale)]++;
    for (size_t bin = 0, before = 0; bin < BINS; before += sizes[bin++]) {
        for (int q = 0; q < KGP_QUANTILES; q++) {
            size_t rank = (size_t)(levels[q] * (double)(count - 1));
            wanted[bin] |= before <= rank + 1 && rank < before + sizes[bin];
            if (before <= rank && rank < before + sizes[bin])
                skipped[q] = before - kept;
        }
        kept += wanted[bin] ? sizes[bin] : 0;
    }

    uint64_t *keys = KGP_NEW(pool, uint64_t, kept);
    for (size_t i = 0, at = 0; i < count; i++)
        if (wanted[(int)((values[i] - result->min) * scale)])
            keys[at++] = kgp_float_key(values[i]);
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
    KgpStatistics result = {.min = values[0], .max = values[0]};
    for (size_t i = 1; i < count; i++) {
        result.min = KGP_MIN(values[i], result.min);
        result.max = KGP_MAX(values[i], result.max);
    }
    find_moments(&result, values, count);
    find_quantiles(pool, &result, values, count);
    return result;
}
