/*
 * The second pass's clues. The first pass's likeliest facts, and the entities that the text names, tie the new entity
 * to the graph. From these anchors it follows the graph's rules, and polls the siblings that share them.
 */
#ifndef KGP_ANCHORS_H
#define KGP_ANCHORS_H

#include "core/numeric/topk.h"
#include "core/predict/clues.h"

/* Takes the first pass's logit for each candidate, and replaces the candidates by the second pass's. */
void kgp_follow_anchors(KgpClues *clues, const float *logits);

/* For a known subject. The first only notes the logits, and returns the candidates' probabilities, likeliest first. */
KgpTopK kgp_record_first_pass(KgpClues *clues, const float *logits);
void kgp_follow_own_facts(KgpClues *clues);

#endif
