/* A sparse matrix stored by row. One without values serves as a list of lists of ids. */
#ifndef KGP_SPARSE_H
#define KGP_SPARSE_H

#include "core/base/archive.h"

typedef struct KgpSparse {
    KgpPool *pool;
    KgpKeys ends; /* of each row, in ids and values */
    KgpIds ids;   /* the columns */
    KgpFloats values;
} KgpSparse;

typedef struct KgpSparseRow {
    const uint32_t *ids;
    const float *values; /* not to be read in a matrix without values */
    size_t count;
} KgpSparseRow;

static inline KgpSparse kgp_sparse(KgpPool *pool)
{
    KgpSparse matrix = {.pool = pool};
    KGP_RESERVE(pool, matrix.ids, 1); /* so that an empty row has an address too */
    return matrix;
}

static inline uint32_t kgp_sparse_rows(const KgpSparse *matrix)
{
    return (uint32_t)matrix->ends.count;
}

static inline size_t kgp_sparse_start(const KgpSparse *matrix, uint32_t row)
{
    return row ? matrix->ends.items[row - 1] : 0;
}

static inline KgpSparseRow kgp_sparse_row(const KgpSparse *matrix, uint32_t row)
{
    static const float none[1];
    size_t start = kgp_sparse_start(matrix, row);
    return (KgpSparseRow){matrix->ids.items + start, matrix->values.count ? matrix->values.items + start : none,
                          matrix->ends.items[row] - start};
}

/* Building: add a row's entries, all with values or all without, then end it. */
static inline void kgp_sparse_add_id(KgpSparse *matrix, uint32_t id)
{
    KGP_PUSH(matrix->pool, matrix->ids, id);
}

static inline void kgp_sparse_add(KgpSparse *matrix, uint32_t id, float value)
{
    kgp_sparse_add_id(matrix, id);
    KGP_PUSH(matrix->pool, matrix->values, value);
}

static inline void kgp_sparse_end_row(KgpSparse *matrix)
{
    KGP_PUSH(matrix->pool, matrix->ends, matrix->ids.count);
}

/* Empties it and keeps the memory. */
static inline void kgp_sparse_clear(KgpSparse *matrix)
{
    matrix->ends.count = matrix->ids.count = matrix->values.count = 0;
}

/* Four running sums hide the latency of the additions. */
static inline float kgp_sparse_dot(KgpSparseRow row, const float *dense)
{
    float sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= row.count; i += 4)
        for (size_t j = 0; j < 4; j++)
            sums[j] += row.values[i + j] * dense[row.ids[i + j]];
    for (; i < row.count; i++)
        sums[0] += row.values[i] * dense[row.ids[i]];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

static inline void kgp_sparse_add_to(float *dense, float factor, KgpSparseRow row)
{
    for (size_t i = 0; i < row.count; i++)
        dense[row.ids[i]] += factor * row.values[i];
}

/* Each row of the result is in ascending order. */
KgpSparse kgp_sparse_transpose(KgpPool *pool, const KgpSparse *matrix, uint32_t columns);
/*
 * From keys made by kgp_pair(row, column), which it sorts in place. Each row is ascending and distinct. With counted,
 * a value says how often its pair occurred.
 */
KgpSparse kgp_sparse_from_pairs(KgpPool *pool, uint64_t *pairs, size_t count, uint32_t rows, bool counted);
void kgp_sparse_free(KgpSparse *matrix);
/* Ids are below columns, unless that is KGP_NONE. Values, if it has them, are weights. */
void kgp_archive_sparse(const KgpArchive *archive, const char *name, KgpSparse *matrix, size_t rows, uint32_t columns,
                        bool has_values);

#endif
