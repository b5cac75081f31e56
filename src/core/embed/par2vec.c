#include "core/embed/par2vec.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/embed/par2vec_steps.h"

#define EMBEDDING_RATE 0.2F
#define PIECE 1024 /* words between polls */
#define BLOCK_DOCUMENTS 32
#define SHARED_BLOCK_WORDS 60000 /* threads take longer blocks, over which copying the common words pays */
#define LEAST_HOT_USES 12        /* in a block */
#define BLIND_STEPS 1024

typedef struct Trainer {
    KgpWordView *views; /* by worker */
    KgpSparse words;    /* by document */
    KgpMatrix *documents;
    uint32_t *order;
    size_t blocks;
} Trainer;

KgpTextSettings kgp_par2vec_defaults(void)
{
    return (KgpTextSettings){KGP_DBOW,     KGP_USUAL_WORD_NEGATIVES, .window = 5,           .min_count = 0,
                             .passes = 10, .learning_rate = 0.02F,   .document_pull = 0.9F, .entity_pull = 0.1F};
}

static void read_document(const KgpWordView *view, KgpSparseRow words, float *vector, float rate, bool frozen,
                          KgpBlock *block)
{
    uint32_t piece[PIECE];
    for (size_t at = 0; at < words.count;) {
        size_t count = 0;
        for (; at < words.count && count < PIECE; at++) {
            float keep = view->model->keep[piece[count] = words.ids[at]];
            count += keep >= 1 || kgp_random_unit(&block->random) < keep;
        }
        block->loss += kgp_par2vec_steps->train(view, vector, piece, count, rate, frozen, &block->random);
        block->examples += count;
        kgp_poll();
    }
}

static void train_block(void *argument, KgpBlock *block)
{
    Trainer *trainer = argument;
    const size_t rows = trainer->documents->rows, first = block->index * rows / trainer->blocks,
                 last = (block->index + 1) * rows / trainer->blocks;
    const KgpWordView *view = &trainer->views[block->worker];
    kgp_view_begin(&view->inputs);
    kgp_view_begin(&view->outputs);
    for (size_t i = first; i < last; i++)
        read_document(view, kgp_sparse_row(&trainer->words, trainer->order[i]),
                      kgp_row(trainer->documents, trainer->order[i]),
                      view->model->settings.learning_rate * block->remaining, false, block);
    kgp_view_end(&view->inputs, block->examples);
    kgp_view_end(&view->outputs, block->examples);
}

static KgpWordView *make_views(KgpPool *pool, const KgpWordModel *model, size_t blocks, int threads)
{
    const size_t words = model->counts.count;
    float *as_input = KGP_NEW(pool, float, words), *as_output = KGP_NEW(pool, float, words);
    double kept = 0, mass = 0;
    for (size_t word = 0; word < words; word++) {
        kept += as_input[word] = (float)model->counts.items[word] * fminf(model->keep[word], 1);
        mass += as_output[word] = (float)kgp_negative_mass(model->counts.items[word]);
    }
    for (size_t word = 0; word < words; word++) {
        as_output[word] = (float)(as_input[word] / kept + model->settings.negatives * (as_output[word] / mass));
        as_input[word] *= (float)((model->settings.window + 1) / kept);
    }
    const float least = (float)(LEAST_HOT_USES * (double)blocks / kept);
    const KgpRowView *inputs = kgp_row_views(pool, &model->inputs, (KgpHeat){as_input, least, BLIND_STEPS}, threads),
                     *outputs = kgp_row_views(pool, &model->outputs, (KgpHeat){as_output, least, BLIND_STEPS}, threads);
    KgpWordView *views = KGP_NEW(pool, KgpWordView, threads);
    for (int worker = 0; worker < threads; worker++)
        views[worker] = (KgpWordView){model, inputs[worker], outputs[worker]};
    kgp_free(as_input);
    kgp_free(as_output);
    return views;
}

KgpPass kgp_par2vec_pass(KgpPool *pool, const KgpSettings *settings, KgpWordModel *model, const KgpSparse *corpus,
                         KgpMatrix *documents)
{
    Trainer *trainer = KGP_NEW(pool, Trainer, 1);
    *trainer = (Trainer){.words = kgp_sparse(pool), documents, kgp_identity(pool, documents->rows)};
    for (uint32_t document = 0; document < documents->rows; document++)
        kgp_add_known_words(model, kgp_sparse_row(corpus, document), &trainer->words);
    const size_t threads = (size_t)settings->threads;
    trainer->blocks = kgp_blocks(documents->rows, BLOCK_DOCUMENTS);
    if (threads > 1)
        trainer->blocks = KGP_MIN(
            trainer->blocks, threads * KGP_MAX(kgp_blocks(trainer->words.ids.count, threads * SHARED_BLOCK_WORDS), 2));
    trainer->views = make_views(pool, model, trainer->blocks, settings->threads);
    KgpRandom random = kgp_random(settings->seed, 3);
    kgp_shuffle(&random, trainer->order, documents->rows);
    return (KgpPass){"text", settings, trainer->blocks, train_block, trainer};
}

bool kgp_par2vec_embed(KgpPool *pool, const KgpWordModel *model, KgpSparseRow tokens, float *vector)
{
    const size_t stride = model->centre.stride;
    KgpSparse known = kgp_sparse(pool);
    kgp_add_known_words(model, tokens, &known);
    KgpSparseRow words = kgp_sparse_row(&known, 0);
    if (words.count > 0) {
        KgpBlock block = {
            .random = {kgp_text_hash((KgpText){(const char *)words.ids, words.count * sizeof *words.ids})}};
        const KgpWordView view = {model, {model->inputs}, {model->outputs}};
        memcpy(vector, model->centre.values, stride * sizeof *vector);
        for (uint32_t pass = 0; pass < model->settings.passes; pass++) {
            /* Smaller steps for a longer text, so that a line and a page end up about as far from the centre. */
            float rate = EMBEDDING_RATE / sqrtf((float)words.count) * (1 - (float)pass / (float)model->settings.passes);
            read_document(&view, words, vector, rate, true, &block);
        }
    }
    kgp_sparse_free(&known);
    return words.count > 0;
}
