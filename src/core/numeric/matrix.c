#include "core/numeric/matrix.h"

#include <math.h>

KgpMatrix kgp_matrix(KgpPool *pool, uint32_t rows, uint32_t columns)
{
    size_t stride = kgp_padded(columns);
    return (KgpMatrix){kgp_allocate(pool, rows, stride * sizeof(float)), rows, columns, stride};
}

KgpMatrix kgp_brief_matrix(KgpPool *pool, uint32_t rows, uint32_t columns)
{
    return (KgpMatrix){kgp_allocate_briefly(pool, rows, kgp_padded(columns) * sizeof(float)), rows, columns,
                       kgp_padded(columns)};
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

bool kgp_all_within(const float *values, size_t count, float bound)
{
    int bad = 0; /* no early exit, so that it vectorises */
    for (size_t i = 0; i < count; i++)
        bad |= !(fabsf(values[i]) <= bound);
    return !bad;
}

bool kgp_matrix_is_sane(const KgpMatrix *matrix)
{
    for (uint32_t row = 0; row < matrix->rows; row++) {
        if (!kgp_all_within(kgp_row(matrix, row), matrix->stride, KGP_SANE_BOUND))
            return false;
        kgp_poll_at(row);
    }
    return true;
}

void kgp_archive_matrix(const KgpArchive *archive, const char *name, KgpMatrix *matrix, uint32_t rows, uint32_t columns)
{
    size_t stride = kgp_padded(columns);
    float *values = kgp_archive_exactly(archive, name, "rows", matrix->values, rows, stride * sizeof *values);
    *matrix = (KgpMatrix){values, rows, columns, stride};
    kgp_require(kgp_matrix_is_sane(matrix), name);
}
