#include "core/model/feedback.h"

#include "core/embed/ranking.h"
#include "core/graph/confidence.h"
#include "core/numeric/blas.h"

enum { UNREAD, READ, REFUSED, CHOSEN };

struct KgpDialogue {
    KgpPool *pool;
    const KgpModel *model;
    KgpFeedbackSettings settings;
    KgpText body;
    uint8_t *states; /* by role */
    uint32_t latest; /* choice, or KGP_NONE */
    bool closed[2];  /* by direction */
    KgpDirection direction;
    KgpTopK offer;
    bool has_offer;
    /* For the paper's variants. */
    const float *vector, *likelihoods, *cutoffs;
    /* For the guided one. */
    KgpClues clues;
    KgpGuide *guide;
};

static KgpTopK rank(KgpPool *pool, const KgpModel *model, const KgpFeedbackSettings *settings, const float *vector,
                    KgpRoleFilter filter, size_t k, int threads)
{
    KgpRanking ranking = {&model->space, &model->graph, settings->weighting, filter, threads};
    return kgp_rank_triples(pool, &ranking, vector, k);
}

KgpFloats kgp_feedback_opening(KgpPool *pool, const KgpModel *model, const KgpFeedbackSettings *settings,
                               KgpSparseRow text, int threads)
{
    KgpFloats opening = {0};
    const float *vector = settings->variant == KGP_GUIDED ? NULL : kgp_model_embed(pool, model, text);
    if (!vector)
        return opening;
    KGP_EXTEND(pool, opening,
               kgp_relation_likelihoods(pool, &model->lessons.classifiers.relations, &model->space, vector, threads),
               model->graph.roles);
    for (uint32_t direction = KGP_OUT; direction <= KGP_IN; direction++) {
        KgpTopK top =
            rank(pool, model, settings, vector, (KgpRoleFilter){KGP_NONE, direction}, settings->theta, threads);
        KGP_PUSH(pool, opening, -top.best.items[top.best.count - 1].score);
    }
    return opening;
}

KgpDialogue *kgp_dialogue(KgpPool *pool, const KgpModel *model, const KgpFeedbackSettings *settings,
                          KgpDescription description, KgpText body, KgpFloats opening)
{
    KgpDialogue *dialogue = KGP_NEW(pool, KgpDialogue, 1);
    *dialogue = (KgpDialogue){
        pool, model, *settings, body, KGP_NEW(pool, uint8_t, model->graph.roles), KGP_NONE, .offer = kgp_topk(pool, 0)};
    kgp_blas_load();
    if (settings->variant == KGP_GUIDED) {
        dialogue->clues = kgp_start_clues(pool, &model->knowledge, KGP_NONE);
        if (!kgp_gather_clues(&dialogue->clues, description))
            return NULL;
        dialogue->guide = kgp_guide(&dialogue->clues, &model->rankers, &model->guide);
        return dialogue;
    }
    if (!(dialogue->vector = kgp_model_embed(pool, model, description.text)))
        return NULL;
    kgp_require(opening.count == (size_t)model->graph.roles + 2, "a session's likelihoods");
    dialogue->likelihoods = opening.items;
    dialogue->cutoffs = opening.items + model->graph.roles;
    return dialogue;
}

static bool can_offer(const KgpDialogue *dialogue, uint32_t role)
{
    return dialogue->states[role] < REFUSED && kgp_role_holders(&dialogue->model->graph, role) > 0 &&
           (dialogue->guide || kgp_role_direction(role) == dialogue->direction);
}

static void fill_offer(KgpDialogue *dialogue)
{
    const KgpGraph *graph = &dialogue->model->graph;
    float *own = dialogue->guide ? kgp_guide_roles(dialogue->guide) : NULL;
    float *confidences = dialogue->settings.confidence && dialogue->latest != KGP_NONE
                             ? kgp_confidences(dialogue->pool, graph, dialogue->latest, SIZE_MAX)
                             : NULL;
    for (uint32_t role = 0; role < graph->roles; role++)
        if (can_offer(dialogue, role))
            kgp_topk_offer(&dialogue->offer, role,
                           own ? own[role] : dialogue->likelihoods[role] * (confidences ? confidences[role] : 1));
    kgp_topk_sort(&dialogue->offer);
    kgp_free(confidences);
    kgp_free(own);
    kgp_poll();
}

const KgpTopK *kgp_dialogue_offer(KgpDialogue *dialogue)
{
    for (int turn = 0; turn < 2 && !dialogue->has_offer; turn++) {
        kgp_topk_reset(&dialogue->offer, dialogue->settings.offered);
        if (!dialogue->closed[dialogue->direction])
            fill_offer(dialogue);
        if (dialogue->offer.best.count)
            break;
        dialogue->closed[dialogue->direction] = true;
        dialogue->direction = !dialogue->direction;
    }
    dialogue->has_offer = true;
    return &dialogue->offer;
}

bool kgp_dialogue_has_chosen(const KgpDialogue *dialogue, uint32_t role)
{
    return dialogue->states[role] == CHOSEN;
}

KgpPredictions kgp_dialogue_triples(KgpDialogue *dialogue, uint32_t role)
{
    const KgpModel *model = dialogue->model;
    if (dialogue->guide) {
        KgpTopK top = kgp_guide_facts(dialogue->guide, role);
        const float least = dialogue->settings.min_probability;
        while (top.best.count && top.best.items[top.best.count - 1].score < (top.best.count == 1 ? least / 2 : least))
            top.best.count--;
        KgpPredictions facts = kgp_list_facts(dialogue->pool, &top, true);
        kgp_add_evidence(dialogue->pool, model, &dialogue->clues, dialogue->body, facts);
        return facts;
    }
    KgpRoleFilter row = {kgp_role_relation(role), kgp_role_direction(role)};
    KgpTopK top = rank(dialogue->pool, model, &dialogue->settings, dialogue->vector, row,
                       (size_t)ceil(kgp_role_fanout(&model->graph, role)), 1);
    while (top.best.count && -top.best.items[top.best.count - 1].score > dialogue->cutoffs[row.direction])
        top.best.count--;
    return kgp_list_facts(dialogue->pool, &top, false);
}

static void refuse_offer(KgpDialogue *dialogue)
{
    for (size_t i = 0; i < dialogue->offer.best.count; i++)
        dialogue->states[dialogue->offer.best.items[i].id] = REFUSED;
    dialogue->closed[dialogue->direction] = true;
    dialogue->closed[!dialogue->direction] |= dialogue->guide != NULL;
    if (dialogue->settings.variant != KGP_UF && dialogue->latest == KGP_NONE &&
        dialogue->closed[!dialogue->direction]) {
        dialogue->closed[KGP_OUT] = dialogue->closed[KGP_IN] = false;
        dialogue->direction = KGP_OUT;
    }
}

uint32_t kgp_dialogue_answer(KgpDialogue *dialogue, uint32_t role)
{
    const KgpTopK *offer = kgp_dialogue_offer(dialogue);
    uint32_t read = 0;
    for (size_t i = 0; i < offer->best.count && offer->best.items[i].id != role; i++) {
        read += dialogue->states[offer->best.items[i].id] == UNREAD;
        dialogue->states[offer->best.items[i].id] = READ;
    }
    dialogue->has_offer = false;
    if (role == KGP_NONE) {
        refuse_offer(dialogue);
        return read;
    }
    read += dialogue->states[role] == UNREAD;
    dialogue->states[role] = CHOSEN;
    dialogue->latest = role;
    if (dialogue->guide)
        kgp_guide_choose(dialogue->guide, role);
    if (dialogue->settings.confidence)
        dialogue->direction = !kgp_role_direction(role);
    return read;
}
