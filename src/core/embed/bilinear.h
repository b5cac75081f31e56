/*
 * Trains a graph's vectors under an inner product: ComplEx with the N3 penalty (Trouillon et al., 2016; Lacroix et al.,
 * 2018), and the graph's half of StarSpace.
 *
 * Two things make a few hundred negatives do the work of a softmax over all entities. The triples that share an entity
 * and a role are one query with several answers. And a batch has one role, so half of its negatives can be drawn from
 * that role's own answers, where nearly all the probability lies. Each negative counts for as many entities as it
 * stands for, which is one over its chance of being drawn.
 */
#ifndef KGP_BILINEAR_H
#define KGP_BILINEAR_H

#include "core/embed/contrast.h"
#include "core/embed/course.h"

KgpGraphSettings kgp_complex_defaults(void);

/* A pass that improves the batches' space each time it is run. The pool holds its working memory. */
KgpPass kgp_bilinear_pass(KgpPool *pool, const KgpCourse *course, KgpContrast *batches);

#endif
