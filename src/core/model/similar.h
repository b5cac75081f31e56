/* The entities whose vectors are most like a text's. */
#ifndef KGP_SIMILAR_H
#define KGP_SIMILAR_H

#include "core/model/model.h"
#include "core/numeric/topk.h"

/* By cosine, best first. An entity stands where its nearest document does, or at its own vector if it has none. */
KgpTopK kgp_nearest_vectors(KgpPool *pool, const KgpModel *model, const float *vector, size_t k);

#endif
