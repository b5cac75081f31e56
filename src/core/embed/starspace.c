#include "core/embed/starspace.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/embed/bilinear.h"
#include "core/numeric/kernels.h"

#define BATCH_DOCUMENTS 64
#define MOST_WORDS 64 /* of a document in one step */

typedef struct Trainer {
    KgpContrast *contrasts; /* by worker */
    KgpWordModel *model;
    const KgpIds *owners;
    KgpSparse words;        /* by document */
    KgpIds order;           /* the documents that have an entity and a word */
    KgpMatrix accumulators; /* by word */
} Trainer;

KgpGraphSettings kgp_starspace_defaults(KgpGraphLoss loss, KgpMetric metric)
{
    return (KgpGraphSettings){loss, metric, .negatives = 50, .learning_rate = 0.05F, .margin = 0.2F, .sharpness = 9};
}

KgpTextSettings kgp_starspace_text_defaults(void)
{
    return (KgpTextSettings){KGP_WORD_SUM, .learning_rate = 0.02F};
}

static void sum_words(const KgpWordModel *model, const uint32_t *words, size_t count, float *vector)
{
    const float share = 1 / sqrtf((float)count);
    memset(vector, 0, model->inputs.stride * sizeof *vector);
    for (size_t i = 0; i < count; i++) {
        kgp_kernels->add_scaled(vector, share, kgp_row(&model->inputs, words[i]), model->inputs.stride);
        kgp_poll_at(i);
    }
}

/* Leaving words out keeps the model from learning each document by its rarest ones. */
static size_t sample_words(KgpSparseRow words, KgpRandom *random, uint32_t *sample)
{
    size_t count = KGP_MIN(words.count / 4 + 1, MOST_WORDS);
    for (size_t i = 0; i < count; i++)
        sample[i] = words.ids[kgp_random_below(random, (uint32_t)words.count)];
    return count;
}

static void train_documents(void *argument, KgpBlock *block)
{
    const Trainer *trainer = argument;
    KgpWordModel *model = trainer->model;
    KgpContrast *contrast = &trainer->contrasts[block->worker];
    const uint32_t *documents = trainer->order.items + block->index * BATCH_DOCUMENTS;
    const size_t count = KGP_MIN(BATCH_DOCUMENTS, trainer->order.count - block->index * BATCH_DOCUMENTS);
    uint32_t samples[BATCH_DOCUMENTS][MOST_WORDS];
    size_t sizes[BATCH_DOCUMENTS];

    kgp_contrast_begin(contrast);
    for (uint32_t i = 0; i < contrast->settings->negatives; i++)
        kgp_contrast_add_negative(contrast, kgp_random_below(&block->random, contrast->space->entities.rows));
    memset(contrast->offsets, 0, contrast->negatives.rows * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        sizes[i] = sample_words(kgp_sparse_row(&trainer->words, documents[i]), &block->random, samples[i]);
        KgpQuestion question = {{&trainer->owners->items[documents[i]], .count = 1}, KGP_NONE};
        sum_words(model, samples[i], sizes[i], kgp_contrast_ask(contrast, question));
    }
    block->loss += kgp_contrast_compare(contrast);
    block->examples += count;

    kgp_contrast_finish(contrast, contrast->settings->learning_rate * block->remaining);
    for (size_t i = 0; i < count; i++) {
        float *gradient = kgp_row(&contrast->query_gradients, i);
        if (kgp_length(gradient, model->inputs.stride) == 0)
            continue;
        for (const uint32_t *word = samples[i]; word < samples[i] + sizes[i]; word++)
            kgp_contrast_move(contrast, kgp_row(&model->inputs, *word), kgp_row(&trainer->accumulators, *word),
                              gradient, 0, model->settings.learning_rate * block->remaining);
    }
}

void kgp_starspace_train(KgpPool *pool, const KgpCourse *course, KgpSpace *space, KgpWordModel *word_model)
{
    const KgpSettings *settings = course->settings;
    const KgpInputs *inputs = course->inputs;
    *space = kgp_start_space(pool, course);
    *word_model = kgp_start_words(pool, course);

    KgpPool *work = kgp_pool_create(pool);
    Trainer trainer = {kgp_contrasts(work, settings, space), word_model, &inputs->documents.owners, kgp_sparse(work),
                       .accumulators = kgp_matrix(work, word_model->inputs.rows, settings->dimensions)};
    for (uint32_t i = 0; i < trainer.owners->count && trainer.owners->items[i] != KGP_NONE; i++) {
        kgp_add_known_words(word_model, kgp_sparse_row(&inputs->corpus, i), &trainer.words);
        if (kgp_sparse_row(&trainer.words, i).count)
            KGP_PUSH(work, trainer.order, i);
    }
    KgpRandom random = kgp_random(settings->seed, 3);
    kgp_shuffle(&random, trainer.order.items, (uint32_t)trainer.order.count);
    KgpRoutine routine = {
        space,
        {kgp_bilinear_pass(work, course, trainer.contrasts),
         {"text", settings, kgp_blocks(trainer.order.count, BATCH_DOCUMENTS), train_documents, &trainer}},
        {&word_model->inputs}};
    kgp_follow_course(pool, course, &routine);
    kgp_pool_destroy(work);
}

bool kgp_starspace_embed(KgpPool *pool, const KgpWordModel *model, KgpSparseRow tokens, float *vector)
{
    KgpSparse words = kgp_sparse(pool);
    kgp_add_known_words(model, tokens, &words);
    const size_t count = words.ids.count;
    if (count > 0) {
        sum_words(model, words.ids.items, count, vector);
        /* It stands in for an entity, and a role is added to it, so it must be as long as one. */
        kgp_set_length(vector, model->inputs.stride, 1);
    }
    kgp_sparse_free(&words);
    return count > 0;
}
