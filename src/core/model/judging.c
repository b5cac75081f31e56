#include "core/model/judging.h"

#include "core/base/parallel.h"
#include "core/numeric/blas.h"

KgpSurvey kgp_model_survey(KgpPool *pool, const KgpModel *model, KgpDetectorKind kind, KgpSparseRow text)
{
    const KgpLibrary library = {&model->document_vectors, model->document_owners, &model->word_model,
                                &model->inputs.corpus, model->inputs.documents.owners.items};
    if (kind == KGP_BY_WORDS)
        return kgp_survey_words(pool, &library, text);
    KgpPool *work = kgp_pool_create(pool);
    KgpSurvey survey = kgp_survey_vector(work, &library, kgp_model_embed(work, model, text));
    kgp_pool_destroy(work);
    return survey;
}

static KgpVerdict judge(KgpPool *pool, const KgpModel *model, const KgpLessons *lessons, KgpDescription description)
{
    const KgpDetector *detector = &lessons->classifiers.detector;
    if (detector->kind == KGP_NO_DETECTOR)
        return kgp_judge_novelty(pool, &model->knowledge, &model->matcher, &lessons->novelty, description);
    const KgpSurvey survey = kgp_model_survey(pool, model, detector->kind, description.text);
    return kgp_detect_novelty(detector, &survey);
}

KgpVerdict kgp_model_judge(KgpPool *pool, const KgpModel *model, KgpDescription description)
{
    return judge(pool, model, &model->lessons, description);
}

typedef struct Learning {
    KgpPool *pool;
    const KgpModel *model;
    const KgpNoveltyExamples *examples;
    KgpVerdict *verdicts; /* untaught */
    KgpSurvey *surveys;   /* NULL for the predictor */
} Learning;

static void read_example(void *argument, size_t task, int worker)
{
    const Learning *learning = argument;
    const KgpModel *model = learning->model;
    const KgpDescription description = learning->examples->descriptions[task];
    kgp_progress("examples", 0.9 * (double)task / learning->examples->count);
    learning->verdicts[task] =
        judge(learning->pool, model, &(KgpLessons){.classifiers = model->classifiers}, description);
    if (learning->surveys)
        learning->surveys[task] = kgp_model_survey(learning->pool, model, learning->examples->kind, description.text);
}

KgpLessonScores kgp_learn_novelty(KgpPool *pool, const KgpModel *model, const KgpNoveltyExamples *examples,
                                  KgpLessons *lessons)
{
    KgpPool *work = kgp_pool_create(pool);
    const uint32_t count = examples->count;
    Learning learning = {work, model, examples, KGP_NEW(work, KgpVerdict, count),
                         examples->kind == KGP_NO_DETECTOR ? NULL : KGP_NEW(work, KgpSurvey, count)};
    kgp_blas_load();
    kgp_parallel(examples->threads, count, read_example, &learning);

    KgpLessonScores scores = {0};
    for (uint32_t i = 0; i < count; i++)
        kgp_tally_verdict(&scores.before, &learning.verdicts[i], examples->is_novel[i]);
    lessons->novelty = (KgpLesson){0};
    lessons->classifiers.detector = (KgpDetector){examples->kind};
    if (learning.surveys)
        lessons->classifiers.detector.stumps = kgp_fit_stumps(pool, learning.surveys, examples->is_novel, count,
                                                              KGP_MAX_TREE_FEATURES, examples->folds, &scores.after);
    else
        lessons->novelty =
            kgp_learn_lesson(pool, learning.verdicts, examples->is_novel, count, examples->folds, &scores.after);
    kgp_pool_destroy(work);
    return scores;
}
