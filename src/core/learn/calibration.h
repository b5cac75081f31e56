/* Platt scaling: stretches and shifts logits so that they match how often the examples were positive. */
#ifndef KGP_CALIBRATION_H
#define KGP_CALIBRATION_H

#include "core/learn/trees.h"

/* Reads each example's offset. The result is {slope, shift}, with a positive slope, and near {1, 0} for few examples.
 */
void kgp_calibrate(const KgpExamples *examples, float line[2]);

#endif
