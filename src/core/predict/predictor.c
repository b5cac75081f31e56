#include "core/predict/predictor.h"

#include "core/embed/ranking.h"
#include "core/predict/anchors.h"
#include "core/predict/features.h"

#define FILTER_EXTRAS 50 /* beyond k, so that the ranker has a choice */
#define FACTS_AT_ONCE 2048

static KgpScores describe(KgpPool *pool, const KgpClues *clues, const KgpRankers *rankers, int pass,
                          const uint64_t *keys, size_t count)
{
    KgpScores scores = {pass ? KGP_SECOND_FEATURES : KGP_FIRST_FEATURES};
    scores.features = KGP_NEW(pool, float, count *scores.width);
    scores.logits = KGP_NEW(pool, float, count);
    for (size_t i = 0; i < count; i++)
        scores.logits[i] = kgp_first_features(clues, keys[i], scores.features + i * scores.width);
    if (pass == 0)
        return scores;
    kgp_tree_scorer->add(&rankers->passes[0], scores.features, scores.width, count, scores.logits);
    for (size_t i = 0; i < count; i++)
        kgp_second_features(clues, keys[i], scores.logits[i], scores.features + i * scores.width);
    return scores;
}

static void advance(KgpClues *clues, const KgpRankers *rankers, int pass)
{
    if (pass == 1) {
        KgpScores first = kgp_reach_pass(clues, rankers, 0);
        kgp_tree_scorer->add(&rankers->passes[0], first.features, first.width, clues->candidates.count, first.logits);
        kgp_follow_anchors(clues, first.logits);
    }
    kgp_prepare_features(clues, pass);
}

KgpScores kgp_reach_pass(KgpClues *clues, const KgpRankers *rankers, int pass)
{
    advance(clues, rankers, pass);
    return describe(clues->pool, clues, rankers, pass, clues->candidates.items, clues->candidates.count);
}

/* Every fact of the wanted roles that has any clue, and then those that the embeddings like best. */
static void narrow_candidates(KgpClues *clues, KgpRequest request)
{
    clues->candidates.count = 0;
    for (size_t i = 0; i < clues->facts.count; i++) {
        clues->facts.items[i].is_candidate = false;
        if (kgp_role_passes(request.filter, kgp_first(clues->fact_keys.keys.items[i])))
            kgp_add_candidate(clues, clues->fact_keys.keys.items[i]);
    }
    if (request.filter.relation == KGP_NONE)
        return;
    KgpRanking ranking = {clues->knowledge->space, clues->knowledge->graph, {KGP_LOG_FREQUENCY}, request.filter, 1};
    size_t wanted = request.k < SIZE_MAX - FILTER_EXTRAS ? request.k + FILTER_EXTRAS : request.k;
    KgpTopK extras = kgp_rank_triples(clues->pool, &ranking, clues->vectors[0], wanted);
    for (size_t i = 0; i < extras.best.count; i++) {
        kgp_add_candidate(clues, extras.best.items[i].id);
        kgp_poll_at(i);
    }
}

KgpTopK kgp_predict(KgpClues *clues, const KgpRankers *rankers, KgpRequest request)
{
    advance(clues, rankers, 1);
    if (request.filter.relation != KGP_NONE || request.filter.direction != KGP_NONE ||
        request.k > clues->candidates.count)
        narrow_candidates(clues, request);

    KgpTopK top = kgp_topk(clues->pool, request.k);
    for (size_t first = 0; first < clues->candidates.count; first += FACTS_AT_ONCE) {
        const uint64_t *keys = clues->candidates.items + first;
        size_t count = KGP_MIN(clues->candidates.count - first, FACTS_AT_ONCE);
        KgpScores scores = describe(clues->pool, clues, rankers, 1, keys, count);
        kgp_tree_scorer->add(&rankers->passes[1], scores.features, scores.width, count, scores.logits);
        for (size_t i = 0; i < count; i++) {
            float probability = kgp_sigmoid(rankers->calibration[0] * scores.logits[i] + rankers->calibration[1]);
            if (probability >= request.min_probability)
                kgp_topk_offer(&top, keys[i], probability);
        }
        kgp_free(scores.features);
        kgp_free(scores.logits);
    }
    kgp_topk_sort(&top);
    return top;
}

void kgp_archive_rankers(const KgpArchive *archive, KgpRankers *rankers)
{
    kgp_archive_trees(archive, "first_ranker", &rankers->passes[0], KGP_FIRST_FEATURES);
    kgp_archive_trees(archive, "second_ranker", &rankers->passes[1], KGP_SECOND_FEATURES);
    const float *calibration =
        kgp_archive_exactly(archive, "second_ranker", "calibration", rankers->calibration, 2, sizeof(float));
    memmove(rankers->calibration, calibration, sizeof rankers->calibration);
    kgp_require(kgp_all_within(calibration, 2, KGP_SANE_BOUND), "trees");
}
