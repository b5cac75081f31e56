/* The known entities that are most like a text. */
#ifndef KGP_SIMILAR_H
#define KGP_SIMILAR_H

#include "core/model/model.h"
#include "core/numeric/topk.h"

/*
 * By cosine, best first. With the predictor that is the cosine of their words. Without, it is that of their vectors,
 * and an entity stands where its nearest document does, or at its own vector if it has none.
 */
KgpTopK kgp_similar_entities(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens, size_t k);

#endif
