#include "core/embed/space.h"

#include <math.h>
#include <string.h>

#include "core/embed/space_kernels.h"
#include "core/numeric/blas.h"
#include "core/numeric/kernels.h"

#define ROUNDING 2e-5F /* of a long sum of products, as a share of the two lengths' product */

void kgp_space_finish(KgpPool *pool, KgpSpace *space)
{
    double sum = 0;
    float most = 0;
    space->squared_norms = KGP_NEW(pool, float, kgp_padded(space->entities.rows));
    for (uint32_t entity = 0; entity < space->entities.rows; entity++) {
        const float *vector = kgp_row(&space->entities, entity);
        sum += space->squared_norms[entity] = kgp_kernels->dot(vector, vector, space->entities.stride);
        most = KGP_MAX(most, space->squared_norms[entity]);
        kgp_poll_at(entity);
    }
    space->products = (KgpMatrix){0};
    space->coarse = NULL;
    space->usual_norm = (float)sqrt(sum / space->entities.rows);
    space->longest_norm = sqrtf(most);
}

void kgp_space_query(const KgpSpace *space, const float *vector, uint32_t role, float *query)
{
    const size_t count = space->entities.columns;
    if (space->metric == KGP_COMPLEX) {
        memset(query, 0, count * sizeof *query);
        kgp_space_kernels->add_product(query, vector, kgp_role_vector(space, role), count);
        return;
    }
    memcpy(query, vector, count * sizeof *query);
    if (kgp_is_distance(space->metric))
        kgp_kernels->add_scaled(query, kgp_role_direction(role) == KGP_OUT ? 1 : -1,
                                kgp_row(&space->relations, kgp_role_relation(role)), count);
    else
        kgp_kernels->add_scaled(query, 1, kgp_role_vector(space, role), count);
    if (space->metric == KGP_COSINE)
        kgp_set_length(query, count, 1);
}

float kgp_space_loss(const KgpSpace *space, const float *query, uint32_t other)
{
    const float *end = kgp_row(&space->entities, other);
    const size_t count = space->entities.columns;
    if (space->metric == KGP_L1)
        return kgp_kernels->l1_distance(query, end, count);
    if (space->metric == KGP_L2)
        return sqrtf(kgp_kernels->squared_distance(query, end, count));
    /* Under the cosine, training leaves every entity at unit length. */
    return (float)(space->metric == KGP_COSINE) - kgp_kernels->dot(query, end, count);
}

uint32_t kgp_space_tile(const KgpSpace *space, KgpMatrix queries, uint32_t first, KgpMatrix losses)
{
    KgpMatrix ends = kgp_rows(&space->entities, first, KGP_TILE);
    if (space->metric == KGP_L1) {
        kgp_space_kernels->l1_distances(queries, ends, losses);
    } else if (space->metric == KGP_L2) {
        kgp_multiply(KGP_A_BT, -2, queries, ends, 0, losses);
        kgp_space_kernels->finish_l2_distances(queries, space->squared_norms + first, ends.rows, losses);
    } else {
        const bool from_one = space->metric == KGP_COSINE;
        for (uint32_t row = 0; from_one && row < queries.rows; row++)
            for (uint32_t i = 0; i < ends.rows; i++)
                kgp_row(&losses, row)[i] = 1;
        kgp_multiply(KGP_A_BT, -1, queries, ends, from_one, losses);
    }
    kgp_poll();
    return ends.rows;
}

KgpInterval kgp_space_rounding(const KgpSpace *space, const float *query, float loss)
{
    float length = kgp_length(query, space->entities.columns);
    if (!kgp_is_distance(space->metric)) {
        float slack = ROUNDING * (length * space->longest_norm + fabsf(loss));
        return (KgpInterval){loss - slack, loss + slack};
    }
    /* The error is in the square. An entity at that loss from the query is no longer than the two together. */
    float slack = ROUNDING * (2 * length + loss) * (2 * length + loss);
    return (KgpInterval){sqrtf(fmaxf(loss * loss - slack, 0)), sqrtf(loss * loss + slack)};
}
