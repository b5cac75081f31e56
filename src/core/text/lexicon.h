/*
 * Turns text into tokens. A token is a word's id and its shape in 32 bits. Each word has a term: its stem, or the word
 * itself if it is a stop word. So one pass serves those who want exact words, stems, or stems without stop words.
 *
 * A corpus is a KgpSparse without values, with a row of tokens for each text.
 */
#ifndef KGP_LEXICON_H
#define KGP_LEXICON_H

#include "core/base/archive.h"
#include "core/numeric/sparse.h"
#include "core/text/tokenizer.h"

typedef uint32_t KgpToken;

#define KGP_WORD_BITS 28
#define KGP_UNKNOWN_WORD ((1U << KGP_WORD_BITS) - 1)

/*
 * The host's stemmer; only the host's thread calls it. It returns the stem, valid until the next call, or a missing
 * text for a stop word. A NULL function leaves words as they are.
 */
typedef struct KgpStemmer {
    KgpText (*stem)(void *state, KgpText word);
    void *state;
} KgpStemmer;

/* A word of up to twelve bytes, padded with zeros. */
typedef struct KgpShortWord {
    uint64_t start;
    uint32_t rest;
    uint32_t id;
} KgpShortWord;

typedef struct KgpLexicon {
    KgpDictionary words, terms;
    KgpIds term_of; /* by word: twice its term, plus one for a stop word */
    /*
     * A hash table that finds a short word in one cache line, where the dictionary takes three. It is used while it
     * covers all the words, so not in a lexicon that was loaded.
     */
    KgpShortWord *short_words;
    size_t slot_mask;
    uint32_t covered;
} KgpLexicon;

KgpLexicon kgp_lexicon(KgpPool *pool);
void kgp_archive_lexicon(const KgpArchive *archive, KgpLexicon *lexicon);

/* Adds a row to the corpus, and the text's new words to the lexicon. Each distinct word is stemmed once. */
void kgp_lexicon_learn(KgpLexicon *lexicon, KgpStemmer stemmer, KgpText text, KgpSparse *corpus);

/* The same as learning the texts one after another. */
void kgp_lexicon_learn_all(KgpLexicon *lexicon, KgpStemmer stemmer, const KgpStrings *texts, int threads,
                           KgpSparse *corpus);

/*
 * Adds a row to the corpus and leaves the lexicon alone. A word that it lacks gets an id past its words that still
 * yields the right term, or KGP_UNKNOWN_WORD if it lacks the term too.
 */
void kgp_lexicon_read(const KgpLexicon *lexicon, KgpStemmer stemmer, KgpText text, KgpSparse *corpus);

static inline uint32_t kgp_token_word(KgpToken token)
{
    return token & KGP_UNKNOWN_WORD;
}

static inline unsigned kgp_token_shape(KgpToken token)
{
    return token >> KGP_WORD_BITS;
}

/* Or KGP_NONE. */
static inline uint32_t kgp_token_term(const KgpLexicon *lexicon, KgpToken token)
{
    uint32_t word = kgp_token_word(token), words = (uint32_t)lexicon->term_of.count;
    if (word < words)
        return lexicon->term_of.items[word] / 2;
    return word == KGP_UNKNOWN_WORD ? KGP_NONE : word - words;
}

static inline bool kgp_token_is_stop(const KgpLexicon *lexicon, KgpToken token)
{
    uint32_t word = kgp_token_word(token);
    return word < lexicon->term_of.count && lexicon->term_of.items[word] % 2;
}

/* The term of a word that carries meaning; KGP_NONE for stop words and unknown ones. */
static inline uint32_t kgp_token_content(const KgpLexicon *lexicon, KgpToken token)
{
    return kgp_token_is_stop(lexicon, token) ? KGP_NONE : kgp_token_term(lexicon, token);
}

#endif
