/* Platt scaling: stretches and shifts logits so that they match how often the examples were positive. */
#ifndef KGP_CALIBRATION_H
#define KGP_CALIBRATION_H

#include "core/learn/trees.h"

/* Reads each example's offset. The result is {slope, shift}, with a positive slope, and near {1, 0} for few examples.
 */
void kgp_calibrate(const KgpExamples *examples, float line[2]);

/*
 * Sometimes only a share of the true examples is marked as positive, and the rest pass for negatives. No rate of marked
 * ones can then exceed that share, which shows as a ceiling on the likeliest examples' (Elkan and Noto, 2008).
 */
typedef struct KgpCalibration {
    float line[2];
    float ceiling; /* 1 where all are marked */
} KgpCalibration;

float kgp_find_ceiling(KgpPool *pool, const KgpExamples *examples, float usual); /* never far below the usual one */

/*
 * The probability that an example is true, in a world without the marked ones: there the odds are lower by their share.
 * If nearly all were marked, it takes as many to be true again instead, since there would be nothing left to find.
 */
static inline float kgp_calibrated(const KgpCalibration *calibration, float logit)
{
    const float marked = kgp_sigmoid(calibration->line[0] * logit + calibration->line[1]), top = calibration->ceiling;
    const float for_it = fmaxf(top, 1 - top) * marked;
    /* The second term keeps the order of those that reach the ceiling, and some doubt about them. */
    return for_it / (for_it + fmaxf(top - marked, 0.15F * top * (1 - marked)));
}

#endif
