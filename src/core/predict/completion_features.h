/* The numbers that the completer reads for a fact. As in features.h, their order is part of the stored format. */
#ifndef KGP_COMPLETION_FEATURES_H
#define KGP_COMPLETION_FEATURES_H

#include "core/predict/completion.h"

#define KGP_COMPLETION_FEATURES 45

float kgp_expected_missing(const KgpClues *clues, uint32_t role); /* if the usual share of all facts is; above 0 */
/* From the clues alone, which makes it cheap enough to choose the candidates by. */
float kgp_rough_chance(const KgpCompletion *completion, uint64_t key, const KgpFactClues *fact);
/* Returns the logit of that chance, for the trees to correct. */
float kgp_completion_features(const KgpCompletion *completion, uint64_t key, float *features);

#endif
