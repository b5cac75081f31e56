/* Arithmetic between one padded vector and some rows of a matrix. The vector stays in registers. */
#ifndef KGP_ROW_KERNELS_H
#define KGP_ROW_KERNELS_H

#include "core/numeric/dispatch.h"
#include "core/numeric/matrix.h"
#include "core/numeric/sparse.h"

typedef struct KgpRowKernels {
    void (*gather)(float *vector, const KgpMatrix *matrix, KgpSparseRow rows);        /* vector += Σ value × row */
    void (*scatter)(const float *vector, const KgpMatrix *matrix, KgpSparseRow rows); /* each row += value × vector */
} KgpRowKernels;

KGP_DECLARE_VARIANTS(KgpRowKernels, kgp_row_kernels);
#define kgp_row_kernels KGP_DISPATCH(kgp_row_kernels)

#endif
