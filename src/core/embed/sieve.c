#include "core/embed/sieve.h"

#include <math.h>

#include "core/base/parallel.h"

#define QUERIES_AT_ONCE 96

static void add_entity(KgpCoarse *coarse, const KgpSpace *space, uint32_t entity)
{
    int8_t bytes[KGP_MAX_MODEL_DIMENSIONS];
    const KgpRounded rounded =
        kgp_sieve_steps->round(kgp_row(&space->entities, entity), space->entities.stride, coarse->zero - 1, bytes);
    const size_t number = entity / KGP_PANEL, place = entity % KGP_PANEL;
    KgpPanel *panel = &coarse->panels[number];
    panel->scales[place] = rounded.scale;
    panel->errors[place] = rounded.error;
    panel->lengths[place] = rounded.length;
    panel->biases[place] = space->metric == KGP_L2 ? -space->squared_norms[entity] / 2 : 0;
    uint8_t shifted[KGP_MAX_MODEL_DIMENSIONS];
    for (size_t i = 0; i < space->entities.stride; i++)
        shifted[i] = (uint8_t)(bytes[i] + coarse->zero);
    for (size_t quad = 0; quad < coarse->quads; quad++)
        memcpy(&coarse->bytes[(number * coarse->quads + quad) * KGP_PANEL + place], shifted + 4 * quad, 4);
}

void kgp_coarsen(KgpPool *pool, KgpSpace *space)
{
    if (space->coarse || space->metric == KGP_L1 || !kgp_sieve_steps->sift)
        return;
    const size_t panels = kgp_blocks(space->entities.rows, KGP_PANEL), quads = kgp_blocks(space->entities.columns, 4);
    KgpCoarse *coarse = KGP_NEW(pool, KgpCoarse, 1);
    /* Other instructions add two products in 16 bits, which leaves room for entities of only seven. */
    *coarse = (KgpCoarse){(uint32_t)quads, kgp_multiplies_bytes() ? KGP_BYTE_ZERO : KGP_BYTE_ZERO / 2,
                          KGP_NEW(pool, KgpPanel, panels), KGP_NEW(pool, uint32_t, panels * quads * KGP_PANEL)};
    for (uint32_t entity = 0; entity < space->entities.rows; entity++) {
        add_entity(coarse, space, entity);
        if (entity % KGP_TILE == 0)
            kgp_poll();
    }
    space->coarse = coarse;
}

KgpSieve kgp_sieve(KgpPool *pool, const KgpSpace *space, KgpMatrix queries)
{
    if (!space->coarse)
        return (KgpSieve){space, queries, .losses = kgp_matrix(pool, queries.rows, KGP_TILE)};
    KgpSieve sieve = {space, queries, KGP_NEW(pool, KgpCoarseQuery, queries.rows)};
    int8_t *bytes = kgp_allocate(pool, queries.rows, queries.stride);
    for (uint32_t row = 0; row < queries.rows; row++, bytes += queries.stride) {
        KgpCoarseQuery *query = &sieve.coarse[row];
        *query =
            (KgpCoarseQuery){bytes, kgp_sieve_steps->round(kgp_row(&queries, row), queries.stride, INT8_MAX, bytes)};
        int32_t sum = 0;
        for (size_t i = 0; i < queries.stride; i++)
            sum += bytes[i];
        query->surplus = sum * space->coarse->zero;
        kgp_poll_at(row);
    }
    return sieve;
}

static float score_of(KgpMetric metric, float query_length, float loss)
{
    if (metric != KGP_L2)
        return (float)(metric == KGP_COSINE) - loss;
    return loss > 0 ? (query_length * query_length - loss * loss) / 2 : INFINITY;
}

static void sift_bytes(const KgpSieve *sieve, const KgpCoarseQuery *queries, uint32_t count, const KgpInterval *bars,
                       uint32_t first, uint32_t panels, KgpSifted *results)
{
    KgpInterval scores[QUERIES_AT_ONCE];
    for (uint32_t i = 0; i < count; i++) {
        /* A bar of 0 is no reason to call anything too far. */
        const float length = queries[i].rounded.length, low = score_of(sieve->space->metric, length, bars[i].high);
        scores[i] =
            (KgpInterval){low < INFINITY ? low : -INFINITY, score_of(sieve->space->metric, length, bars[i].low)};
    }
    kgp_sieve_steps->sift(sieve->space->coarse, first / KGP_PANEL, panels, queries, scores, count, results);
    kgp_poll();
}

void kgp_sift(const KgpSieve *sieve, uint32_t first_query, uint32_t count, const KgpInterval *bars, uint32_t first,
              KgpSifted *results)
{
    const uint32_t width = KGP_MIN(KGP_TILE, sieve->space->entities.rows - first);
    const uint32_t panels = (uint32_t)kgp_blocks(width, KGP_PANEL);
    if (sieve->coarse) {
        for (uint32_t i = 0; i < count; i += QUERIES_AT_ONCE)
            sift_bytes(sieve, sieve->coarse + first_query + i, KGP_MIN(QUERIES_AT_ONCE, count - i), bars + i, first,
                       panels, results + i);
    } else {
        kgp_space_tile(sieve->space, kgp_rows(&sieve->queries, first_query, count), first, sieve->losses);
        for (uint32_t i = 0; i < count; i++)
            kgp_sieve_steps->mark(kgp_row(&sieve->losses, i), panels, bars[i], &results[i]);
    }
    for (uint32_t panel = width / KGP_PANEL; panel < KGP_PANELS; panel++) {
        const uint64_t present = panel < panels ? ((uint64_t)1 << width % KGP_PANEL) - 1 : 0;
        for (uint32_t i = 0; i < count; i++) {
            results[i].below[panel] &= present;
            results[i].close[panel] &= present;
        }
    }
}
