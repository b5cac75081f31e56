#include "core/embed/word_model.h"

#include <math.h>

#include "core/base/sort.h"

#define COMMON_SHARE 1e-3  /* word2vec's threshold for thinning common words */
#define SMALL_CORPUS 20000 /* below this many words, a word that occurs once is worth keeping */

static void build_sampler(KgpPool *pool, KgpWordModel *model)
{
    const uint32_t count = (uint32_t)model->counts.count;
    double *mass = KGP_NEW(pool, double, count), total = 0;
    for (uint32_t word = 0; word < count; word++)
        total += mass[word] = kgp_negative_mass(model->counts.items[word]);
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

static void derive_tables(KgpPool *pool, KgpWordModel *model)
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

static void choose_words(KgpPool *pool, KgpWordModel *model, const KgpSparse *corpus)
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

KgpWordModel kgp_word_model(KgpPool *pool, const KgpSettings *settings, const KgpLexicon *lexicon,
                            const KgpSparse *corpus)
{
    KgpWordModel model = {settings->text, lexicon};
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

void kgp_archive_word_model(const KgpArchive *archive, KgpWordModel *model, const KgpSettings *settings,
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

void kgp_add_known_words(const KgpWordModel *model, KgpSparseRow tokens, KgpSparse *words)
{
    for (size_t i = 0; i < tokens.count; i++) {
        uint32_t word = kgp_word_of(model, kgp_token_content(model->lexicon, tokens.ids[i]));
        if (word != KGP_NONE)
            kgp_sparse_add_id(words, word);
    }
    kgp_sparse_end_row(words);
    kgp_poll();
}
