#include "core/predict/completion_features.h"

#include <assert.h>

#include "core/graph/confidence.h"
#include "core/predict/features.h"

#define ABSENT (-1.0F)
#define SEEN_NEIGHBOURS 100 /* of the other end */
#define SEEN_OF_ROLE 16
#define FAR 100.0F /* in spreads: stands for a loss that was not computed */

float kgp_expected_missing(const KgpClues *clues, uint32_t role)
{
    const KgpGraph *graph = clues->knowledge->graph;
    const float own = (float)kgp_others(graph, clues->subject, role).count, *votes = clues->roles[role].votes;
    if (own == 0)
        return 0.25F * fmaxf(votes[KGP_VOTE_SIBLINGS], votes[KGP_VOTE_BROAD]) + 0.002F;
    /* Where entities have one such fact each, one that has it lacks none. */
    return own / KGP_HIDDEN_SHARE * (1 - 0.99F / (float)kgp_role_fanout(graph, role));
}

float kgp_rough_chance(const KgpCompletion *completion, uint64_t key, const KgpFactClues *fact)
{
    const KgpRoleScan *scan = &completion->scans[kgp_first(key)];
    const float by_vectors = fact->vector_rank > 0 ? 0.15F / fact->vector_rank : 0,
                vote = fact->votes[KGP_VOTE_SIBLINGS], by_siblings = 0.15F * vote / (scan->best_vote + 0.05F),
                by_paths = 0.1F * fact->path_sum / (scan->best_path + 0.1F);
    const float odds = sqrtf(scan->missing / 2) * (by_vectors + by_siblings + by_paths) / 2 +
                       (fact->echo + fact->path_best / 3 + fact->first_pass) / KGP_HIDDEN_SHARE;
    return odds / (1 + odds);
}

static float *add_subject(const KgpCompletion *completion, uint32_t role, uint32_t other, float *to)
{
    const KgpClues *clues = &completion->clues;
    const KgpGraph *graph = clues->knowledge->graph;
    const float own = (float)kgp_others(graph, clues->subject, role).count;
    *to++ = own;
    *to++ = completion->scans[role].missing;
    *to++ = (float)kgp_degree(graph, clues->subject);
    *to++ = kgp_role_fit(clues->knowledge, kgp_role_reversed(role), clues->subject);
    *to++ = kgp_numbering_find(&completion->linked, other) != KGP_NONE;
    *to++ = kgp_has_fact(graph, clues->subject, kgp_role_reversed(role), other);
    /* How many such triples two entities of these degrees would have by chance. */
    *to++ = (own + 0.3F) * ((float)kgp_count_holders(graph, role, other) + 0.3F) /
            ((float)graph->relation_triples[kgp_role_relation(role)] + 1);
    return to;
}

static float *add_anchors(const KgpFactClues *fact, const KgpRoleClues *role, const KgpRoleScan *scan, float *to)
{
    const float vote = fact->votes[KGP_VOTE_SIBLINGS];
    *to++ = vote;
    *to++ = role->votes[KGP_VOTE_SIBLINGS];
    *to++ = vote / (role->votes[KGP_VOTE_SIBLINGS] + 0.01F);
    *to++ = vote / (scan->best_vote + 0.01F);
    *to++ = fact->echo;
    *to++ = fact->path_sum;
    *to++ = fact->path_best;
    *to++ = fact->path_sum / (scan->best_path + 0.01F);
    return to;
}

/* In ranks and spreads, which mean the same under every metric, and for vectors that were trained for longer. */
static float *add_vectors(const KgpCompletion *completion, uint32_t role, uint32_t other, float *to)
{
    const KgpSpace *space = completion->clues.knowledge->space;
    const KgpRoleScan *scan = &completion->scans[role];
    if (!scan->query || scan->ranked == 0) {
        for (int i = 0; i < 5; i++)
            *to++ = FAR;
        return to;
    }
    const float loss = kgp_space_loss(space, scan->query, other), spread = scan->spread + 1e-6F;
    uint32_t rank = 0;
    while (rank < scan->ranked && scan->least[rank] < loss)
        rank++;
    float query[KGP_MAX_MODEL_DIMENSIONS];
    kgp_space_query(space, kgp_row(&space->entities, other), kgp_role_reversed(role), query);
    *to++ = (float)(rank * scan->step);
    *to++ = (loss - scan->mean) / spread;
    *to++ = (loss - scan->least[rank == 0 && scan->ranked > 1]) / spread;
    *to++ = (loss - scan->least[scan->ranked - 1]) / spread;
    *to++ = (kgp_space_loss(space, query, completion->clues.subject) - scan->mean) / spread;
    return to;
}

static float *add_text(const KgpCompletion *completion, uint64_t key, const KgpFactClues *fact, float *to)
{
    const KgpClues *clues = &completion->clues;
    const KgpRoleClues *role = &clues->roles[kgp_first(key)];
    const KgpOtherClues *other = kgp_read_other_clues(clues, kgp_second(key));
    const KgpNaming *naming = kgp_read_naming(clues, fact);
    const float own = (float)kgp_others(clues->knowledge->graph, clues->subject, kgp_first(key)).count;
    *to++ = completion->has_text ? fact->first_pass : ABSENT;
    *to++ = fact->first_pass / (role->first_best + 0.01F);
    *to++ = role->first_sum - own;
    *to++ = role->expected / (role->votes[KGP_VOTE_BROAD] + 1e-6F) - own;
    *to++ = fact->votes[KGP_VOTE_RIDGE];
    *to++ = fact->votes[KGP_VOTE_BROAD];
    *to++ = role->votes[KGP_VOTE_BROAD];
    *to++ = naming->blend;
    *to++ = other->is_citing ? naming->citation_blend : ABSENT;
    *to++ = (float)other->mentions;
    *to++ = other->link_rate;
    *to++ = other->name_part;
    *to++ = kgp_similarity_to(clues, kgp_second(key));
    return to;
}

/* A link to an entity's neighbours is the plainest sign of a link to it. */
static float *add_shared_neighbours(const KgpCompletion *completion, uint32_t other, float *to)
{
    const KgpGraph *graph = completion->clues.knowledge->graph;
    float shared = 0, weight = 0;
    uint32_t seen = 1;
    for (uint32_t i = 0; i < kgp_group_count(graph, other) && seen < SEEN_NEIGHBOURS; i++) {
        KgpSparseRow ends = kgp_group(graph, other, i).others;
        for (size_t j = 0; j < KGP_MIN(ends.count, SEEN_OF_ROLE); j++, seen++)
            if (kgp_numbering_find(&completion->linked, ends.ids[j]) != KGP_NONE) {
                shared++;
                weight += 1 / (float)kgp_degree(graph, ends.ids[j]);
            }
    }
    *to++ = shared / (float)seen;
    *to++ = weight;
    return to;
}

float kgp_completion_features(const KgpCompletion *completion, uint64_t key, float *features)
{
    const KgpClues *clues = &completion->clues;
    const KgpFactClues *fact = kgp_read_fact_clues(clues, key);
    const uint32_t role = kgp_first(key), other = kgp_second(key);
    const float logit = kgp_logit(kgp_rough_chance(completion, key, fact), 1e-5F);
    float *to = add_subject(completion, role, other, features);
    to = kgp_graph_features(clues, role, other, fact->votes[KGP_VOTE_SIBLINGS], to);
    to = add_anchors(fact, &clues->roles[role], &completion->scans[role], to);
    to = add_vectors(completion, role, other, to);
    to = add_text(completion, key, fact, to);
    to = add_shared_neighbours(completion, other, to);
    *to++ = logit;
    assert(to == features + KGP_COMPLETION_FEATURES);
    return logit;
}
