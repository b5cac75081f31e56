#include "core/numeric/row_kernels.h"
#include "core/numeric/simd.h"

#define WIDE 8  /* registers */
#define AHEAD 8 /* rows that are fetched before they are needed */

INLINE void visit(float *vector, const KgpMatrix *matrix, KgpSparseRow rows, size_t first, size_t width, bool gathers)
{
    Lanes held[WIDE];
    for (size_t j = 0; j < width; j++)
        held[j] = load(vector + first + j * LANES);
    float *const start = matrix->values + first;
    const size_t stride = matrix->stride;
    for (size_t i = 0; i < rows.count; i++) {
        float *row = start + rows.ids[i] * stride,
              *coming = start + rows.ids[KGP_MIN(i + AHEAD, rows.count - 1)] * stride;
        const float value = rows.values[i];
        for (size_t j = 0; j < width * LANES; j += KGP_ROW_FLOATS)
            gathers ? __builtin_prefetch(coming + j) : __builtin_prefetch(coming + j, 1);
        for (size_t j = 0; j < width; j++)
            if (gathers)
                held[j] += value * load(row + j * LANES);
            else
                store(row + j * LANES, load(row + j * LANES) + value * held[j]);
    }
    for (size_t j = 0; gathers && j < width; j++)
        store(vector + first + j * LANES, held[j]);
}

INLINE void visit_all(float *vector, const KgpMatrix *matrix, KgpSparseRow rows, bool gathers)
{
    size_t first = 0;
    for (; first + (size_t)WIDE * LANES <= matrix->stride; first += (size_t)WIDE * LANES)
        visit(vector, matrix, rows, first, WIDE, gathers);
    for (; first < matrix->stride; first += LANES)
        visit(vector, matrix, rows, first, 1, gathers);
}

static void gather_rows(float *vector, const KgpMatrix *matrix, KgpSparseRow rows)
{
    visit_all(vector, matrix, rows, true);
}

static void scatter_rows(const float *vector, const KgpMatrix *matrix, KgpSparseRow rows)
{
    visit_all((float *)vector, matrix, rows, false);
}

const KgpRowKernels KGP_VARIANT(kgp_row_kernels) = {gather_rows, scatter_rows};
