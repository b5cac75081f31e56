/*
 * The default predictor, told which roles the entity has. Take a text that may be of a singer or an actor, and a user
 * who has chosen "plays instrument". The neighbours without that role then hardly count, so the rest now vote for
 * "record label" and against "acted in"; and "guitar" need only beat the other instruments, not the doubt about the
 * role. Two sets of trees weigh this against the predictor's own probabilities: one for roles, one for a chosen role's
 * facts. They learn from the predictor's held-out trials, each with some of its true roles given.
 */
#ifndef KGP_GUIDE_H
#define KGP_GUIDE_H

#include "core/predict/trials.h"

typedef struct KgpGuideModel {
    KgpTrees roles, facts;
} KgpGuideModel;

typedef struct KgpGuide KgpGuide;

/* It takes over the clues, and lives in their pool. */
KgpGuide *kgp_guide(KgpClues *clues, const KgpRankers *rankers, const KgpGuideModel *model);
void kgp_guide_choose(KgpGuide *guide, uint32_t role);
float *kgp_guide_roles(const KgpGuide *guide); /* by role: the probability that the entity has it */
/* The likeliest facts of a role that the entity has, best first, as keys with probabilities. Then choose the role. */
KgpTopK kgp_guide_facts(KgpGuide *guide, uint32_t role);

/* What the trees read. Stored trees refer to the features by position. */
#define KGP_ROLE_FEATURES 18
#define KGP_FACT_FEATURES (KGP_ROLE_FEATURES + 11)
#define KGP_ROLE_FACTS 40 /* that are weighed for one chosen role */

typedef struct KgpRoleFacts {
    KgpTopK top; /* by the predictor alone */
    float features[KGP_ROLE_FACTS][KGP_FACT_FEATURES], logits[KGP_ROLE_FACTS];
} KgpRoleFacts;

/* Returns a rough probability, for the trees to correct. */
float kgp_describe_role(const KgpGuide *guide, uint32_t role, float *features);
void kgp_describe_role_facts(KgpGuide *guide, uint32_t role, KgpRoleFacts *facts);

/* Learns from the trials that did not teach the rankers. */
KgpGuideModel kgp_fit_guide(KgpPool *pool, const KgpTrials *trials, const KgpRankers *rankers, KgpStage stage);
void kgp_archive_guide(const KgpArchive *archive, KgpGuideModel *model);

#endif
