#include "core/embed/transe.h"

#include <math.h>
#include <string.h>

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/embed/margin.h"
#include "core/embed/transe_steps.h"
#include "core/numeric/blas.h"
#include "core/numeric/kernels.h"

#define MAX_BATCH 128
#define AHEAD 4                 /* triples whose rows are fetched before they are needed */
#define LEAST_PROBABILITY 1e-3F /* under L1 each negative costs a pass, so less likely ones are skipped */

/* Row 2i asks for the tail of the batch's triple i, and row 2i + 1 for its head. */
typedef struct Batch {
    KgpMatrix queries, query_gradients, answer_gradients;
    KgpMatrix negatives, negative_gradients, weights;
    uint32_t *negative_ids;
    float *negative_norms, *negative_weights;
} Batch;

typedef struct Trainer {
    const KgpGraphSettings *settings;
    KgpSpace *space;
    KgpTriple *triples; /* shuffled */
    size_t count, block_size;
    float sharpness;
    float *entity_accumulators, *relation_accumulators;
    Batch *batches; /* by worker */
} Trainer;

KgpGraphSettings kgp_transe_defaults(KgpGraphLoss loss, KgpMetric metric)
{
    if (loss == KGP_SOFTMAX)
        return (KgpGraphSettings){loss, metric, .negatives = 128, .learning_rate = 0.5F, .sharpness = 9};
    return metric == KGP_L1 ? (KgpGraphSettings){loss, metric, .negatives = 1, .learning_rate = 0.004F, .margin = 3}
                            : (KgpGraphSettings){loss, metric, .negatives = 1, .learning_rate = 0.03F, .margin = 0.3F};
}

static void draw_negatives(const KgpSpace *space, Batch *batch, KgpRandom *random)
{
    const size_t stride = space->entities.stride;
    for (uint32_t j = 0; j < batch->negatives.rows; j++) {
        uint32_t id =
            batch->negatives.rows == space->entities.rows ? j : kgp_random_below(random, space->entities.rows);
        kgp_claim_row(&space->entities, batch->negative_ids[j] = id);
    }
    for (uint32_t j = 0; j < batch->negatives.rows; j++) {
        float *row = memcpy(kgp_row(&batch->negatives, j), kgp_row(&space->entities, batch->negative_ids[j]),
                            stride * sizeof *row);
        batch->negative_norms[j] = kgp_kernels->dot(row, row, stride);
    }
}

/* Leaves each query's weights on the negatives, and the gradients that come from its answer. Returns the loss. */
static double weigh_negatives(const Trainer *trainer, Batch *batch, const KgpTriple *triples)
{
    const KgpSpace *space = trainer->space;
    const KgpSpace sampled = {space->metric, batch->negatives, .squared_norms = batch->negative_norms};
    for (uint32_t first = 0; first < batch->negatives.rows; first += KGP_TILE) {
        KgpMatrix tile = batch->weights;
        tile.values += first;
        kgp_space_tile(&sampled, batch->queries, first, tile);
    }
    double loss = 0;
    for (uint32_t i = 0; i < batch->queries.rows; i++) {
        const float *query = kgp_row(&batch->queries, i);
        uint32_t answer = i % 2 ? triples[i / 2].head : triples[i / 2].tail;
        float distance = kgp_space_loss(space, query, answer);
        float probability = kgp_transe_steps->softmax(space->metric, trainer->sharpness, distance,
                                                      kgp_row(&batch->weights, i), batch->negatives.rows);
        kgp_transe_steps->add_gradients(space->metric,
                                        (1 - probability) / (space->metric == KGP_L1 ? 1 : distance + 1e-6F), query,
                                        kgp_row(&space->entities, answer), kgp_row(&batch->query_gradients, i),
                                        kgp_row(&batch->answer_gradients, i), space->entities.stride);
        loss -= logf(probability + 1e-30F);
    }
    return loss;
}

static void push_l1_negatives(Batch *batch)
{
    for (uint32_t i = 0; i < batch->queries.rows; i++) {
        const float *weights = kgp_row(&batch->weights, i);
        for (uint32_t j = 0; j < batch->negatives.rows; j++)
            if (weights[j] > LEAST_PROBABILITY)
                kgp_transe_steps->add_gradients(KGP_L1, -weights[j], kgp_row(&batch->queries, i),
                                                kgp_row(&batch->negatives, j), kgp_row(&batch->query_gradients, i),
                                                kgp_row(&batch->negative_gradients, j), batch->queries.stride);
    }
}

/* A query's gradient is the sum of weight * (negative - query), and a negative's is the reverse: two products. */
static void push_l2_negatives(Batch *batch)
{
    const KgpKernels *kernels = kgp_kernels;
    const size_t stride = batch->queries.stride, negatives = batch->negatives.rows;
    kgp_multiply(KGP_A_B, 1, batch->weights, batch->negatives, 1, batch->query_gradients);
    kgp_multiply(KGP_AT_B, 1, batch->weights, batch->queries, 1, batch->negative_gradients);
    memset(batch->negative_weights, 0, negatives * sizeof(float));
    for (uint32_t i = 0; i < batch->queries.rows; i++) {
        const float *weights = kgp_row(&batch->weights, i);
        kernels->add_scaled(kgp_row(&batch->query_gradients, i), -kernels->sum(weights, negatives),
                            kgp_row(&batch->queries, i), stride);
        kernels->add_scaled(batch->negative_weights, 1, weights, negatives);
    }
    for (uint32_t j = 0; j < negatives; j++)
        kernels->add_scaled(kgp_row(&batch->negative_gradients, j), -batch->negative_weights[j],
                            kgp_row(&batch->negatives, j), stride);
}

static void move_entity(const Trainer *trainer, uint32_t entity, const float *gradient, float rate)
{
    kgp_transe_steps->descend(kgp_row(&trainer->space->entities, entity), &trainer->entity_accumulators[entity],
                              gradient, rate, true, trainer->space->entities.stride);
}

static void apply_gradients(const Trainer *trainer, Batch *batch, const KgpTriple *triples, float rate)
{
    const KgpKernels *kernels = kgp_kernels;
    const size_t stride = batch->queries.stride;
    for (uint32_t j = 0; j < batch->negatives.rows; j++)
        kgp_claim(&trainer->entity_accumulators[batch->negative_ids[j]], 1);
    for (uint32_t i = 0; i < batch->queries.rows; i += 2) {
        const KgpTriple triple = triples[i / 2], coming = triples[KGP_MIN(i + 2 * AHEAD, batch->queries.rows - 1) / 2];
        kgp_claim(&trainer->entity_accumulators[coming.head], 1);
        kgp_claim(&trainer->entity_accumulators[coming.tail], 1);
        kgp_claim(&trainer->relation_accumulators[coming.relation], 1);
        float *outward = kgp_row(&batch->query_gradients, i), *inward = outward + stride;
        float *at_tail = kgp_row(&batch->answer_gradients, i), *at_head = at_tail + stride;
        kernels->add_scaled(at_head, 1, outward, stride);
        kernels->add_scaled(at_tail, 1, inward, stride);
        kernels->add_scaled(outward, -1, inward, stride);
        move_entity(trainer, triple.head, at_head, rate);
        move_entity(trainer, triple.tail, at_tail, rate);
    }
    /* In one burst, so that a common relation's row comes to this core once a batch. */
    for (uint32_t i = 0; i < batch->queries.rows; i += 2)
        kgp_claim_row(&trainer->space->relations, triples[i / 2].relation);
    for (uint32_t i = 0; i < batch->queries.rows; i += 2)
        kgp_transe_steps->descend(kgp_row(&trainer->space->relations, triples[i / 2].relation),
                                  &trainer->relation_accumulators[triples[i / 2].relation],
                                  kgp_row(&batch->query_gradients, i), rate, false, stride);
    for (uint32_t j = 0; j < batch->negatives.rows; j++)
        move_entity(trainer, batch->negative_ids[j], kgp_row(&batch->negative_gradients, j), rate);
}

static void clear(KgpMatrix matrix)
{
    memset(matrix.values, 0, matrix.rows * matrix.stride * sizeof(float));
}

static void train_softmax_block(void *argument, KgpBlock *block)
{
    Trainer *trainer = argument;
    const KgpSpace *space = trainer->space;
    size_t first = block->index * trainer->block_size, count = KGP_MIN(trainer->block_size, trainer->count - first);
    const KgpTriple *triples = trainer->triples + first;
    Batch batch = trainer->batches[block->worker];
    batch.queries.rows = batch.weights.rows = 2 * (uint32_t)count;

    for (size_t i = 0; i < count; i++) {
        kgp_claim_row(&space->entities, triples[i].head);
        kgp_claim_row(&space->entities, triples[i].tail);
        kgp_prefetch_row(&space->relations, triples[i].relation);
    }
    draw_negatives(space, &batch, &block->random);
    for (uint32_t i = 0; i < batch.queries.rows; i++) {
        KgpTriple triple = triples[i / 2];
        kgp_space_query(space, kgp_row(&space->entities, i % 2 ? triple.tail : triple.head),
                        kgp_role(triple.relation, i % 2 ? KGP_IN : KGP_OUT), kgp_row(&batch.queries, i));
    }
    clear(batch.query_gradients);
    clear(batch.answer_gradients);
    clear(batch.negative_gradients);
    block->loss += weigh_negatives(trainer, &batch, triples) / 2;
    block->examples += count;
    if (space->metric == KGP_L1)
        push_l1_negatives(&batch);
    else
        push_l2_negatives(&batch);
    apply_gradients(trainer, &batch, triples, trainer->settings->learning_rate * block->remaining);
}

static void prepare_softmax(KgpPool *pool, const KgpSettings *settings, Trainer *trainer)
{
    const KgpSpace *space = trainer->space;
    const uint32_t dimensions = settings->dimensions,
                   negatives = KGP_MIN(settings->graph.negatives, space->entities.rows);
    kgp_blas_load();
    trainer->block_size = KGP_MIN(MAX_BATCH, trainer->count / 16 + 1);
    /* A random vector is about 0.8 √dimensions times as long under L1 as under L2. */
    trainer->sharpness = settings->graph.sharpness / (space->metric == KGP_L1 ? 0.8F * sqrtf((float)dimensions) : 1);
    trainer->entity_accumulators = KGP_NEW(pool, float, space->entities.rows);
    trainer->relation_accumulators = KGP_NEW(pool, float, space->relations.rows);
    trainer->batches = KGP_NEW(pool, Batch, settings->threads);
    const uint32_t queries = 2 * (uint32_t)trainer->block_size;
    for (int worker = 0; worker < settings->threads; worker++)
        trainer->batches[worker] =
            (Batch){kgp_matrix(pool, queries, dimensions),   kgp_matrix(pool, queries, dimensions),
                    kgp_matrix(pool, queries, dimensions),   kgp_matrix(pool, negatives, dimensions),
                    kgp_matrix(pool, negatives, dimensions), kgp_matrix(pool, queries, negatives),
                    KGP_NEW(pool, uint32_t, negatives),      KGP_NEW(pool, float, kgp_padded(negatives)),
                    KGP_NEW(pool, float, negatives)};
}

static KgpTriples shuffle(KgpPool *pool, const KgpTriples *triples, uint64_t seed)
{
    KgpTriples shuffled = {KGP_NEW(pool, KgpTriple, triples->count), triples->count, triples->count};
    uint32_t *order = kgp_identity(pool, triples->count);
    KgpRandom random = kgp_random(seed, 1);
    kgp_shuffle(&random, order, (uint32_t)triples->count);
    for (size_t i = 0; i < triples->count; i++) {
        shuffled.items[i] = triples->items[order[i]];
        kgp_poll_at(i);
    }
    kgp_free(order);
    return shuffled;
}

KgpPass kgp_transe_pass(KgpPool *pool, const KgpSettings *settings, KgpSpace *space, const KgpTriples *triples)
{
    const KgpTriples shuffled = shuffle(pool, triples, settings->seed);
    if (settings->graph.loss == KGP_MARGIN)
        return kgp_margin_pass(pool, settings, space, shuffled);
    Trainer *trainer = KGP_NEW(pool, Trainer, 1);
    *trainer = (Trainer){&settings->graph, space, shuffled.items, shuffled.count};
    prepare_softmax(pool, settings, trainer);
    return (KgpPass){"graph", settings, kgp_blocks(triples->count, trainer->block_size), train_softmax_block, trainer};
}
