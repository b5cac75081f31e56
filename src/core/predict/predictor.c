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
    kgp_tree_scorer->add(&rankers->first, scores.features, scores.width, count, scores.logits);
    for (size_t i = 0; i < count; i++)
        kgp_second_features(clues, keys[i], scores.logits[i], scores.features + i * scores.width);
    return scores;
}

const float *kgp_first_logits(KgpClues *clues, const KgpRankers *rankers)
{
    KgpScores first = kgp_reach_pass(clues, rankers, 0);
    kgp_tree_scorer->add(&rankers->first, first.features, first.width, clues->candidates.count, first.logits);
    return first.logits;
}

static void advance(KgpClues *clues, const KgpRankers *rankers, int pass)
{
    if (pass == 1)
        kgp_follow_anchors(clues, kgp_first_logits(clues, rankers));
    kgp_prepare_features(clues, pass);
}

KgpScores kgp_reach_pass(KgpClues *clues, const KgpRankers *rankers, int pass)
{
    advance(clues, rankers, pass);
    return describe(clues->pool, clues, rankers, pass, clues->candidates.items, clues->candidates.count);
}

static size_t rejections(KgpRequest request)
{
    return request.rejected ? request.rejected->keys.count : 0;
}

size_t kgp_facts_wanted(KgpRequest request)
{
    return request.k < SIZE_MAX / 2 ? request.k + rejections(request) + FILTER_EXTRAS : request.k;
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
    KgpTopK extras = kgp_rank_triples(clues->pool, &ranking, clues->vectors[0], kgp_facts_wanted(request));
    for (size_t i = 0; i < extras.best.count; i++) {
        kgp_add_candidate(clues, extras.best.items[i].id);
        kgp_poll_at(i);
    }
}

KgpTopK kgp_rank_candidates(const KgpClues *clues, KgpDescriber describer, const KgpRanker *ranker, KgpRequest request)
{
    KgpTopK top = kgp_topk(clues->pool, request.k);
    for (size_t first = 0; first < clues->candidates.count; first += FACTS_AT_ONCE) {
        const uint64_t *keys = clues->candidates.items + first;
        size_t count = KGP_MIN(clues->candidates.count - first, FACTS_AT_ONCE);
        KgpScores scores = describer.describe(describer.context, keys, count);
        kgp_tree_scorer->add(&ranker->trees, scores.features, scores.width, count, scores.logits);
        for (size_t i = 0; i < count; i++) {
            float probability = kgp_calibrated(&ranker->calibration, scores.logits[i]);
            if (probability >= request.min_probability && !kgp_is_rejected(request, keys[i]))
                kgp_topk_offer(&top, keys[i], probability);
        }
        kgp_free(scores.features);
        kgp_free(scores.logits);
    }
    kgp_topk_sort(&top);
    return top;
}

typedef struct SecondPass {
    const KgpClues *clues;
    const KgpRankers *rankers;
} SecondPass;

static KgpScores describe_second(const void *context, const uint64_t *keys, size_t count)
{
    const SecondPass *pass = context;
    return describe(pass->clues->pool, pass->clues, pass->rankers, 1, keys, count);
}

KgpTopK kgp_predict(KgpClues *clues, const KgpRankers *rankers, KgpRequest request)
{
    advance(clues, rankers, 1);
    return kgp_predict_again(clues, rankers, request);
}

KgpTopK kgp_predict_again(KgpClues *clues, const KgpRankers *rankers, KgpRequest request)
{
    if (request.filter.relation != KGP_NONE || request.filter.direction != KGP_NONE ||
        request.k > clues->candidates.count - KGP_MIN(rejections(request), clues->candidates.count))
        narrow_candidates(clues, request);
    return kgp_rank_candidates(clues, (KgpDescriber){describe_second, &(SecondPass){clues, rankers}}, &rankers->second,
                               request);
}

void kgp_archive_ranker(const KgpArchive *archive, const char *name, KgpRanker *ranker, uint32_t width)
{
    kgp_archive_trees(archive, name, &ranker->trees, width);
    KgpCalibration *own = &ranker->calibration;
    *own = *(KgpCalibration *)kgp_archive_exactly(archive, name, "calibration", own, 1, sizeof *own);
    kgp_require(kgp_all_within(own->line, 2, KGP_SANE_BOUND) && own->ceiling >= 0.01F && own->ceiling <= 1, "trees");
}

void kgp_archive_rankers(const KgpArchive *archive, KgpRankers *rankers)
{
    kgp_archive_trees(archive, "first_ranker", &rankers->first, KGP_FIRST_FEATURES);
    kgp_archive_ranker(archive, "second_ranker", &rankers->second, KGP_SECOND_FEATURES);
}
