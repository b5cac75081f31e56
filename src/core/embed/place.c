#include "core/embed/place.h"

#include <math.h>

#include "core/base/sort.h"
#include "core/numeric/kernels.h"

void kgp_place_entity(KgpPool *pool, const KgpSpace *space, const uint64_t *facts, size_t count, float *vector)
{
    const size_t stride = space->entities.stride;
    float *query = KGP_NEW(pool, float, stride);
    memset(vector, 0, stride * sizeof *vector);
    for (size_t i = 0; i < count; i++) {
        kgp_space_query(space, kgp_row(&space->entities, kgp_second(facts[i])), kgp_role_reversed(kgp_first(facts[i])),
                        query);
        kgp_kernels->add_scaled(vector, 1 / (float)count, query, stride);
    }
    kgp_kernels->scale(vector, 1 / fmaxf(sqrtf(kgp_kernels->dot(vector, vector, stride)), 1), stride);
    kgp_free(query);
}

void kgp_place_relation(KgpPool *pool, KgpSpace *space, const KgpTriple *triples, size_t count)
{
    const size_t stride = space->entities.stride;
    float *vector = memset(kgp_row(&space->relations, triples->relation), 0, stride * sizeof *vector);
    for (size_t i = 0; i < count; i++) {
        kgp_kernels->add_scaled(vector, 1 / (float)count, kgp_row(&space->entities, triples[i].tail), stride);
        kgp_kernels->add_scaled(vector, -1 / (float)count, kgp_row(&space->entities, triples[i].head), stride);
        kgp_poll_at(i);
    }
}
