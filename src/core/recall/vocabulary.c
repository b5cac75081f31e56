#include "core/recall/vocabulary.h"

#include "core/recall/features.h"

#define PREFIX_CHARACTERS 5

KgpVocabulary kgp_vocabulary(KgpPool *pool)
{
    return (KgpVocabulary){.pool = pool, .lexicon = kgp_lexicon(pool), .latest = kgp_sparse(pool)};
}

size_t kgp_skip_characters(KgpText text, size_t from, size_t characters)
{
    for (; characters > 0 && from < text.length; characters--)
        while (++from < text.length && (text.bytes[from] & 0xC0) == 0x80)
            ;
    return from;
}

static KgpWord describe(const KgpVocabulary *vocabulary, KgpToken token)
{
    const KgpLexicon *lexicon = &vocabulary->lexicon;
    KgpText spelling = kgp_vocabulary_spelling(vocabulary, token);
    KgpWord word = {.stem = kgp_text_hash(kgp_dictionary_key(&lexicon->terms, kgp_token_term(lexicon, token))),
                    .prefix =
                        kgp_text_hash((KgpText){spelling.bytes, kgp_skip_characters(spelling, 0, PREFIX_CHARACTERS)}),
                    .stop = kgp_token_is_stop(lexicon, token),
                    .number = true};
    for (size_t i = 0; i < spelling.length; i++)
        word.number &= spelling.bytes[i] >= '0' && spelling.bytes[i] <= '9';
    return word;
}

KgpSparseRow kgp_vocabulary_read(KgpVocabulary *vocabulary, KgpStemmer stemmer, KgpText text)
{
    kgp_sparse_clear(&vocabulary->latest);
    kgp_lexicon_learn(&vocabulary->lexicon, stemmer, text, &vocabulary->latest);
    while (vocabulary->words.count < vocabulary->lexicon.term_of.count) {
        KGP_PUSH(vocabulary->pool, vocabulary->words, describe(vocabulary, (KgpToken)vocabulary->words.count));
        kgp_poll_at(vocabulary->words.count);
    }
    return kgp_sparse_row(&vocabulary->latest, 0);
}

uint64_t kgp_phrase_symbol(const KgpVocabulary *vocabulary, const KgpToken *tokens, size_t count)
{
    uint64_t symbol = 0;
    for (size_t i = 0; i < count; i++)
        symbol = kgp_join(symbol, kgp_vocabulary_word(vocabulary, tokens[i])->stem);
    return symbol;
}
