#include "core/embed/par2vec.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/embed/par2vec_steps.h"

#define EMBEDDING_RATE 0.2F
#define PIECE 1024 /* words between polls */
#define BLOCK_DOCUMENTS 32
#define COMMON_SHARE 1e-3  /* word2vec's threshold for thinning common words */
#define SMALL_CORPUS 20000 /* below this many words, a word that occurs once is worth keeping */

typedef struct Trainer {
    KgpPar2vec *model;
    KgpSparse words; /* by document */
    KgpMatrix *documents;
    uint32_t *order;
} Trainer;

KgpTextSettings kgp_par2vec_defaults(void)
{
    return (KgpTextSettings){KGP_DBOW,     KGP_USUAL_WORD_NEGATIVES, .window = 5,           .min_count = 0,
                             .passes = 10, .learning_rate = 0.02F,   .document_pull = 0.9F, .entity_pull = 0.1F};
}

/* Negatives are drawn in proportion to count^0.75. */
static void build_sampler(KgpPool *pool, KgpPar2vec *model)
{
    const uint32_t count = (uint32_t)model->counts.count;
    double *mass = KGP_NEW(pool, double, count), total = 0;
    for (uint32_t word = 0; word < count; word++)
        total += mass[word] = pow(model->counts.items[word], 0.75);
    /* Slots with less than their share stack up from the front, and those with more from the back. */
    uint32_t *stacks = KGP_NEW(pool, uint32_t, count), light = 0, heavy = count;
    model->sampler = KGP_NEW(pool, KgpAlias, count);
    for (uint32_t word = 0; word < count; word++) {
        mass[word] *= count / total;
        stacks[mass[word] < 1 ? light++ : --heavy] = word;
        model->sampler[word] = (KgpAlias){UINT32_MAX, word};
    }
    while (light > 0 && heavy < count) {
        uint32_t small = stacks[--light], large = stacks[heavy];
        model->sampler[small] = (KgpAlias){(uint32_t)(fmax(mass[small], 0) * UINT32_MAX), large};
        if ((mass[large] -= 1 - mass[small]) < 1) {
            heavy++;
            stacks[light++] = large;
        }
    }
    kgp_free(stacks);
    kgp_free(mass);
}

static void derive_tables(KgpPool *pool, KgpPar2vec *model)
{
    uint32_t terms = model->known_terms = kgp_dictionary_count(&model->lexicon->terms);
    model->word_of = memset(KGP_NEW(pool, uint32_t, terms), 0xFF, terms * sizeof(uint32_t));
    model->keep = KGP_NEW(pool, float, model->terms.count);
    double total = 0;
    for (size_t word = 0; word < model->terms.count; word++)
        total += model->counts.items[word];
    for (uint32_t word = 0; word < model->terms.count; word++) {
        double ratio = COMMON_SHARE * fmax(total, SMALL_CORPUS) / model->counts.items[word];
        model->word_of[model->terms.items[word]] = word;
        model->keep[word] = (float)(sqrt(ratio) + ratio);
    }
    build_sampler(pool, model);
}

static void choose_words(KgpPool *pool, KgpPar2vec *model, const KgpSparse *corpus)
{
    uint32_t terms = kgp_dictionary_count(&model->lexicon->terms), *counts = KGP_NEW(pool, uint32_t, terms);
    for (size_t i = 0; i < corpus->ids.count; i++) {
        uint32_t term = kgp_token_content(model->lexicon, corpus->ids.items[i]);
        if (term != KGP_NONE && counts[term] < UINT32_MAX)
            counts[term]++;
        kgp_poll_at(i);
    }
    uint32_t least = model->settings.min_count ? model->settings.min_count : corpus->ids.count < SMALL_CORPUS ? 1 : 2;
    KgpKeys kept = {0};
    for (uint32_t term = 0; term < terms; term++)
        if (counts[term] >= least)
            KGP_PUSH(pool, kept, kgp_pair(~counts[term], term));
    kgp_sort_keys(pool, kept.items, kept.count);
    for (size_t i = 0; i < kept.count; i++) {
        KGP_PUSH(pool, model->terms, kgp_second(kept.items[i]));
        KGP_PUSH(pool, model->counts, ~kgp_first(kept.items[i]));
    }
    kgp_free(kept.items);
    kgp_free(counts);
}

KgpPar2vec kgp_par2vec_start(KgpPool *pool, const KgpSettings *settings, const KgpLexicon *lexicon,
                             const KgpSparse *corpus)
{
    KgpPar2vec model = {settings->text, lexicon};
    choose_words(pool, &model, corpus);
    derive_tables(pool, &model);
    uint32_t words = (uint32_t)model.terms.count;
    model.outputs = kgp_matrix(pool, settings->text.model == KGP_WORD_SUM ? 0 : words, settings->dimensions);
    model.inputs = kgp_matrix(pool, settings->text.model == KGP_DBOW ? 0 : words, settings->dimensions);
    model.centre = kgp_matrix(pool, 1, settings->dimensions);
    KgpRandom random = kgp_random(settings->seed, 2);
    kgp_matrix_randomize(&model.inputs, &random, 1.0F / (float)settings->dimensions);
    return model;
}

void kgp_archive_par2vec(const KgpArchive *archive, KgpPar2vec *model, const KgpSettings *settings,
                         const KgpLexicon *lexicon)
{
    kgp_archive_ids(archive, "vocabulary", "terms", &model->terms, kgp_dictionary_count(&lexicon->terms));
    KGP_ARCHIVE_LIST(archive, "vocabulary", "counts", model->counts);
    uint32_t words = (uint32_t)model->terms.count;
    kgp_require(model->counts.count == model->terms.count && words <= kgp_dictionary_count(&lexicon->terms), "words");
    for (uint32_t word = 0; word < words; word++)
        kgp_require(model->counts.items[word] > 0, "word counts");
    kgp_archive_matrix(archive, "word_outputs", &model->outputs, settings->text.model == KGP_WORD_SUM ? 0 : words,
                       settings->dimensions);
    kgp_archive_matrix(archive, "word_inputs", &model->inputs, settings->text.model == KGP_DBOW ? 0 : words,
                       settings->dimensions);
    kgp_archive_matrix(archive, "document_centre", &model->centre, 1, settings->dimensions);
    if (archive->load) {
        model->settings = settings->text;
        model->lexicon = lexicon;
        derive_tables(archive->pool, model);
    }
}

void kgp_par2vec_add_words(const KgpPar2vec *model, KgpSparseRow tokens, KgpSparse *words)
{
    for (size_t i = 0; i < tokens.count; i++) {
        uint32_t word = kgp_par2vec_word(model, kgp_token_content(model->lexicon, tokens.ids[i]));
        if (word != KGP_NONE)
            kgp_sparse_add_id(words, word);
    }
    kgp_sparse_end_row(words);
    kgp_poll();
}

static void read_document(const KgpPar2vec *model, KgpSparseRow words, float *vector, float rate, bool frozen,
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

KgpPass kgp_par2vec_pass(KgpPool *pool, const KgpSettings *settings, KgpPar2vec *model, const KgpSparse *corpus,
                         KgpMatrix *documents)
{
    Trainer *trainer = KGP_NEW(pool, Trainer, 1);
    *trainer = (Trainer){model, kgp_sparse(pool), documents, kgp_identity(pool, documents->rows)};
    for (uint32_t document = 0; document < documents->rows; document++)
        kgp_par2vec_add_words(model, kgp_sparse_row(corpus, document), &trainer->words);
    KgpRandom random = kgp_random(settings->seed, 3);
    kgp_shuffle(&random, trainer->order, documents->rows);
    return (KgpPass){"text", settings, kgp_blocks(documents->rows, BLOCK_DOCUMENTS), train_block, trainer};
}

bool kgp_par2vec_embed(KgpPool *pool, const KgpPar2vec *model, KgpSparseRow tokens, float *vector)
{
    const size_t stride = model->centre.stride;
    KgpSparse known = kgp_sparse(pool);
    kgp_par2vec_add_words(model, tokens, &known);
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
