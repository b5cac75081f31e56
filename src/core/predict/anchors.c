#include "core/predict/anchors.h"

#include "core/learn/trees.h"
#include "core/numeric/kernels.h"
#include "core/numeric/topk.h"
#include "core/predict/rules.h"

#define KEPT_CANDIDATES 150
#define NEW_CANDIDATES 100
#define FACT_ANCHORS 60
#define MENTION_ANCHORS 20
#define LEAST_ANCHOR 0.03F
#define LEAST_PATH 0.004F
#define MAX_PATH_ROLES 100
#define MAX_SIBLINGS_OF_ANCHOR 600
#define SIBLINGS 50
#define OWN_ANCHORS 120
#define LEAST_OWN_PATH 0.02F /* higher, since a known fact has the full weight */

typedef struct Anchor {
    uint32_t role, entity; /* the role may be KGP_MENTIONED */
    float weight;
    float least; /* the weakest path that is followed from it */
} Anchor;

typedef struct Siblings {
    KgpNumbering entities;
    KgpFloats overlaps;
} Siblings;

static void follow_rule(KgpClues *clues, Anchor anchor, KgpGroup step)
{
    KgpRateRow rule = kgp_rates_row(&clues->knowledge->rules, kgp_path_rule(anchor.role, step.role));
    for (size_t i = 0; i < rule.outcomes.count; i++) {
        float strength = anchor.weight * rule.outcomes.values[i] / (rule.trials + 10);
        for (size_t j = 0; j < step.others.count && strength >= anchor.least; j++) {
            KgpFactClues *fact = kgp_fact_clues(clues, kgp_pair(rule.outcomes.ids[i], step.others.ids[j]));
            *(anchor.role == KGP_MENTIONED ? &fact->mention_path : &fact->path_sum) += strength;
            if (strength > fact->path_best) {
                fact->path_best = strength;
                fact->path_middle = anchor.entity;
                fact->path_roles[0] = anchor.role;
                fact->path_roles[1] = step.role;
            }
        }
    }
}

static void follow_rules(KgpClues *clues, Anchor anchor)
{
    const KgpGraph *graph = clues->knowledge->graph;
    for (uint32_t i = 0; i < KGP_MIN(kgp_group_count(graph, anchor.entity), MAX_PATH_ROLES); i++) {
        KgpGroup step = kgp_group(graph, anchor.entity, i);
        if (step.others.count <= KGP_MAX_PATH_FANOUT)
            follow_rule(clues, anchor, step);
    }
    KgpRateRow echo = kgp_rates_row(&clues->knowledge->rules, kgp_echo_rule(anchor.role));
    for (size_t i = 0; i < echo.outcomes.count; i++) {
        float strength = anchor.weight * echo.outcomes.values[i] / (echo.trials + 3);
        if (strength >= anchor.least) {
            KgpFactClues *fact = kgp_fact_clues(clues, kgp_pair(echo.outcomes.ids[i], anchor.entity));
            fact->echo_role = strength > fact->echo ? anchor.role : fact->echo_role;
            fact->echo = KGP_MAX(fact->echo, strength);
        }
    }
    kgp_poll();
}

static void add_siblings(const KgpClues *clues, Siblings *siblings, KgpSparseRow holders, float weight)
{
    if (holders.count == 0 || holders.count > MAX_SIBLINGS_OF_ANCHOR)
        return;
    float rarity = logf(1 + (float)clues->knowledge->graph->entities / (float)holders.count);
    for (size_t i = 0; i < holders.count; i++) {
        uint32_t number = kgp_numbering_add(&siblings->entities, holders.ids[i]);
        if (number == siblings->overlaps.count)
            KGP_PUSH(clues->pool, siblings->overlaps, 0);
        siblings->overlaps.items[number] += weight * rarity * rarity;
    }
}

static void poll_siblings(KgpClues *clues, const Siblings *siblings)
{
    KgpTopK top = kgp_topk(clues->pool, SIBLINGS);
    for (size_t i = 0; i < siblings->overlaps.count; i++) {
        uint32_t entity = (uint32_t)siblings->entities.keys.items[i];
        float overlap = siblings->overlaps.items[i] / sqrtf((float)kgp_degree(clues->knowledge->graph, entity) + 10);
        if (entity != clues->subject)
            kgp_topk_offer(&top, entity, overlap * overlap * (kgp_similarity_to(clues, entity) + 0.2F));
    }
    float total = 1e-20F;
    for (size_t i = 0, count = kgp_topk_sort(&top); i < count; i++)
        total += top.best.items[i].score;
    for (size_t i = 0; i < top.best.count; i++) {
        KGP_PUSH(clues->pool, clues->siblings, (uint32_t)top.best.items[i].id);
        kgp_cast_votes(clues, (uint32_t)top.best.items[i].id,
                       (float[KGP_VOTES]){[KGP_VOTE_SIBLINGS] = top.best.items[i].score / total}, 0);
    }
}

KgpTopK kgp_record_first_pass(KgpClues *clues, const float *logits)
{
    KgpTopK ranked = kgp_topk(clues->pool, SIZE_MAX);
    for (size_t i = 0; i < clues->candidates.count; i++)
        kgp_topk_offer(&ranked, clues->candidates.items[i], kgp_sigmoid(logits[i]));
    for (size_t i = 0, count = kgp_topk_sort(&ranked); i < count; i++) {
        KgpScored entry = ranked.best.items[i];
        KgpFactClues *fact = kgp_fact_clues(clues, entry.id);
        KgpRoleClues *role = &clues->roles[kgp_first(entry.id)];
        fact->is_candidate = false;
        fact->first_pass = entry.score;
        fact->role_rank = role->first_count++;
        role->first_sum += entry.score;
        if (fact->role_rank < 2)
            *(fact->role_rank == 0 ? &role->first_best : &role->first_second) = entry.score;
        kgp_other_clues(clues, kgp_second(entry.id))->first_sum += entry.score;
    }
    return ranked;
}

static void follow_fact(KgpClues *clues, Anchor anchor, Siblings *siblings)
{
    follow_rules(clues, anchor);
    add_siblings(clues, siblings, kgp_others(clues->knowledge->graph, anchor.entity, kgp_role_reversed(anchor.role)),
                 anchor.weight);
}

static void follow_facts(KgpClues *clues, const KgpTopK *ranked, Siblings *siblings)
{
    const KgpSpace *space = clues->knowledge->space;
    const size_t stride = space->entities.stride;
    float *place = clues->vectors[1] = KGP_NEW(clues->pool, float, stride), *step = KGP_NEW(clues->pool, float, stride);
    for (size_t i = 0; i < KGP_MIN(ranked->best.count, FACT_ANCHORS) && ranked->best.items[i].score >= LEAST_ANCHOR;
         i++) {
        Anchor anchor = {kgp_first(ranked->best.items[i].id), kgp_second(ranked->best.items[i].id),
                         ranked->best.items[i].score, LEAST_PATH};
        follow_fact(clues, anchor, siblings);
        kgp_space_query(space, kgp_row(&space->entities, anchor.entity), kgp_role_reversed(anchor.role), step);
        kgp_kernels->add_scaled(place, anchor.weight, step, stride);
    }
    kgp_set_length(place, stride, 1);
}

static void follow_mentions(KgpClues *clues, Siblings *siblings)
{
    const KgpGraph *graph = clues->knowledge->graph;
    for (uint32_t i = 0, used = 0; i < clues->mentions.count && used < MENTION_ANCHORS; i++) {
        const KgpMention *mention = &clues->mentions.items[i];
        if (mention->nested || kgp_read_other_clues(clues, mention->entity)->first_mention != i)
            continue;
        follow_rules(clues, (Anchor){KGP_MENTIONED, mention->entity, 1.0F / (float)mention->namesakes, LEAST_PATH});
        if (kgp_degree(graph, mention->entity) <= MAX_SIBLINGS_OF_ANCHOR / 4)
            for (uint32_t j = 0; j < kgp_group_count(graph, mention->entity); j++)
                add_siblings(clues, siblings, kgp_group(graph, mention->entity, j).others, 0.1F);
        used++;
    }
}

void kgp_follow_anchors(KgpClues *clues, const float *logits)
{
    KgpTopK ranked = kgp_record_first_pass(clues, logits);
    Siblings siblings = {.entities.pool = clues->pool};
    follow_facts(clues, &ranked, &siblings);
    follow_mentions(clues, &siblings);
    for (size_t i = 0; i < clues->citations.count; i++)
        add_siblings(clues, &siblings, (KgpSparseRow){&clues->citations.items[i].entity, .count = 1},
                     1 / (float)clues->citations.count);
    poll_siblings(clues, &siblings);

    clues->candidates.count = 0;
    for (size_t i = 0; i < KGP_MIN(ranked.best.count, KEPT_CANDIDATES); i++)
        kgp_add_candidate(clues, ranked.best.items[i].id);
    KgpTopK found = kgp_topk(clues->pool, NEW_CANDIDATES);
    for (size_t i = 0; i < clues->facts.count; i++) {
        const KgpFactClues *fact = &clues->facts.items[i];
        uint64_t key = clues->fact_keys.keys.items[i];
        float support = fact->echo + fact->path_sum + fact->mention_path + fact->votes[KGP_VOTE_SIBLINGS] / 2;
        if (!fact->is_candidate && support > 0)
            kgp_topk_offer(&found, key, support * (clues->roles[kgp_first(key)].votes[KGP_VOTE_BROAD] + 0.05F));
    }
    for (size_t i = 0; i < found.best.count; i++)
        kgp_add_candidate(clues, found.best.items[i].id);
}

void kgp_follow_own_facts(KgpClues *clues)
{
    const KgpGraph *graph = clues->knowledge->graph;
    const uint32_t groups = KGP_MIN(kgp_group_count(graph, clues->subject), OWN_ANCHORS);
    Siblings siblings = {.entities.pool = clues->pool};
    /* The roles take turns, so a hub's one long list leaves room for its others. */
    for (uint32_t turn = 0, used = 0, before = KGP_NONE; used < OWN_ANCHORS && used != before; turn++) {
        before = used;
        for (uint32_t i = 0; i < groups; i++) {
            KgpGroup group = kgp_group(graph, clues->subject, i);
            if (turn >= group.others.count)
                continue;
            follow_fact(clues, (Anchor){group.role, group.others.ids[turn], 1, LEAST_OWN_PATH}, &siblings);
            used++;
        }
    }
    poll_siblings(clues, &siblings);
}
