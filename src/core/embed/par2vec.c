#include "core/embed/par2vec.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/embed/par2vec_steps.h"

#define EMBEDDING_RATE 0.2F
#define PIECE 1024 /* words between polls */
#define BLOCK_DOCUMENTS 32

typedef struct Trainer {
    KgpWordModel *model;
    KgpSparse words; /* by document */
    KgpMatrix *documents;
    uint32_t *order;
} Trainer;

KgpTextSettings kgp_par2vec_defaults(void)
{
    return (KgpTextSettings){KGP_DBOW,     KGP_USUAL_WORD_NEGATIVES, .window = 5,           .min_count = 0,
                             .passes = 10, .learning_rate = 0.02F,   .document_pull = 0.9F, .entity_pull = 0.1F};
}

static void read_document(const KgpWordModel *model, KgpSparseRow words, float *vector, float rate, bool frozen,
                          KgpBlock *block)
{
    uint32_t piece[PIECE];
    for (size_t at = 0; at < words.count;) {
        size_t count = 0;
        for (; at < words.count && count < PIECE; at++) {
            float keep = model->keep[piece[count] = words.ids[at]];
            count += keep >= 1 || kgp_random_unit(&block->random) < keep;
        }
        block->loss += kgp_par2vec_steps->train(model, vector, piece, count, rate, frozen, &block->random);
        block->examples += count;
        kgp_poll();
    }
}

static void train_block(void *argument, KgpBlock *block)
{
    Trainer *trainer = argument;
    size_t first = block->index * BLOCK_DOCUMENTS, last = KGP_MIN(first + BLOCK_DOCUMENTS, trainer->documents->rows);
    for (size_t i = first; i < last; i++)
        read_document(trainer->model, kgp_sparse_row(&trainer->words, trainer->order[i]),
                      kgp_row(trainer->documents, trainer->order[i]),
                      trainer->model->settings.learning_rate * block->remaining, false, block);
}

KgpPass kgp_par2vec_pass(KgpPool *pool, const KgpSettings *settings, KgpWordModel *model, const KgpSparse *corpus,
                         KgpMatrix *documents)
{
    Trainer *trainer = KGP_NEW(pool, Trainer, 1);
    *trainer = (Trainer){model, kgp_sparse(pool), documents, kgp_identity(pool, documents->rows)};
    for (uint32_t document = 0; document < documents->rows; document++)
        kgp_add_known_words(model, kgp_sparse_row(corpus, document), &trainer->words);
    KgpRandom random = kgp_random(settings->seed, 3);
    kgp_shuffle(&random, trainer->order, documents->rows);
    return (KgpPass){"text", settings, kgp_blocks(documents->rows, BLOCK_DOCUMENTS), train_block, trainer};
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
        memcpy(vector, model->centre.values, stride * sizeof *vector);
        for (uint32_t pass = 0; pass < model->settings.passes; pass++) {
            /* Smaller steps for a longer text, so that a line and a page end up about as far from the centre. */
            float rate = EMBEDDING_RATE / sqrtf((float)words.count) * (1 - (float)pass / (float)model->settings.passes);
            read_document(model, words, vector, rate, true, &block);
        }
    }
    kgp_sparse_free(&known);
    return words.count > 0;
}
