#include "core/text/lexicon.h"

/* Words, and terms after them, share the id space of a token. */
#define MAX_WORDS (KGP_UNKNOWN_WORD / 2)

KgpLexicon kgp_lexicon(KgpPool *pool)
{
    return (KgpLexicon){.words = kgp_dictionary(pool), .terms = kgp_dictionary(pool)};
}

void kgp_archive_lexicon(const KgpArchive *archive, KgpLexicon *lexicon)
{
    kgp_archive_dictionary(archive, "words", &lexicon->words);
    kgp_archive_dictionary(archive, "terms", &lexicon->terms);
    uint32_t words = kgp_dictionary_count(&lexicon->words), terms = kgp_dictionary_count(&lexicon->terms);
    kgp_archive_ids(archive, "words", "terms", &lexicon->term_of, 2 * terms);
    kgp_require(lexicon->term_of.count == words && terms <= words && words <= MAX_WORDS, "words");
}

static KgpText stem_of(KgpStemmer stemmer, KgpText word)
{
    return stemmer.stem ? stemmer.stem(stemmer.state, word) : word;
}

static void add_token(KgpSparse *corpus, uint32_t word, unsigned shape)
{
    kgp_poll_at(corpus->ids.count);
    kgp_sparse_add_id(corpus, word | shape << KGP_WORD_BITS);
}

void kgp_lexicon_learn(KgpLexicon *lexicon, KgpStemmer stemmer, KgpText text, KgpSparse *corpus)
{
    KgpTokenizer tokenizer;
    kgp_tokenizer_start(&tokenizer, text);
    while (kgp_tokenizer_next(&tokenizer)) {
        uint32_t word = kgp_dictionary_add(&lexicon->words, tokenizer.word);
        if (word == lexicon->term_of.count) {
            if (word >= MAX_WORDS)
                kgp_fail(KGP_LIMIT, "The texts have more than %u distinct words.", MAX_WORDS);
            KgpText stem = stem_of(stemmer, tokenizer.word);
            uint32_t term = kgp_dictionary_add(&lexicon->terms, stem.bytes ? stem : tokenizer.word);
            KGP_PUSH(lexicon->words.strings.pool, lexicon->term_of, 2 * term + !stem.bytes);
        }
        add_token(corpus, word, tokenizer.shape);
    }
    kgp_sparse_end_row(corpus);
}

static uint32_t find_word(const KgpLexicon *lexicon, KgpStemmer stemmer, KgpText text)
{
    uint32_t word = kgp_dictionary_find(&lexicon->words, text);
    if (word != KGP_NONE)
        return word;
    KgpText stem = stem_of(stemmer, text);
    uint32_t term = stem.bytes ? kgp_dictionary_find(&lexicon->terms, stem) : KGP_NONE;
    return term == KGP_NONE ? KGP_UNKNOWN_WORD : kgp_dictionary_count(&lexicon->words) + term;
}

void kgp_lexicon_read(const KgpLexicon *lexicon, KgpStemmer stemmer, KgpText text, KgpSparse *corpus)
{
    KgpTokenizer tokenizer;
    kgp_tokenizer_start(&tokenizer, text);
    while (kgp_tokenizer_next(&tokenizer))
        add_token(corpus, find_word(lexicon, stemmer, tokenizer.word), tokenizer.shape);
    kgp_sparse_end_row(corpus);
}
