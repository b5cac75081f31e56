#include "core/embed/links.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/embed/sieve.h"
#include "core/numeric/blas.h"

#define BATCH 240
#define LEAST_COARSE_QUERIES 100 /* for fewer, rounding the entities takes longer than it saves */

typedef struct Question {
    uint32_t answer;
    float loss;          /* the answer's */
    KgpSparseRow truths; /* those not yet passed */
} Question;

typedef struct Evaluation {
    KgpPool *pool;
    KgpSpace space;
    const KgpTriples *test;
    const KgpGraph *known;
    double *ranks; /* two for each triple */
    KgpStage stage;
} Evaluation;

static Question ask(const Evaluation *evaluation, size_t number, float *query)
{
    const KgpSpace *space = &evaluation->space;
    KgpTriple triple = evaluation->test->items[number / 2];
    uint32_t role = kgp_role(triple.relation, number % 2 ? KGP_IN : KGP_OUT);
    uint32_t entity = number % 2 ? triple.tail : triple.head, answer = number % 2 ? triple.head : triple.tail;
    kgp_space_query(space, kgp_row(&space->entities, entity), role, query);
    return (Question){answer, kgp_space_loss(space, query, answer), kgp_others(evaluation->known, entity, role)};
}

/* How many wrong entities of the tile come before the answer. One that ties counts half. */
static double count_ahead(const KgpSpace *space, Question *question, const float *query, KgpSifted *sifted,
                          uint32_t first)
{
    for (; question->truths.count && *question->truths.ids < first + KGP_TILE; question->truths.count--) {
        const uint32_t at = *question->truths.ids++ - first;
        sifted->below[at / KGP_PANEL] &= ~((uint64_t)1 << at % KGP_PANEL);
        sifted->close[at / KGP_PANEL] &= ~((uint64_t)1 << at % KGP_PANEL);
    }
    uint32_t halves = 0;
    for (uint32_t panel = 0; panel < KGP_PANELS; panel++) {
        halves += 2 * kgp_count_bits(sifted->below[panel]);
        while (sifted->close[panel]) {
            float exact = kgp_space_loss(space, query, first + panel * KGP_PANEL + kgp_take_bit(&sifted->close[panel]));
            halves += (exact < question->loss) + (exact <= question->loss);
        }
    }
    return halves / 2.0;
}

static void rank_batch(void *argument, size_t task, int worker)
{
    Evaluation *evaluation = argument;
    const KgpSpace *space = &evaluation->space;
    size_t start = task * BATCH, total = 2 * evaluation->test->count;
    KgpPool *work = kgp_pool_create(evaluation->pool);
    KgpMatrix queries = kgp_matrix(work, (uint32_t)KGP_MIN(BATCH, total - start), space->entities.columns);
    Question questions[BATCH];
    KgpInterval bars[BATCH];
    KgpSifted sifted[BATCH] = {{{0}}};
    kgp_stage_progress(evaluation->stage, "ranking", (double)start, (double)total);
    for (uint32_t i = 0; i < queries.rows; i++) {
        questions[i] = ask(evaluation, start + i, kgp_row(&queries, i));
        bars[i] = kgp_space_rounding(space, kgp_row(&queries, i), questions[i].loss);
        evaluation->ranks[start + i] = 1;
    }
    const KgpSieve sieve = kgp_sieve(work, space, queries);
    for (uint32_t first = 0; first < space->entities.rows; first += KGP_TILE) {
        kgp_sift(&sieve, 0, queries.rows, bars, first, sifted);
        for (uint32_t i = 0; i < queries.rows; i++)
            evaluation->ranks[start + i] += count_ahead(space, &questions[i], kgp_row(&queries, i), &sifted[i], first);
    }
    kgp_pool_destroy(work);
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
    Evaluation evaluation = {pool, *space, test, known, KGP_NEW(pool, double, total), stage};
    if (total >= LEAST_COARSE_QUERIES)
        kgp_coarsen(pool, &evaluation.space);
    if (!evaluation.space.coarse)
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
