#include "core/model/similar.h"

#include <math.h>

#include "core/numeric/kernels.h"

static void offer_by_vector(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens, KgpTopK *top)
{
    const float *vector = kgp_model_embed(pool, model, tokens);
    if (!vector)
        return;
    const size_t count = model->settings.dimensions;
    float *best = KGP_NEW(pool, float, kgp_model_entities(model));
    for (uint32_t entity = 0; entity < kgp_model_entities(model); entity++)
        best[entity] = NAN;
    for (uint32_t document = 0; document < model->document_vectors.rows; document++) {
        uint32_t owner = model->document_owners[document];
        if (owner != KGP_NONE)
            best[owner] = fmaxf(best[owner], kgp_cosine(vector, kgp_row(&model->document_vectors, document), count));
        kgp_poll_at(document);
    }
    for (uint32_t entity = 0; entity < kgp_model_entities(model); entity++) {
        const float *own = kgp_row(&model->space.entities, entity);
        kgp_topk_offer(top, entity, isnan(best[entity]) ? kgp_cosine(vector, own, count) : best[entity]);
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
