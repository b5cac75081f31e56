/*
 * Words as symbols. A symbol is a hash of the word's stem, so a query read with a vocabulary of its own has the same
 * features as a document with the same words.
 */
#ifndef KGP_VOCABULARY_H
#define KGP_VOCABULARY_H

#include "core/text/lexicon.h"

#define KGP_NUMBER_SYMBOL 0x6E756D626572ULL /* stands for any number */

typedef struct KgpWord {
    uint64_t stem;
    uint64_t prefix : 62; /* its first five characters, which join more forms than a stemmer does */
    bool stop : 1, number : 1;
} KgpWord;

typedef struct KgpVocabulary {
    KgpPool *pool;
    KgpLexicon lexicon;
    KGP_LIST(KgpWord) words;
    KgpSparse latest;
} KgpVocabulary;

KgpVocabulary kgp_vocabulary(KgpPool *pool);
/* The text's tokens, valid until the next call. */
KgpSparseRow kgp_vocabulary_read(KgpVocabulary *vocabulary, KgpStemmer stemmer, KgpText text);
/* The same for many texts, with a row for each. */
const KgpSparse *kgp_vocabulary_read_all(KgpVocabulary *vocabulary, KgpStemmer stemmer, const KgpStrings *texts,
                                         int threads);
void kgp_archive_vocabulary(const KgpArchive *archive, KgpVocabulary *vocabulary);

static inline const KgpWord *kgp_vocabulary_word(const KgpVocabulary *vocabulary, KgpToken token)
{
    return &vocabulary->words.items[kgp_token_word(token)];
}

static inline KgpText kgp_vocabulary_spelling(const KgpVocabulary *vocabulary, KgpToken token)
{
    return kgp_dictionary_key(&vocabulary->lexicon.words, kgp_token_word(token));
}

/* For patterns of words, in which one number is as good as another. */
static inline uint64_t kgp_word_pattern(const KgpWord *word)
{
    return word->number ? KGP_NUMBER_SYMBOL : word->stem;
}

/* The same for all spellings of a phrase, in any vocabulary. */
uint64_t kgp_phrase_symbol(const KgpVocabulary *vocabulary, const KgpToken *tokens, size_t count);

#endif
