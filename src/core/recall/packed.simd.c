#include "core/recall/packed.h"
#include "core/numeric/simd.h"

INLINE Lanes levels(IntLanes entries)
{
    return __builtin_convertvector(entries >> KGP_PACKED_BITS & 0xFF, Lanes);
}

static float dot(const uint32_t *entries, size_t count, const float *dense)
{
    Lanes sums = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        /* Plain loads beat the gather instruction. Without volatile, the compiler would pick them out of the vector. */
        const volatile uint32_t *some = entries + i;
        Lanes weights = {0};
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++)
            weights[lane] = dense[kgp_packed_column(some[lane])];
        sums += levels(load_integers(entries + i)) * weights;
    }
    float sum = sum_lanes(sums);
    for (; i < count; i++)
        sum += (float)kgp_packed_level(entries[i]) * dense[kgp_packed_column(entries[i])];
    return sum;
}

static void unpack(const uint32_t *entries, size_t count, float scale, uint32_t *columns, float *values)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        IntLanes some = load_integers(entries + i), low = some & (int32_t)KGP_PACKED_COLUMNS;
        memcpy(columns + i, &low, sizeof low);
        store(values + i, scale * levels(some));
    }
    for (; i < count; i++) {
        columns[i] = kgp_packed_column(entries[i]);
        values[i] = scale * (float)kgp_packed_level(entries[i]);
    }
}

const KgpPackedKernels KGP_VARIANT(kgp_packed_kernels) = {dot, unpack};
