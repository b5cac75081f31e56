/*
 * Ordered entity pairs as the items of a review. A pair is one item for the whole corpus, and occurs in each document
 * that mentions both ends. Its key is written as SQL writes a row: (head,tail).
 */
#ifndef KGP_PAIRS_H
#define KGP_PAIRS_H

#include "core/recall/pair_features.h"

/* What a passage shows of a mention. */
typedef struct KgpQuote {
    KgpSpan mention, sentence;
} KgpQuote;

typedef struct KgpOccurrence {
    KgpParts parts;
    uint32_t document, pair;
    uint32_t quote[KGP_ROLES];
} KgpOccurrence;

#define KGP_MAX_EVIDENCE 16 /* so that a pair of hubs costs a round no more than a few other pairs */
#define KGP_MAX_TWINS 16

typedef struct KgpPairs {
    KgpDictionary entities;
    KgpDictionary types[KGP_ROLES];
    KgpNumbering numbering; /* kgp_pair(head, tail) to item */
    KGP_LIST(KgpOccurrence) occurrences;
    KGP_LIST(KgpQuote) quotes;
    KgpSparse evidence;  /* by item: the occurrences that its features come from. The last is in its latest document */
    uint32_t *reverse;   /* by item: (tail, head), or KGP_NONE */
    uint32_t *next_twin; /* by item: a ring of the pairs that differ only in namesakes */
    KgpIds known;        /* the items that the background has in the relation, ascending */
    KgpScene *scene;     /* from start to finish, and so is the next */
    KgpKeys leading_pairs; /* by item: the pair of its ends' leaders */
} KgpPairs;

/* Empty. Load them with kgp_archive_items, or start, add documents and finish. */
KgpItems *kgp_pairs(KgpPool *pool, const KgpRecipe *recipe);
void kgp_pairs_start(KgpItems *items, const KgpBackground *background, int threads); /* NULL for none */
/* Before the first document. A role without types is open to all. */
void kgp_pairs_allow_type(KgpItems *items, int role, KgpText type);
void kgp_pairs_add(KgpItems *items, KgpStemmer stemmer, const KgpLinkedDocument *document);
void kgp_pairs_finish(KgpItems *items);

/* Refuses now if that many more occurrences would not fit in memory. */
void kgp_pairs_expect(const KgpItems *items, double occurrences);

static inline KgpText kgp_pair_end(const KgpPairs *pairs, uint32_t item, int role)
{
    uint64_t key = pairs->numbering.keys.items[item];
    return kgp_dictionary_key(&pairs->entities, (uint32_t)(role == KGP_HEAD ? key >> 32 : key));
}

#endif
