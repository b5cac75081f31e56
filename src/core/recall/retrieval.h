/* Retrieval: what a review's query and keywords say about its items, before any judgement. */
#ifndef KGP_RETRIEVAL_H
#define KGP_RETRIEVAL_H

#include "core/recall/items.h"

typedef struct KgpRetrieval {
    KgpPool *pool; /* its own, a child of the one given */
    KgpText text;
    KgpSparse row; /* one: the features of an item that matches well */
    float *hits;   /* by item, from 0 to about 1; NULL where the query itself is the first example */
} KgpRetrieval;

KgpRetrieval *kgp_retrieve(KgpPool *parent, const KgpItems *items, KgpStemmer stemmer, KgpText text, int threads);

/* By item: above 0 where it has one of the text's words, stop words aside. */
float *kgp_find_words(KgpPool *pool, const KgpItems *items, KgpStemmer stemmer, KgpText text, int threads);

#endif
