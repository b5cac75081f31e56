#include "core/numeric/sparse.h"

#include "core/base/sort.h"

KgpSparse kgp_sparse_transpose(KgpPool *pool, const KgpSparse *matrix, uint32_t columns)
{
    KgpSparse result = {.pool = pool, .ends.count = columns};
    result.ids.count = matrix->ids.count;
    result.values.count = matrix->values.count;
    KGP_RESERVE(pool, result.ends, (size_t)columns + 1);
    KGP_RESERVE(pool, result.ids, result.ids.count + 1);
    KGP_RESERVE(pool, result.values, result.values.count);

    /* next[column] starts as the column's first position, and has become its end when all entries are placed. */
    uint64_t *next = result.ends.items;
    for (size_t i = 0; i < matrix->ids.count; i++) {
        next[matrix->ids.items[i] + 1]++;
        kgp_poll_at(i);
    }
    for (uint32_t column = 1; column < columns; column++)
        next[column] += next[column - 1];
    size_t from = 0;
    for (uint32_t row = 0; row < kgp_sparse_rows(matrix); row++) {
        for (; from < matrix->ends.items[row]; from++) {
            size_t to = next[matrix->ids.items[from]]++;
            result.ids.items[to] = row;
            if (result.values.count)
                result.values.items[to] = matrix->values.items[from];
            kgp_poll_at(from);
        }
    }
    return result;
}

KgpSparse kgp_sparse_from_pairs(KgpPool *pool, uint64_t *pairs, size_t count, uint32_t rows, bool counted)
{
    kgp_sort_keys(pool, pairs, count);
    KgpSparse matrix = kgp_sparse(pool);
    KGP_RESERVE(pool, matrix.ends, rows);
    size_t at = 0;
    for (uint32_t row = 0; row < rows; row++) {
        for (; at < count && kgp_first(pairs[at]) == row; at++) {
            bool repeated = at > 0 && pairs[at] == pairs[at - 1];
            if (repeated && counted)
                matrix.values.items[matrix.values.count - 1]++;
            else if (counted)
                kgp_sparse_add(&matrix, kgp_second(pairs[at]), 1);
            else if (!repeated)
                kgp_sparse_add_id(&matrix, kgp_second(pairs[at]));
            kgp_poll_at(at);
        }
        kgp_sparse_end_row(&matrix);
    }
    return matrix;
}

void kgp_sparse_free(KgpSparse *matrix)
{
    kgp_free(matrix->ends.items);
    kgp_free(matrix->ids.items);
    kgp_free(matrix->values.items);
    *matrix = (KgpSparse){.pool = matrix->pool};
}

void kgp_archive_sparse(const KgpArchive *archive, const char *name, KgpSparse *matrix, size_t rows, uint32_t columns,
                        bool has_values)
{
    if (archive->load)
        *matrix = (KgpSparse){.pool = archive->pool};
    kgp_archive_ids(archive, name, "ids", &matrix->ids, columns);
    kgp_archive_ends(archive, name, &matrix->ends, matrix->ids.count);
    kgp_require(matrix->ends.count == rows, name);
    if (has_values)
        kgp_archive_weights(archive, name, "values", &matrix->values, matrix->ids.count);
}
