/* Keyword search: whether a run of tokens holds one of some phrases, compared stem by stem. */
#ifndef KGP_PHRASES_H
#define KGP_PHRASES_H

#include "core/base/numbering.h"
#include "core/recall/vocabulary.h"

/* For a zeroed one, set beginnings.pool and it is ready. */
typedef struct KgpPhrases {
    KgpNumbering beginnings; /* every beginning of every phrase, as a symbol */
    KGP_LIST(bool) complete; /* by beginning */
} KgpPhrases;

/* The same for all spellings of a phrase. */
uint64_t kgp_phrase_symbol(const KgpVocabulary *vocabulary, const KgpToken *tokens, size_t count);

void kgp_phrases_add(KgpPhrases *phrases, const KgpVocabulary *vocabulary, KgpSparseRow tokens);
bool kgp_phrases_occur(const KgpPhrases *phrases, const KgpVocabulary *vocabulary, const KgpToken *tokens,
                       size_t count);

#endif
