/* The inner loops of contrast.c, for each instruction set. */
#ifndef KGP_CONTRAST_STEPS_H
#define KGP_CONTRAST_STEPS_H

#include "core/embed/contrast.h"
#include "core/numeric/dispatch.h"

/* A query's scores for the entities that its question names: the answers first. */
typedef struct KgpNamedScores {
    uint32_t answers, count;
    float scores[KGP_QUERY_ANSWERS + 1];
} KgpNamedScores;

/* The two losses replace every score, named or in the padded row of negatives, by the loss's slope in it. */
typedef struct KgpContrastSteps {
    /* The cross-entropy of each answer among all, with a negative's offset added to its logit. */
    float (*softmax)(float sharpness, KgpNamedScores *named, float *negatives, const float *offsets, uint32_t count);
    /* For one answer: the mean of margin - answer + negative, over the negatives for which that is positive. */
    float (*hinge)(float margin, KgpNamedScores *named, float *negatives, uint32_t count);
    /* Adagrad with an accumulator for each float, on the gradient plus that of penalty × Σ |z|³ over the complex
     * numbers. */
    void (*descend)(float *vector, float *accumulators, const float *gradient, float penalty, float rate, size_t count);
} KgpContrastSteps;

KGP_DECLARE_VARIANTS(KgpContrastSteps, kgp_contrast_steps);
#define kgp_contrast_steps KGP_DISPATCH(kgp_contrast_steps)

#endif
