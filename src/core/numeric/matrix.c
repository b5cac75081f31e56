#include "core/numeric/matrix.h"

#include <float.h>
#include <math.h>

KgpMatrix kgp_matrix(KgpPool *pool, uint32_t rows, uint32_t columns)
{
    size_t stride = kgp_padded(columns);
    return (KgpMatrix){kgp_allocate(pool, rows, stride * sizeof(float)), rows, columns, stride};
}

void kgp_matrix_randomize(KgpMatrix *matrix, KgpRandom *random, float radius)
{
    for (uint32_t row = 0; row < matrix->rows; row++) {
        float *values = kgp_row(matrix, row);
        for (uint32_t i = 0; i < matrix->columns; i++)
            values[i] = (2 * kgp_random_unit(random) - 1) * radius;
        kgp_poll();
    }
}

bool kgp_all_finite(const float *values, size_t count)
{
    int bad = 0; /* no early exit, so that it vectorises */
    for (size_t i = 0; i < count; i++)
        bad |= !(fabsf(values[i]) <= FLT_MAX);
    return !bad;
}
