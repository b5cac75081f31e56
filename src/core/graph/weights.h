/* How much the graph alone favours a fact. A loss is divided by this weight, which is 1 for a fact that no one has. */
#ifndef KGP_WEIGHTS_H
#define KGP_WEIGHTS_H

#include <math.h>

#include "core/graph/graph.h"

typedef enum KgpWeightingKind { KGP_UNWEIGHTED, KGP_BM25, KGP_LOG_FREQUENCY } KgpWeightingKind;

typedef struct KgpWeighting {
    KgpWeightingKind kind;
    float k1, b;
} KgpWeighting;

/*
 * BM25 reads the other end as a document and the role as a term: the term frequency is the number of entities that have
 * the fact, the document's length is its degree, and a role is rare if few entities are at its other end.
 */
static inline float kgp_fact_weight(const KgpGraph *graph, KgpWeighting weighting, uint32_t fact)
{
    float count = (float)kgp_fact_count(graph, fact);
    if (weighting.kind == KGP_LOG_FREQUENCY)
        return 1 + logf(1 + count);
    float ends = (float)kgp_sparse_row(&graph->by_role, kgp_fact_role(graph, fact)).count;
    float rarity = logf(1 + ((float)graph->entities - ends + 0.5F) / (ends + 0.5F));
    float length = (float)kgp_degree(graph, graph->fact_other[fact]) * graph->entities / graph->holders.ids.count;
    return 1 + rarity * count * (weighting.k1 + 1) / (count + weighting.k1 * (1 - weighting.b + weighting.b * length));
}

/* At least the weight. For the log frequency it counts bits, which is much faster than the logarithm. */
static inline float kgp_fact_weight_bound(const KgpGraph *graph, KgpWeighting weighting, uint32_t fact)
{
    if (weighting.kind != KGP_LOG_FREQUENCY)
        return kgp_fact_weight(graph, weighting, fact);
    return 1 + 0.6932F * (float)(32 - __builtin_clz(kgp_fact_count(graph, fact) | 1));
}

#endif
