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
KgpVerdict kgp_judge_novelty(KgpPool *pool, const KgpKnowledge *knowledge, const KgpTrees *matcher,
                             const KgpLesson *lesson, KgpDescription description);

/* Learns from the training texts alone, and assumes that new and known entities are equally likely. */
KgpTrees kgp_fit_matcher(KgpPool *pool, const KgpInputs *inputs, const KgpSettings *settings, KgpStage stage);

/* Counts of verdicts. One with nothing to go on is left out. */
typedef struct KgpTally {
    uint32_t counts[2][2]; /* by whether the text is of a new entity, then by whether the verdict says so */
} KgpTally;

static inline void kgp_tally_verdict(KgpTally *tally, const KgpVerdict *verdict, bool is_novel)
{
    tally->counts[is_novel][kgp_is_new(verdict, KGP_EVEN_ODDS)] += verdict->match != KGP_NONE;
}

/* Learns from verdicts that the model gave. Cross-validation in that many folds fills the tally. */
KgpLesson kgp_learn_lesson(KgpPool *pool, const KgpVerdict *verdicts, const bool *is_novel, uint32_t count,
                           uint32_t folds, KgpTally *tally);
float kgp_apply_lesson(const KgpLesson *lesson, const float *features, float logit);

void kgp_archive_lesson(const KgpArchive *archive, KgpLesson *lesson);

#endif
