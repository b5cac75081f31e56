/*
 * A linked document, laid out for the features of its pairs. Its text becomes a row of units: words, punctuation marks,
 * and one unit for each mention, which shows the mention's type in place of its name:
 *
 *     Ada Lovelace was born in London.   →   PERSON was born in PLACE .
 */
#ifndef KGP_READING_H
#define KGP_READING_H

#include "core/recall/vocabulary.h"

/* Characters in the input, and bytes everywhere else. The end is exclusive. */
typedef struct KgpSpan {
    uint32_t start, end;
} KgpSpan;

enum { KGP_HEAD, KGP_TAIL, KGP_ROLES };

typedef struct KgpEntityMention {
    KgpSpan span;
    KgpText entity, type; /* the type may be missing */
} KgpEntityMention;

/* A parser's token. Any text may be missing. */
typedef struct KgpParsed {
    KgpSpan span;
    uint32_t parent_start; /* of the token that governs it, or KGP_NONE */
    KgpText lemma, part_of_speech, dependency;
} KgpParsed;

/* Mentions and tokens are in order of their starts. */
typedef struct KgpLinkedDocument {
    KgpText key, body;
    const KgpEntityMention *mentions;
    size_t mention_count;
    const KgpParsed *parsed;
    size_t parsed_count;
} KgpLinkedDocument;

typedef struct KgpUnit {
    uint64_t symbol;
    uint32_t sentence;
    bool content; /* a word, and neither a stop word nor a number */
} KgpUnit;

typedef struct KgpSentence {
    KgpSpan span, units, tokens;
} KgpSentence;

/* Where a mention lies. */
typedef struct KgpPlace {
    KgpSpan span, tokens;
    uint32_t unit, sentence;
} KgpPlace;

/* For a zeroed one, set pool and it is ready. Its memory serves one document after another. */
typedef struct KgpReading {
    KgpPool *pool;
    KgpSparseRow tokens;
    KGP_LIST(KgpUnit) units;
    KGP_LIST(KgpSentence) sentences;
    KGP_LIST(KgpPlace) places; /* by mention */
    KgpIds byte_of;            /* by character */
} KgpReading;

void kgp_reading_fill(KgpReading *reading, KgpVocabulary *vocabulary, KgpStemmer stemmer,
                      const KgpLinkedDocument *document);

#endif
