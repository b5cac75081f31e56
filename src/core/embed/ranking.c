#include "core/embed/ranking.h"

#include "core/base/parallel.h"
#include "core/embed/loss_matrix.h"
#include "core/embed/sieve.h"
#include "core/numeric/blas.h"

#define ROLES_AT_ONCE 256
#define ROLES_PER_BAR 12       /* the bar rises as better cells are found, and a stale one lets many through */
#define MOST_SIFTED_SHARE 1e-2 /* of the cells; a longer list would have most of them scored twice */
#define AHEAD 8                /* facts whose rows are fetched before they are needed */

/* Only facts that some entity has have a weight. They are scored one by one, and the search of the rest skips them. */
typedef struct Search {
    const KgpRanking *ranking;
    bool is_weighted;
    KgpLossMatrix matrix;
    KgpSieve sieve;   /* if it is used */
    uint32_t *row_of; /* by role: its row plus one, or 0. NULL unless facts are scored with their tile */
    KgpMatrix *tiles; /* by worker */
    KgpTopK *tops;    /* by worker: pairs of a row and an entity */
} Search;

static float plain_loss(const Search *search, uint32_t row, uint32_t other)
{
    return kgp_space_loss(search->matrix.space, kgp_row(&search->matrix.queries, row), other);
}

static uint32_t weighted_fact(const Search *search, uint32_t row, uint32_t other)
{
    return search->is_weighted ? kgp_find_fact(search->ranking->graph, search->matrix.roles.ids[row], other) : KGP_NONE;
}

/* A weight makes a triple more plausible, so it multiplies a loss that is below zero. */
static float with_weight(float loss, float weight)
{
    return loss > 0 ? loss / weight : loss * weight;
}

static float weighted(const KgpRanking *ranking, float loss, uint32_t fact)
{
    return fact == KGP_NONE ? loss : with_weight(loss, kgp_fact_weight(ranking->graph, ranking->weighting, fact));
}

static inline void offer_fact(const Search *search, uint32_t row, uint32_t fact, KgpTopK *top)
{
    const KgpRanking *ranking = search->ranking;
    const uint32_t other = ranking->graph->fact_other[fact];
    const float loss =
        search->matrix.terms ? kgp_tabled_loss(&search->matrix, row, other) : plain_loss(search, row, other);
    if (-with_weight(loss, kgp_fact_weight_bound(ranking->graph, ranking->weighting, fact)) >= top->floor)
        kgp_topk_offer(top, kgp_pair(row, other), -weighted(ranking, loss, fact));
}

static void search_facts_of_role(void *argument, size_t row, int worker)
{
    const Search *search = argument;
    const KgpGraph *graph = search->ranking->graph;
    const KgpSparseRow facts = kgp_sparse_row(&graph->by_role, search->matrix.roles.ids[row]);
    for (size_t i = 0; i < facts.count; kgp_poll_at(i++)) {
        kgp_prefetch_row(&search->matrix.space->entities,
                         graph->fact_other[facts.ids[KGP_MIN(i + AHEAD, facts.count - 1)]]);
        offer_fact(search, (uint32_t)row, facts.ids[i], &search->tops[worker]);
    }
}

/* For many roles: the facts about a range of entities are a range, and the search has just brought their tile in. */
static void search_facts_of_tile(const Search *search, uint32_t first, KgpTopK *top)
{
    const KgpGraph *graph = search->ranking->graph;
    const size_t end = graph->about.ends.items[KGP_MIN(first + KGP_TILE, graph->entities) - 1];
    for (size_t fact = kgp_sparse_start(&graph->about, first); fact < end; kgp_poll_at(fact++)) {
        const uint32_t row = search->row_of[kgp_fact_role(graph, (uint32_t)fact)];
        if (row > 0)
            offer_fact(search, row - 1, (uint32_t)fact, top);
    }
}

static void offer_cell(const Search *search, uint32_t row, uint32_t other, float loss, KgpTopK *top)
{
    if (-loss >= top->floor && weighted_fact(search, row, other) == KGP_NONE)
        kgp_topk_insert(top, (KgpScored){kgp_pair(row, other), -loss});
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
    for (uint32_t row = 0; row < tile.rows; row++) {
        const float *losses = kgp_row(&tile, row);
        if (any_at_most(losses, count, -top->floor))
            for (uint32_t i = 0; i < count; i++)
                offer_cell(search, first_row + row, first + i, losses[i], top);
    }
}

static void scan_tile(const Search *search, uint32_t first, const KgpMatrix *tile, KgpTopK *top)
{
    const KgpLossMatrix *matrix = &search->matrix;
    const uint32_t rows = matrix->queries.rows;
    for (uint32_t row = 0; row < rows; row += tile->rows)
        if (!matrix->terms || kgp_least_loss(matrix, row, first) <= -top->floor)
            search_rows(search, kgp_rows(tile, 0, rows - row), row, first, top);
}

static void sift_tile(const Search *search, uint32_t first, KgpTopK *top)
{
    const KgpMatrix *queries = &search->matrix.queries;
    KgpInterval bars[ROLES_PER_BAR];
    KgpSifted sifted[ROLES_PER_BAR] = {{{0}}};
    for (uint32_t row = 0; row < queries->rows; row += ROLES_PER_BAR) {
        const uint32_t count = KGP_MIN(ROLES_PER_BAR, queries->rows - row);
        for (uint32_t i = 0; i < count; i++)
            bars[i] = kgp_space_rounding(search->matrix.space, kgp_row(queries, row + i), -top->floor);
        kgp_sift(&search->sieve, row, count, bars, first, sifted);
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t panel = 0; panel < KGP_PANELS; panel++)
                for (uint64_t bits = sifted[i].below[panel] | sifted[i].close[panel]; bits;) {
                    const uint32_t other = first + panel * KGP_PANEL + kgp_take_bit(&bits);
                    offer_cell(search, row + i, other, plain_loss(search, row + i, other), top);
                }
    }
}

static void search_tile(void *argument, size_t task, int worker)
{
    const Search *search = argument;
    const uint32_t first = (uint32_t)task * KGP_TILE;
    if (search->sieve.space)
        sift_tile(search, first, &search->tops[worker]);
    else
        scan_tile(search, first, &search->tiles[worker], &search->tops[worker]);
    if (search->row_of)
        search_facts_of_tile(search, first, &search->tops[worker]);
}

/* The finalists are scored again exactly, so that they agree with a single triple's loss. */
static KgpTopK choose_finalists(KgpPool *pool, const Search *search, size_t k)
{
    KgpTopK result = kgp_topk(pool, k);
    for (const KgpTopK *top = search->tops; top < search->tops + search->matrix.threads; top++)
        for (size_t i = 0; i < top->best.count; kgp_poll_at(i++)) {
            const uint32_t row = kgp_first(top->best.items[i].id), other = kgp_second(top->best.items[i].id);
            kgp_topk_offer(
                &result, kgp_pair(search->matrix.roles.ids[row], other),
                -weighted(search->ranking, plain_loss(search, row, other), weighted_fact(search, row, other)));
        }
    kgp_topk_sort(&result);
    return result;
}

KgpTopK kgp_rank_triples(KgpPool *pool, const KgpRanking *ranking, const float *vector, size_t k)
{
    const KgpSpace *space = ranking->space;
    if (k == 0)
        return kgp_topk(pool, 0);
    KgpIds wanted = {0};
    for (uint32_t role = 0; role < 2 * space->relations.rows; role++)
        if (kgp_role_passes(ranking->filter, role))
            KGP_PUSH(pool, wanted, role);
    Search search = {
        ranking, ranking->weighting.kind != KGP_UNWEIGHTED,
        kgp_loss_matrix(pool, space, vector, (KgpSparseRow){wanted.items, .count = wanted.count}, ranking->threads)};
    const KgpLossMatrix *matrix = &search.matrix;
    double cells = (double)matrix->roles.count * space->entities.rows;
    kgp_pool_expect(pool, 2 * sizeof(KgpScored) * fmin((double)k, cells));

    const bool sifts = !matrix->terms && space->coarse && (double)k <= MOST_SIFTED_SHARE * cells;
    if (sifts)
        search.sieve = kgp_sieve(pool, space, matrix->queries);
    else if (!matrix->terms)
        kgp_blas_load();
    /* The table lets most rows be skipped, so with it they are taken one at a time. */
    const uint32_t step = matrix->terms ? 1 : ROLES_AT_ONCE;
    search.tiles = KGP_NEW(pool, KgpMatrix, matrix->threads);
    search.tops = KGP_NEW(pool, KgpTopK, matrix->threads);
    for (int worker = 0; worker < matrix->threads; worker++) {
        search.tiles[worker] = kgp_matrix(pool, sifts ? 0 : KGP_MIN(matrix->queries.rows, step), KGP_TILE);
        /* A few more than asked for, since rounding may swap neighbours at the edge. */
        search.tops[worker] = kgp_topk(pool, k < SIZE_MAX / 2 ? k + 8 : k);
    }
    if (search.is_weighted && ranking->filter.relation != KGP_NONE) {
        kgp_parallel(matrix->threads, wanted.count, search_facts_of_role, &search);
    } else if (search.is_weighted) {
        search.row_of = KGP_NEW(pool, uint32_t, ranking->graph->roles);
        for (uint32_t row = 0; row < wanted.count; row++)
            search.row_of[wanted.items[row]] = row + 1;
    }
    kgp_parallel(matrix->threads, kgp_blocks(space->entities.rows, KGP_TILE), search_tile, &search);
    return choose_finalists(pool, &search, k);
}
