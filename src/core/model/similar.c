#include "core/model/similar.h"

#include <math.h>

#include "core/numeric/kernels.h"

/* NaN for a zero vector. */
static float cosine(const float *a, float a_norm, const float *b, size_t count)
{
    float norms = a_norm * sqrtf(kgp_kernels->dot(b, b, count));
    return norms > 0 ? fminf(kgp_kernels->dot(a, b, count) / norms, 1) : NAN;
}

static void offer_by_vector(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens, KgpTopK *top)
{
    const float *vector = kgp_model_embed(pool, model, tokens);
    if (!vector)
        return;
    const size_t count = model->settings.dimensions;
    const float norm = sqrtf(kgp_kernels->dot(vector, vector, count));
    for (uint32_t entity = 0, document = 0; entity < kgp_model_entities(model); entity++) {
        float best = NAN;
        for (; document < model->document_vectors.rows && model->document_owners[document] == entity; document++)
            best = fmaxf(best, cosine(vector, norm, kgp_row(&model->document_vectors, document), count));
        kgp_topk_offer(top, entity,
                       isnan(best) ? cosine(vector, norm, kgp_row(&model->space.entities, entity), count) : best);
        kgp_poll_at(entity);
    }
}

KgpTopK kgp_similar_entities(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens, size_t k)
{
    KgpTopK top = kgp_topk(pool, k);
    if (model->has_predictor) {
        KgpNeighbours neighbours = kgp_find_neighbours(pool, &model->knowledge.texts, (KgpDescription){tokens}, k);
        bool has_substance =
            kgp_has_substance(&model->knowledge, (KgpDescription){tokens}, &neighbours, &(KgpMentions){0});
        for (uint32_t i = 0; i < neighbours.count && has_substance; i++)
            kgp_topk_offer(&top, neighbours.nearest[i].entity, fminf(neighbours.nearest[i].similarity, 1));
    } else {
        offer_by_vector(pool, model, tokens, &top);
    }
    kgp_topk_sort(&top);
    return top;
}
