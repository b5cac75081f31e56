/*
 * Makes examples of novelty out of the training texts. Each chosen entity gives up a passage: one of its documents if
 * it has several, and otherwise part of its only one. Half of the chosen then leave the graph, so their passages are
 * new, and the rest stay with what is left of their texts. Both halves' passages are made alike, so only the match can
 * tell them apart.
 */
#ifndef KGP_PASSAGES_H
#define KGP_PASSAGES_H

#include "core/predict/fold.h"

/* The described entities that are fit to give a passage, in random order. */
KgpIds kgp_retellable_entities(KgpPool *pool, const KgpInputs *inputs, KgpRandom *random);

/* Fills in a passage for each entity, from the pool, and returns the fold that the first of them have left. */
KgpFold *kgp_take_passages(KgpPool *pool, KgpPool *fold_pool, const KgpInputs *inputs, KgpIds entities, size_t leaving,
                           KgpRandom *random, KgpDescription *passages);

#endif
