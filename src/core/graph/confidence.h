/* How often roles occur together. */
#ifndef KGP_CONFIDENCE_H
#define KGP_CONFIDENCE_H

#include "core/graph/graph.h"

/*
 * By role: the share of the entities with the given role that also have that one, which association rule learning
 * calls the confidence. It reads at most that many of them, evenly spread.
 */
float *kgp_confidences(KgpPool *pool, const KgpGraph *graph, uint32_t given, size_t most);

/* The paper's N_r: the mean number of triples with the role, among the entities that have one. */
static inline double kgp_role_fanout(const KgpGraph *graph, uint32_t role)
{
    return (double)graph->relation_triples[kgp_role_relation(role)] / KGP_MAX(kgp_role_holders(graph, role), 1);
}

#endif
