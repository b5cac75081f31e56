/* The known entities that a description might be about, with the numbers that say whether it is. */
#ifndef KGP_MATCH_H
#define KGP_MATCH_H

#include "core/predict/knowledge.h"

/* Stored trees refer to features by position, so a change to their order or meaning is a change of the stored format.
 */
#define KGP_MATCH_FEATURES 49
/* The last few would show which text was cut to make an example, so only real examples may teach their use. */
#define KGP_MATCHER_FEATURES (KGP_MATCH_FEATURES - 5)
#define KGP_COMPARED_FEATURES 12 /* the first so many, followed by their leads over the best rival's */

typedef struct KgpMatches {
    uint32_t count; /* 0 if the description gives nothing to go on */
    uint32_t *entities;
    KgpNeighbours neighbours;
    float *features; /* a row for each */
    float *logits;   /* rough ones, for trees to correct */
    uint32_t copy;   /* the one that has this very text, or KGP_NONE */
} KgpMatches;

KgpMatches kgp_find_matches(KgpPool *pool, const KgpKnowledge *knowledge,
                            KgpDescription description); /* needs OpenBLAS */

#endif
