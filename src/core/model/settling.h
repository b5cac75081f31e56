/*
 * The place that fits an entity's facts best is the middle of its kind, so it also answers many queries that are not
 * its own, ahead of their true answers. In training, negative examples push an entity out of the way. Settling does
 * that for a new one, with the rest of the space held still.
 *
 * Each fact of the graph is a query, asked from its other end, that its n holders answer. They give it a normaliser Z.
 * With p = e^(-s loss) / (Z + e^(-s loss)), the entity descends on
 *
 *     s × the losses of its own facts  -  Σ n log(1 - p) over all facts,
 *
 * which is the softmax loss of training. Only the facts that it intrudes on most are kept for the steps.
 */
#ifndef KGP_SETTLING_H
#define KGP_SETTLING_H

#include "core/embed/space.h"
#include "core/graph/graph.h"

typedef struct KgpSettling KgpSettling;

/* Prepares for settling these entities. Those from first_new on are not taken as examples of a good answer. */
KgpSettling *kgp_settling(KgpPool *pool, const KgpSpace *space, const KgpGraph *graph, const KgpIds *entities,
                          uint32_t first_new, int threads);
/* Moves a padded vector. The facts are the entity's own, as kgp_pair(role, other). The pool lends scratch space. */
void kgp_settle(KgpPool *pool, const KgpSettling *settling, uint32_t entity, const KgpKeys *facts, float *vector);

#endif
