/* Finds a vector for a new entity or relation from its triples, with the rest of the space held still. */
#ifndef KGP_PLACE_H
#define KGP_PLACE_H

#include "core/embed/space.h"

/*
 * The vector with the least summed loss over the facts, each given as kgp_pair(role, other): the paper's Oracle. An
 * inner product has no least value, so there the vector has the usual length of an entity. There is at least one fact.
 * The pool lends scratch space.
 */
void kgp_place_entity(KgpPool *pool, const KgpSpace *space, const uint64_t *facts, size_t count, float *vector);

/* Overwrites the row of the relation that the triples share. There is at least one. */
void kgp_place_relation(KgpSpace *space, const KgpTriple *triples, size_t count);

#endif
