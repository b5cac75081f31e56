#include "core/embed/epoch.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/base/strings.h"

#define LEAST_REMAINING 0.01
#define RESUMED_RATE 0.3

typedef struct Run {
    const KgpPass *pass;
    uint32_t number;
    KgpStage stage;
    uint64_t seed;
    uint32_t *order;
    size_t first; /* of the round */
    double losses[KGP_MAX_THREADS];
    uint64_t examples[KGP_MAX_THREADS];
} Run;

static void run_block(void *argument, size_t task, int worker)
{
    Run *run = argument;
    const KgpPass *pass = run->pass;
    task += run->first;
    double done = (run->number - 1 + (double)task / (double)pass->blocks) / pass->settings->epochs;
    KgpBlock block = {run->order[task], worker, kgp_random(run->seed, task + 1),
                      (float)fmax(1 - done, LEAST_REMAINING)};
    /* Adagrad's first steps are its largest, and would undo what was learned. */
    if (pass->resumes)
        block.remaining *= (float)(RESUMED_RATE * fmin(done * pass->settings->epochs, 1));
    kgp_stage_progress(run->stage, pass->phase, (double)task, (double)pass->blocks);
    pass->train(pass->trainer, &block);
    if (!isfinite(block.loss))
        kgp_fail(KGP_DIVERGED, "The %s loss is not a finite number in epoch %u.", pass->phase, run->number);
    run->losses[worker] += block.loss;
    run->examples[worker] += block.examples;
}

KgpEpoch kgp_run_epoch(KgpPool *pool, const KgpPass *pass, uint32_t number, KgpStage stage)
{
    double started = kgp_seconds();
    uint64_t seed = kgp_random(pass->settings->seed ^ kgp_text_hash(kgp_text(pass->phase)), number).state;
    Run run = {pass, number, stage, seed, kgp_identity(pool, pass->blocks)};
    KgpRandom random = kgp_random(seed, 0);
    if (pass->begin)
        pass->begin(pass->trainer, number, &random);
    if (pass->width <= 1)
        kgp_shuffle(&random, run.order, (uint32_t)pass->blocks);
    for (const size_t round = pass->width > 1 ? pass->width : pass->blocks; run.first < pass->blocks;
         run.first += round)
        kgp_parallel(pass->width ? (int)pass->width : pass->settings->threads, round, run_block, &run);
    kgp_free(run.order);

    KgpEpoch epoch = {pass->phase, number};
    for (int worker = 0; worker < pass->settings->threads; worker++) {
        epoch.loss += run.losses[worker];
        epoch.examples += run.examples[worker];
    }
    epoch.loss /= (double)KGP_MAX(epoch.examples, 1);
    epoch.seconds = kgp_seconds() - started;
    return epoch;
}

void kgp_check_trained(const KgpMatrix *vectors)
{
    if (!kgp_matrix_is_sane(vectors))
        kgp_fail(KGP_DIVERGED, "Some vectors grew without bound.");
}
