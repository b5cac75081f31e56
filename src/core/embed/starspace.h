/*
 * StarSpace (Wu et al., 2018): words, entities and relations share one space. An entity plus a role should score its
 * other end above random entities, and the sum of a document's words should do the same for its entity.
 * As in that paper, training divides the sum by the root of the number of words, and every vector stays in the unit
 * ball.
 */
#ifndef KGP_STARSPACE_H
#define KGP_STARSPACE_H

#include "core/embed/course.h"

KgpGraphSettings kgp_starspace_defaults(KgpGraphLoss loss, KgpMetric metric);
KgpTextSettings kgp_starspace_text_defaults(void);

void kgp_starspace_train(KgpPool *pool, const KgpCourse *course, KgpSpace *space, KgpWordModel *word_model);
/* Fills a padded vector, or returns false if the model knows none of the words. The pool lends scratch space. */
bool kgp_starspace_embed(KgpPool *pool, const KgpWordModel *model, KgpSparseRow tokens, float *vector);

#endif
