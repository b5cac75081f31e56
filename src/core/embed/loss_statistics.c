#include "core/embed/loss_statistics.h"

#include "core/base/parallel.h"
#include "core/embed/loss_matrix.h"
#include "core/numeric/blas.h"

/* The whole rows that one task holds. */
#define TABLED_FLOATS ((size_t)1 << 16)     /* they stay in the cache */
#define MULTIPLIED_FLOATS ((size_t)1 << 21) /* more, since each task has sgemm copy all entities */
#define LEAST_MULTIPLIED_ROWS 48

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

/* So that the threads get equally many tasks. */
static uint32_t rows_per_task(const KgpLossMatrix *matrix)
{
    const size_t entities = matrix->space->entities.rows, rows = matrix->roles.count + 1,
                 threads = (size_t)matrix->threads;
    const size_t most = matrix->terms ? KGP_MAX(TABLED_FLOATS / entities, 1)
                                      : KGP_MAX(MULTIPLIED_FLOATS / entities, LEAST_MULTIPLIED_ROWS);
    return (uint32_t)kgp_blocks(rows, threads * kgp_blocks(rows, threads * most));
}

KgpStatistics *kgp_loss_statistics(KgpPool *pool, const KgpSpace *space, const float *vector, KgpSparseRow roles,
                                   int threads)
{
    Summary summary = {pool, kgp_loss_matrix(pool, space, vector, roles, threads)};
    const uint32_t at_once = rows_per_task(&summary.matrix);
    if (!summary.matrix.terms)
        kgp_blas_load();
    summary.statistics = KGP_NEW(pool, KgpStatistics, roles.count);
    summary.rows = KGP_NEW(pool, KgpMatrix, summary.matrix.threads);
    for (int worker = 0; worker < summary.matrix.threads; worker++)
        summary.rows[worker] = kgp_brief_matrix(pool, at_once, space->entities.rows);
    kgp_parallel(summary.matrix.threads, kgp_blocks(roles.count, at_once), summarize_rows, &summary);
    return summary.statistics;
}
