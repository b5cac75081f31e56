/* Everything that the predictor counts or indexes from a graph and its texts. The learned rankers are not part of it.
 */
#ifndef KGP_KNOWLEDGE_H
#define KGP_KNOWLEDGE_H

#include "core/embed/par2vec.h"
#include "core/embed/space.h"
#include "core/predict/mentions.h"
#include "core/predict/neighbours.h"
#include "core/predict/profile.h"

typedef struct KgpKnowledge {
    const KgpInputs *inputs;
    const KgpGraph *graph;
    const KgpSpace *space;
    const KgpWordModel *word_model;
    /* Built from the first two. */
    KgpTextIndex texts;
    KgpMentionModel mentions;
    KgpRates rules;
    KgpMatrix kinds; /* the kind rules' rates by first role and outcome; of a graph with very many roles, the first */
    KgpProfiler profiler;
} KgpKnowledge;

void kgp_knowledge_index(KgpPool *pool, KgpKnowledge *knowledge, int threads); /* only enough to find texts and names */
void kgp_knowledge_build(KgpPool *pool, KgpKnowledge *knowledge, const KgpSettings *settings, KgpStage stage);
void kgp_archive_knowledge(const KgpArchive *archive, KgpKnowledge *knowledge);
/* These two are for a graph without texts, whose knowledge is only the rules. */
void kgp_knowledge_of_graph(KgpPool *pool, KgpKnowledge *knowledge);
void kgp_archive_rules(const KgpArchive *archive, KgpKnowledge *knowledge);

/* How usual it is for an entity with the other's roles to be at the end of this role. */
float kgp_role_fit(const KgpKnowledge *knowledge, uint32_t role, uint32_t other);

/* Whether a description gives anything to go on: a word that some known text has, or a name that is more than stop
 * words. */
bool kgp_has_substance(const KgpKnowledge *knowledge, KgpDescription description, const KgpNeighbours *neighbours,
                       const KgpMentions *mentions);

#endif
