/*
 * Makes examples of novelty out of the training texts. Each chosen entity gives up a passage: one of its documents if
 * it has several, and otherwise part of its only one. Half of the chosen then leave the graph, so their passages are
 * new, and the rest stay with what is left of their texts. Both halves' passages are made alike, so only the match can
 * tell them apart.
 */
#include "core/base/parallel.h"
#include "core/numeric/blas.h"
#include "core/predict/fold.h"
#include "core/predict/novelty.h"

#define MAX_TRIALS 6000
#define FOLD_SHARE 5
#define LEAST_TRIALS 600 /* a small graph is split again and again to reach it */
#define MAX_FOLDS 40
#define CUT_SHARE 0.25F
#define LABELLED_SHARE 0.25F
#define NAMED_SHARE 0.15F
#define LONG_TEXT 25     /* tokens */
#define LEAST_PASSAGE 15 /* tokens */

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
    KgpNumbering edited; /* documents */
    KGP_LIST(KgpSparseRow) remainders;
    const KgpKnowledge *knowledge;
    size_t first_trial;
} Fitting;

/*
 * Two accounts of one thing repeat some of each other, most often the opening, and seldom word for word. So a sentence
 * goes to one side or to both, and one that goes to both loses some words on each. How much varies from text to text.
 */
static void retell_text(Fitting *fitting, KgpSparseRow text, KgpSparseRow *passage, KgpSparseRow *remainder)
{
    KgpIds told = {0}, kept = {0};
    KgpRandom *random = &fitting->random;
    const float repeats = 0.2F * kgp_random_unit(random), loss = 0.2F + 0.6F * kgp_random_unit(random);
    bool in_passage = true, in_remainder = true;
    for (size_t i = 0; i < text.count; i++) {
        if (i > 0 && (kgp_token_shape(text.ids[i]) & KGP_AFTER_SENTENCE)) {
            in_passage = kgp_random_below(random, 2);
            in_remainder = !in_passage;
            if (kgp_random_unit(random) < repeats)
                in_passage = in_remainder = true;
        }
        /* Names survive a retelling better than other words, and the first two, which often are the subject's, always
         * do. */
        bool is_name = kgp_token_shape(text.ids[i]) & KGP_CAPITAL;
        float chance = !in_passage || !in_remainder || i < 2 ? 0 : is_name ? loss * 0.6F : loss;
        if (in_passage && kgp_random_unit(random) >= chance)
            KGP_PUSH(fitting->pool, told, text.ids[i]);
        if (in_remainder && kgp_random_unit(random) >= chance)
            KGP_PUSH(fitting->pool, kept, text.ids[i]);
        kgp_poll_at(i);
    }
    *passage = (KgpSparseRow){told.items, .count = told.count};
    *remainder = (KgpSparseRow){kept.items, .count = kept.count};
}

/* A text that goes on from another repeats nothing of it. Returns false if the text has no sentence break to cut at. */
static bool cut_text(Fitting *fitting, KgpSparseRow text, KgpSparseRow *passage, KgpSparseRow *remainder)
{
    size_t cut = text.count / 4 + kgp_random_below(&fitting->random, (uint32_t)(text.count / 4 + 1)) + 1;
    while (cut < text.count && !(kgp_token_shape(text.ids[cut]) & KGP_AFTER_SENTENCE))
        cut++;
    if (cut + LEAST_PASSAGE > text.count)
        return false;
    *remainder = (KgpSparseRow){text.ids, .count = cut};
    *passage = (KgpSparseRow){text.ids + cut, .count = text.count - cut};
    return true;
}

/* Known texts, such as a dictionary's, may never name their subject. New ones often open with its name all the same. */
static KgpSparseRow open_with(KgpPool *pool, KgpSparseRow name, KgpSparseRow passage)
{
    KgpToken *tokens = KGP_NEW(pool, KgpToken, name.count + passage.count);
    for (size_t i = 0; i < name.count + passage.count; i++)
        tokens[i] = i < name.count ? name.ids[i] : passage.ids[i - name.count];
    return (KgpSparseRow){tokens, .count = name.count + passage.count};
}

static void add_trial(Fitting *fitting, uint32_t entity)
{
    const KgpInputs *inputs = fitting->inputs;
    KgpRange documents = kgp_owned_by(&inputs->documents.owners, entity),
             labels = kgp_owned_by(&inputs->labels.owners, entity);
    uint32_t document = documents.first + kgp_random_below(&fitting->random, documents.end - documents.first);
    Trial trial = {entity, {kgp_sparse_row(&inputs->corpus, document)}};
    KgpSparseRow whole = trial.description.text, remainder = {0};
    if (documents.end - documents.first == 1 && !(kgp_random_unit(&fitting->random) < CUT_SHARE &&
                                                  cut_text(fitting, whole, &trial.description.text, &remainder)))
        retell_text(fitting, whole, &trial.description.text, &remainder);
    if (labels.first < labels.end) {
        uint32_t alias = kgp_random_below(&fitting->random, labels.end - labels.first);
        KgpSparseRow name = kgp_sparse_row(&inputs->names, kgp_owned_by(&inputs->name_owners, entity).first + alias);
        if (kgp_random_unit(&fitting->random) < LABELLED_SHARE)
            trial.description.label = name;
        if (kgp_random_unit(&fitting->random) < NAMED_SHARE)
            trial.description.text = open_with(fitting->pool, name, trial.description.text);
    }
    kgp_numbering_add(&fitting->edited, document);
    KGP_PUSH(fitting->pool, fitting->remainders, remainder);
    KGP_PUSH(fitting->pool, fitting->trials, trial);
}

static KgpSparseRow edit_document(void *argument, uint32_t document, KgpSparseRow tokens)
{
    const Fitting *fitting = argument;
    uint32_t number = kgp_numbering_find(&fitting->edited, document);
    return number == KGP_NONE ? tokens : fitting->remainders.items[number];
}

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
static void run_fold(Fitting *fitting, const uint32_t *entities, size_t count, int threads)
{
    size_t leaving = (count + kgp_random_below(&fitting->random, 2)) / 2;
    kgp_numbering_clear(&fitting->edited);
    fitting->remainders.count = 0;
    fitting->first_trial = fitting->trials.count;
    for (size_t i = 0; i < count; i++)
        add_trial(fitting, entities[i]);
    KgpPool *work = kgp_pool_create(fitting->pool);
    KgpFold *fold = kgp_fold(work, fitting->inputs, entities, leaving, edit_document, fitting);
    kgp_knowledge_index(work, &fold->knowledge, threads);
    fitting->knowledge = &fold->knowledge;
    kgp_parallel(threads, count, run_trial, fitting);
    kgp_pool_destroy(work);
}

/* A line or two can only be copied, not retold. Such entities are used where there are few others. */
static void prefer_long_texts(const KgpInputs *inputs, KgpIds *entities)
{
    size_t kept = 0;
    for (size_t i = 0; i < entities->count; i++) {
        uint32_t entity = entities->items[i];
        KgpRange documents = kgp_owned_by(&inputs->documents.owners, entity);
        if (documents.end - documents.first > 1 ||
            kgp_sparse_row(&inputs->corpus, documents.first).count >= LONG_TEXT) {
            entities->items[i] = entities->items[kept];
            entities->items[kept++] = entity;
        }
        kgp_poll_at(i);
    }
    entities->count = KGP_MAX(kept, entities->count / 2);
}

KgpNoveltyModel kgp_fit_novelty(KgpPool *pool, const KgpInputs *inputs, const KgpSettings *settings, KgpStage stage)
{
    KgpPool *work = kgp_pool_create(pool);
    Fitting fitting = {work, inputs, kgp_random(settings->seed, 7), .edited.pool = work};
    KgpIds described = kgp_described_entities(work, inputs, NULL, &fitting.random);
    prefer_long_texts(inputs, &described);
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

    KgpNoveltyModel model = {0};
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
    model.matcher = kgp_trees_fit(pool, &matches, &trees);
    kgp_pool_destroy(work);
    return model;
}
