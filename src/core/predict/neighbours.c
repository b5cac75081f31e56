#include "core/predict/neighbours.h"

#include "core/numeric/blas.h"
#include "core/numeric/topk.h"

#define RIDGE 0.7F
#define DENSE_FROM 24 /* a feature that so many neighbours share goes through one matrix product */

KgpNeighbours kgp_find_neighbours(KgpPool *pool, const KgpTextIndex *index, KgpDescription description, size_t most)
{
    KgpNeighbours neighbours = {.vector = kgp_text_vector(pool, index, description)};
    neighbours.similarities = kgp_text_similarities(pool, index, neighbours.vector);
    KgpTopK top = kgp_topk(pool, most);
    for (uint32_t entity = 0, count = kgp_sparse_rows(&index->vectors); entity < count; entity++)
        if (neighbours.similarities[entity] >= top.floor && neighbours.similarities[entity] > 0)
            kgp_topk_offer(&top, entity, neighbours.similarities[entity]);
    neighbours.count = (uint32_t)kgp_topk_sort(&top);
    neighbours.nearest = KGP_NEW(pool, KgpNeighbour, neighbours.count);
    for (uint32_t i = 0; i < neighbours.count; i++)
        neighbours.nearest[i] = (KgpNeighbour){(uint32_t)top.best.items[i].id, top.best.items[i].score};
    return neighbours;
}

/* Feature → the neighbours that have it. Labels are left out unless the description has one to compare. */
static KgpSparse group_by_feature(KgpPool *pool, const KgpTextIndex *index, const KgpNeighbours *neighbours)
{
    bool has_label = false;
    for (size_t i = 0; i < neighbours->vector.count; i++)
        has_label |= kgp_is_label_feature(index, neighbours->vector.ids[i]);
    KgpNumbering features = {.pool = pool};
    KgpSparse rows = kgp_sparse(pool);
    for (uint32_t i = 0; i < neighbours->count; i++) {
        KgpSparseRow vector = kgp_sparse_row(&index->vectors, neighbours->nearest[i].entity);
        for (size_t j = 0; j < vector.count; j++)
            if (has_label || !kgp_is_label_feature(index, vector.ids[j]))
                kgp_sparse_add(&rows, kgp_numbering_add(&features, vector.ids[j]), vector.values[j]);
        kgp_sparse_end_row(&rows);
        kgp_poll();
    }
    return kgp_sparse_transpose(pool, &rows, (uint32_t)features.keys.count);
}

/* Only the lower triangle is complete. */
static KgpMatrix gram_matrix(KgpPool *pool, const KgpSparse *by_feature, uint32_t count)
{
    uint32_t dense_count = 0;
    for (uint32_t feature = 0; feature < kgp_sparse_rows(by_feature); feature++)
        dense_count += kgp_sparse_row(by_feature, feature).count >= DENSE_FROM;
    KgpMatrix gram = kgp_matrix(pool, count, count), dense = kgp_matrix(pool, dense_count, count);
    for (uint32_t feature = 0, next = 0; feature < kgp_sparse_rows(by_feature); feature++) {
        KgpSparseRow holders = kgp_sparse_row(by_feature, feature);
        if (holders.count >= DENSE_FROM) {
            kgp_sparse_add_to(kgp_row(&dense, next++), 1, holders);
            continue;
        }
        for (; holders.count > 0; holders.count--)
            kgp_sparse_add_to(kgp_row(&gram, holders.ids[holders.count - 1]), holders.values[holders.count - 1],
                              holders);
    }
    if (dense_count)
        kgp_multiply(KGP_AT_B, 1, dense, dense, 1, gram);
    return gram;
}

void kgp_weigh_neighbours(KgpPool *pool, const KgpTextIndex *index, KgpNeighbours *neighbours)
{
    KgpSparse by_feature = group_by_feature(pool, index, neighbours);
    KgpMatrix gram = gram_matrix(pool, &by_feature, neighbours->count),
              weights = kgp_matrix(pool, 1, neighbours->count);
    for (uint32_t i = 0; i < neighbours->count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            float shared = kgp_row(&gram, i)[j];
            neighbours->nearest[i].rivalry = KGP_MAX(neighbours->nearest[i].rivalry, shared);
            neighbours->nearest[j].rivalry = KGP_MAX(neighbours->nearest[j].rivalry, shared);
        }
        kgp_row(&gram, i)[i] += RIDGE;
        weights.values[i] = neighbours->nearest[i].similarity;
    }
    /* With vectors of unit length it cannot fail. */
    kgp_require(kgp_solve_symmetric(gram, weights), "text vectors");
    for (uint32_t i = 0; i < neighbours->count; i++)
        neighbours->nearest[i].ridge = weights.values[i];
}

float kgp_text_cosine(const KgpTextIndex *index, const KgpNeighbours *neighbours, uint32_t entity)
{
    KgpSparseRow own = neighbours->vector;
    float cosine = 0;
    for (size_t i = 0; i < own.count; i++) {
        KgpSparseRow holders = kgp_sparse_row(&index->postings, own.ids[i]);
        size_t at = kgp_lower_bound(holders.ids, holders.count, entity);
        if (at < holders.count && holders.ids[at] == entity && !kgp_is_label_feature(index, own.ids[i]))
            cosine += own.values[i] * holders.values[at];
    }
    return KGP_MIN(cosine, 1);
}
