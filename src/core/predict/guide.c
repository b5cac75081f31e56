#include "core/predict/guide.h"

#include <assert.h>

#include "core/graph/confidence.h"
#include "core/predict/features.h"

#define BROAD_FACTS 150 /* predicted before any choice */
#define SAMPLED_HOLDERS 200
#define MISMATCH 0.15F /* what is left of a neighbour's weight for each chosen role that it lacks */

typedef struct RoleEvidence {
    float best, sum, none;   /* of its predicted facts' probabilities; none is the logarithm of all being false */
    float vote;              /* of the neighbours, as the choices weigh them */
    float most, least, logs; /* of its confidences, given each chosen role */
} RoleEvidence;

struct KgpGuide {
    KgpClues *clues;
    const KgpRankers *rankers;
    const KgpGuideModel *model;
    KgpTopK predicted;
    RoleEvidence *roles;
    KgpIds chosen;
    float *weights; /* by neighbour; they add up to 1 */
    float fit;      /* the logarithm of the share of the neighbours' weight that the choices have left */
};

static void poll_neighbours(KgpGuide *guide)
{
    const KgpGraph *graph = guide->clues->knowledge->graph;
    const KgpNeighbours *neighbours = &guide->clues->neighbours;
    float total = 1e-30F;
    for (uint32_t i = 0; i < neighbours->count; i++)
        total += guide->weights[i];
    guide->fit = guide->chosen.count ? guide->fit + logf(total) : 0;
    for (uint32_t role = 0; role < graph->roles; role++)
        guide->roles[role].vote = 0;
    for (uint32_t i = 0; i < neighbours->count; i++) {
        KgpSparseRow about = kgp_sparse_row(&graph->about, neighbours->nearest[i].entity);
        guide->weights[i] /= total;
        for (size_t j = 0; j < about.count; j++)
            guide->roles[kgp_role_reversed(about.ids[j])].vote += guide->weights[i];
        kgp_poll();
    }
}

KgpGuide *kgp_guide(KgpClues *clues, const KgpRankers *rankers, const KgpGuideModel *model)
{
    KgpGuide *guide = KGP_NEW(clues->pool, KgpGuide, 1);
    *guide =
        (KgpGuide){clues, rankers, model, .roles = KGP_NEW(clues->pool, RoleEvidence, clues->knowledge->graph->roles),
                   .weights = KGP_NEW(clues->pool, float, clues->neighbours.count)};
    guide->predicted = kgp_predict(clues, rankers, (KgpRequest){BROAD_FACTS, KGP_ALL_ROLES});
    for (size_t i = 0; i < guide->predicted.best.count; i++) {
        KgpScored fact = guide->predicted.best.items[i];
        RoleEvidence *role = &guide->roles[kgp_first(fact.id)];
        role->best = KGP_MAX(role->best, fact.score);
        role->sum += fact.score;
        role->none += logf(1.0001F - fact.score);
    }
    for (uint32_t i = 0; i < clues->neighbours.count; i++)
        guide->weights[i] = powf(clues->neighbours.nearest[i].similarity, 3);
    poll_neighbours(guide);
    return guide;
}

void kgp_guide_choose(KgpGuide *guide, uint32_t role)
{
    KgpClues *clues = guide->clues;
    const KgpGraph *graph = clues->knowledge->graph;
    float *confidences = kgp_confidences(clues->pool, graph, role, SAMPLED_HOLDERS);
    for (uint32_t other = 0; other < graph->roles; other++) {
        RoleEvidence *evidence = &guide->roles[other];
        evidence->most = KGP_MAX(evidence->most, confidences[other]);
        evidence->least = guide->chosen.count ? KGP_MIN(evidence->least, confidences[other]) : confidences[other];
        evidence->logs += logf(confidences[other] + 0.005F);
    }
    kgp_free(confidences);
    KGP_PUSH(clues->pool, guide->chosen, role);
    for (uint32_t i = 0; i < clues->neighbours.count; i++)
        if (!kgp_others(graph, clues->neighbours.nearest[i].entity, role).count)
            guide->weights[i] *= MISMATCH;
    poll_neighbours(guide);
}

float kgp_describe_role(const KgpGuide *guide, uint32_t role, float *features)
{
    const KgpClues *clues = guide->clues;
    const KgpGraph *graph = clues->knowledge->graph;
    const KgpRoleClues *votes = &clues->roles[role];
    const RoleEvidence *evidence = &guide->roles[role];
    const float profile = kgp_profiled(clues, kgp_pair(role, KGP_NONE)), any = 1 - expf(evidence->none);
    const float chosen = (float)guide->chosen.count,
                share = (float)kgp_role_holders(graph, role) / (float)graph->entities;
    const float usual = chosen > 0 ? expf(evidence->logs / chosen) : share;
    const float values[KGP_ROLE_FEATURES] = {profile,
                                             votes->votes[KGP_VOTE_RIDGE],
                                             votes->votes[KGP_VOTE_BROAD],
                                             votes->votes[KGP_VOTE_SIBLINGS],
                                             evidence->best,
                                             evidence->sum,
                                             any,
                                             evidence->vote,
                                             evidence->vote - votes->votes[KGP_VOTE_BROAD],
                                             evidence->most,
                                             evidence->least,
                                             usual,
                                             usual / (share + 0.005F),
                                             chosen,
                                             guide->fit / (chosen + 1),
                                             share,
                                             (float)kgp_role_fanout(graph, role),
                                             votes->expected / (votes->votes[KGP_VOTE_BROAD] + 1e-6F)};
    memcpy(features, values, sizeof values);
    return 0.3F * any + 0.5F * evidence->vote + 0.19F * (profile < 0 ? evidence->vote : profile) + 0.01F * usual;
}

float *kgp_guide_roles(const KgpGuide *guide)
{
    const uint32_t roles = guide->clues->knowledge->graph->roles;
    float *features = KGP_NEW(guide->clues->pool, float, (size_t)roles *KGP_ROLE_FEATURES);
    float *logits = KGP_NEW(guide->clues->pool, float, roles);
    for (uint32_t role = 0; role < roles; role++) {
        logits[role] = kgp_logit(kgp_describe_role(guide, role, features + (size_t)role * KGP_ROLE_FEATURES), 1e-5F);
        kgp_poll_at(role);
    }
    kgp_tree_scorer->add(&guide->model->roles, features, KGP_ROLE_FEATURES, roles, logits);
    for (uint32_t role = 0; role < roles; role++)
        logits[role] = kgp_sigmoid(logits[role]);
    kgp_free(features);
    return logits;
}

static float neighbours_with(const KgpGuide *guide, uint64_t key)
{
    const KgpGraph *graph = guide->clues->knowledge->graph;
    const KgpSparseRow holders = kgp_others(graph, kgp_second(key), kgp_role_reversed(kgp_first(key)));
    float vote = 0;
    for (uint32_t i = 0; holders.count && i < guide->clues->neighbours.count; i++)
        vote += kgp_contains(holders.ids, holders.count, guide->clues->neighbours.nearest[i].entity) ? guide->weights[i]
                                                                                                     : 0;
    return vote;
}

/* The likeliest fact of a chosen role that has the same other end. */
static float echo(const KgpGuide *guide, uint32_t other)
{
    for (size_t i = 0; i < guide->predicted.best.count; i++) {
        KgpScored fact = guide->predicted.best.items[i];
        for (size_t j = 0; kgp_second(fact.id) == other && j < guide->chosen.count; j++)
            if (guide->chosen.items[j] == kgp_first(fact.id))
                return fact.score;
    }
    return 0;
}

void kgp_describe_role_facts(KgpGuide *guide, uint32_t role, KgpRoleFacts *facts)
{
    const KgpGraph *graph = guide->clues->knowledge->graph;
    KgpRequest request = {KGP_ROLE_FACTS, {kgp_role_relation(role), kgp_role_direction(role)}};
    facts->top = kgp_predict_again(guide->clues, guide->rankers, request);
    float shared[KGP_ROLE_FEATURES], sum = 0, doubt = fmaxf(kgp_describe_role(guide, role, shared), 1e-3F);
    const KgpScored *best = facts->top.best.items;
    for (size_t i = 0; i < facts->top.best.count; i++)
        sum += best[i].score;
    for (size_t i = 0; i < facts->top.best.count; i++) {
        const uint32_t other = kgp_second(best[i].id);
        const float count = (float)kgp_count_holders(graph, role, other);
        const float probability = best[i].score, given = probability / (0.8F * doubt + 0.2F * fminf(sum, 1) + 0.01F);
        const float values[] = {probability,
                                given,
                                (float)i,
                                sum,
                                probability / (sum + 1e-9F),
                                probability / (best[0].score + 1e-9F),
                                neighbours_with(guide, best[i].id) / (guide->roles[role].vote + 0.01F),
                                count / ((float)kgp_role_holders(graph, role) + 1),
                                count,
                                echo(guide, other),
                                (float)kgp_read_other_clues(guide->clues, other)->mentions};
        static_assert(KGP_ROLE_FEATURES + KGP_LENGTH(values) == KGP_FACT_FEATURES, "the features are counted");
        memcpy(facts->features[i], shared, sizeof shared);
        memcpy(facts->features[i] + KGP_ROLE_FEATURES, values, sizeof values);
        facts->logits[i] = kgp_logit(probability + (1 - probability) * fminf(given - probability, 0.8F), 1e-4F);
    }
}

KgpTopK kgp_guide_facts(KgpGuide *guide, uint32_t role)
{
    KgpRoleFacts facts;
    kgp_describe_role_facts(guide, role, &facts);
    kgp_tree_scorer->add(&guide->model->facts, facts.features[0], KGP_FACT_FEATURES, facts.top.best.count,
                         facts.logits);
    KgpTopK top = kgp_topk(guide->clues->pool, KGP_ROLE_FACTS);
    for (size_t i = 0; i < facts.top.best.count; i++)
        kgp_topk_offer(&top, facts.top.best.items[i].id, kgp_sigmoid(facts.logits[i]));
    kgp_topk_sort(&top);
    return top;
}

void kgp_archive_guide(const KgpArchive *archive, KgpGuideModel *model)
{
    kgp_archive_trees(archive, "role_guide", &model->roles, KGP_ROLE_FEATURES);
    kgp_archive_trees(archive, "fact_guide", &model->facts, KGP_FACT_FEATURES);
}
