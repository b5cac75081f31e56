/* A dense matrix whose rows are padded with zeros to whole cache lines, so that training loops have no tails. */
#ifndef KGP_MATRIX_H
#define KGP_MATRIX_H

#include "core/base/archive.h"
#include "core/base/random.h"

#define KGP_ROW_FLOATS 16
#define KGP_SANE_BOUND 1e9F /* no sum of squares or products of such values can overflow */

typedef struct KgpMatrix {
    float *values;
    uint32_t rows, columns;
    size_t stride;
} KgpMatrix;

KgpMatrix kgp_matrix(KgpPool *pool, uint32_t rows, uint32_t columns);
KgpMatrix kgp_brief_matrix(KgpPool *pool, uint32_t rows, uint32_t columns);    /* see kgp_allocate_briefly */
void kgp_matrix_randomize(KgpMatrix *matrix, KgpRandom *random, float radius); /* uniform within ±radius */
bool kgp_all_within(const float *values, size_t count, float bound);           /* false for NaN */
bool kgp_matrix_is_sane(const KgpMatrix *matrix);                              /* all within KGP_SANE_BOUND */
void kgp_archive_matrix(const KgpArchive *archive, const char *name, KgpMatrix *matrix, uint32_t rows,
                        uint32_t columns);

static inline size_t kgp_padded(size_t count)
{
    return (count + KGP_ROW_FLOATS - 1) / KGP_ROW_FLOATS * KGP_ROW_FLOATS;
}

static inline float *kgp_row(const KgpMatrix *matrix, size_t row)
{
    return matrix->values + row * matrix->stride;
}

/* Some rows, sharing their memory with the whole. */
static inline KgpMatrix kgp_rows(const KgpMatrix *matrix, size_t first, size_t most)
{
    return (KgpMatrix){kgp_row(matrix, first), (uint32_t)KGP_MIN(most, matrix->rows - first), matrix->columns,
                       matrix->stride};
}

static inline void kgp_prefetch_row(const KgpMatrix *matrix, size_t row)
{
    for (size_t i = 0; i < matrix->stride; i += KGP_ROW_FLOATS)
        __builtin_prefetch(kgp_row(matrix, row) + i);
}

/* The same for floats that will be written. Otherwise a line that another core has would be fetched twice. */
static inline void kgp_claim(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i += KGP_ROW_FLOATS)
        __builtin_prefetch(values + i, 1);
}

static inline void kgp_claim_row(const KgpMatrix *matrix, size_t row)
{
    kgp_claim(kgp_row(matrix, row), matrix->stride);
}

#endif
