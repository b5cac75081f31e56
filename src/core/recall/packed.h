/* A packed entry holds a column in its low bits and a level from 0 to 255 above them: half the memory to stream. */
#ifndef KGP_PACKED_H
#define KGP_PACKED_H

#include "core/numeric/dispatch.h"

#define KGP_PACKED_BITS 24
#define KGP_PACKED_COLUMNS ((1U << KGP_PACKED_BITS) - 1)

static inline uint32_t kgp_pack(uint32_t column, uint32_t level)
{
    return column | level << KGP_PACKED_BITS;
}

static inline uint32_t kgp_packed_column(uint32_t entry)
{
    return entry & KGP_PACKED_COLUMNS;
}

static inline uint32_t kgp_packed_level(uint32_t entry)
{
    return entry >> KGP_PACKED_BITS;
}

typedef struct KgpPackedKernels {
    float (*dot)(const uint32_t *entries, size_t count, const float *dense);
    void (*unpack)(const uint32_t *entries, size_t count, float scale, uint32_t *columns, float *values);
} KgpPackedKernels;

KGP_DECLARE_VARIANTS(KgpPackedKernels, kgp_packed_kernels);
#define kgp_packed_kernels KGP_DISPATCH(kgp_packed_kernels)

#endif
