/*
 * What a review ranks: documents (documents.h) or ordered entity pairs (pairs.h), numbered from 0. The review loop sees
 * either through one table of functions. Items are a function of the texts and the recipe alone, never of judgements.
 */
#ifndef KGP_ITEMS_H
#define KGP_ITEMS_H

#include "core/recall/features.h"
#include "core/recall/strategy.h"
#include "core/recall/vocabulary.h"
#include "core/text/trie.h"

typedef struct KgpItems KgpItems;

typedef struct KgpItemKind {
    void (*write_key)(const KgpItems *items, uint32_t item, KgpPool *pool, KgpBytes *key); /* appends */
    uint32_t (*find)(const KgpItems *items, KgpText key);                                  /* or KGP_NONE */
    void (*score)(const KgpItems *items, const float *weights, KgpPool *scratch, int threads, float *scores);
    /* Adds the item's features to the open row. A column may repeat. */
    void (*copy)(const KgpItems *items, uint32_t item, KgpSparse *to);
    /* The features of an item that would match the text well. NULL if they are just its words as keywords. */
    void (*draft_query)(KgpFeatureDraft *draft, const KgpVocabulary *vocabulary, KgpSparseRow tokens);
    /* The features through which a keyword makes an item a hit. */
    void (*draft_keyword)(KgpFeatureDraft *draft, const KgpWord *word);
    /* Saves, or loads and checks, what only this kind has. It sets the count. */
    void (*archive)(const KgpArchive *archive, KgpItems *items);
} KgpItemKind;

struct KgpItems {
    KgpPool *pool;
    const KgpItemKind *kind;
    KgpRecipe recipe;
    uint32_t count;
    KgpVocabulary vocabulary;
    KgpTrie pool_keywords;   /* as terms. Under KGP_KEYWORD_POOL, an item needs one of them */
    KgpDictionary documents; /* the keys of those that gave items */
    KgpFeatures features;
    struct KgpPairs *pairs; /* NULL for documents */
};

/* A block, and the group that switches it off. */
typedef struct KgpGroupedBlock {
    KgpFeatureGroup group;
    KgpFeatureBlock block;
} KgpGroupedBlock;

KgpItems *kgp_items_create(KgpPool *pool, const KgpItemKind *kind, const KgpRecipe *recipe,
                           const KgpGroupedBlock *blocks, size_t block_count);
/* To load, pass empty items of the same kind and recipe. */
void kgp_archive_items(const KgpArchive *archive, KgpItems *items);
/* Under KGP_KEYWORD_POOL, once, before the first document. */
void kgp_items_set_pool(KgpItems *items, KgpStemmer stemmer, const KgpStrings *keywords);
/* Whether the strategy lets a passage with these tokens give an item. */
bool kgp_items_admit(const KgpItems *items, const KgpToken *tokens, size_t count);

#endif
