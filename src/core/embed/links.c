#include "core/embed/links.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/numeric/blas.h"

#define BATCH 256

typedef struct Question {
    uint32_t answer;
    float loss;          /* the answer's */
    KgpInterval near;    /* a tile's loss in here is too close to call */
    KgpSparseRow truths; /* those not yet passed */
} Question;

typedef struct Evaluation {
    const KgpSpace *space;
    const KgpTriples *test;
    const KgpGraph *known;
    KgpMatrix *queries, *tiles; /* by worker */
    double *ranks;              /* two for each triple */
    KgpStage stage;
} Evaluation;

static Question ask(const Evaluation *evaluation, size_t number, float *query)
{
    const KgpSpace *space = evaluation->space;
    KgpTriple triple = evaluation->test->items[number / 2];
    uint32_t role = kgp_role(triple.relation, number % 2 ? KGP_IN : KGP_OUT);
    uint32_t entity = number % 2 ? triple.tail : triple.head, answer = number % 2 ? triple.head : triple.tail;
    kgp_space_query(space, kgp_row(&space->entities, entity), role, query);
    float loss = kgp_space_loss(space, query, answer);
    return (Question){answer, loss, kgp_space_rounding(space, query, loss),
                      kgp_others(evaluation->known, entity, role)};
}

/* How many wrong entities of the tile come before the answer. One that ties counts half. */
static double count_ahead(const KgpSpace *space, Question *question, const float *query, float *losses, uint32_t first,
                          uint32_t count)
{
    for (; question->truths.count && *question->truths.ids < first + count; question->truths.count--)
        losses[*question->truths.ids++ - first] = INFINITY;
    const float low = question->near.low, high = question->near.high;
    uint32_t surely = 0, possibly = 0;
    for (uint32_t i = 0; i < count; i++) {
        surely += losses[i] < low;
        possibly += losses[i] <= high;
    }
    double ahead = surely;
    for (uint32_t i = 0; surely < possibly; i++)
        if (losses[i] >= low && losses[i] <= high) {
            float exact = kgp_space_loss(space, query, first + i);
            ahead += exact < question->loss ? 1 : exact == question->loss ? 0.5 : 0;
            surely++;
        }
    return ahead;
}

static void rank_batch(void *argument, size_t task, int worker)
{
    Evaluation *evaluation = argument;
    const KgpSpace *space = evaluation->space;
    size_t start = task * BATCH, total = 2 * evaluation->test->count;
    KgpMatrix queries = kgp_rows(&evaluation->queries[worker], 0, total - start), tile = evaluation->tiles[worker];
    Question questions[BATCH];
    kgp_stage_progress(evaluation->stage, "ranking", (double)start, (double)total);
    for (uint32_t i = 0; i < queries.rows; i++) {
        questions[i] = ask(evaluation, start + i, kgp_row(&queries, i));
        evaluation->ranks[start + i] = 1;
    }
    for (uint32_t first = 0; first < space->entities.rows; first += KGP_TILE) {
        uint32_t count = kgp_space_tile(space, queries, first, tile);
        for (uint32_t i = 0; i < queries.rows; i++)
            evaluation->ranks[start + i] +=
                count_ahead(space, &questions[i], kgp_row(&queries, i), kgp_row(&tile, i), first, count);
    }
}

KgpGraph kgp_known_graph(KgpPool *pool, const KgpInputs *inputs, KgpTriples *more)
{
    const uint32_t relations = kgp_dictionary_count(&inputs->relations);
    kgp_triples_add_all(pool, more, &inputs->triples);
    kgp_triples_sort(pool, more, relations);
    return kgp_graph(pool, more, kgp_dictionary_count(&inputs->entities), relations);
}

KgpLinkScores kgp_evaluate_links(KgpPool *pool, const KgpSpace *space, const KgpTriples *test, const KgpGraph *known,
                                 int threads, KgpStage stage)
{
    size_t total = 2 * test->count;
    if (total == 0)
        return (KgpLinkScores){NAN, NAN, NAN, NAN, NAN};
    Evaluation evaluation = {space,
                             test,
                             known,
                             KGP_NEW(pool, KgpMatrix, threads),
                             KGP_NEW(pool, KgpMatrix, threads),
                             KGP_NEW(pool, double, total),
                             stage};
    for (int worker = 0; worker < threads; worker++) {
        evaluation.queries[worker] = kgp_matrix(pool, BATCH, space->entities.columns);
        evaluation.tiles[worker] = kgp_matrix(pool, BATCH, KGP_TILE);
    }
    kgp_blas_load();
    kgp_parallel(threads, kgp_blocks(total, BATCH), rank_batch, &evaluation);

    KgpLinkScores sums = {0};
    for (size_t i = 0; i < total; i++) {
        double rank = evaluation.ranks[i];
        sums.reciprocal_rank += 1 / rank;
        sums.rank += rank;
        sums.hits_at_1 += rank <= 1;
        sums.hits_at_3 += rank <= 3;
        sums.hits_at_10 += rank <= 10;
    }
    double count = (double)total;
    return (KgpLinkScores){sums.reciprocal_rank / count, sums.rank / count, sums.hits_at_1 / count,
                           sums.hits_at_3 / count, sums.hits_at_10 / count};
}
