#include "core/numeric/sparse_kernels.h"
#include "core/numeric/simd.h"

INLINE IntLanes load_ids(const uint32_t *from)
{
    IntLanes x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE Lanes levels(IntLanes entries)
{
    return __builtin_convertvector(entries >> KGP_PACKED_BITS & 0xFF, Lanes);
}

static float dot(KgpSparseRow row, const float *dense)
{
    Lanes sums = {0};
    size_t i = 0;
    for (; i + LANES <= row.count; i += LANES)
        sums += load(row.values + i) * gather(dense, load_ids(row.ids + i));
    float sum = sum_lanes(sums);
    for (; i < row.count; i++)
        sum += row.values[i] * dense[row.ids[i]];
    return sum;
}

static void add_to(float *dense, float factor, KgpSparseRow row)
{
    kgp_sparse_add_to(dense, factor, row);
}

static float packed_dot(const uint32_t *entries, size_t count, const float *dense)
{
    Lanes sums = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        IntLanes some = load_ids(entries + i);
        sums += levels(some) * gather(dense, some & (int32_t)KGP_PACKED_COLUMNS);
    }
    float sum = sum_lanes(sums);
    for (; i < count; i++)
        sum += (float)(entries[i] >> KGP_PACKED_BITS) * dense[entries[i] & KGP_PACKED_COLUMNS];
    return sum;
}

static void unpack(const uint32_t *entries, size_t count, float scale, uint32_t *columns, float *values)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        IntLanes some = load_ids(entries + i), low = some & (int32_t)KGP_PACKED_COLUMNS;
        memcpy(columns + i, &low, sizeof low);
        store(values + i, scale * levels(some));
    }
    for (; i < count; i++) {
        columns[i] = entries[i] & KGP_PACKED_COLUMNS;
        values[i] = scale * (float)(entries[i] >> KGP_PACKED_BITS);
    }
}

const KgpSparseKernels KGP_VARIANT(kgp_sparse_kernels) = {dot, add_to, packed_dot, unpack};
