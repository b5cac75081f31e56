/*
 * Some described entities become trials (trials.h). They are split into folds, and for each fold the embeddings, the
 * index and all counts are made again without it. The same folds serve the completer: a few of the entities that stay
 * lose some triples, which is too little for the others to notice.
 */
#include "core/predict/fit.h"

#include "core/base/parallel.h"
#include "core/embed/kade.h"
#include "core/embed/sieve.h"
#include "core/numeric/blas.h"
#include "core/predict/completion_fit.h"
#include "core/predict/features.h"

#define MAX_TRIALS 6000
#define MAX_COMPLETION_TRIALS 4000
/* A fold is at most one in so many described entities, so that the rest is much like the whole. */
#define FOLD_SHARE 8
#define USUAL_FACTS 12

typedef struct Fitting {
    const KgpInputs *inputs;
    KgpTrials trials, completions;
    KgpRankers rankers;
    int pass;
} Fitting;

/* A fact cannot be found if its other end was taken out too. */
static uint32_t count_findable(const KgpFold *fold, KgpGroup group)
{
    uint32_t count = 0;
    for (size_t i = 0; i < group.others.count; i++)
        count += !fold->removed[group.others.ids[i]];
    return count;
}

static uint32_t count_truths(const KgpGraph *graph, const KgpTrial *trial)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < kgp_group_count(graph, trial->entity); i++)
        count += count_findable(trial->fold, kgp_group(graph, trial->entity, i));
    return count;
}

/* Users may or may not pass a label, so the rankers meet both cases. */
static void add_trial(Fitting *fitting, const KgpFold *fold, uint32_t entity, KgpRandom *random)
{
    const KgpInputs *inputs = fitting->inputs;
    KgpTrial trial = {entity, fold, kgp_use_of(fitting->trials.list.count)};
    KgpRange documents = kgp_owned_by(&inputs->documents.owners, entity),
             labels = kgp_owned_by(&inputs->labels.owners, entity);
    trial.description.text =
        kgp_sparse_row(&inputs->corpus, documents.first + kgp_random_below(random, documents.end - documents.first));
    if (labels.first < labels.end && kgp_random_below(random, 2))
        trial.description.label = kgp_main_name(inputs, entity);
    /* Each entity counts alike in the score, so one with hundreds of facts must not drown out the rest. */
    trial.weight = fminf(1, USUAL_FACTS / (float)(count_truths(fitting->trials.graph, &trial) + 1));
    KGP_PUSH(fitting->trials.pool, fitting->trials.list, trial);
}

static void index_fold(const void *unused, KgpFold *fold, const KgpSettings *settings, KgpStage stage)
{
    kgp_coarsen(fold->inputs.pool, &fold->space);
    kgp_knowledge_build(fold->inputs.pool, &fold->knowledge, settings, stage);
}

static void make_folds(Fitting *fitting, KgpStage stage)
{
    KgpPool *pool = fitting->trials.pool;
    const KgpGraph *graph = fitting->trials.graph;
    KgpSettings settings = *fitting->trials.settings;
    KgpRandom random = kgp_random(settings.seed, 5), thinning = kgp_random(settings.seed, 8);
    KgpIds described = kgp_described_entities(pool, fitting->inputs, graph, &random);
    const size_t count = KGP_MIN(described.count, MAX_TRIALS);
    const size_t folds = KGP_MIN(count, kgp_blocks(count * FOLD_SHARE, KGP_MAX(described.count, 1)));
    KgpFold *made[FOLD_SHARE];
    for (size_t i = 0; i < folds; i++) {
        size_t first = i * count / folds, end = (i + 1) * count / folds;
        made[i] = kgp_fold(pool, fitting->inputs, described.items + first, end - first, NULL, NULL);
        kgp_add_completion_trials(&fitting->completions, made[i],
                                  KGP_MIN(MAX_COMPLETION_TRIALS / folds, kgp_blocks(graph->entities, FOLD_SHARE / 2)),
                                  &thinning);
        for (size_t j = first; j < end; j++)
            add_trial(fitting, made[i], described.items[j], &random);
    }
    /* The scale of an inner product grows with the epochs, and the trees must meet the one that the model will have. */
    settings.epochs = KGP_MIN(settings.epochs, KGP_MOST_FOLD_EPOCHS);
    kgp_embed_folds(made, folds, kgp_kade_train, &settings, kgp_substage(stage, 0, 0.6));
    /* Every batch writes all of the network's outputs, so further threads do little for one fold. */
    kgp_learn_folds(made, folds, KGP_MAX_THREADS, index_fold, NULL, &settings, kgp_substage(stage, 0.6, 1));
}

static void teach(const void *context, KgpTrial *trial, KgpPool *scratch)
{
    const Fitting *fitting = context;
    KgpClues clues;
    if (kgp_gather_for_trial(&fitting->trials, trial, scratch, &clues))
        kgp_teach(&fitting->trials, trial, &clues, kgp_reach_pass(&clues, &fitting->rankers, fitting->pass),
                  (uint64_t)fitting->pass);
}

static void measure(const void *context, KgpTrial *trial, KgpPool *scratch)
{
    const Fitting *fitting = context;
    KgpClues clues;
    if (!kgp_gather_for_trial(&fitting->trials, trial, scratch, &clues))
        return;
    KgpTopK top = kgp_predict(&clues, &fitting->rankers, (KgpRequest){KGP_CALIBRATED_K, KGP_ALL_ROLES});
    kgp_measure(&fitting->trials, trial, &top);
}

typedef struct Summary {
    KgpScorecard scores, baseline;
    KgpRoleScore *by_role;
    const KgpFold *fold;
    KgpTopK commonest; /* in that fold */
} Summary;

static void score_trial(const Fitting *fitting, const KgpTrial *trial, Summary *summary)
{
    const KgpGraph *graph = fitting->trials.graph;
    KgpRoleScore *by_role = summary->by_role;
    for (uint32_t i = 0; i < kgp_group_count(graph, trial->entity); i++) {
        KgpGroup group = kgp_group(graph, trial->entity, i);
        by_role[group.role].truths += count_findable(trial->fold, group);
    }
    for (size_t i = 0; i < trial->answer_count; i++) {
        KgpScored answer = trial->answers[i];
        bool correct = kgp_is_true(&fitting->trials, trial, answer.id);
        kgp_score_answer(&summary->scores, correct, kgp_calibrated(&fitting->rankers.second.calibration, answer.score));
        by_role[kgp_first(answer.id)].answers++;
        by_role[kgp_first(answer.id)].correct += correct;
    }
    for (size_t i = 0; i < summary->commonest.best.count; i++) {
        uint64_t key = summary->commonest.best.items[i].id;
        bool correct = kgp_is_true(&fitting->trials, trial, key);
        kgp_score_answer(&summary->baseline, correct, NAN);
        by_role[kgp_first(key)].baseline_correct += correct;
    }
    kgp_score_entity(&summary->scores, KGP_HELD_OUT_K, count_truths(graph, trial));
    kgp_score_entity(&summary->baseline, KGP_HELD_OUT_K, count_truths(graph, trial));
}

static KgpHeldOut summarize(KgpPool *pool, const Fitting *fitting)
{
    const KgpTrials *trials = &fitting->trials;
    Summary summary = {.by_role = KGP_NEW(pool, KgpRoleScore, trials->graph->roles)};
    for (size_t i = 0; i < trials->list.count; i++) {
        const KgpTrial *trial = &trials->list.items[i];
        if (trial->use != KGP_MEASURES || count_truths(trials->graph, trial) == 0)
            continue;
        if (trial->fold != summary.fold)
            summary.commonest = kgp_commonest_facts(trials->pool, &trial->fold->graph, KGP_HELD_OUT_K);
        summary.fold = trial->fold;
        score_trial(fitting, trial, &summary);
    }
    KgpHeldOut held_out = {summary.scores.entities, kgp_scorecard_means(&summary.scores),
                           kgp_scorecard_means(&summary.baseline), .by_role = summary.by_role};
    memcpy(held_out.bins, summary.scores.bins, sizeof held_out.bins);
    return held_out;
}

KgpFitted kgp_fit_rankers(KgpPool *pool, const KgpInputs *inputs, const KgpGraph *graph, const KgpSettings *settings,
                          KgpFoldUser guest, KgpStage stage)
{
    const KgpTrials none = {kgp_pool_create(pool), graph, settings};
    Fitting fitting = {inputs, none, none, {.second = KGP_UNTRAINED_RANKER}};
    KgpRankers *rankers = &fitting.rankers;
    kgp_blas_load();
    make_folds(&fitting, kgp_substage(stage, 0, 0.47));
    if (fitting.trials.list.count)
        guest.use(guest.context, fitting.trials.list.items->fold, kgp_substage(stage, 0.47, 0.48));
    rankers->first =
        kgp_learn_from_trials(pool, &fitting.trials, teach, &fitting, KGP_FIRST_FEATURES,
                              (KgpTreeSettings){.trees = 300, .depth = 6, .learning_rate = 0.15F, .ridge = 20},
                              kgp_substage(stage, 0.48, 0.62));
    fitting.pass = 1;
    rankers->second.trees =
        kgp_learn_from_trials(pool, &fitting.trials, teach, &fitting, KGP_SECOND_FEATURES,
                              (KgpTreeSettings){.trees = 500, .depth = 7, .learning_rate = 0.07F, .ridge = 20},
                              kgp_substage(stage, 0.62, 0.78));
    rankers->second.calibration =
        kgp_calibrate_on_trials(&fitting.trials, measure, &fitting, 1, kgp_substage(stage, 0.78, 0.81));
    const KgpGuideModel guide = kgp_fit_guide(pool, &fitting.trials, rankers, kgp_substage(stage, 0.81, 0.86));
    KgpFitted fitted = {*rankers, guide,
                        kgp_fit_completer(pool, &fitting.completions, rankers, kgp_substage(stage, 0.86, 1)),
                        summarize(pool, &fitting)};
    kgp_pool_destroy(none.pool);
    return fitted;
}
