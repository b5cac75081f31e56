/* What a reviewer reads of a pair: [[Ada Lovelace]] was a writer. ... She died in {{London}}. */
#ifndef KGP_PASSAGE_H
#define KGP_PASSAGE_H

#include "core/recall/pairs.h"

#define KGP_MAX_PASSAGES 3

/*
 * Chooses a pair's occurrences that the weights like best, or without weights its closest, and returns how many.
 * with_latest keeps a place for the one in its latest document.
 */
size_t kgp_choose_occurrences(const KgpItems *items, uint32_t item, const float *weights, bool with_latest,
                              KgpPool *scratch, uint32_t chosen[KGP_MAX_PASSAGES]);

/* Appends the sentences of the two mentions, marked. body is the text of their document. */
void kgp_write_passage(KgpPool *pool, KgpBytes *passage, KgpText body, const KgpQuote quotes[KGP_ROLES]);

#endif
