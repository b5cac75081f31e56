#include "core/numeric/statistics_steps.h"
#include "core/base/sort.h"
#include "core/numeric/simd.h"

/* The values from i on, less an origin. Past the end they are 0. */
INLINE Lanes gaps_at(const float *values, size_t i, size_t count, float origin)
{
    if (i + LANES <= count)
        return load(values + i) - origin;
    return choose(lane_numbers() < (int32_t)(count - i), load_first(values + i, count - i) - origin, splat(0));
}

static KgpPowerSums sum_gaps(const float *values, size_t count, float least)
{
    Lanes plain = {0}, weights = {0}, weighted = {0};
    for (size_t i = 0; i < count; i += LANES) {
        const Lanes gaps = gaps_at(values, i, count, least);
        const Lanes powers = choose(lane_numbers() < (int32_t)(count - i), exponential(-gaps), splat(0));
        plain += gaps;
        weights += powers;
        weighted += powers * gaps;
    }
    return (KgpPowerSums){sum_lanes(plain), sum_lanes(weights), sum_lanes(weighted)};
}

static KgpPowerSums sum_powers(const float *values, size_t count, float centre, float unit)
{
    Lanes squares = {0}, cubes = {0};
    for (size_t i = 0; i < count; i += LANES) {
        const Lanes gaps = gaps_at(values, i, count, centre) * unit;
        squares += gaps * gaps;
        cubes += gaps * gaps * gaps;
    }
    return (KgpPowerSums){.squares = sum_lanes(squares), sum_lanes(cubes)};
}

INLINE IntLanes bins_at(const float *values, size_t i, size_t count, float least, float scale)
{
    return __builtin_convertvector(gaps_at(values, i, count, least) * scale, IntLanes);
}

static void count_bins(const float *values, size_t count, float least, float scale, uint32_t *sizes)
{
    enum { BLOCK = 256 };
    for (size_t first = 0; first < count; first += BLOCK) {
        int32_t bins[BLOCK];
        const size_t some = KGP_MIN(BLOCK, count - first);
        for (size_t i = 0; i < some; i += LANES) {
            const IntLanes found = bins_at(values + first, i, some, least, scale);
            memcpy(bins + i, &found, sizeof found);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < some; i++)
            sizes[bins[i]]++;
    }
}

static void select_ranges(const float *values, size_t count, float least, float scale,
                          const KgpBinRange ranges[KGP_QUANTILES], uint64_t *keys)
{
    KgpBinRange own[KGP_QUANTILES];
    memcpy(own, ranges, sizeof own);
    for (size_t first = 0; first < count; first += 64) {
        uint64_t bits = 0;
        for (size_t i = first; i < KGP_MIN(first + 64, count); i += LANES) {
            const IntLanes bins = bins_at(values, i, count, least, scale);
            IntLanes outside = lane_numbers() * 0 - 1; /* negative while no range has it */
            for (int q = 0; q < KGP_QUANTILES; q++)
                outside &= (bins - own[q].first) | (own[q].last - bins);
            bits |= bits_above(__builtin_convertvector(outside, Lanes), splat(-1)) << (i - first);
        }
        for (; bits && first + (size_t)__builtin_ctzll(bits) < count; bits &= bits - 1)
            *keys++ = kgp_float_key(values[first + (size_t)__builtin_ctzll(bits)]);
    }
}

const KgpStatisticsSteps KGP_VARIANT(kgp_statistics_steps) = {sum_gaps, sum_powers, count_bins, select_ranges};
