#include "core/predict/clues.h"

#include <math.h>

#include "core/numeric/topk.h"

#define NEIGHBOURS 200
#define MAX_VOTED_PER_ROLE 150 /* of one voter */
#define MAX_VOTED_ROLES 200
#define VOTED_CANDIDATES 400
#define PROFILED_CANDIDATES 60
#define NAMED_CANDIDATES 300
#define SIMILAR_OTHERS 25 /* neighbours that are also tried as the other end */
#define PARTLY_NAMED_OTHERS 25
#define MAX_SHARERS 100 /* a word in more labels than this points to none */
#define LIKELY_ROLES 20
#define LEAST_RATE 0.01F

KgpFactClues *kgp_fact_clues(KgpClues *clues, uint64_t key)
{
    uint32_t number = kgp_numbering_add(&clues->fact_keys, key);
    if (number == clues->facts.count)
        KGP_PUSH(clues->pool, clues->facts, (KgpFactClues){0});
    return &clues->facts.items[number];
}

KgpOtherClues *kgp_other_clues(KgpClues *clues, uint32_t entity)
{
    uint32_t number = kgp_numbering_add(&clues->other_keys, entity);
    if (number == clues->others.count)
        KGP_PUSH(clues->pool, clues->others, (KgpOtherClues){0});
    return &clues->others.items[number];
}

const KgpFactClues *kgp_read_fact_clues(const KgpClues *clues, uint64_t key)
{
    static const KgpFactClues none;
    uint32_t number = kgp_numbering_find(&clues->fact_keys, key);
    return number == KGP_NONE ? &none : &clues->facts.items[number];
}

const KgpOtherClues *kgp_read_other_clues(const KgpClues *clues, uint32_t entity)
{
    static const KgpOtherClues none;
    uint32_t number = kgp_numbering_find(&clues->other_keys, entity);
    return number == KGP_NONE ? &none : &clues->others.items[number];
}

const KgpNaming *kgp_read_naming(const KgpClues *clues, const KgpFactClues *fact)
{
    static const KgpNaming none;
    return fact->naming ? &clues->namings.items[fact->naming - 1] : &none;
}

void kgp_add_candidate(KgpClues *clues, uint64_t key)
{
    KgpFactClues *fact = kgp_fact_clues(clues, key);
    if (!fact->is_candidate)
        KGP_PUSH(clues->pool, clues->candidates, key);
    fact->is_candidate = true;
}

void kgp_cast_votes(KgpClues *clues, uint32_t voter, const float weights[KGP_VOTES], float similarity)
{
    const KgpGraph *graph = clues->knowledge->graph;
    for (uint32_t i = 0; i < KGP_MIN(kgp_group_count(graph, voter), MAX_VOTED_ROLES); i++) {
        KgpGroup group = kgp_group(graph, voter, i);
        KgpRoleClues *role = &clues->roles[group.role];
        for (int vote = 0; vote < KGP_VOTES; vote++)
            role->votes[vote] += weights[vote];
        role->expected += weights[KGP_VOTE_BROAD] * (float)group.others.count;
        for (size_t j = 0; j < KGP_MIN(group.others.count, MAX_VOTED_PER_ROLE); j++) {
            KgpFactClues *fact = kgp_fact_clues(clues, kgp_pair(group.role, group.others.ids[j]));
            for (int vote = 0; vote < KGP_VOTES; vote++)
                fact->votes[vote] += weights[vote];
            fact->nearest = KGP_MAX(fact->nearest, similarity);
            fact->voters += similarity > 0;
        }
    }
    kgp_poll();
}

static void poll_neighbours(KgpClues *clues)
{
    const KgpNeighbours *neighbours = &clues->neighbours;
    float broad[NEIGHBOURS] = {0}, narrow[NEIGHBOURS] = {0}, broad_sum = 0, narrow_sum = 0;
    size_t votes = 0;
    for (uint32_t i = 0; i < neighbours->count; i++) {
        float closeness = neighbours->nearest[i].similarity / neighbours->nearest[0].similarity;
        broad_sum += broad[i] = closeness * closeness;
        narrow_sum += narrow[i] = broad[i] * broad[i] * broad[i];
        clues->ridge_sum += neighbours->nearest[i].ridge;
        votes += KGP_MIN(kgp_degree(clues->knowledge->graph, neighbours->nearest[i].entity), MAX_VOTED_PER_ROLE);
    }
    /* Many votes go to the same fact. */
    kgp_numbering_reserve(&clues->fact_keys, votes * 2 / 3);
    KGP_RESERVE(clues->pool, clues->facts, votes * 2 / 3);
    for (uint32_t i = 0; i < neighbours->count; i++) {
        KgpNeighbour neighbour = neighbours->nearest[i];
        /* The weight that the regression leaves over goes to the neighbours' mean, not to having no facts. */
        float ridge = neighbour.ridge + (1 - clues->ridge_sum) * broad[i] / broad_sum;
        kgp_cast_votes(clues, neighbour.entity, (float[KGP_VOTES]){ridge, broad[i] / broad_sum, narrow[i] / narrow_sum},
                       neighbour.similarity);
        kgp_other_clues(clues, neighbour.entity)->ridge = neighbour.ridge;
    }
}

static void add_candidates(KgpClues *clues, KgpTopK *top)
{
    kgp_topk_sort(top);
    for (size_t i = 0; i < top->best.count; i++)
        kgp_add_candidate(clues, top->best.items[i].id);
}

static void choose_voted(KgpClues *clues)
{
    KgpTopK top = kgp_topk(clues->pool, VOTED_CANDIDATES);
    for (size_t i = 0; i < clues->facts.count; i++) {
        const float *votes = clues->facts.items[i].votes;
        uint64_t key = clues->fact_keys.keys.items[i];
        KgpRoleClues *role = &clues->roles[kgp_first(key)];
        role->best_vote = KGP_MAX(role->best_vote, votes[KGP_VOTE_RIDGE]);
        kgp_topk_offer(&top, key, votes[KGP_VOTE_RIDGE] + votes[KGP_VOTE_BROAD] + votes[KGP_VOTE_NARROW] / 4);
        if (fabsf(votes[KGP_VOTE_RIDGE]) > LEAST_RATE)
            kgp_other_clues(clues, kgp_second(key))->vote += votes[KGP_VOTE_RIDGE];
    }
    add_candidates(clues, &top);
}

static KgpNaming *naming_of(KgpClues *clues, uint64_t key)
{
    KgpFactClues *fact = kgp_fact_clues(clues, key);
    if (!fact->naming) {
        KGP_PUSH(clues->pool, clues->namings, (KgpNaming){0});
        fact->naming = (uint32_t)clues->namings.count;
    }
    return &clues->namings.items[fact->naming - 1];
}

/* The roles that some cue has seen often enough, or that the named entity already stands at the end of. */
static void list_roles(KgpClues *clues, const KgpCues *cues, uint32_t named, KgpKeys *roles)
{
    const KgpGraph *graph = clues->knowledge->graph;
    roles->count = 0;
    for (int cue = 0; cue < KGP_CUES; cue++) {
        KgpRateRow row = cues->rows[cue];
        float least = (cue >= KGP_CUE_KIND ? LEAST_RATE : 5 * LEAST_RATE) * (row.trials + 3);
        for (size_t i = 0; i < row.outcomes.count; i++)
            if (row.outcomes.values[i] >= least && row.outcomes.ids[i] != KGP_ANY_ROLE)
                KGP_PUSH(clues->pool, *roles, row.outcomes.ids[i] - kgp_role_outcome(0));
    }
    KgpSparseRow about = named == KGP_NONE ? (KgpSparseRow){0} : kgp_sparse_row(&graph->about, named);
    for (size_t i = 0; i < about.count; i++)
        if (clues->roles[about.ids[i]].votes[KGP_VOTE_BROAD] > 5 * LEAST_RATE)
            KGP_PUSH(clues->pool, *roles, about.ids[i]);
    kgp_sort_keys(clues->pool, roles->items, roles->count);
    roles->count = kgp_unique_keys(roles->items, roles->count);
    kgp_poll();
}

static void weigh_mention(KgpClues *clues, uint32_t number, KgpKeys *roles)
{
    const KgpMention *mention = &clues->mentions.items[number];
    KgpCues cues = kgp_mention_cues(&clues->knowledge->mentions, mention);
    float rates[KGP_CUES];
    KgpOtherClues *other = kgp_other_clues(clues, mention->entity);
    if (other->mentions++ == 0)
        other->first_mention = number;
    other->in_label |= mention->in_label;
    other->link_rate = fmaxf(other->link_rate, kgp_cue_rates(&cues, KGP_ANY_ROLE, rates));

    list_roles(clues, &cues, mention->entity, roles);
    for (size_t i = 0; i < roles->count; i++) {
        uint32_t role = (uint32_t)roles->items[i];
        float blend = kgp_cue_rates(&cues, kgp_role_outcome(role), rates);
        KgpNaming *naming = naming_of(clues, kgp_pair(role, mention->entity));
        for (int cue = 0; cue < KGP_CUES; cue++)
            naming->rates[cue] = KGP_MAX(naming->rates[cue], rates[cue]);
        if (blend > naming->blend) {
            clues->roles[role].blend_sum += blend - naming->blend;
            clues->roles[role].best_blend = KGP_MAX(clues->roles[role].best_blend, blend);
            naming->blend = blend;
            naming->mention = number;
        }
    }
}

static void weigh_citation(KgpClues *clues, const KgpMention *citation, KgpKeys *roles)
{
    KgpCues cues = kgp_mention_cues(&clues->knowledge->mentions, citation);
    float rates[KGP_CUES];
    kgp_other_clues(clues, citation->entity)->is_citing = true;
    list_roles(clues, &cues, KGP_NONE, roles);
    KgpSparseRow about = kgp_sparse_row(&clues->knowledge->graph->about, citation->entity);
    for (size_t i = 0; i < about.count; i++)
        if (clues->roles[about.ids[i]].votes[KGP_VOTE_BROAD] > 5 * LEAST_RATE)
            KGP_PUSH(clues->pool, *roles, kgp_role_reversed(about.ids[i]));
    for (size_t i = 0; i < roles->count; i++) {
        uint32_t role = (uint32_t)roles->items[i];
        float blend = kgp_cue_rates(&cues, kgp_role_outcome(role), rates);
        naming_of(clues, kgp_pair(kgp_role_reversed(role), citation->entity))->citation_blend = blend + 1e-4F;
    }
}

static void choose_named(KgpClues *clues)
{
    KgpKeys roles = {0};
    for (uint32_t i = 0; i < clues->mentions.count; i++)
        weigh_mention(clues, i, &roles);
    for (size_t i = 0; i < clues->citations.count; i++)
        weigh_citation(clues, &clues->citations.items[i], &roles);

    KgpTopK top = kgp_topk(clues->pool, NAMED_CANDIDATES);
    for (size_t i = 0; i < clues->facts.count; i++) {
        if (!clues->facts.items[i].naming)
            continue;
        const KgpNaming *naming = kgp_read_naming(clues, &clues->facts.items[i]);
        uint64_t key = clues->fact_keys.keys.items[i];
        float role_vote = clues->roles[kgp_first(key)].votes[KGP_VOTE_BROAD];
        kgp_topk_offer(&top, key, (naming->blend + naming->citation_blend + 0.01F) * (role_vote + 0.01F));
    }
    add_candidates(clues, &top);
}

static void try_as_other(KgpClues *clues, const KgpTopK *roles, uint32_t other)
{
    for (size_t i = 0; i < roles->best.count; i++) {
        uint32_t role = (uint32_t)roles->best.items[i].id;
        if (fabsf(kgp_role_fit(clues->knowledge, role, other)) > 5 * LEAST_RATE)
            kgp_add_candidate(clues, kgp_pair(role, other));
    }
}

/* "Harvard" may mean Harvard University, and "Charlie Chaplin" Charles Chaplin. */
static KgpTopK find_partly_named(KgpClues *clues)
{
    for (size_t i = 0; i < clues->text_terms.keys.count; i++) {
        KgpSparseRow named = kgp_label_postings(&clues->knowledge->texts, (uint32_t)clues->text_terms.keys.items[i]);
        for (size_t j = 0; j < named.count && named.count <= MAX_SHARERS; j++)
            kgp_other_clues(clues, named.ids[j])->name_part += named.values[j] / sqrtf((float)named.count);
        kgp_poll_at(i);
    }
    KgpTopK top = kgp_topk(clues->pool, PARTLY_NAMED_OTHERS);
    for (size_t i = 0; i < clues->others.count; i++)
        if (clues->others.items[i].name_part > 0 && !clues->others.items[i].mentions)
            kgp_topk_offer(&top, clues->other_keys.keys.items[i], clues->others.items[i].name_part);
    return top;
}

/* Similar things are often linked, too: a technique to its parent, a sequel to its first part. */
static void choose_resembling(KgpClues *clues)
{
    KgpTopK roles = kgp_topk(clues->pool, LIKELY_ROLES), partly_named = find_partly_named(clues);
    for (uint32_t role = 0; role < clues->knowledge->graph->roles; role++)
        if (clues->roles[role].votes[KGP_VOTE_BROAD] > 0)
            kgp_topk_offer(&roles, role, clues->roles[role].votes[KGP_VOTE_BROAD]);
    for (size_t i = 0; i < partly_named.best.count; i++)
        try_as_other(clues, &roles, (uint32_t)partly_named.best.items[i].id);
    for (uint32_t i = 0; i < KGP_MIN(clues->neighbours.count, SIMILAR_OTHERS); i++)
        try_as_other(clues, &roles, clues->neighbours.nearest[i].entity);
}

static void choose_profiled(KgpClues *clues)
{
    const KgpProfiler *profiler = &clues->knowledge->profiler;
    clues->profile = kgp_profile(clues->pool, profiler, &clues->knowledge->texts, clues->neighbours.vector);
    KgpTopK top = kgp_topk(clues->pool, PROFILED_CANDIDATES);
    for (size_t label = 0; label < profiler->labels.keys.count; label++)
        if (kgp_second(profiler->labels.keys.items[label]) != KGP_NONE)
            kgp_topk_offer(&top, profiler->labels.keys.items[label], clues->profile[label]);
    add_candidates(clues, &top);
}

KgpClues kgp_start_clues(KgpPool *pool, const KgpKnowledge *knowledge, uint32_t subject)
{
    return (KgpClues){pool,
                      knowledge,
                      subject,
                      .fact_keys.pool = pool,
                      .other_keys.pool = pool,
                      .roles = kgp_allocate_briefly(pool, knowledge->graph->roles, sizeof(KgpRoleClues))};
}

/* A known entity is no evidence about itself. */
static void drop_subject(KgpClues *clues)
{
    KgpNeighbours *neighbours = &clues->neighbours;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < neighbours->count; i++)
        if (neighbours->nearest[i].entity != clues->subject)
            neighbours->nearest[kept++] = neighbours->nearest[i];
    neighbours->count = kept;
}

bool kgp_gather_clues(KgpClues *clues, KgpDescription description)
{
    KgpPool *pool = clues->pool;
    const KgpKnowledge *knowledge = clues->knowledge;
    clues->description = description;
    clues->neighbours = kgp_find_neighbours(pool, &knowledge->texts, description, NEIGHBOURS);
    drop_subject(clues);
    kgp_find_mentions(pool, &knowledge->mentions, description, &clues->mentions);
    if (!kgp_has_substance(knowledge, description, &clues->neighbours, &clues->mentions))
        return false;
    clues->citations = kgp_find_citations(pool, &knowledge->mentions, &knowledge->texts, description.label);
    clues->text_terms = kgp_term_set(pool, &knowledge->texts, description.text);
    clues->label_terms = kgp_term_set(pool, &knowledge->texts, description.label);
    const KgpMatrix *centre = &knowledge->word_model->centre;
    clues->vectors[0] = kgp_duplicate(pool, centre->values, centre->stride, sizeof(float));
    kgp_par2vec_embed(pool, knowledge->word_model, description.text, clues->vectors[0]);

    if (clues->weighed)
        memcpy(clues->neighbours.nearest, clues->weighed, clues->neighbours.count * sizeof *clues->weighed);
    else
        kgp_weigh_neighbours(pool, &knowledge->texts, &clues->neighbours);
    poll_neighbours(clues);
    choose_voted(clues);
    choose_profiled(clues);
    choose_named(clues);
    choose_resembling(clues);
    return true;
}
