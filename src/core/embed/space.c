#include "core/embed/space.h"

#include <math.h>
#include <string.h>

#include "core/embed/transe_steps.h"
#include "core/numeric/blas.h"
#include "core/numeric/kernels.h"

void kgp_space_finish(KgpPool *pool, KgpSpace *space)
{
    space->squared_norms = KGP_NEW(pool, float, kgp_padded(space->entities.rows));
    for (uint32_t entity = 0; entity < space->entities.rows; entity++) {
        const float *vector = kgp_row(&space->entities, entity);
        space->squared_norms[entity] = kgp_kernels->dot(vector, vector, space->entities.stride);
        kgp_poll_at(entity);
    }
}

void kgp_space_query(const KgpSpace *space, const float *vector, uint32_t role, float *query)
{
    memcpy(query, vector, space->entities.columns * sizeof *query);
    kgp_kernels->add_scaled(query, kgp_role_direction(role) == KGP_OUT ? 1 : -1,
                            kgp_row(&space->relations, kgp_role_relation(role)), space->entities.columns);
}

float kgp_space_loss(const KgpSpace *space, const float *query, uint32_t other)
{
    const float *end = kgp_row(&space->entities, other);
    if (space->metric == KGP_L1)
        return kgp_kernels->l1_distance(query, end, space->entities.columns);
    return sqrtf(kgp_kernels->squared_distance(query, end, space->entities.columns));
}

uint32_t kgp_space_tile(const KgpSpace *space, KgpMatrix queries, uint32_t first, KgpMatrix losses)
{
    KgpMatrix ends = kgp_rows(&space->entities, first, KGP_TILE);
    if (space->metric == KGP_L1) {
        kgp_transe_steps->l1_distances(queries, ends, losses);
    } else {
        kgp_multiply(KGP_A_BT, -2, queries, ends, 0, losses);
        kgp_transe_steps->finish_l2_distances(queries, space->squared_norms + first, ends.rows, losses);
    }
    kgp_poll();
    return ends.rows;
}
