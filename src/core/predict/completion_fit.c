#include "core/predict/completion_fit.h"

#include "core/base/parallel.h"
#include "core/numeric/blas.h"
#include "core/predict/completion_features.h"

#define USUAL_DEGREE 60
#define LEAST_TRIALS 1000 /* a small graph is thinned again and again to reach it */
#define MAX_FOLDS 8
#define WANTED_TRIPLES 16000 /* hidden ones, among a graph's trials */
#define MAX_TRIALS 20000
#define FOLD_EPOCH_SHARE 5
/* What the graph itself lacks passes for false in the trials. If that is a tenth, 9 of 19 true candidates are hidden.
 */
#define USUAL_CEILING (9.0F / 19)

/* By the triple alone, so that one between two subjects is no likelier to go than any other. */
static bool is_hidden(KgpTriple triple, uint64_t salt)
{
    return kgp_mix(kgp_mix(salt + kgp_pair(triple.head, triple.tail)) + triple.relation) % KGP_HIDDEN_SHARE == 0;
}

void kgp_add_completion_trials(KgpTrials *trials, KgpFold *fold, size_t most, KgpRandom *random)
{
    KgpPool *work = kgp_pool_create(trials->pool);
    KgpGraph *graph = &fold->graph;
    uint32_t *order = kgp_identity(work, graph->entities);
    bool *is_subject = KGP_NEW(work, bool, graph->entities);
    kgp_shuffle(random, order, graph->entities);
    for (size_t i = 0, count = 0; i < graph->entities && count < most; i++) {
        const uint32_t entity = order[i], degree = kgp_degree(graph, entity);
        if (degree == 0)
            continue;
        is_subject[entity] = true;
        count++;
        KGP_PUSH(trials->pool, trials->list,
                 (KgpTrial){entity, fold, kgp_use_of(trials->list.count), fminf(1, USUAL_DEGREE / (float)degree)});
    }

    const uint64_t salt = kgp_random_bits(random);
    KgpTriples hidden = {0};
    for (size_t i = 0; i < fold->inputs.triples.count; i++) {
        KgpTriple triple = fold->inputs.triples.items[i];
        if ((is_subject[triple.head] || is_subject[triple.tail]) && is_hidden(triple, salt))
            KGP_PUSH(work, hidden, triple);
        kgp_poll_at(i);
    }
    /* Vectors cannot be trained on nothing. */
    hidden.count -= hidden.count && hidden.count == fold->inputs.triples.count;
    kgp_triples_flip(fold->inputs.pool, &fold->inputs.triples, &hidden);
    kgp_graph_flip(graph, &hidden, graph->entities, graph->roles / 2);
    kgp_pool_destroy(work);
}

typedef struct Fitting {
    const KgpTrials *trials;
    const KgpRankers *rankers;
    KgpRanker completer;
} Fitting;

static void gather(const Fitting *fitting, const KgpTrial *trial, KgpPool *scratch, KgpCompletion *completion)
{
    const KgpKnowledge *knowledge = &trial->fold->knowledge;
    kgp_gather_completion(scratch, knowledge, fitting->rankers, trial->entity, (KgpSparseRow){0},
                          kgp_row(&knowledge->space->entities, trial->entity),
                          (KgpRequest){KGP_CALIBRATED_K, KGP_ALL_ROLES}, completion);
}

static void teach(const void *context, KgpTrial *trial, KgpPool *scratch)
{
    const Fitting *fitting = context;
    KgpCompletion completion;
    gather(fitting, trial, scratch, &completion);
    const KgpKeys *candidates = &completion.clues.candidates;
    kgp_teach(fitting->trials, trial, &completion.clues,
              kgp_describe_completion(&completion, candidates->items, candidates->count), 2);
}

static void measure(const void *context, KgpTrial *trial, KgpPool *scratch)
{
    const Fitting *fitting = context;
    KgpCompletion completion;
    gather(fitting, trial, scratch, &completion);
    KgpTopK top = kgp_complete(&completion, &fitting->completer, (KgpRequest){KGP_CALIBRATED_K, KGP_ALL_ROLES});
    kgp_measure(fitting->trials, trial, &top);
}

KgpRanker kgp_fit_completer(KgpPool *pool, KgpTrials *trials, const KgpRankers *rankers, KgpStage stage)
{
    Fitting fitting = {trials, rankers, KGP_UNTRAINED_RANKER};
    fitting.completer.trees = kgp_learn_from_trials(
        pool, trials, teach, &fitting, KGP_COMPLETION_FEATURES,
        (KgpTreeSettings){.trees = 300, .depth = 6, .learning_rate = 0.12F, .ridge = 10}, kgp_substage(stage, 0, 0.85));
    fitting.completer.calibration =
        kgp_calibrate_on_trials(trials, measure, &fitting, USUAL_CEILING, kgp_substage(stage, 0.85, 1));
    return fitting.completer;
}

KgpRanker kgp_fit_graph_completer(KgpPool *pool, const KgpInputs *inputs, const KgpGraph *graph,
                                  const KgpSettings *settings, KgpTrainVectors train, KgpStage stage)
{
    KgpTrials trials = {kgp_pool_create(pool), graph, settings};
    KgpRandom random = kgp_random(settings->seed, 8);
    KgpSettings brief = *settings;
    brief.epochs = (uint32_t)kgp_blocks(settings->epochs, FOLD_EPOCH_SHARE);
    const double hidden_of_each = 2.0 * (double)inputs->triples.count / graph->entities / KGP_HIDDEN_SHARE;
    const size_t most = (size_t)fmin(fmax(WANTED_TRIPLES / hidden_of_each, LEAST_TRIALS), MAX_TRIALS);
    const size_t folds = KGP_MIN(kgp_blocks(LEAST_TRIALS, graph->entities), MAX_FOLDS);
    kgp_blas_load();
    KgpFold *made[MAX_FOLDS];
    for (size_t i = 0; i < folds; i++) {
        made[i] = kgp_fold(trials.pool, inputs, NULL, 0, NULL, NULL);
        kgp_add_completion_trials(&trials, made[i], most, &random);
    }
    kgp_embed_folds(made, folds, train, &brief, kgp_substage(stage, 0, 0.7));
    for (size_t i = 0; i < folds; i++)
        kgp_knowledge_of_graph(trials.pool, &made[i]->knowledge);
    KgpRanker completer = kgp_fit_completer(pool, &trials, NULL, kgp_substage(stage, 0.7, 1));
    kgp_pool_destroy(trials.pool);
    return completer;
}
