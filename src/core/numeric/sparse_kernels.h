/* Arithmetic between a long sparse row and a dense vector. */
#ifndef KGP_SPARSE_KERNELS_H
#define KGP_SPARSE_KERNELS_H

#include "core/numeric/dispatch.h"
#include "core/numeric/sparse.h"

/* A packed entry holds a column in its low bits and a level from 0 to 255 above them: half the memory to stream. */
#define KGP_PACKED_BITS 24
#define KGP_PACKED_COLUMNS ((1U << KGP_PACKED_BITS) - 1)

typedef struct KgpSparseKernels {
    float (*dot)(KgpSparseRow row, const float *dense);
    void (*add_to)(float *dense, float factor, KgpSparseRow row); /* no column may occur twice */
    float (*packed_dot)(const uint32_t *entries, size_t count, const float *dense);
    void (*unpack)(const uint32_t *entries, size_t count, float scale, uint32_t *columns, float *values);
} KgpSparseKernels;

KGP_DECLARE_VARIANTS(KgpSparseKernels, kgp_sparse_kernels);
#define kgp_sparse_kernels KGP_DISPATCH(kgp_sparse_kernels)

#endif
