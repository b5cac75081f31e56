/* Trains the matcher on passages taken from the training texts (passages.h). */
#include "core/base/parallel.h"
#include "core/numeric/blas.h"
#include "core/predict/novelty.h"
#include "core/predict/passages.h"

#define MAX_TRIALS 6000
#define FOLD_SHARE 5
#define LEAST_TRIALS 600 /* a small graph is split again and again to reach it */
#define MAX_FOLDS 40

typedef struct Trial {
    uint32_t entity;
    KgpDescription description;
    KgpExamples examples;
} Trial;

typedef struct Fitting {
    KgpPool *pool;
    const KgpInputs *inputs;
    KgpRandom random;
    KGP_LIST(Trial) trials;
    /* The current fold. */
    const KgpKnowledge *knowledge;
    size_t first_trial;
} Fitting;

static void run_trial(void *argument, size_t task, int worker)
{
    const Fitting *fitting = argument;
    Trial *trial = &fitting->trials.items[fitting->first_trial + task];
    KgpPool *work = kgp_pool_create(fitting->pool);
    KgpMatches found = kgp_find_matches(work, fitting->knowledge, trial->description);
    /* By entity, so that one entity's trials never both teach and validate. */
    bool validates = kgp_mix(trial->entity) % 8 == 0;
    trial->examples = (KgpExamples){fitting->pool, KGP_MATCHER_FEATURES};
    for (size_t i = 0; i < found.count; i++)
        kgp_examples_add(&trial->examples, found.features + i * KGP_MATCH_FEATURES,
                         (KgpExample){found.logits[i], 1, found.entities[i] == trial->entity, validates});
    kgp_pool_destroy(work);
}

/* The first half of the entities leave. */
static void run_fold(Fitting *fitting, uint32_t *entities, size_t count, int threads)
{
    size_t leaving = (count + kgp_random_below(&fitting->random, 2)) / 2;
    KgpPool *work = kgp_pool_create(fitting->pool);
    KgpDescription *passages = KGP_NEW(work, KgpDescription, count);
    KgpFold *fold = kgp_take_passages(fitting->pool, work, fitting->inputs, (KgpIds){entities, count}, leaving,
                                      &fitting->random, passages);
    fitting->first_trial = fitting->trials.count;
    for (size_t i = 0; i < count; i++)
        KGP_PUSH(fitting->pool, fitting->trials, (Trial){entities[i], passages[i]});
    kgp_knowledge_index(work, &fold->knowledge, threads);
    fitting->knowledge = &fold->knowledge;
    kgp_parallel(threads, count, run_trial, fitting);
    kgp_pool_destroy(work);
}

KgpTrees kgp_fit_matcher(KgpPool *pool, const KgpInputs *inputs, const KgpSettings *settings, KgpStage stage)
{
    KgpPool *work = kgp_pool_create(pool);
    Fitting fitting = {work, inputs, kgp_random(settings->seed, 7)};
    KgpIds described = kgp_retellable_entities(work, inputs, &fitting.random);
    const size_t wanted = KGP_MIN(KGP_MAX(described.count, LEAST_TRIALS), MAX_TRIALS);
    const size_t size = KGP_MIN(kgp_blocks(described.count, FOLD_SHARE), wanted);
    const size_t folds = size ? KGP_MIN((wanted + size / 2) / size, MAX_FOLDS) : 0;
    kgp_blas_load();
    for (size_t i = 0, first = 0; i < folds; i++, first += size) {
        if (first + size > described.count) {
            kgp_shuffle(&fitting.random, described.items, (uint32_t)described.count);
            first = 0;
        }
        kgp_stage_progress(kgp_substage(stage, 0, 0.8), "novelty", (double)i, (double)folds);
        run_fold(&fitting, described.items + first, size, settings->threads);
    }

    KgpExamples matches = {work, KGP_MATCHER_FEATURES};
    for (size_t i = 0; i < fitting.trials.count; i++)
        kgp_examples_add_all(&matches, &fitting.trials.items[i].examples);
    KgpTreeSettings trees = {.trees = 250,
                             .depth = 4,
                             .learning_rate = 0.1F,
                             .ridge = 5,
                             settings->seed,
                             settings->threads,
                             kgp_substage(stage, 0.8, 1)};
    KgpTrees matcher = kgp_trees_fit(pool, &matches, &trees);
    kgp_pool_destroy(work);
    return matcher;
}
