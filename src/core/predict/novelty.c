#include "core/predict/novelty.h"

#include "core/numeric/matrix.h"

float kgp_apply_lesson(const KgpLesson *lesson, const float *features, float logit)
{
    logit += lesson->stretch * logit + lesson->shift;
    kgp_tree_scorer->add(&lesson->trees, features, KGP_VERDICT_FEATURES, 1, &logit);
    return logit;
}

/* A text about a French woman does not describe an English man, however many words they share. */
static void compare_profile(KgpPool *pool, const KgpKnowledge *knowledge, KgpSparseRow vector, uint32_t entity,
                            float features[4])
{
    const KgpProfiler *profiler = &knowledge->profiler;
    const float *logits = kgp_profile(pool, profiler, &knowledge->texts, vector);
    float expected = 1e-3F, confirmed = 0, denied = 0, own = 1e-3F, own_surprise = 0;
    for (size_t label = 0; label < profiler->labels.keys.count; label++) {
        uint64_t key = profiler->labels.keys.items[label];
        KgpSparseRow others = kgp_others(knowledge->graph, entity, kgp_first(key));
        bool has =
            kgp_second(key) == KGP_NONE ? others.count > 0 : kgp_contains(others.ids, others.count, kgp_second(key));
        if (!has && logits[label] < -2)
            continue;
        float probability = kgp_sigmoid(logits[label]);
        expected += probability * probability;
        confirmed += has ? probability * probability : 0;
        denied = has ? denied : fmaxf(denied, probability);
        own += has;
        own_surprise -= has ? logf(probability + 1e-6F) : 0;
    }
    memcpy(features, (float[]){confirmed / expected, expected - confirmed, denied, own_surprise / own},
           4 * sizeof(float));
}

static KgpVerdict judge_matches(KgpPool *pool, const KgpKnowledge *knowledge, KgpMatches matches,
                                const KgpTrees *matcher, const KgpLesson *lesson)
{
    const KgpTextIndex *texts = &knowledge->texts;
    if (matches.count == 0)
        return (KgpVerdict){KGP_NONE, NAN, NAN};
    kgp_tree_scorer->add(matcher, matches.features, KGP_MATCH_FEATURES, matches.count, matches.logits);
    uint32_t best = 0;
    for (uint32_t i = 1; i < matches.count; i++)
        best = matches.logits[i] > matches.logits[best] ? i : best;
    if (matches.copy != KGP_NONE)
        best = matches.copy;
    float second = -20, rivals = 0;
    for (uint32_t i = 0; i < matches.count; i++) {
        second = i == best ? second : fmaxf(second, matches.logits[i]);
        rivals += i == best ? 0 : kgp_sigmoid(matches.logits[i]);
    }

    KgpVerdict verdict = {matches.entities[best], kgp_text_cosine(texts, &matches.neighbours, matches.entities[best]),
                          .is_copy = matches.copy != KGP_NONE};
    memcpy(verdict.features, matches.features + (size_t)best * KGP_MATCH_FEATURES, KGP_MATCH_FEATURES * sizeof(float));
    memcpy(verdict.features + KGP_MATCH_FEATURES,
           (float[]){matches.logits[best], matches.logits[best] - second, rivals}, 3 * sizeof(float));
    float *highest = verdict.features + KGP_MATCH_FEATURES + 3; /* among all the matches */
    for (size_t i = 0; i < KGP_COMPARED_FEATURES; i++)
        highest[i] = verdict.features[i] - fminf(verdict.features[KGP_COMPARED_FEATURES + i], 0);
    compare_profile(pool, knowledge, matches.neighbours.vector, verdict.match, highest + KGP_COMPARED_FEATURES);
    verdict.logit = kgp_logit(kgp_sigmoid(-matches.logits[best]) * expf(-rivals), 1e-3F);
    verdict.probability = verdict.is_copy ? 0 : kgp_sigmoid(kgp_apply_lesson(lesson, verdict.features, verdict.logit));
    return verdict;
}

KgpVerdict kgp_judge_novelty(KgpPool *pool, const KgpKnowledge *knowledge, const KgpTrees *matcher,
                             const KgpLesson *lesson, KgpDescription description)
{
    KgpPool *work = kgp_pool_create(pool);
    KgpVerdict verdict =
        judge_matches(work, knowledge, kgp_find_matches(work, knowledge, description), matcher, lesson);
    kgp_pool_destroy(work);
    return verdict;
}

void kgp_archive_lesson(const KgpArchive *archive, KgpLesson *lesson)
{
    float own[] = {lesson->stretch, lesson->shift};
    size_t count = KGP_LENGTH(own);
    const float *line = kgp_archive_array(archive, "novelty_lesson", "line", own, &count, sizeof *line);
    if (count == 0) /* nobody has given examples */
        return;
    kgp_require(count == KGP_LENGTH(own) && kgp_all_within(line, count, KGP_SANE_BOUND), "trees");
    lesson->stretch = line[0];
    lesson->shift = line[1];
    kgp_archive_trees(archive, "novelty_lesson", &lesson->trees, KGP_VERDICT_FEATURES);
}
