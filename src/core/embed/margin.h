/* Trains TransE under the margin loss (Bordes et al., 2013), by plain stochastic gradient descent. */
#ifndef KGP_MARGIN_H
#define KGP_MARGIN_H

#include "core/embed/epoch.h"
#include "core/embed/space.h"

/* A pass that improves the space each time it is run. The pool holds its working memory. */
KgpPass kgp_margin_pass(KgpPool *pool, const KgpSettings *settings, KgpSpace *space, KgpTriples shuffled);

#endif
