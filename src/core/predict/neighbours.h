/* The known entities whose texts are nearest to a description, and how much each should count. */
#ifndef KGP_NEIGHBOURS_H
#define KGP_NEIGHBOURS_H

#include "core/predict/text_index.h"

typedef struct KgpNeighbour {
    uint32_t entity;
    float similarity;
    /*
     * Its coefficient when the description is regressed on all the neighbours together, w = (G + λI)⁻¹ s. Ten copies of
     * one text share a weight, and a neighbour that only repeats what a closer one explains gets none.
     */
    float ridge;
    float rivalry; /* its own similarity to the nearest of the other neighbours */
} KgpNeighbour;

typedef struct KgpNeighbours {
    KgpNeighbour *nearest; /* the most similar first */
    uint32_t count;
    KgpSparseRow vector;       /* the description's */
    const float *similarities; /* by entity */
} KgpNeighbours;

/* Only entities that share a feature with the description. */
KgpNeighbours kgp_find_neighbours(KgpPool *pool, const KgpTextIndex *index, KgpDescription description, size_t most);
void kgp_weigh_neighbours(KgpPool *pool, const KgpTextIndex *index,
                          KgpNeighbours *neighbours); /* sets ridge and rivalry; needs OpenBLAS */
/* The cosine of the texts alone, without labels. */
float kgp_text_cosine(const KgpTextIndex *index, const KgpNeighbours *neighbours, uint32_t entity);

#endif
