/* Trains the graph's vectors with whichever trainer the metric calls for: TransE's or the bilinear one. */
#ifndef KGP_GRAPH_TRAINING_H
#define KGP_GRAPH_TRAINING_H

#include "core/embed/course.h"

uint32_t kgp_default_epochs(const KgpGraphSettings *settings, size_t triples);
/* A pass that improves the space each time it is run. The pool holds its working memory. */
KgpPass kgp_graph_pass(KgpPool *pool, const KgpCourse *course, KgpSpace *space);
void kgp_graph_train(KgpPool *pool, const KgpCourse *course, KgpSpace *space, KgpWordModel *unused);

#endif
