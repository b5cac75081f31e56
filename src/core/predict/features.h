/*
 * The numbers that the rankers read for a fact. Stored trees refer to them by position, so a change to their order or
 * meaning is a change of the stored format.
 */
#ifndef KGP_FEATURES_H
#define KGP_FEATURES_H

#include "core/predict/clues.h"

#define KGP_FIRST_FEATURES 60
#define KGP_SECOND_FEATURES (KGP_FIRST_FEATURES + 16) /* the first pass's, then those from the anchors */

/* Notes each role's least loss among the candidates, for vectors[pass]. Call it before describing that pass's facts. */
void kgp_prepare_features(KgpClues *clues, int pass);
/* Returns a rough logit, for the first ranker to correct. */
float kgp_first_features(const KgpClues *clues, uint64_t key, float *features);
/* Fills in the rest, given the first ranker's logit. */
void kgp_second_features(const KgpClues *clues, uint64_t key, float first_logit, float *features);

/* The graph's counts for a fact, given the share of similar entities that have it. Returns where they end. */
float *kgp_graph_features(const KgpClues *clues, uint32_t role, uint32_t other, float broad_vote, float *to);
float kgp_profiled(const KgpClues *clues, uint64_t key); /* the profiler's probability, or -1 if it has no such label */

#endif
