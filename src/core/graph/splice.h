/* Changes a few places of a large array where it lies, so that the cost is one move of the bytes behind them. */
#ifndef KGP_SPLICE_H
#define KGP_SPLICE_H

#include "core/numeric/matrix.h"
#include "core/numeric/sparse.h"

/* Takes some items out at a position of the old array, and puts some in. Cuts ascend and do not overlap. */
typedef struct KgpCut {
    size_t at, removed, added;
} KgpCut;

typedef KGP_LIST(KgpCut) KgpCuts;

/* The added items are those of all the cuts in a row; NULL adds zeros. Returns the items, which may have moved. */
void *kgp_splice(KgpPool *pool, void *items, size_t *count, size_t *capacity, size_t size, const KgpCuts *cuts,
                 const void *added);

#define KGP_SPLICE(pool, list, cuts, added) \
    ((list).items = kgp_splice(pool, (list).items, &(list).count, &(list).capacity, sizeof *(list).items, cuts, added))
/* Unlike KGP_RESERVE it leaves little room to spare, since these arrays are most of a model. */
#define KGP_EXTEND(pool, list, added, number) \
    KGP_SPLICE(pool, list, (&(KgpCuts){&(KgpCut){(list).count, 0, number}, 1}), added)

/* Here the cuts count rows, and strings. */
void kgp_splice_rows(KgpSparse *matrix, const KgpCuts *cuts, const KgpSparse *added);
void kgp_splice_strings(KgpStrings *strings, const KgpCuts *cuts, const KgpStrings *added);

void kgp_add_empty_rows(KgpSparse *matrix, uint32_t rows_in_all);
/* room counts the rows that the matrix's block can hold, or is 0 for a block that has none to spare. */
void kgp_add_zero_rows(KgpPool *pool, KgpMatrix *matrix, size_t *room, uint32_t rows_in_all);

/*
 * For a matrix with ascending rows. The entries are sorted keys made by kgp_pair(row, column). One that is there
 * already, or is not there to remove, is passed over. values is NULL for a matrix that has none.
 */
void kgp_insert_entries(KgpSparse *matrix, const KgpKeys *entries, const float *values);
void kgp_remove_entries(KgpSparse *matrix, const KgpKeys *entries);

#endif
