/*
 * Says whether a description is of a new entity. Trees score each possible match (match.h), and the entity is new
 * if none of them is it. A user's examples add a lesson, which reads the best match and how far it leads, and corrects
 * that verdict for the texts that the user really has.
 */
#ifndef KGP_NOVELTY_H
#define KGP_NOVELTY_H

#include "core/embed/settings.h"
#include "core/learn/trees.h"
#include "core/predict/match.h"

#define KGP_VERDICT_FEATURES (KGP_MATCH_FEATURES + 3 + KGP_COMPARED_FEATURES + 4)

/* A zeroed one changes nothing. */
typedef struct KgpLesson {
    float stretch, shift; /* a logit x becomes x + stretch * x + shift, and then the trees add theirs */
    KgpTrees trees;
} KgpLesson;

typedef struct KgpNoveltyModel {
    KgpTrees matcher;
    KgpLesson lesson;
} KgpNoveltyModel;

typedef struct KgpVerdict {
    uint32_t match;    /* KGP_NONE if the description gives nothing to go on, and then the figures are NaN */
    float similarity;  /* of the match's text */
    float probability; /* that the entity is new */
    bool is_copy;      /* of the match's own text, which settles it */
    float logit;       /* before the lesson */
    float features[KGP_VERDICT_FEATURES];
} KgpVerdict;

#define KGP_EVEN_ODDS 0.5F

static inline bool kgp_is_new(const KgpVerdict *verdict, float threshold)
{
    return verdict->probability >= threshold; /* false for NaN */
}

/* Needs OpenBLAS. The pool lends scratch space. */
KgpVerdict kgp_judge_novelty(KgpPool *pool, const KgpKnowledge *knowledge, const KgpNoveltyModel *model,
                             KgpDescription description);

/* Learns from the training texts alone, and assumes that new and known entities are equally likely. */
KgpNoveltyModel kgp_fit_novelty(KgpPool *pool, const KgpInputs *inputs, const KgpSettings *settings, KgpStage stage);

/* Of the examples that gave something to go on, the shares that were judged rightly. */
typedef struct KgpLessonScores {
    uint32_t usable;
    double before, after; /* the second by cross-validation */
} KgpLessonScores;

KgpLesson kgp_learn_lesson(KgpPool *pool, const KgpKnowledge *knowledge, const KgpNoveltyModel *model,
                           const KgpDescription *descriptions, const bool *is_novel, uint32_t count, int threads,
                           KgpLessonScores *scores);
float kgp_apply_lesson(const KgpLesson *lesson, const float *features, float logit);

void kgp_archive_novelty(const KgpArchive *archive, KgpNoveltyModel *model);
void kgp_archive_lesson(const KgpArchive *archive, KgpLesson *lesson);

#endif
