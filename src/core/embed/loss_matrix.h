/*
 * One vector's losses for some roles against every entity, a tile at a time.
 *
 * Where a query is a sum, most of the work does not depend on the vector. Under L2,
 *
 *     |v + r - e|² = |v - e|² + (|v + r|² - |v|²) - 2 r·e
 *
 * so with a table of every r·e, a cell costs two additions in place of a whole inner product.
 */
#ifndef KGP_LOSS_MATRIX_H
#define KGP_LOSS_MATRIX_H

#include <math.h>

#include "core/embed/space_kernels.h"
#include "core/numeric/sparse.h"

/* Sets space->products, once. If the metric has no use for them or they would be too large, it calls kgp_coarsen. */
void kgp_tabulate_products(KgpPool *pool, KgpSpace *space);

typedef struct KgpLossMatrix {
    const KgpSpace *space;
    const float *vector;
    KgpSparseRow roles;
    KgpMatrix queries; /* one for each of those roles */
    int threads;       /* as many as the work is worth */
    /* NULL unless the table is used. */
    KgpRowTerms *terms; /* by row */
    float *own;         /* by entity: the term that depends on the vector */
} KgpLossMatrix;

KgpLossMatrix kgp_loss_matrix(KgpPool *pool, const KgpSpace *space, const float *vector, KgpSparseRow roles,
                              int threads);

/* Fills as many rows as losses has, from first_row on, for the tile that starts at first. Returns its width. Without
 * the table it needs OpenBLAS. */
uint32_t kgp_loss_tile(const KgpLossMatrix *matrix, uint32_t first_row, uint32_t first, KgpMatrix losses);
/* With the table: the least loss of one row of a tile, for a fraction of the cost of filling it. */
float kgp_least_loss(const KgpLossMatrix *matrix, uint32_t row, uint32_t first);

/* The table has a row for each tile and relation or, where the roles have vectors of their own, direction too. */
static inline const float *kgp_products_of(const KgpSpace *space, uint32_t role, uint32_t first)
{
    const size_t tile = first / KGP_TILE, block = space->metric == KGP_L2 ? tile : 2 * tile + kgp_role_direction(role);
    return kgp_row(&space->products, block * space->relations.rows + kgp_role_relation(role));
}

/* With the table: one cell. */
static inline float kgp_tabled_loss(const KgpLossMatrix *matrix, uint32_t row, uint32_t other)
{
    const KgpRowTerms terms = matrix->terms[row];
    const float sum = terms.own * matrix->own[other] +
                      terms.product * kgp_products_of(matrix->space, matrix->roles.ids[row], other)[other % KGP_TILE] +
                      terms.constant;
    return terms.takes_root ? sqrtf(KGP_MAX(sum, 0)) : sum;
}

#endif
