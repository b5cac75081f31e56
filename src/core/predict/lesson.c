/*
 * Learns from a user's examples of novelty. They may be a handful, so it only corrects the model: a line through its
 * logit first, then as many small trees as cross-validation finds to help, which may be none.
 */
#include "core/learn/calibration.h"
#include "core/predict/novelty.h"

#define MANY_EXAMPLES 100
#define MAX_TREES 400
#define TREE_STEP 20 /* the numbers of trees that are tried are multiples of it */

/* On all but one fold; a fold that does not exist leaves none out. */
static KgpLesson fit(KgpPool *pool, const KgpExamples *all, size_t folds, size_t left_out, uint32_t trees)
{
    KgpExamples kept = {kgp_pool_create(pool), all->width};
    for (size_t i = 0; i < all->rows.count; i++)
        if (i % folds != left_out)
            kgp_examples_add(&kept, all->features.items + i * all->width, all->rows.items[i]);
    float line[2];
    kgp_calibrate(&kept, line);
    /* The more examples there are, the more is left to the trees, which otherwise only patch the model's own errors. */
    float trust = 1 - 0.5F * (float)kept.rows.count / ((float)kept.rows.count + MANY_EXAMPLES);
    line[0] *= trust;
    line[1] *= trust;
    for (size_t i = 0; i < kept.rows.count; i++)
        kept.rows.items[i].offset = line[0] * kept.rows.items[i].offset + line[1];
    KgpTreeSettings settings = {trees, .depth = 3, .learning_rate = 0.02F, .ridge = 15, .threads = 1, .stage = {1, 1}};
    KgpLesson lesson = {line[0] - 1, line[1], kgp_trees_fit(pool, &kept, &settings)};
    kgp_pool_destroy(kept.pool);
    return lesson;
}

/* Returns the best number of trees, and adds its verdicts to the tally. */
static uint32_t cross_validate(KgpPool *pool, const KgpExamples *examples, size_t folds, KgpTally *tally)
{
    double losses[MAX_TREES / TREE_STEP + 1] = {0};
    KgpTally tallies[KGP_LENGTH(losses)];
    uint32_t best = 0;
    for (size_t step = 0; step < KGP_LENGTH(losses); step++)
        tallies[step] = *tally;
    for (size_t fold = 0; fold < KGP_MIN(folds, examples->rows.count); fold++) {
        KgpLesson lesson = fit(pool, examples, folds, fold, MAX_TREES);
        const size_t splits = lesson.trees.splits.count;
        for (size_t step = 0; step < KGP_LENGTH(losses); step++) {
            lesson.trees.splits.count = KGP_MIN(step * TREE_STEP * lesson.trees.depth, splits);
            for (size_t i = fold; i < examples->rows.count; i += folds) {
                KgpExample example = examples->rows.items[i];
                float logit = kgp_apply_lesson(&lesson, examples->features.items + i * examples->width, example.offset);
                losses[step] -= logf(kgp_sigmoid(example.positive ? logit : -logit) + 1e-6F);
                tallies[step].counts[example.positive][logit >= 0]++;
            }
        }
    }
    for (uint32_t step = 1; step < KGP_LENGTH(losses); step++)
        best = losses[step] < losses[best] ? step : best;
    *tally = tallies[best];
    return best * TREE_STEP;
}

KgpLesson kgp_learn_lesson(KgpPool *pool, const KgpVerdict *verdicts, const bool *is_novel, uint32_t count,
                           uint32_t folds, KgpTally *tally)
{
    KgpPool *work = kgp_pool_create(pool);
    KgpExamples examples = {work, KGP_VERDICT_FEATURES};
    for (uint32_t i = 0; i < count; i++) {
        if (verdicts[i].match == KGP_NONE || verdicts[i].is_copy) /* no lesson changes these */
            kgp_tally_verdict(tally, &verdicts[i], is_novel[i]);
        else
            kgp_examples_add(&examples, verdicts[i].features, (KgpExample){verdicts[i].logit, 1, is_novel[i]});
    }
    KgpLesson lesson = fit(pool, &examples, folds, folds, cross_validate(work, &examples, folds, tally));
    kgp_pool_destroy(work);
    return lesson;
}
