#include "core/model/similar.h"

#include <math.h>

#include "core/numeric/kernels.h"

/* NaN for a zero vector. */
static float cosine(const float *a, float a_norm, const float *b, size_t count)
{
    float norms = a_norm * sqrtf(kgp_kernels->dot(b, b, count));
    return norms > 0 ? fminf(kgp_kernels->dot(a, b, count) / norms, 1) : NAN;
}

KgpTopK kgp_nearest_vectors(KgpPool *pool, const KgpModel *model, const float *vector, size_t k)
{
    const KgpIds *owners = &model->inputs.documents.owners;
    const size_t count = model->settings.dimensions;
    const float norm = sqrtf(kgp_kernels->dot(vector, vector, count));
    KgpTopK top = kgp_topk(pool, k);
    for (uint32_t entity = 0, document = 0; entity < kgp_model_entities(model); entity++) {
        float best = NAN;
        for (; document < owners->count && owners->items[document] == entity; document++)
            best = fmaxf(best, cosine(vector, norm, kgp_row(&model->document_vectors, document), count));
        kgp_topk_offer(&top, entity,
                       isnan(best) ? cosine(vector, norm, kgp_row(&model->space.entities, entity), count) : best);
        kgp_poll_at(entity);
    }
    kgp_topk_sort(&top);
    return top;
}
