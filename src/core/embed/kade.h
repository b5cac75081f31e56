/*
 * KADE (Baumgartner et al., 2018): a graph embedding and par2vec, trained in turn, with each document and its entity
 * drawn together. The paper adds the gap between them to both losses. We take that term's step once an epoch, as a
 * share of the gap, which does not depend on how many words or triples an entity has.
 */
#ifndef KGP_KADE_H
#define KGP_KADE_H

#include "core/embed/course.h"
#include "core/embed/par2vec.h"

void kgp_kade_train(KgpPool *pool, const KgpCourse *course, KgpSpace *space, KgpWordModel *word_model);

#endif
