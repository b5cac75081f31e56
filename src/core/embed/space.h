/*
 * Vectors for entities and relations, and the loss of a triple among them. An entity's vector and a role make a query,
 * which is where the other end ought to lie; the loss says how far that end's vector is from it.
 *
 *     metric       query             loss
 *     L2, L1       entity ± relation the distance
 *     DOT          entity + role     minus the inner product
 *     COSINE       entity + role     1 - the cosine
 *     COMPLEX      entity × role     minus the inner product; each two floats are a complex number, an odd one is real
 *
 * Under the last three, a relation's row holds two vectors, one for each of its roles.
 */
#ifndef KGP_SPACE_H
#define KGP_SPACE_H

#include "core/embed/settings.h"
#include "core/graph/triples.h"
#include "core/numeric/matrix.h"

#define KGP_TILE 512 /* entities that are scored at once */

typedef struct KgpCoarse KgpCoarse;

typedef struct KgpSpace {
    KgpMetric metric;
    KgpMatrix entities, relations;
    /* Set by kgp_space_finish. */
    float *squared_norms; /* of the entities */
    float usual_norm, longest_norm;
    /* Optional, and cleared by kgp_space_finish. */
    KgpMatrix products;      /* see loss_matrix.h */
    const KgpCoarse *coarse; /* see sieve.h */
} KgpSpace;

static inline bool kgp_is_distance(KgpMetric metric)
{
    return metric == KGP_L2 || metric == KGP_L1;
}

static inline uint32_t kgp_relation_columns(const KgpSettings *settings)
{
    return settings->dimensions * (kgp_is_distance(settings->graph.metric) ? 1 : 2);
}

/* It has no padding. Under a distance, only the outward role has one. */
static inline float *kgp_role_vector(const KgpSpace *space, uint32_t role)
{
    return kgp_row(&space->relations, kgp_role_relation(role)) +
           (size_t)kgp_role_direction(role) * space->entities.columns;
}

void kgp_space_finish(KgpPool *pool, KgpSpace *space); /* call it once the vectors are final */

void kgp_space_query(const KgpSpace *space, const float *vector, uint32_t role, float *query);
float kgp_space_loss(const KgpSpace *space, const float *query, uint32_t other);

/*
 * Fills a row of losses for each query, against up to KGP_TILE entities from first on, and returns how many. Except
 * under L1 this goes through OpenBLAS, which rounds otherwise than kgp_space_loss.
 */
uint32_t kgp_space_tile(const KgpSpace *space, KgpMatrix queries, uint32_t first, KgpMatrix losses);

typedef struct KgpInterval {
    float low, high;
} KgpInterval;

/* What a tile may give for an entity whose exact loss is this. */
KgpInterval kgp_space_rounding(const KgpSpace *space, const float *query, float loss);

#endif
