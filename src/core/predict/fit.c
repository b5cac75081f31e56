/*
 * Some described entities become trials. They are split into folds, and for each fold the embeddings, the index and
 * all counts are made again without it. Most trials teach the two passes, some say when to stop adding trees, and the
 * rest calibrate the probabilities and give the figures that train reports.
 */
#include "core/predict/fit.h"

#include "core/base/parallel.h"
#include "core/embed/kade.h"
#include "core/learn/calibration.h"
#include "core/numeric/blas.h"
#include "core/predict/features.h"
#include "core/predict/fold.h"

#define MAX_TRIALS 6000
#define FOLD_SHARE                                                                                    \
    8 /* a fold is at most one in so many described entities, so that the rest is much like the whole \
       */
#define TRIALS_AT_ONCE 256
#define LEAST_KEPT 0.05F /* the chance that an unlikely false fact becomes an example */
#define USUAL_FACTS 12
#define CALIBRATED_K 20

typedef enum Use { TEACHES, VALIDATES, MEASURES } Use;

typedef struct Trial {
    uint32_t entity;
    const KgpFold *fold;
    Use use;
    KgpDescription description;
    KgpExamples examples; /* its own, until they are joined in order */
    uint32_t truths;
    KgpTopK commonest; /* in its fold */
    /* Of a trial that measures: its best facts, with their logits before calibration. */
    KgpScored answers[KGP_HELD_OUT_K];
    size_t answer_count;
} Trial;

typedef struct Fitting {
    KgpPool *pool;
    const KgpInputs *inputs;
    const KgpGraph *graph;
    const KgpSettings *settings;
    KgpRankers rankers;
    Trial *trials;
    size_t count;
    /* The current step. */
    int pass; /* 2 measures */
    Trial *batch;
    KgpPool *batch_pool;
} Fitting;

static bool is_true(const Fitting *fitting, const Trial *trial, uint64_t key)
{
    return kgp_has_fact(fitting->graph, trial->entity, kgp_first(key), kgp_second(key));
}

/* A fact cannot be found if its other end was taken out too. */
static uint32_t count_findable(const KgpFold *fold, KgpGroup group)
{
    uint32_t count = 0;
    for (size_t i = 0; i < group.others.count; i++)
        count += !fold->removed[group.others.ids[i]];
    return count;
}

/* Users may or may not pass a label, so the rankers meet both cases. */
static Trial make_trial(const Fitting *fitting, const KgpFold *fold, uint32_t entity, size_t number, KgpRandom *random)
{
    const KgpInputs *inputs = fitting->inputs;
    Trial trial = {entity, fold, number % 8 == 3 ? MEASURES : number % 16 == 6 ? VALIDATES : TEACHES};
    KgpRange documents = kgp_owned_by(&inputs->documents.owners, entity),
             labels = kgp_owned_by(&inputs->labels.owners, entity);
    trial.description.text =
        kgp_sparse_row(&inputs->corpus, documents.first + kgp_random_below(random, documents.end - documents.first));
    if (labels.first < labels.end && kgp_random_below(random, 2))
        trial.description.label = kgp_main_name(inputs, entity);
    for (uint32_t i = 0; i < kgp_group_count(fitting->graph, entity); i++)
        trial.truths += count_findable(fold, kgp_group(fitting->graph, entity, i));
    return trial;
}

static void make_folds(Fitting *fitting, KgpStage stage)
{
    KgpRandom random = kgp_random(fitting->settings->seed, 5);
    KgpIds described = kgp_described_entities(fitting->pool, fitting->inputs, fitting->graph, &random);
    const size_t count = KGP_MIN(described.count, MAX_TRIALS);
    const size_t folds = KGP_MIN(count, kgp_blocks(count * FOLD_SHARE, KGP_MAX(described.count, 1)));
    fitting->trials = KGP_NEW(fitting->pool, Trial, count);
    KgpSettings settings = *fitting->settings;
    settings.epochs = (settings.epochs + 1) / 2; /* enough for the trees to learn what the vectors are worth */
    for (size_t i = 0; i < folds; i++) {
        size_t first = i * count / folds, end = (i + 1) * count / folds;
        KgpStage now = kgp_substage(stage, (double)i / (double)folds, (double)(i + 1) / (double)folds);
        KgpFold *fold = kgp_fold(fitting->pool, fitting->inputs, described.items + first, end - first, NULL, NULL);
        kgp_kade_train(fitting->pool, &(KgpCourse){&settings, &fold->inputs, kgp_substage(now, 0, 0.5)}, &fold->space,
                       &fold->par2vec);
        kgp_knowledge_build(fitting->pool, &fold->knowledge, &settings, kgp_substage(now, 0.5, 1));
        KgpTopK commonest = kgp_commonest_facts(fitting->pool, &fold->graph, KGP_HELD_OUT_K);
        for (size_t j = first; j < end; j++) {
            Trial trial = make_trial(fitting, fold, described.items[j], j, &random);
            trial.commonest = commonest;
            fitting->trials[fitting->count++] = trial;
        }
    }
}

/* Most candidates are plainly false. A sample of those, weighted up, teaches as much as all of them. */
static void teach(const Fitting *fitting, Trial *trial, KgpClues *clues)
{
    KgpScores scores = kgp_reach_pass(clues, &fitting->rankers, fitting->pass);
    KgpRandom random = kgp_random(fitting->settings->seed + (uint64_t)fitting->pass, trial->entity);
    trial->examples = (KgpExamples){fitting->batch_pool, scores.width};
    /* Each entity counts alike in the score, so one with hundreds of facts must not drown out the rest. */
    float importance = fminf(1, USUAL_FACTS / (float)(trial->truths + 1));
    for (size_t i = 0; i < clues->candidates.count; i++) {
        bool positive = is_true(fitting, trial, clues->candidates.items[i]);
        float chance = positive ? 1 : fminf(LEAST_KEPT + 6 * kgp_sigmoid(scores.logits[i]), 1);
        if (kgp_random_unit(&random) < chance)
            kgp_examples_add(&trial->examples, scores.features + i * scores.width,
                             (KgpExample){scores.logits[i], importance / chance, positive, trial->use == VALIDATES});
    }
}

static void measure(const Fitting *fitting, Trial *trial, KgpClues *clues)
{
    KgpTopK top = kgp_predict(clues, &fitting->rankers, (KgpRequest){CALIBRATED_K, KGP_ALL_ROLES});
    trial->examples = (KgpExamples){fitting->batch_pool, 1};
    for (size_t i = 0; i < top.best.count; i++) {
        bool positive = is_true(fitting, trial, top.best.items[i].id);
        float logit = kgp_logit(top.best.items[i].score, 1e-6F);
        if (i < KGP_HELD_OUT_K)
            trial->answers[trial->answer_count++] = (KgpScored){top.best.items[i].id, logit};
        kgp_examples_add(&trial->examples, &logit, (KgpExample){logit, 1, positive});
    }
}

static void run_trial(void *argument, size_t task, int worker)
{
    const Fitting *fitting = argument;
    Trial *trial = &fitting->batch[task];
    bool measuring = fitting->pass == 2;
    trial->examples = (KgpExamples){0};
    if (trial->use == (measuring ? TEACHES : MEASURES))
        return;
    KgpPool *pool = kgp_pool_create(fitting->pool);
    KgpClues clues;
    if (kgp_gather_clues(pool, &trial->fold->knowledge, trial->description, &clues))
        (measuring ? measure : teach)(fitting, trial, &clues);
    kgp_pool_destroy(pool);
}

/* The examples are joined in the trials' order, so that threads do not change what is learned from them. */
static KgpExamples run_trials(Fitting *fitting, int pass, uint32_t width, KgpStage stage)
{
    KgpExamples all = {kgp_pool_create(fitting->pool), width};
    fitting->pass = pass;
    for (size_t first = 0; first < fitting->count; first += TRIALS_AT_ONCE) {
        size_t count = KGP_MIN(fitting->count - first, TRIALS_AT_ONCE);
        kgp_stage_progress(stage, "trials", (double)first, (double)fitting->count);
        fitting->batch = fitting->trials + first;
        fitting->batch_pool = kgp_pool_create(fitting->pool);
        kgp_parallel(fitting->settings->threads, count, run_trial, fitting);
        for (size_t i = 0; i < count; i++)
            kgp_examples_add_all(&all, &fitting->batch[i].examples);
        kgp_pool_destroy(fitting->batch_pool);
    }
    return all;
}

static void score_trial(const Fitting *fitting, const Trial *trial, KgpScorecard *scores, KgpScorecard *baseline,
                        KgpRoleScore *by_role)
{
    const float *line = fitting->rankers.calibration;
    for (uint32_t i = 0; i < kgp_group_count(fitting->graph, trial->entity); i++) {
        KgpGroup group = kgp_group(fitting->graph, trial->entity, i);
        by_role[group.role].truths += count_findable(trial->fold, group);
    }
    for (size_t i = 0; i < trial->answer_count; i++) {
        KgpScored answer = trial->answers[i];
        bool correct = is_true(fitting, trial, answer.id);
        kgp_score_answer(scores, correct, kgp_sigmoid(line[0] * answer.score + line[1]));
        by_role[kgp_first(answer.id)].answers++;
        by_role[kgp_first(answer.id)].correct += correct;
    }
    for (size_t i = 0; i < trial->commonest.best.count; i++) {
        uint64_t key = trial->commonest.best.items[i].id;
        bool correct = is_true(fitting, trial, key);
        kgp_score_answer(baseline, correct, NAN);
        by_role[kgp_first(key)].baseline_correct += correct;
    }
    kgp_score_entity(scores, KGP_HELD_OUT_K, trial->truths);
    kgp_score_entity(baseline, KGP_HELD_OUT_K, trial->truths);
}

static KgpHeldOut summarize(KgpPool *pool, const Fitting *fitting)
{
    KgpRoleScore *by_role = KGP_NEW(pool, KgpRoleScore, fitting->graph->roles);
    KgpScorecard scores = {0}, baseline = {0};
    for (size_t i = 0; i < fitting->count; i++)
        if (fitting->trials[i].use == MEASURES && fitting->trials[i].truths > 0)
            score_trial(fitting, &fitting->trials[i], &scores, &baseline, by_role);
    KgpHeldOut held_out = {scores.entities, kgp_scorecard_means(&scores), kgp_scorecard_means(&baseline),
                           .by_role = by_role};
    memcpy(held_out.bins, scores.bins, sizeof held_out.bins);
    return held_out;
}

KgpRankers kgp_fit_rankers(KgpPool *pool, const KgpInputs *inputs, const KgpGraph *graph, const KgpSettings *settings,
                           KgpStage stage, KgpHeldOut *held_out)
{
    Fitting fitting = {kgp_pool_create(pool), inputs, graph, settings, {.calibration = {1, 0}}};
    kgp_blas_load();
    make_folds(&fitting, kgp_substage(stage, 0, 0.35));
    for (int pass = 0; pass < 2; pass++) {
        KgpStage now = kgp_substage(stage, 0.35 + 0.3 * pass, 0.65 + 0.3 * pass);
        KgpExamples examples =
            run_trials(&fitting, pass, pass ? KGP_SECOND_FEATURES : KGP_FIRST_FEATURES, kgp_substage(now, 0, 0.6));
        KgpTreeSettings trees = {.trees = pass ? 500 : 300,
                                 .depth = pass ? 7 : 6,
                                 .learning_rate = pass ? 0.07F : 0.15F,
                                 .ridge = 20,
                                 settings->seed,
                                 settings->threads,
                                 kgp_substage(now, 0.6, 1)};
        fitting.rankers.passes[pass] = kgp_trees_fit(pool, &examples, &trees);
        kgp_pool_destroy(examples.pool);
    }
    KgpExamples answers = run_trials(&fitting, 2, 1, kgp_substage(stage, 0.95, 1));
    kgp_calibrate(&answers, fitting.rankers.calibration);
    *held_out = summarize(pool, &fitting);
    kgp_pool_destroy(fitting.pool);
    return fitting.rankers;
}
