#include "core/predict/trials.h"

#include "core/base/parallel.h"

#define TRIALS_AT_ONCE 256
#define LEAST_KEPT 0.05F /* the chance that an unlikely false fact becomes an example */

bool kgp_gather_for_trial(const KgpTrials *trials, KgpTrial *trial, KgpPool *scratch, KgpClues *clues)
{
    *clues = kgp_start_clues(scratch, &trial->fold->knowledge, KGP_NONE);
    clues->weighed = trial->neighbours;
    if (!kgp_gather_clues(clues, trial->description))
        return false;
    if (!trial->neighbours)
        trial->neighbours =
            kgp_duplicate(trials->pool, clues->neighbours.nearest, clues->neighbours.count, sizeof(KgpNeighbour));
    return true;
}

/* Most candidates are plainly false. A sample of those, weighted up, teaches as much as all of them. */
void kgp_teach(const KgpTrials *trials, KgpTrial *trial, const KgpClues *clues, KgpScores scores, uint64_t stream)
{
    KgpRandom random = kgp_random(trials->settings->seed + stream, trial->entity);
    for (size_t i = 0; i < clues->candidates.count; i++) {
        bool positive = kgp_is_true(trials, trial, clues->candidates.items[i]);
        float chance = positive ? 1 : fminf(LEAST_KEPT + 6 * kgp_sigmoid(scores.logits[i]), 1);
        if (kgp_random_unit(&random) < chance)
            kgp_examples_add(
                &trial->examples, scores.features + i * scores.width,
                (KgpExample){scores.logits[i], trial->weight / chance, positive, trial->use == KGP_VALIDATES});
    }
}

void kgp_measure(const KgpTrials *trials, KgpTrial *trial, const KgpTopK *uncalibrated)
{
    for (size_t i = 0; i < uncalibrated->best.count; i++) {
        KgpScored answer = uncalibrated->best.items[i];
        float logit = kgp_logit(answer.score, 1e-6F);
        if (i < KGP_HELD_OUT_K)
            trial->answers[trial->answer_count++] = (KgpScored){answer.id, logit};
        kgp_examples_add(&trial->examples, &logit, (KgpExample){logit, 1, kgp_is_true(trials, trial, answer.id)});
    }
}

typedef struct Running {
    KgpAttempt attempt;
    const void *context;
    bool measuring;
    uint32_t width;
    KgpTrial *batch;
    KgpPool *batch_pool;
} Running;

static void run_trial(void *argument, size_t task, int worker)
{
    const Running *running = argument;
    KgpTrial *trial = &running->batch[task];
    trial->examples = (KgpExamples){running->batch_pool, running->width};
    if (trial->use == (running->measuring ? KGP_TEACHES : KGP_MEASURES))
        return;
    KgpPool *scratch = kgp_pool_create(running->batch_pool);
    running->attempt(running->context, trial, scratch);
    kgp_pool_destroy(scratch);
}

/* The examples are joined in the trials' order, so that threads do not change what is learned from them. */
static KgpExamples run_trials(KgpTrials *trials, Running running, KgpStage stage)
{
    KgpExamples all = {kgp_pool_create(trials->pool), running.width};
    for (size_t first = 0; first < trials->list.count; first += TRIALS_AT_ONCE) {
        size_t count = KGP_MIN(trials->list.count - first, TRIALS_AT_ONCE);
        kgp_stage_progress(stage, "trials", (double)first, (double)trials->list.count);
        running.batch = trials->list.items + first;
        running.batch_pool = kgp_pool_create(trials->pool);
        kgp_parallel(trials->settings->threads, count, run_trial, &running);
        for (size_t i = 0; i < count; i++)
            kgp_examples_add_all(&all, &running.batch[i].examples);
        kgp_pool_destroy(running.batch_pool);
    }
    return all;
}

KgpTrees kgp_learn_from_trials(KgpPool *pool, KgpTrials *trials, KgpAttempt attempt, const void *context,
                               uint32_t width, KgpTreeSettings settings, KgpStage stage)
{
    KgpExamples examples = run_trials(trials, (Running){attempt, context, false, width}, kgp_substage(stage, 0, 0.6));
    settings.seed = trials->settings->seed;
    settings.threads = trials->settings->threads;
    settings.stage = kgp_substage(stage, 0.6, 1);
    KgpTrees trees = kgp_trees_fit(pool, &examples, &settings);
    kgp_pool_destroy(examples.pool);
    return trees;
}

KgpCalibration kgp_calibrate_on_trials(KgpTrials *trials, KgpAttempt attempt, const void *context, float usual_ceiling,
                                       KgpStage stage)
{
    KgpExamples answers = run_trials(trials, (Running){attempt, context, true, 1}, stage);
    KgpCalibration calibration = {.ceiling =
                                      usual_ceiling < 1 ? kgp_find_ceiling(answers.pool, &answers, usual_ceiling) : 1};
    kgp_calibrate(&answers, calibration.line);
    kgp_pool_destroy(answers.pool);
    return calibration;
}
