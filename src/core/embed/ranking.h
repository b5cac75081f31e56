/* Searches the loss matrix of one vector, which has a row for each role and a column for each entity. */
#ifndef KGP_RANKING_H
#define KGP_RANKING_H

#include "core/embed/space.h"
#include "core/graph/weights.h"
#include "core/numeric/topk.h"

typedef struct KgpRanking {
    const KgpSpace *space;
    const KgpGraph *graph; /* only needed with a weighting */
    KgpWeighting weighting;
    KgpRoleFilter filter;
    int threads;
} KgpRanking;

/* The k lowest cells, lowest first. Each id is kgp_pair(role, other), and each score is minus the weighted loss. */
KgpTopK kgp_rank_triples(KgpPool *pool, const KgpRanking *ranking, const float *vector, size_t k);

#endif
