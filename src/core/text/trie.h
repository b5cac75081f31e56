/* A trie of phrases, which are sequences of ids: finds every phrase that starts at a place in a text. */
#ifndef KGP_TRIE_H
#define KGP_TRIE_H

#include "core/base/numbering.h"
#include "core/base/sort.h"
#include "core/numeric/sparse.h"

#define KGP_MAX_PHRASE_WORDS 64
#define KGP_TRIE_ROOT KGP_NONE

/* For a zeroed one, set nodes.pool and it is ready to add to. */
typedef struct KgpTrie {
    KgpNumbering nodes; /* pairs of a node and the next id */
    KgpKeys pending;    /* pairs of a node and a value, until finished */
    KgpSparse values;   /* node → the values of the phrases that end there, ascending */
} KgpTrie;

/* To add a phrase, extend from KGP_TRIE_ROOT by each id, then mark the last node. */
static inline uint32_t kgp_trie_extend(KgpTrie *trie, uint32_t node, uint32_t id)
{
    return kgp_numbering_add(&trie->nodes, kgp_pair(node, id));
}

static inline void kgp_trie_mark(KgpTrie *trie, uint32_t node, uint32_t value)
{
    KGP_PUSH(trie->nodes.pool, trie->pending, kgp_pair(node, value));
}

static inline void kgp_trie_finish(KgpTrie *trie)
{
    trie->values = kgp_sparse_from_pairs(trie->nodes.pool, trie->pending.items, trie->pending.count,
                                         (uint32_t)trie->nodes.keys.count, false);
    kgp_free(trie->pending.items);
    trie->pending = (KgpKeys){0};
}

/* KGP_NONE if no phrase goes on that way. */
static inline uint32_t kgp_trie_follow(const KgpTrie *trie, uint32_t node, uint32_t id)
{
    return kgp_numbering_find(&trie->nodes, kgp_pair(node, id));
}

#endif
