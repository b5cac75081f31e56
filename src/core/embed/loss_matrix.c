#include "core/embed/loss_matrix.h"

#include "core/base/parallel.h"
#include "core/embed/sieve.h"
#include "core/numeric/blas.h"
#include "core/numeric/kernels.h"

#define MAX_PRODUCTS 50e6
#define LEAST_TABLED_ROLES 3    /* for fewer, a pass over the entities is the whole cost anyway */
#define CELLS_PER_THREAD 200000 /* with fewer, starting a thread costs more than it saves */
#define TABLE_SPEEDUP 16

void kgp_tabulate_products(KgpPool *pool, KgpSpace *space)
{
    const uint32_t directions = space->metric == KGP_L2 ? 1 : 2, relations = space->relations.rows;
    const double rows = (double)kgp_blocks(space->entities.rows, KGP_TILE) * relations * directions;
    if (space->products.values)
        return;
    if (space->metric == KGP_L1 || space->metric == KGP_COMPLEX || rows * KGP_TILE > MAX_PRODUCTS) {
        kgp_coarsen(pool, space);
        return;
    }
    kgp_blas_load();
    const KgpMatrix products = kgp_matrix(pool, (uint32_t)rows, KGP_TILE);
    for (uint32_t first = 0, row = 0; first < space->entities.rows; first += KGP_TILE)
        for (uint32_t direction = 0; direction < directions; direction++, row += relations) {
            KgpMatrix vectors = {kgp_role_vector(space, direction), relations, space->entities.columns,
                                 space->relations.stride};
            kgp_multiply(KGP_A_BT, 1, vectors, kgp_rows(&space->entities, first, KGP_TILE), 0,
                         kgp_rows(&products, row, relations));
            kgp_poll();
        }
    space->products = products;
}

static KgpRowTerms row_terms(const KgpLossMatrix *matrix, uint32_t row)
{
    const KgpSpace *space = matrix->space;
    const size_t count = space->entities.columns;
    const uint32_t role = matrix->roles.ids[row];
    const float *query = kgp_row(&matrix->queries, row), *vector = matrix->vector;
    const float own = kgp_kernels->dot(vector, vector, count);
    if (space->metric == KGP_L2)
        return (KgpRowTerms){kgp_kernels->dot(query, query, count) - own, 1,
                             kgp_role_direction(role) == KGP_OUT ? -2 : 2, true};
    if (space->metric == KGP_DOT)
        return (KgpRowTerms){0, -1, -1};
    /* The query is the sum at unit length, so their inner product is the sum's length. */
    const float length =
        kgp_kernels->dot(query, vector, count) + kgp_kernels->dot(query, kgp_role_vector(space, role), count);
    const float scale = length > 1e-15F ? -1 / length : 0;
    return (KgpRowTerms){1, scale, scale};
}

KgpLossMatrix kgp_loss_matrix(KgpPool *pool, const KgpSpace *space, const float *vector, KgpSparseRow roles,
                              int threads)
{
    const KgpMatrix *entities = &space->entities;
    KgpLossMatrix matrix = {space, vector, roles, kgp_matrix(pool, (uint32_t)roles.count, entities->columns)};
    for (size_t i = 0; i < roles.count; i++)
        kgp_space_query(space, vector, roles.ids[i], kgp_row(&matrix.queries, i));
    const bool tabled = space->products.values && roles.count >= LEAST_TABLED_ROLES;
    matrix.threads = (int)KGP_MIN((size_t)threads,
                                  roles.count * entities->rows / CELLS_PER_THREAD / (tabled ? TABLE_SPEEDUP : 1) + 1);
    if (!tabled)
        return matrix;
    matrix.terms = KGP_NEW(pool, KgpRowTerms, roles.count);
    for (uint32_t row = 0; row < roles.count; row++)
        matrix.terms[row] = row_terms(&matrix, row);
    matrix.own = KGP_NEW(pool, float, kgp_padded(entities->rows));
    float (*compare)(const float *, const float *, size_t) =
        space->metric == KGP_L2 ? kgp_kernels->squared_distance : kgp_kernels->dot;
    for (uint32_t entity = 0; entity < entities->rows; entity++) {
        matrix.own[entity] = compare(vector, kgp_row(entities, entity), entities->columns);
        kgp_poll_at(entity);
    }
    return matrix;
}

static uint32_t tile_width(const KgpSpace *space, uint32_t first)
{
    return KGP_MIN(KGP_TILE, space->entities.rows - first);
}

uint32_t kgp_loss_tile(const KgpLossMatrix *matrix, uint32_t first_row, uint32_t first, KgpMatrix losses)
{
    const KgpSpace *space = matrix->space;
    if (!matrix->terms)
        return kgp_space_tile(space, kgp_rows(&matrix->queries, first_row, losses.rows), first, losses);
    for (uint32_t row = first_row; row < first_row + losses.rows; row++)
        kgp_space_kernels->add_terms(matrix->terms[row], matrix->own + first,
                                     kgp_products_of(space, matrix->roles.ids[row], first), tile_width(space, first),
                                     kgp_row(&losses, row - first_row));
    kgp_poll();
    return tile_width(space, first);
}

float kgp_least_loss(const KgpLossMatrix *matrix, uint32_t row, uint32_t first)
{
    return kgp_space_kernels->least_sum(matrix->terms[row], matrix->own + first,
                                        kgp_products_of(matrix->space, matrix->roles.ids[row], first),
                                        tile_width(matrix->space, first));
}
