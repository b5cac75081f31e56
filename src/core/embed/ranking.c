#include "core/embed/ranking.h"

#include "core/base/parallel.h"
#include "core/embed/loss_matrix.h"
#include "core/embed/sieve.h"
#include "core/numeric/blas.h"

#define ROLES_AT_ONCE 256
#define ROLES_PER_BAR 12       /* the bar rises as better cells are found, and a stale one lets many through */
#define MOST_SIFTED_SHARE 1e-2 /* of the cells; a longer list would have most of them scored twice */
#define STATISTICS_FLOATS ((size_t)1 << 18) /* whole rows that one task holds, to stay in the cache */

typedef struct Search {
    const KgpRanking *ranking;
    KgpLossMatrix matrix;
    KgpSieve sieve;   /* if it is used */
    uint32_t step;    /* rows at a time; 1 where the table lets most of them be skipped */
    uint32_t *row_of; /* by role */
    KgpMatrix *tiles; /* by worker */
    KgpTopK *tops;    /* by worker */
} Search;

/* A weight makes a triple more plausible, so it multiplies a loss that is below zero. */
static float weighted(const KgpRanking *ranking, float loss, uint32_t fact)
{
    float weight = fact == KGP_NONE ? 1 : kgp_fact_weight(ranking->graph, ranking->weighting, fact);
    return loss > 0 ? loss / weight : loss * weight;
}

/* Only facts that some entity has have a weight, and those about a range of entities are a range themselves. */
static void weigh_tile(const Search *search, KgpMatrix tile, uint32_t first_row, uint32_t first, uint32_t count)
{
    const KgpGraph *graph = search->ranking->graph;
    for (size_t fact = kgp_sparse_start(&graph->about, first); fact < graph->about.ends.items[first + count - 1];
         fact++) {
        uint32_t row = search->row_of[kgp_fact_role(graph, (uint32_t)fact)] - first_row;
        if (row >= tile.rows)
            continue;
        float *cell = kgp_row(&tile, row) + (graph->fact_other[fact] - first);
        *cell = weighted(search->ranking, *cell, (uint32_t)fact);
    }
}

static bool any_at_most(const float *values, size_t count, float limit)
{
    int found = 0;
    for (size_t i = 0; i < count; i++)
        found |= values[i] <= limit;
    return found;
}

static void search_rows(const Search *search, KgpMatrix tile, uint32_t first_row, uint32_t first, KgpTopK *top)
{
    const uint32_t count = kgp_loss_tile(&search->matrix, first_row, first, tile);
    if (search->ranking->weighting.kind != KGP_UNWEIGHTED)
        weigh_tile(search, tile, first_row, first, count);
    for (uint32_t row = 0; row < tile.rows; row++) {
        const float *losses = kgp_row(&tile, row);
        if (any_at_most(losses, count, -top->floor))
            for (uint32_t i = 0; i < count; i++)
                kgp_topk_offer(top, kgp_pair(search->matrix.roles.ids[first_row + row], first + i), -losses[i]);
    }
}

static void search_tile(void *argument, size_t task, int worker)
{
    Search *search = argument;
    const KgpLossMatrix *matrix = &search->matrix;
    KgpTopK *top = &search->tops[worker];
    const uint32_t first = (uint32_t)task * KGP_TILE, rows = matrix->queries.rows;
    for (uint32_t row = 0; row < rows; row += search->step)
        if (search->step > 1 || kgp_least_loss(matrix, row, first) <= -top->floor)
            search_rows(search, kgp_rows(&search->tiles[worker], 0, KGP_MIN(search->step, rows - row)), row, first,
                        top);
}

static void offer_bits(const Search *search, uint32_t row, uint32_t first, uint64_t bits, KgpTopK *top)
{
    const KgpLossMatrix *matrix = &search->matrix;
    while (bits) {
        const uint32_t other = first + kgp_take_bit(&bits);
        kgp_topk_offer(top, kgp_pair(matrix->roles.ids[row], other),
                       -kgp_space_loss(matrix->space, kgp_row(&matrix->queries, row), other));
    }
}

static void sift_tile(void *argument, size_t task, int worker)
{
    const Search *search = argument;
    const KgpMatrix *queries = &search->matrix.queries;
    KgpTopK *top = &search->tops[worker];
    const uint32_t first = (uint32_t)task * KGP_TILE;
    KgpInterval bars[ROLES_PER_BAR];
    KgpSifted sifted[ROLES_PER_BAR] = {{{0}}};
    for (uint32_t row = 0; row < queries->rows; row += ROLES_PER_BAR) {
        const uint32_t count = KGP_MIN(ROLES_PER_BAR, queries->rows - row);
        for (uint32_t i = 0; i < count; i++)
            bars[i] = kgp_space_rounding(search->matrix.space, kgp_row(queries, row + i), -top->floor);
        kgp_sift(&search->sieve, row, count, bars, first, sifted);
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t panel = 0; panel < KGP_PANELS; panel++)
                offer_bits(search, row + i, first + panel * KGP_PANEL, sifted[i].below[panel] | sifted[i].close[panel],
                           top);
    }
}

KgpTopK kgp_rank_triples(KgpPool *pool, const KgpRanking *ranking, const float *vector, size_t k)
{
    const KgpSpace *space = ranking->space;
    KgpIds wanted = {0};
    for (uint32_t role = 0; role < 2 * space->relations.rows; role++)
        if (kgp_role_passes(ranking->filter, role))
            KGP_PUSH(pool, wanted, role);
    Search search = {ranking, kgp_loss_matrix(pool, space, vector, (KgpSparseRow){wanted.items, .count = wanted.count},
                                              ranking->threads)};
    const KgpLossMatrix *matrix = &search.matrix;
    double cells = (double)matrix->roles.count * space->entities.rows;
    kgp_pool_expect(pool, 2 * sizeof(KgpScored) * fmin((double)k, cells));

    const bool unweighted = ranking->weighting.kind == KGP_UNWEIGHTED;
    const bool sifts = unweighted && !matrix->terms && space->coarse && k > 0 && (double)k <= MOST_SIFTED_SHARE * cells;
    if (sifts)
        search.sieve = kgp_sieve(pool, space, matrix->queries);
    else if (!matrix->terms)
        kgp_blas_load();
    search.step = (matrix->terms || sifts) && unweighted ? 1 : ROLES_AT_ONCE;
    size_t roles = 2 * (size_t)space->relations.rows;
    search.row_of = memset(KGP_NEW(pool, uint32_t, roles), 0xFF, roles * sizeof(uint32_t));
    for (uint32_t row = 0; row < matrix->roles.count; row++)
        search.row_of[matrix->roles.ids[row]] = row;
    search.tiles = KGP_NEW(pool, KgpMatrix, matrix->threads);
    search.tops = KGP_NEW(pool, KgpTopK, matrix->threads);
    for (int worker = 0; worker < matrix->threads; worker++) {
        search.tiles[worker] = kgp_matrix(pool, KGP_MIN(matrix->queries.rows, search.step), KGP_TILE);
        /* A few more than asked for, since rounding may swap neighbours at the edge. */
        search.tops[worker] = kgp_topk(pool, k < SIZE_MAX / 2 ? k + 8 : k);
    }
    kgp_parallel(matrix->threads, kgp_blocks(space->entities.rows, KGP_TILE), sifts ? sift_tile : search_tile, &search);

    /* The finalists are scored again exactly, so that they agree with a single triple's loss. */
    KgpTopK result = kgp_topk(pool, k);
    for (int worker = 0; worker < matrix->threads; worker++)
        for (size_t i = 0; i < search.tops[worker].best.count; i++) {
            uint64_t id = search.tops[worker].best.items[i].id;
            uint32_t role = kgp_first(id), other = kgp_second(id);
            float loss = kgp_space_loss(space, kgp_row(&matrix->queries, search.row_of[role]), other);
            if (ranking->weighting.kind != KGP_UNWEIGHTED)
                loss = weighted(ranking, loss, kgp_find_fact(ranking->graph, role, other));
            kgp_topk_offer(&result, id, -loss);
            kgp_poll_at(i);
        }
    kgp_topk_sort(&result);
    return result;
}

typedef struct Summary {
    KgpPool *pool;
    KgpLossMatrix matrix;
    KgpMatrix *rows; /* by worker */
    KgpStatistics *statistics;
} Summary;

static void summarize_rows(void *argument, size_t task, int worker)
{
    Summary *summary = argument;
    const KgpSpace *space = summary->matrix.space;
    const uint32_t at_once = summary->rows[worker].rows, first_row = (uint32_t)task * at_once;
    KgpMatrix rows = kgp_rows(&summary->rows[worker], 0, summary->matrix.queries.rows - first_row);
    for (uint32_t first = 0; first < space->entities.rows; first += KGP_TILE) {
        KgpMatrix tile = rows;
        tile.values += first;
        kgp_loss_tile(&summary->matrix, first_row, first, tile);
    }
    for (uint32_t row = 0; row < rows.rows; row++) {
        summary->statistics[first_row + row] = kgp_statistics(summary->pool, kgp_row(&rows, row), rows.columns);
        kgp_poll();
    }
}

KgpStatistics *kgp_loss_statistics(KgpPool *pool, const KgpSpace *space, const float *vector, KgpSparseRow roles,
                                   int threads)
{
    Summary summary = {pool, kgp_loss_matrix(pool, space, vector, roles, threads)};
    uint32_t at_once = (uint32_t)KGP_MIN(roles.count + 1, KGP_MAX(STATISTICS_FLOATS / space->entities.rows, 16));
    if (!summary.matrix.terms)
        kgp_blas_load();
    summary.statistics = KGP_NEW(pool, KgpStatistics, roles.count);
    summary.rows = KGP_NEW(pool, KgpMatrix, summary.matrix.threads);
    for (int worker = 0; worker < summary.matrix.threads; worker++)
        summary.rows[worker] = kgp_matrix(pool, at_once, space->entities.rows);
    kgp_parallel(summary.matrix.threads, kgp_blocks(roles.count, at_once), summarize_rows, &summary);
    return summary.statistics;
}
