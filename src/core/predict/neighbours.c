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

/* The neighbours' vectors, one after another, with each entry chained to the last one of its feature. */
typedef struct Entry {
    uint32_t neighbour, earlier;
    float value;
} Entry;

typedef struct Column {
    uint32_t feature; /* plus one; 0 is a free slot */
    uint32_t last, count;
} Column;

typedef struct Columns {
    Entry *entries;
    Column *slots;
    KgpIds used;
} Columns;

/* A table of its own, since most of a prediction's hashing is here, and each entry should cost one cache line. */
static Columns group_by_feature(KgpPool *pool, const KgpTextIndex *index, const KgpNeighbours *neighbours)
{
    size_t total = 0, size = 64;
    for (uint32_t i = 0; i < neighbours->count; i++) {
        KgpSparseRow vector = kgp_sparse_row(&index->vectors, neighbours->nearest[i].entity);
        __builtin_prefetch(vector.ids);
        __builtin_prefetch(vector.values);
        total += vector.count;
    }
    while (size < total + total / 2)
        size *= 2;
    Columns columns = {KGP_NEW(pool, Entry, total), KGP_NEW(pool, Column, size), {KGP_NEW(pool, uint32_t, total + 1)}};
    for (uint32_t i = 0, entry = 0; i < neighbours->count; i++) {
        KgpSparseRow vector = kgp_sparse_row(&index->vectors, neighbours->nearest[i].entity);
        for (size_t j = 0; j < vector.count; j++, entry++) {
            const uint32_t key = vector.ids[j] + 1;
            size_t at = (size_t)(((uint64_t)(key * 0x9E3779B1U) * size) >> 32);
            while ((columns.slots[at].feature != key) & (columns.slots[at].feature != 0))
                at = (at + 1) & (size - 1);
            Column *column = &columns.slots[at];
            columns.entries[entry] = (Entry){i, column->last, vector.values[j]};
            columns.used.items[columns.used.count] = (uint32_t)at;
            columns.used.count += column->count == 0;
            *column = (Column){key, entry, column->count + 1};
        }
        kgp_poll();
    }
    return columns;
}

static void add_column(KgpMatrix *gram, const Entry *entries, Column column)
{
    uint32_t holders[DENSE_FROM];
    float values[DENSE_FROM];
    for (uint32_t i = 0, at = column.last; i < column.count; i++, at = entries[at].earlier) {
        holders[i] = entries[at].neighbour;
        values[i] = entries[at].value;
    }
    for (uint32_t i = 0; i < column.count; i++)
        kgp_sparse_add_to(kgp_row(gram, holders[i]), values[i],
                          (KgpSparseRow){holders + i, values + i, column.count - i});
}

/* Only the lower triangle is complete. Labels are left out unless the description has one to compare. */
static KgpMatrix gram_matrix(KgpPool *pool, const KgpTextIndex *index, const KgpNeighbours *neighbours)
{
    bool has_label = false;
    for (size_t i = 0; i < neighbours->vector.count; i++)
        has_label |= kgp_is_label_feature(index, neighbours->vector.ids[i]);
    const Columns columns = group_by_feature(pool, index, neighbours);
    uint32_t dense_count = 0;
    for (size_t i = 0; i < columns.used.count; i++)
        dense_count += columns.slots[columns.used.items[i]].count >= DENSE_FROM;
    KgpMatrix gram = kgp_matrix(pool, neighbours->count, neighbours->count),
              dense = kgp_matrix(pool, dense_count, neighbours->count);
    for (size_t i = 0, next = 0; i < columns.used.count; i++) {
        const Column column = columns.slots[columns.used.items[i]];
        const Entry *last = &columns.entries[column.last];
        if (!has_label && kgp_is_label_feature(index, column.feature - 1))
            continue;
        if (column.count == 1) {
            kgp_row(&gram, last->neighbour)[last->neighbour] += last->value * last->value;
        } else if (column.count < DENSE_FROM) {
            add_column(&gram, columns.entries, column);
        } else {
            float *row = kgp_row(&dense, next++);
            for (uint32_t j = 0; j < column.count; j++, last = &columns.entries[last->earlier])
                row[last->neighbour] += last->value;
        }
    }
    if (dense_count)
        kgp_multiply(KGP_AT_B, 1, dense, dense, 1, gram);
    return gram;
}

void kgp_weigh_neighbours(KgpPool *pool, const KgpTextIndex *index, KgpNeighbours *neighbours)
{
    KgpMatrix gram = gram_matrix(pool, index, neighbours), weights = kgp_matrix(pool, 1, neighbours->count);
    float *restrict rivalries = KGP_NEW(pool, float, neighbours->count);
    for (uint32_t i = 0; i < neighbours->count; i++) {
        const float *restrict shared = kgp_row(&gram, i);
        int32_t most = 0; /* floats that are not negative sort as their bits do, and an integer maximum vectorises */
        for (uint32_t j = 0; j < i; j++) {
            int32_t bits;
            memcpy(&bits, &shared[j], sizeof bits);
            most = KGP_MAX(most, bits);
            rivalries[j] = KGP_MAX(rivalries[j], shared[j]);
        }
        memcpy(&rivalries[i], &most, sizeof most);
    }
    for (uint32_t i = 0; i < neighbours->count; i++) {
        neighbours->nearest[i].rivalry = rivalries[i];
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
