/* Says whether a text is of a new entity, by whichever judge the model has, and learns a better one from examples. */
#ifndef KGP_JUDGING_H
#define KGP_JUDGING_H

#include "core/model/model.h"

/* The sections that a kind of detector reads. With no detector, the predictor judges. */
static inline unsigned kgp_judging_sections(KgpDetectorKind kind)
{
    return kind == KGP_NO_DETECTOR ? KGP_PREDICTOR : KGP_TEXT | (kind == KGP_BY_WORDS ? KGP_CORPUS : KGP_DOCUMENTS);
}

/* These two need OpenBLAS. The pool lends scratch space. */
KgpSurvey kgp_model_survey(KgpPool *pool, const KgpModel *model, KgpDetectorKind kind, KgpSparseRow text);
KgpVerdict kgp_model_judge(KgpPool *pool, const KgpModel *model, KgpDescription description);

typedef struct KgpNoveltyExamples {
    const KgpDescription *descriptions;
    const bool *is_novel;
    uint32_t count;
    KgpDetectorKind kind;
    uint32_t folds;
    int threads;
} KgpNoveltyExamples;

typedef struct KgpLessonScores {
    KgpTally before, after; /* with no examples at all, and by cross-validation */
} KgpLessonScores;

/* Replaces what the lessons say about novelty. The model has the sections for that kind, and for its own. */
KgpLessonScores kgp_learn_novelty(KgpPool *pool, const KgpModel *model, const KgpNoveltyExamples *examples,
                                  KgpLessons *lessons);

#endif
