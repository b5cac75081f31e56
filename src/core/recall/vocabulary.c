#include "core/recall/vocabulary.h"

#include "core/recall/draft.h"

#define PREFIX_CHARACTERS 5

KgpVocabulary kgp_vocabulary(KgpPool *pool)
{
    return (KgpVocabulary){.pool = pool, .lexicon = kgp_lexicon(pool), .latest = kgp_sparse(pool)};
}

static KgpText prefix_of(KgpText word)
{
    size_t end = 0;
    for (int characters = 0; characters < PREFIX_CHARACTERS && end < word.length; characters++)
        while (++end < word.length && (word.bytes[end] & 0xC0) == 0x80)
            ;
    return (KgpText){word.bytes, end};
}

static KgpWord describe(const KgpVocabulary *vocabulary, KgpToken token)
{
    const KgpLexicon *lexicon = &vocabulary->lexicon;
    KgpText spelling = kgp_vocabulary_spelling(vocabulary, token);
    KgpWord word = {.stem = kgp_text_hash(kgp_dictionary_key(&lexicon->terms, kgp_token_term(lexicon, token))),
                    .prefix = kgp_text_hash(prefix_of(spelling)) >> 2,
                    .stop = kgp_token_is_stop(lexicon, token),
                    .number = true};
    for (size_t i = 0; i < spelling.length; i++)
        word.number &= spelling.bytes[i] >= '0' && spelling.bytes[i] <= '9';
    return word;
}

static void describe_new_words(KgpVocabulary *vocabulary)
{
    while (vocabulary->words.count < vocabulary->lexicon.term_of.count) {
        KGP_PUSH(vocabulary->pool, vocabulary->words, describe(vocabulary, (KgpToken)vocabulary->words.count));
        kgp_poll_at(vocabulary->words.count);
    }
}

KgpSparseRow kgp_vocabulary_read(KgpVocabulary *vocabulary, KgpStemmer stemmer, KgpText text)
{
    kgp_sparse_clear(&vocabulary->latest);
    kgp_lexicon_learn(&vocabulary->lexicon, stemmer, text, &vocabulary->latest);
    describe_new_words(vocabulary);
    return kgp_sparse_row(&vocabulary->latest, 0);
}

const KgpSparse *kgp_vocabulary_read_all(KgpVocabulary *vocabulary, KgpStemmer stemmer, const KgpStrings *texts,
                                         int threads)
{
    kgp_sparse_clear(&vocabulary->latest);
    kgp_lexicon_learn_all(&vocabulary->lexicon, stemmer, texts, threads, &vocabulary->latest);
    describe_new_words(vocabulary);
    return &vocabulary->latest;
}

void kgp_archive_vocabulary(const KgpArchive *archive, KgpVocabulary *vocabulary)
{
    kgp_archive_lexicon(archive, &vocabulary->lexicon);
    describe_new_words(vocabulary);
}

uint64_t kgp_phrase_symbol(const KgpVocabulary *vocabulary, const KgpToken *tokens, size_t count)
{
    uint64_t symbol = 0;
    for (size_t i = 0; i < count; i++)
        symbol = kgp_join(symbol, kgp_vocabulary_word(vocabulary, tokens[i])->stem);
    return symbol;
}
