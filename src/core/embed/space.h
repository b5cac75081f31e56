/*
 * Vectors for entities and relations, and the loss of a triple among them. An entity's vector and a role make a query,
 * which is where the other end ought to lie; the loss is its distance from that end's vector.
 */
#ifndef KGP_SPACE_H
#define KGP_SPACE_H

#include "core/embed/settings.h"
#include "core/graph/triples.h"
#include "core/numeric/matrix.h"

#define KGP_TILE 512 /* entities that are scored at once */

typedef struct KgpSpace {
    KgpMetric metric;
    KgpMatrix entities, relations;
    float *squared_norms; /* of the entities, set by kgp_space_finish */
} KgpSpace;

void kgp_space_finish(KgpPool *pool, KgpSpace *space); /* call it once the vectors are final */

void kgp_space_query(const KgpSpace *space, const float *vector, uint32_t role, float *query);
float kgp_space_loss(const KgpSpace *space, const float *query, uint32_t other);

/*
 * Fills a row of losses for each query, against up to KGP_TILE entities from first on, and returns how many. Under L2
 * this goes through OpenBLAS, and each squared loss may be off by kgp_space_tolerance.
 */
uint32_t kgp_space_tile(const KgpSpace *space, KgpMatrix queries, uint32_t first, KgpMatrix losses);

/* By the triangle inequality, an entity at that loss from the query is no longer than the two together. */
static inline float kgp_space_tolerance(float query_norm, float loss)
{
    return 2e-5F * (2 * query_norm + loss) * (2 * query_norm + loss);
}

#endif
