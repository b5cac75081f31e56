/*
 * What a graph already says about the entities of a relation review. It gives the review a head start in two ways: the
 * pairs that it has in the relation are examples from the first round on, and all pairs get features from it, such as
 * "the tail is the head's father" or "the head has no place of birth yet".
 *
 * A known pair's features leave its own triple out. So it looks as a true pair does that the graph lacks, and teaches
 * the classifier to find those.
 */
#ifndef KGP_BACKGROUND_H
#define KGP_BACKGROUND_H

#include "core/graph/triples.h"
#include "core/recall/draft.h"
#include "core/recall/reading.h"

typedef struct KgpBackground {
    KgpPool *pool;
    KgpDictionary entities;
    KgpDictionary relations; /* the others; in triples and roles the reviewed one is 0, and these follow */
    KgpTriples triples;      /* until it is finished */
    /* A KgpGraph lists them by role, and could not say at once what links two entities. */
    KgpSparse neighbours; /* by entity, ascending, once for each triple */
    uint32_t *link_roles; /* beside them */
    KgpSparse roles;      /* by entity, with how often it has each */
} KgpBackground;

KgpBackground *kgp_background(KgpPool *pool);
/* A missing relation is the reviewed one. */
void kgp_background_add(KgpBackground *background, KgpText head, KgpText relation, KgpText tail);
void kgp_background_finish(KgpBackground *background);

/* Entities are the background's, or KGP_NONE. The second returns whether the pair is known to be in the relation. */
void kgp_draft_known_end(KgpFeatureDraft *draft, const KgpBackground *background, uint32_t entity, int end);
bool kgp_draft_known_links(KgpFeatureDraft *draft, const KgpBackground *background, const uint32_t entities[KGP_ROLES]);

#endif
