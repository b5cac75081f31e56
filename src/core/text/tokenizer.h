/*
 * Splits UTF-8 into words. A word is a run of letters, digits and combining marks. In scripts that are written without
 * spaces each character is a word, and so is each emoji. Words come out case-folded and in NFKC, without invisible
 * characters, so the ways of typing one word all agree. Bytes that are not UTF-8 separate words.
 */
#ifndef KGP_TOKENIZER_H
#define KGP_TOKENIZER_H

#include "core/base/strings.h"

#define KGP_MAX_TEXT_BYTES ((size_t)64 << 20)
#define KGP_MAX_WORD_BYTES 128   /* a longer word keeps its span, and is known by its start */
#define KGP_PADDED_WORD_BYTES 16 /* a shorter word is followed by zeros up to here */

/* How a word was written, and what stood between it and the one before. */
enum {
    KGP_CAPITAL = 1,        /* its first letter is upper case */
    KGP_INNER_CAPITAL = 2,  /* a later letter is */
    KGP_AFTER_PAUSE = 4,    /* one of , ; : ( ) [ ] or the like */
    KGP_AFTER_SENTENCE = 8, /* a line break, or . ! ? and then a space; also on the first word */
};

typedef struct KgpTokenizer {
    KgpText text;
    size_t start, end; /* of the current word, in bytes of the text */
    KgpText word;      /* valid until the next call */
    unsigned shape;
    int32_t buffer[KGP_MAX_WORD_BYTES * 18 + 1]; /* NFKC expands one character to at most 18 */
} KgpTokenizer;

/* kgp_tokenizer_start(&t, text); while (kgp_tokenizer_next(&t)) ... */
void kgp_tokenizer_start(KgpTokenizer *tokenizer, KgpText text);
bool kgp_tokenizer_next(KgpTokenizer *tokenizer);

/* Replaces the list by the byte span of each word, as kgp_pair(start, end). */
void kgp_word_spans(KgpPool *pool, KgpText text, KgpKeys *spans);
void kgp_check_text_size(KgpText text); /* the tokenizer does it too; this is for refusing early */
size_t kgp_count_characters(KgpText text);

#endif
