#include "core/predict/completion.h"

#include "core/base/parallel.h"
#include "core/predict/anchors.h"
#include "core/predict/completion_features.h"

#define MAX_OWN_TOKENS 1500
#define SCANNED_ROLES 32
#define SCANNED_ENDS 1200 /* of one role */
#define LEAST_ROLE_VOTE 0.05F
#define CANDIDATES 200
#define AHEAD ((size_t)4) /* ends, for prefetching */

/* The report comes first, so that its tokens keep their positions. One that the subject has is not read twice. */
static KgpDescription describe_subject(KgpPool *pool, const KgpInputs *inputs, uint32_t subject, KgpSparseRow report)
{
    KgpIds tokens = {kgp_duplicate(pool, report.ids, report.count, sizeof(KgpToken)), report.count, report.count};
    const KgpRange documents = kgp_owned_by(&inputs->documents.owners, subject);
    const size_t most = report.count + MAX_OWN_TOKENS;
    for (uint32_t i = documents.first; i < documents.end && tokens.count < most; i++) {
        KgpSparseRow own = kgp_sparse_row(&inputs->corpus, i);
        if (own.count == report.count && memcmp(own.ids, tokens.items, own.count * sizeof(KgpToken)) == 0)
            continue;
        for (size_t j = 0; j < own.count && tokens.count < most; j++)
            KGP_PUSH(pool, tokens, own.ids[j]);
    }
    return (KgpDescription){{tokens.items, .count = tokens.count}, kgp_main_name(inputs, subject)};
}

static void mark_known(KgpCompletion *completion)
{
    KgpClues *clues = &completion->clues;
    const KgpGraph *graph = clues->knowledge->graph;
    for (uint32_t i = 0; i < kgp_group_count(graph, clues->subject); i++) {
        KgpGroup group = kgp_group(graph, clues->subject, i);
        for (size_t j = 0; j < group.others.count; j++) {
            kgp_fact_clues(clues, kgp_pair(group.role, group.others.ids[j]))->is_known = true;
            kgp_numbering_add(&completion->linked, group.others.ids[j]);
            kgp_poll_at(j);
        }
    }
}

/* With every, all entities are tried, and that many of the best become facts with clues. */
static void scan_role(KgpCompletion *completion, uint32_t role, size_t every)
{
    KgpClues *clues = &completion->clues;
    const KgpGraph *graph = clues->knowledge->graph;
    const KgpSpace *space = clues->knowledge->space;
    const KgpSparseRow facts = kgp_sparse_row(&graph->by_role, role), own = kgp_others(graph, clues->subject, role);
    KgpRoleScan *scan = &completion->scans[role];
    scan->query = KGP_NEW(clues->pool, float, space->entities.stride);
    scan->step = (uint32_t)kgp_blocks(facts.count + 1, SCANNED_ENDS);
    kgp_space_query(space, clues->vectors[1], role, scan->query);

    KgpTopK top = kgp_topk(clues->pool, KGP_RANKED_ENDS);
    const double count = (double)KGP_MAX(kgp_blocks(facts.count, scan->step), 1);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < facts.count; i += scan->step) {
        if (i + AHEAD * scan->step < facts.count)
            kgp_prefetch_row(&space->entities, graph->fact_other[facts.ids[i + AHEAD * scan->step]]);
        uint32_t other = graph->fact_other[facts.ids[i]];
        float loss = kgp_space_loss(space, scan->query, other);
        sum += loss;
        squares += (double)loss * loss;
        if (-loss >= top.floor && other != clues->subject && !kgp_contains(own.ids, own.count, other))
            kgp_topk_offer(&top, other, -loss);
    }
    scan->mean = (float)(sum / count);
    scan->spread = (float)sqrt(fmax(squares / count - sum / count * sum / count, 0));
    scan->ranked = (uint32_t)kgp_topk_sort(&top);
    for (uint32_t i = 0; i < scan->ranked; i++) {
        scan->least[i] = -top.best.items[i].score;
        kgp_fact_clues(clues, kgp_pair(role, (uint32_t)top.best.items[i].id))->vector_rank =
            (float)(i * scan->step + 1);
    }

    kgp_topk_reset(&top, every);
    for (uint32_t other = 0; every && other < graph->entities; other++) {
        if (other != clues->subject && !kgp_contains(own.ids, own.count, other))
            kgp_topk_offer(&top, other, -kgp_space_loss(space, scan->query, other));
        kgp_poll_at(other);
    }
    for (size_t i = 0, found = kgp_topk_sort(&top); i < found; i++) {
        KgpFactClues *fact = kgp_fact_clues(clues, kgp_pair(role, (uint32_t)top.best.items[i].id));
        fact->vector_rank = fact->vector_rank > 0 ? fact->vector_rank : (float)(i + KGP_RANKED_ENDS);
        kgp_poll_at(i);
    }
    kgp_poll();
}

static void scan_roles(KgpCompletion *completion, KgpRequest request)
{
    const KgpClues *clues = &completion->clues;
    const bool one_relation = request.filter.relation != KGP_NONE;
    KgpTopK roles = kgp_topk(clues->pool, SCANNED_ROLES);
    for (uint32_t role = 0; role < clues->knowledge->graph->roles; role++) {
        const float *votes = clues->roles[role].votes;
        float promise = (float)kgp_others(clues->knowledge->graph, clues->subject, role).count +
                        fmaxf(votes[KGP_VOTE_SIBLINGS], votes[KGP_VOTE_BROAD]);
        if (kgp_role_passes(request.filter, role) && (one_relation || promise >= LEAST_ROLE_VOTE))
            kgp_topk_offer(&roles, role, promise);
    }
    for (size_t i = 0; i < roles.best.count; i++)
        scan_role(completion, (uint32_t)roles.best.items[i].id, one_relation ? kgp_facts_wanted(request) : 0);
}

static void choose_candidates(KgpCompletion *completion, KgpRequest request)
{
    KgpClues *clues = &completion->clues;
    for (size_t i = 0; i < clues->facts.count; i++) {
        const KgpFactClues *fact = &clues->facts.items[i];
        const uint32_t role = kgp_first(clues->fact_keys.keys.items[i]);
        KgpRoleScan *scan = &completion->scans[role];
        scan->missing = scan->missing > 0 ? scan->missing : kgp_expected_missing(clues, role);
        scan->best_vote = KGP_MAX(scan->best_vote, fact->is_known ? 0 : fact->votes[KGP_VOTE_SIBLINGS]);
        scan->best_path = KGP_MAX(scan->best_path, fact->is_known ? 0 : fact->path_sum);
    }
    KgpTopK top = kgp_topk(clues->pool, KGP_MAX(kgp_facts_wanted(request), CANDIDATES));
    for (size_t i = 0; i < clues->facts.count; i++) {
        const uint64_t key = clues->fact_keys.keys.items[i];
        const KgpFactClues *fact = &clues->facts.items[i];
        if (kgp_role_passes(request.filter, kgp_first(key)) && !fact->is_known && kgp_second(key) != clues->subject &&
            !kgp_is_rejected(request, key))
            kgp_topk_offer(&top, key, kgp_rough_chance(completion, key, fact));
        kgp_poll_at(i);
    }
    clues->candidates.count = 0;
    for (size_t i = 0, count = kgp_topk_sort(&top); i < count; i++)
        KGP_PUSH(clues->pool, clues->candidates, top.best.items[i].id);
}

void kgp_gather_completion(KgpPool *pool, const KgpKnowledge *knowledge, const KgpRankers *rankers, uint32_t subject,
                           KgpSparseRow report, const float *vector, KgpRequest request, KgpCompletion *completion)
{
    *completion = (KgpCompletion){kgp_start_clues(pool, knowledge, subject),
                                  .scans = kgp_allocate_briefly(pool, knowledge->graph->roles, sizeof(KgpRoleScan)),
                                  .linked.pool = pool};
    KgpClues *clues = &completion->clues;
    clues->report_tokens = report.count;
    completion->has_text =
        rankers && kgp_gather_clues(clues, describe_subject(pool, knowledge->inputs, subject, report));
    if (completion->has_text)
        kgp_record_first_pass(clues, kgp_first_logits(clues, rankers));
    clues->vectors[1] = kgp_duplicate(pool, vector, knowledge->space->entities.stride, sizeof *vector);
    mark_known(completion);
    kgp_follow_own_facts(clues);
    scan_roles(completion, request);
    choose_candidates(completion, request);
}

KgpScores kgp_describe_completion(const KgpCompletion *completion, const uint64_t *keys, size_t count)
{
    KgpPool *pool = completion->clues.pool;
    KgpScores scores = {KGP_COMPLETION_FEATURES, KGP_NEW(pool, float, count *KGP_COMPLETION_FEATURES),
                        KGP_NEW(pool, float, count)};
    for (size_t i = 0; i < count; i++)
        scores.logits[i] = kgp_completion_features(completion, keys[i], scores.features + i * scores.width);
    return scores;
}

static KgpScores describe(const void *completion, const uint64_t *keys, size_t count)
{
    return kgp_describe_completion(completion, keys, count);
}

KgpTopK kgp_complete(const KgpCompletion *completion, const KgpRanker *completer, KgpRequest request)
{
    return kgp_rank_candidates(&completion->clues, (KgpDescriber){describe, completion}, completer, request);
}
