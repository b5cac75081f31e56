/* The summed logistic loss of all labels, by Adagrad on batches, with dropout on the inputs and the hidden layer. */
#include "core/learn/network.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/numeric/blas.h"
#include "core/numeric/kernels.h"
#include "core/numeric/row_kernels.h"

#define HIDDEN 128
#define BATCH 64
#define LABELS_AT_ONCE 192U
#define EPOCHS 18
#define LEAST_BATCHES 300 /* a small problem takes more epochs */
#define MOST_BATCHES 4000 /* and a large one sees only a sample */
#define INPUT_KEPT 0.75F
#define HIDDEN_KEPT 0.8F
#define INPUT_RATE 2.0F
#define OUTPUT_RATE 0.6F

typedef struct __attribute__((aligned(64))) Batch {
    KgpSparse rows; /* after dropout */
    KgpMatrix hidden, hidden_gradients, errors, output_gradients;
} Batch;

typedef struct Trainer {
    const KgpNetworkProblem *problem;
    KgpNetwork network;
    float *input_accumulators, *output_accumulators;
    uint32_t *order;
    size_t batches;
    Batch *workers;
    KgpStage stage;
} Trainer;

static void activate(const KgpNetwork *network, KgpSparseRow row, float *hidden)
{
    const size_t width = network->inputs.stride;
    memcpy(hidden, kgp_row(&network->inputs, network->inputs.rows - 1), width * sizeof *hidden);
    kgp_row_kernels->gather(hidden, &network->inputs, row);
    for (size_t i = 0; i < width; i++)
        hidden[i] = KGP_MAX(hidden[i], 0);
    hidden[width - 1] = 1;
}

/* Whether each is kept cannot be foreseen, so all are written, and those that are kept are stepped over. */
static void drop_out(KgpSparseRow row, KgpRandom *random, KgpSparse *to)
{
    KGP_RESERVE(to->pool, to->ids, to->ids.count + row.count + 1);
    KGP_RESERVE(to->pool, to->values, to->ids.count + row.count + 1);
    KgpRandom own = *random;
    size_t count = to->ids.count;
    for (size_t i = 0; i < row.count; i++) {
        to->ids.items[count] = row.ids[i];
        to->values.items[count] = row.values[i] * (1 / INPUT_KEPT);
        count += kgp_random_unit(&own) < INPUT_KEPT;
    }
    *random = own;
    to->ids.count = to->values.count = count;
    kgp_sparse_end_row(to);
}

static void fill_hidden(const Trainer *trainer, Batch *batch, const uint32_t *examples, KgpRandom *random)
{
    const KgpNetwork *network = &trainer->network;
    kgp_sparse_clear(&batch->rows);
    for (uint32_t i = 0; i < BATCH; i++)
        drop_out(kgp_sparse_row(trainer->problem->rows, examples[i]), random, &batch->rows);
    for (uint32_t i = 0; i < BATCH; i++) {
        float *hidden = kgp_row(&batch->hidden, i);
        activate(network, kgp_sparse_row(&batch->rows, i), hidden);
        for (size_t j = 0; j + 1 < HIDDEN; j++)
            hidden[j] *= (float)(kgp_random_unit(random) < HIDDEN_KEPT) * (1 / HIDDEN_KEPT);
    }
}

/* Some labels at a time, so that their rows stay in the cache from the logits to the step. */
static void train_outputs(const Trainer *trainer, Batch *batch, const uint32_t *examples, uint32_t first,
                          float remaining)
{
    const KgpKernels *kernels = kgp_kernels;
    const KgpMatrix outputs = kgp_rows(&trainer->network.outputs, first, LABELS_AT_ONCE);
    batch->errors.columns = outputs.rows;
    kgp_multiply(KGP_A_BT, 1, batch->hidden, outputs, 0, batch->errors);
    for (uint32_t i = 0; i < BATCH; i++) {
        float *errors = kgp_row(&batch->errors, i);
        kernels->sigmoids(errors, kgp_padded(outputs.rows));
        KgpSparseRow labels = kgp_sparse_row(trainer->problem->labels, examples[i]);
        for (size_t j = 0; j < labels.count; j++)
            errors[KGP_MIN(labels.ids[j] - first, LABELS_AT_ONCE)] -= 1; /* the others go to a spare column */
    }
    kgp_multiply(KGP_A_B, 1, batch->errors, outputs, first > 0, batch->hidden_gradients);
    kgp_multiply(KGP_AT_B, 1, batch->errors, batch->hidden, 0, batch->output_gradients);
    float steps[LABELS_AT_ONCE], *accumulators = trainer->output_accumulators + first;
    for (uint32_t i = 0; i < outputs.rows; i++) {
        kgp_claim_row(&outputs, i);
        steps[i] = kernels->dot(kgp_row(&batch->output_gradients, i), kgp_row(&batch->output_gradients, i), HIDDEN);
    }
    for (uint32_t i = 0; i < outputs.rows; i++)
        steps[i] = -OUTPUT_RATE * remaining / sqrtf((accumulators[i] += steps[i]) + 1);
    for (uint32_t i = 0; i < outputs.rows; i++)
        kernels->add_scaled(kgp_row(&outputs, i), steps[i], kgp_row(&batch->output_gradients, i), HIDDEN);
}

static float input_step(const Trainer *trainer, uint32_t input, float value, float squared_gradient)
{
    const float total = trainer->input_accumulators[input] += value * value * squared_gradient;
    return -INPUT_RATE * value / sqrtf(total + 1);
}

static void train_inputs(const Trainer *trainer, Batch *batch, float remaining)
{
    const KgpNetwork *network = &trainer->network;
    const KgpKernels *kernels = kgp_kernels;
    const uint32_t always = network->inputs.rows - 1;
    for (uint32_t i = 0; i < BATCH; i++) {
        float *gradient = kgp_row(&batch->hidden_gradients, i);
        const float *hidden = kgp_row(&batch->hidden, i);
        for (size_t j = 0; j < HIDDEN; j++)
            gradient[j] = hidden[j] > 0 && j + 1 < HIDDEN ? gradient[j] : 0;
        float square = kernels->dot(gradient, gradient, HIDDEN);
        const KgpSparseRow row = kgp_sparse_row(&batch->rows, i);
        float *steps = batch->rows.values.items + kgp_sparse_start(&batch->rows, i); /* in place of the values */
        for (size_t j = 0; j < row.count; j++)
            steps[j] = input_step(trainer, row.ids[j], steps[j], square) * remaining;
        kgp_row_kernels->scatter(gradient, &network->inputs, row);
        kernels->add_scaled(kgp_row(&network->inputs, always), input_step(trainer, always, 1, square) * remaining,
                            gradient, HIDDEN);
    }
}

static void train_batch(void *argument, size_t task, int worker)
{
    const Trainer *trainer = argument;
    KgpRandom random = kgp_random(trainer->problem->seed, task + 1);
    uint32_t examples[BATCH], count = kgp_sparse_rows(trainer->problem->rows);
    for (size_t i = 0; i < BATCH; i++)
        examples[i] = trainer->order[(task * BATCH + i) % count];
    kgp_stage_progress(trainer->stage, "network", (double)task, (double)trainer->batches);
    Batch *batch = &trainer->workers[worker];
    const float remaining = 1 - (float)task / (float)trainer->batches;
    fill_hidden(trainer, batch, examples, &random);
    for (uint32_t first = 0; first < trainer->network.outputs.rows; first += LABELS_AT_ONCE)
        train_outputs(trainer, batch, examples, first, remaining);
    train_inputs(trainer, batch, remaining);
}

/* Each label starts at its frequency. */
static KgpNetwork start_network(KgpPool *pool, const KgpNetworkProblem *problem, KgpRandom *random)
{
    KgpNetwork network = {kgp_matrix(pool, problem->input_count + 1, HIDDEN),
                          kgp_matrix(pool, problem->label_count, HIDDEN)};
    kgp_matrix_randomize(&network.inputs, random, 0.05F);
    kgp_matrix_randomize(&network.outputs, random, 0.05F);
    float *counts = KGP_NEW(pool, float, problem->label_count), examples = (float)kgp_sparse_rows(problem->rows);
    for (size_t i = 0; i < problem->labels->ids.count; i++)
        counts[problem->labels->ids.items[i]]++;
    for (uint32_t label = 0; label < problem->label_count; label++)
        kgp_row(&network.outputs, label)[HIDDEN - 1] = logf((counts[label] + 0.5F) / (examples - counts[label] + 0.5F));
    kgp_free(counts);
    return network;
}

KgpNetwork kgp_network_fit(KgpPool *pool, const KgpNetworkProblem *problem, KgpStage stage)
{
    KgpRandom random = kgp_random(problem->seed, 0);
    const uint32_t examples = kgp_sparse_rows(problem->rows), labels = problem->label_count;
    Trainer trainer = {problem, start_network(pool, problem, &random), .stage = stage};
    if (examples == 0 || labels == 0)
        return trainer.network;

    KgpPool *work = kgp_pool_create(pool);
    trainer.input_accumulators = KGP_NEW(work, float, trainer.network.inputs.rows);
    trainer.output_accumulators = KGP_NEW(work, float, labels);
    trainer.order = kgp_identity(work, examples);
    kgp_shuffle(&random, trainer.order, examples);
    trainer.batches = KGP_MIN(KGP_MAX(kgp_blocks((size_t)EPOCHS * examples, BATCH), LEAST_BATCHES), MOST_BATCHES);
    trainer.workers = KGP_NEW(work, Batch, problem->threads);
    for (int worker = 0; worker < problem->threads; worker++)
        trainer.workers[worker] =
            (Batch){kgp_sparse(work), kgp_matrix(work, BATCH, HIDDEN), kgp_matrix(work, BATCH, HIDDEN),
                    kgp_matrix(work, BATCH, LABELS_AT_ONCE + 1), kgp_matrix(work, LABELS_AT_ONCE, HIDDEN)};
    kgp_blas_load();
    kgp_parallel(problem->threads, trainer.batches, train_batch, &trainer);
    kgp_pool_destroy(work);
    return trainer.network;
}

float *kgp_network_logits(KgpPool *pool, const KgpNetwork *network, KgpSparseRow row)
{
    float hidden[HIDDEN], *logits = KGP_NEW(pool, float, network->outputs.rows);
    activate(network, row, hidden);
    for (uint32_t label = 0; label < network->outputs.rows; label++)
        logits[label] = kgp_kernels->dot(hidden, kgp_row(&network->outputs, label), HIDDEN);
    return logits;
}

void kgp_archive_network(const KgpArchive *archive, KgpNetwork *network, uint32_t input_count, uint32_t label_count)
{
    kgp_archive_matrix(archive, "network_inputs", &network->inputs, input_count + 1, HIDDEN);
    kgp_archive_matrix(archive, "network_outputs", &network->outputs, label_count, HIDDEN);
}
