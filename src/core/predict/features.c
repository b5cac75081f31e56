#include "core/predict/features.h"

#include <assert.h>

#include "core/learn/trees.h"
#include "core/numeric/kernels.h"

#define ABSENT (-1.0F)
#define AHEAD 4 /* candidates, for prefetching */

static float loss_of(const KgpClues *clues, int pass, uint64_t key)
{
    float query[KGP_MAX_MODEL_DIMENSIONS];
    kgp_space_query(clues->knowledge->space, clues->vectors[pass], kgp_first(key), query);
    return kgp_space_loss(clues->knowledge->space, query, kgp_second(key));
}

void kgp_prepare_features(KgpClues *clues, int pass)
{
    for (size_t i = 0; i < clues->candidates.count; i++) {
        if (i + AHEAD < clues->candidates.count)
            kgp_prefetch_row(&clues->knowledge->space->entities, kgp_second(clues->candidates.items[i + AHEAD]));
        float *least = &clues->roles[kgp_first(clues->candidates.items[i])].least_loss[pass];
        float loss = loss_of(clues, pass, clues->candidates.items[i]);
        *least = *least == 0 ? loss : KGP_MIN(*least, loss);
    }
}

static float *add_description(const KgpClues *clues, float *to)
{
    const KgpNeighbours *neighbours = &clues->neighbours;
    *to++ = (float)clues->description.text.count;
    *to++ = (float)clues->description.label.count;
    *to++ = neighbours->count ? neighbours->nearest[0].similarity : 0;
    *to++ = neighbours->count ? neighbours->nearest[neighbours->count / 10].similarity : 0;
    *to++ = clues->ridge_sum;
    *to++ = (float)clues->mentions.count;
    *to++ = (float)clues->citations.count;
    return to;
}

static float *add_votes(const KgpFactClues *fact, const KgpRoleClues *role, float *to)
{
    for (int vote = 0; vote < KGP_VOTE_SIBLINGS; vote++) {
        *to++ = fact->votes[vote];
        *to++ = role->votes[vote];
    }
    *to++ = fact->votes[KGP_VOTE_BROAD] / (role->votes[KGP_VOTE_BROAD] + 0.01F);
    *to++ = fact->votes[KGP_VOTE_RIDGE] / (fabsf(role->votes[KGP_VOTE_RIDGE]) + 0.05F);
    *to++ = fact->votes[KGP_VOTE_RIDGE] - fact->votes[KGP_VOTE_BROAD];
    *to++ = fact->votes[KGP_VOTE_RIDGE] - role->best_vote;
    *to++ = fact->nearest;
    *to++ = fact->voters;
    *to++ = role->expected / (role->votes[KGP_VOTE_BROAD] + 1e-6F);
    return to;
}

float *kgp_graph_features(const KgpClues *clues, uint32_t role, uint32_t other, float broad_vote, float *to)
{
    const KgpGraph *graph = clues->knowledge->graph;
    float count = (float)kgp_count_holders(graph, role, other);
    float triples = (float)graph->relation_triples[kgp_role_relation(role)],
          holders = (float)kgp_role_holders(graph, role) + 1;
    *to++ = count;
    *to++ = count / holders;
    *to++ = broad_vote * (float)graph->entities / (count + 1);
    *to++ = count / ((float)kgp_degree(graph, other) + 1);
    *to++ = (float)kgp_degree(graph, other);
    *to++ = triples / holders;
    *to++ = triples / ((float)kgp_role_holders(graph, kgp_role_reversed(role)) + 1);
    *to++ = holders / (float)graph->entities;
    *to++ = kgp_role_fit(clues->knowledge, role, other);
    return to;
}

static float *add_naming(const KgpClues *clues, const KgpNaming *naming, const KgpRoleClues *role,
                         const KgpOtherClues *other, float *to)
{
    for (int cue = 0; cue < KGP_CUES; cue++)
        *to++ = naming->rates[cue];
    *to++ = naming->blend;
    *to++ = naming->blend * role->votes[KGP_VOTE_BROAD];
    *to++ = role->best_blend - naming->blend;
    *to++ = role->blend_sum - naming->blend;
    *to++ = other->is_citing ? naming->citation_blend : ABSENT;
    *to++ = (float)other->mentions;
    *to++ = other->link_rate;
    const KgpMention *mention =
        !other->mentions ? NULL : &clues->mentions.items[naming->blend > 0 ? naming->mention : other->first_mention];
    *to++ = mention ? (float)clues->mentions.items[other->first_mention].start : ABSENT;
    *to++ = mention ? (float)(mention->fidelity + 4 * !mention->nested) : ABSENT;
    *to++ = mention ? (float)mention->namesakes : ABSENT;
    *to++ = mention ? (float)mention->length : ABSENT;
    return to;
}

static float *add_likeness(const KgpClues *clues, uint64_t key, const KgpOtherClues *other, float *to)
{
    const KgpKnowledge *knowledge = clues->knowledge;
    KgpSparseRow name = kgp_main_name(knowledge->inputs, kgp_second(key));
    *to++ = clues->neighbours.similarities[kgp_second(key)];
    *to++ = other->ridge;
    *to++ = other->vote;
    *to++ = kgp_coverage(&knowledge->texts, name, &clues->text_terms);
    *to++ = clues->description.label.count ? kgp_coverage(&knowledge->texts, name, &clues->label_terms) : ABSENT;
    float loss = loss_of(clues, 0, key);
    *to++ = loss;
    *to++ = loss - clues->roles[kgp_first(key)].least_loss[0];
    const KgpMatrix *entities = &knowledge->space->entities;
    *to++ = kgp_kernels->dot(clues->vectors[0], kgp_row(entities, kgp_second(key)), entities->stride);
    *to++ = other->in_label;
    *to++ = other->name_part;
    return to;
}

float kgp_profiled(const KgpClues *clues, uint64_t key)
{
    uint32_t label = kgp_numbering_find(&clues->knowledge->profiler.labels, key);
    return label == KGP_NONE ? ABSENT : kgp_sigmoid(clues->profile[label]);
}

float kgp_first_features(const KgpClues *clues, uint64_t key, float *features)
{
    const KgpFactClues *fact = kgp_read_fact_clues(clues, key);
    const KgpRoleClues *role = &clues->roles[kgp_first(key)];
    const KgpOtherClues *other = kgp_read_other_clues(clues, kgp_second(key));
    const KgpNaming *naming = kgp_read_naming(clues, fact);
    float *to = add_description(clues, features);
    to = add_votes(fact, role, to);
    to = kgp_graph_features(clues, kgp_first(key), kgp_second(key), fact->votes[KGP_VOTE_BROAD], to);
    to = add_naming(clues, naming, role, other, to);
    to = add_likeness(clues, key, other, to);
    float profiled = kgp_profiled(clues, key);
    *to++ = profiled;
    *to++ = kgp_profiled(clues, kgp_pair(kgp_first(key), KGP_NONE));
    *to++ = profiled == ABSENT ? 0 : profiled - fact->votes[KGP_VOTE_RIDGE];
    assert(to == features + KGP_FIRST_FEATURES);

    float voted = 0.7F * fmaxf(fact->votes[KGP_VOTE_RIDGE], 0) + 0.3F * fact->votes[KGP_VOTE_BROAD];
    if (profiled != ABSENT)
        voted = (voted + profiled) / 2;
    float named = (naming->blend + naming->citation_blend) * sqrtf(role->votes[KGP_VOTE_BROAD] + 0.01F);
    return kgp_logit(0.003F + 0.9F * (1 - (1 - fminf(voted, 1)) * (1 - fminf(named, 1))), 1e-3F);
}

void kgp_second_features(const KgpClues *clues, uint64_t key, float first_logit, float *features)
{
    const KgpFactClues *fact = kgp_read_fact_clues(clues, key);
    const KgpRoleClues *role = &clues->roles[kgp_first(key)];
    bool was_candidate = fact->first_pass > 0;
    float probability = kgp_sigmoid(first_logit), loss = loss_of(clues, 1, key), *to = features + KGP_FIRST_FEATURES;
    *to++ = first_logit;
    *to++ = was_candidate ? fact->role_rank : role->first_count;
    *to++ = role->first_sum - fact->first_pass;
    *to++ = was_candidate && fact->role_rank == 0 ? role->first_second : role->first_best;
    *to++ = probability / (role->first_sum - fact->first_pass + probability + 1e-9F);
    *to++ = kgp_read_other_clues(clues, kgp_second(key))->first_sum - fact->first_pass;
    *to++ = fact->echo;
    *to++ = fact->echo - probability;
    *to++ = fact->path_sum;
    *to++ = fact->path_best;
    *to++ = fact->mention_path;
    *to++ = fact->votes[KGP_VOTE_SIBLINGS];
    *to++ = fact->votes[KGP_VOTE_SIBLINGS] - probability;
    *to++ = role->votes[KGP_VOTE_SIBLINGS];
    *to++ = loss;
    *to++ = loss - role->least_loss[1];
    assert(to == features + KGP_SECOND_FEATURES);
}
