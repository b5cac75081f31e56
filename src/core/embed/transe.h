/*
 * Trains TransE (Bordes et al., 2013), in which head + relation should lie near tail. Entities stay in the unit ball.
 *
 * The margin loss is the paper's: one triple against one corrupted copy at a time, by plain gradient descent. The
 * softmax loss asks for both ends of a batch of triples among shared random entities, under Adagrad. Neither checks
 * whether a sampled negative is in fact true, so a complete graph trains like any other.
 */
#ifndef KGP_TRANSE_H
#define KGP_TRANSE_H

#include "core/embed/epoch.h"
#include "core/embed/space.h"

KgpGraphSettings kgp_transe_defaults(KgpGraphLoss loss, KgpMetric metric);

/* A pass that improves the space each time it is run. The pool holds its working memory. */
KgpPass kgp_transe_pass(KgpPool *pool, const KgpSettings *settings, KgpSpace *space, const KgpTriples *triples);

#endif
