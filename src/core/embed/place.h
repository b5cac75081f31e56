/* Fits a vector to some facts, with all the other vectors frozen. The pool lends scratch space. */
#ifndef KGP_PLACE_H
#define KGP_PLACE_H

#include "core/embed/space.h"

/* The facts are kgp_pair(role, other), at least one. Fills a padded vector. */
void kgp_place_entity(KgpPool *pool, const KgpSpace *space, const uint64_t *facts, size_t count, float *vector);
/* Sets the vector of the relation that the triples share. There is at least one. */
void kgp_place_relation(KgpPool *pool, KgpSpace *space, const KgpTriple *triples, size_t count);

#endif
