/*
 * Learns from a user's examples of novelty. They may be a handful, so it only corrects the model: a line through its
 * logit first, then as many small trees as cross-validation finds to help, which may be none.
 */
#include "core/base/parallel.h"
#include "core/learn/calibration.h"
#include "core/numeric/blas.h"
#include "core/predict/novelty.h"

#define FOLDS 5
#define MANY_EXAMPLES 100
#define MAX_TREES 400
#define TREE_STEP 20 /* the numbers of trees that are tried are multiples of it */

typedef struct Judging {
    KgpPool *pool;
    const KgpKnowledge *knowledge;
    const KgpNoveltyModel *model;
    const KgpDescription *descriptions;
    uint32_t count;
    KgpVerdict *verdicts;
} Judging;

static void judge_example(void *argument, size_t task, int worker)
{
    const Judging *judging = argument;
    kgp_progress("examples", 0.9 * (double)task / judging->count);
    judging->verdicts[task] =
        kgp_judge_novelty(judging->pool, judging->knowledge, judging->model, judging->descriptions[task]);
}

/* On all but one fold; FOLDS leaves none out. */
static KgpLesson fit(KgpPool *pool, const KgpExamples *all, size_t left_out, uint32_t trees)
{
    KgpExamples kept = {kgp_pool_create(pool), all->width};
    for (size_t i = 0; i < all->rows.count; i++)
        if (i % FOLDS != left_out)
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

/* Returns the best number of trees, and how many examples it judged rightly. */
static uint32_t cross_validate(KgpPool *pool, const KgpExamples *examples, uint32_t *right)
{
    double losses[MAX_TREES / TREE_STEP + 1] = {0};
    uint32_t rights[KGP_LENGTH(losses)] = {0}, best = 0;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        KgpLesson lesson = fit(pool, examples, fold, MAX_TREES);
        const size_t splits = lesson.trees.splits.count;
        for (size_t step = 0; step < KGP_LENGTH(losses); step++) {
            lesson.trees.splits.count = KGP_MIN(step * TREE_STEP * lesson.trees.depth, splits);
            for (size_t i = fold; i < examples->rows.count; i += FOLDS) {
                KgpExample example = examples->rows.items[i];
                float logit = kgp_apply_lesson(&lesson, examples->features.items + i * examples->width, example.offset);
                losses[step] -= logf(kgp_sigmoid(example.positive ? logit : -logit) + 1e-6F);
                rights[step] += (logit >= 0) == example.positive;
            }
        }
    }
    for (uint32_t step = 1; step < KGP_LENGTH(losses); step++)
        best = losses[step] < losses[best] ? step : best;
    *right = rights[best];
    return best * TREE_STEP;
}

KgpLesson kgp_learn_lesson(KgpPool *pool, const KgpKnowledge *knowledge, const KgpNoveltyModel *model,
                           const KgpDescription *descriptions, const bool *is_novel, uint32_t count, int threads,
                           KgpLessonScores *scores)
{
    KgpPool *work = kgp_pool_create(pool);
    Judging judging = {work, knowledge, model, descriptions, count, KGP_NEW(work, KgpVerdict, count)};
    kgp_blas_load();
    kgp_parallel(threads, count, judge_example, &judging);

    KgpExamples examples = {work, KGP_VERDICT_FEATURES};
    uint32_t usable = 0, right_before = 0, right_copies = 0, right_after = 0;
    for (uint32_t i = 0; i < count; i++) {
        const KgpVerdict *verdict = &judging.verdicts[i];
        if (verdict->match == KGP_NONE)
            continue;
        usable++;
        if (verdict->is_copy) {
            right_copies += !is_novel[i];
            continue;
        }
        right_before += (verdict->logit >= 0) == is_novel[i];
        kgp_examples_add(&examples, verdict->features, (KgpExample){verdict->logit, 1, is_novel[i]});
    }
    KgpLesson lesson = fit(pool, &examples, FOLDS, cross_validate(work, &examples, &right_after));
    double total = usable ? (double)usable : NAN;
    *scores = (KgpLessonScores){usable, (right_before + right_copies) / total, (right_after + right_copies) / total};
    kgp_pool_destroy(work);
    return lesson;
}
