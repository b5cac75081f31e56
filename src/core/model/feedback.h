/*
 * Feedback on one new entity: the user is offered some roles and chooses one that the entity has, or none. A choice
 * yields triples. A dialogue is a function of the model, the text and the answers, so a host stores only those.
 *
 * The paper's UF (Algorithm 1) offers the roles of one direction at a time, by the relation classifier. "None" closes
 * a direction. With the confidence feature the directions take turns, and each likelihood is multiplied by the
 * confidence given the latest choice. UF-s opens both directions again if they closed without a choice. The guided
 * variant is UF-s on one list for both directions, by the default predictor (guide.h).
 */
#ifndef KGP_FEEDBACK_H
#define KGP_FEEDBACK_H

#include "core/graph/weights.h"
#include "core/model/prediction.h"

typedef enum KgpVariant { KGP_GUIDED, KGP_UF, KGP_UF_S } KgpVariant;

typedef struct KgpFeedbackSettings {
    KgpVariant variant;
    uint32_t offered; /* M */
    /* For the paper's variants. */
    size_t theta;
    KgpWeighting weighting;
    bool confidence;
    /* For the guided one. A chosen role's best triple needs only half of it, since the user has asked for one. */
    float min_probability;
} KgpFeedbackSettings;

typedef struct KgpDialogue KgpDialogue;

/*
 * What the paper's variants read from the whole loss matrix, which is too slow to do at each step: each role's
 * likelihood, then for each direction the loss at rank theta. Empty for the guided variant.
 */
KgpFloats kgp_feedback_opening(KgpPool *pool, const KgpModel *model, const KgpFeedbackSettings *settings,
                               KgpSparseRow text, int threads);

/* NULL if the text gives nothing to go on. body is what the description was read from. The opening is untrusted. */
KgpDialogue *kgp_dialogue(KgpPool *pool, const KgpModel *model, const KgpFeedbackSettings *settings,
                          KgpDescription description, KgpText body, KgpFloats opening);
/* Roles with their likelihoods, best first. Empty once the dialogue is over. */
const KgpTopK *kgp_dialogue_offer(KgpDialogue *dialogue);
bool kgp_dialogue_has_chosen(const KgpDialogue *dialogue, uint32_t role);
/* The triples that choosing the role yields, best first. Ask before answering. */
KgpPredictions kgp_dialogue_triples(KgpDialogue *dialogue, uint32_t role);
/*
 * The role is any that is not yet chosen, or KGP_NONE for none of those offered. Returns how many roles the user has
 * read for the first time, going down the offer as far as the answer.
 */
uint32_t kgp_dialogue_answer(KgpDialogue *dialogue, uint32_t role);

#endif
