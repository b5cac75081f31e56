/*
 * Numbers the features of a review, from 1 in order of first sight. With millions of features nearly every lookup
 * misses the cache, and whether it finds its key is a coin toss. So unlike in KgpNumbering, a lookup reads one cache
 * line and has no branch to mispredict. The price is that a key is known by a hash of 40 bits: among a million features
 * two may share a number, which no ranking notices.
 */
#ifndef KGP_CENSUS_H
#define KGP_CENSUS_H

#include "core/base/pool.h"
#include "core/recall/packed.h"

#define KGP_BUCKET_SLOTS 8

/* A slot holds the hash above the number. They fill up in order, and 0 is free. */
typedef struct KgpBucket {
    uint64_t slots[KGP_BUCKET_SLOTS];
} KgpBucket;

typedef struct KgpCensus {
    KgpPool *pool;
    KgpBucket *buckets;
    unsigned shift; /* from a hash to its bucket */
    KgpKeys keys;   /* by number */
} KgpCensus;

KgpCensus kgp_census(KgpPool *pool);
uint32_t kgp_census_insert(KgpCensus *census, uint64_t key); /* a new key, while there are numbers left */

static inline uint64_t kgp_census_hash(uint64_t key)
{
    return KGP_MAX(key * 0x9E3779B97F4A7C15U >> KGP_PACKED_BITS, 1) << KGP_PACKED_BITS;
}

static inline void kgp_census_prefetch(const KgpCensus *census, uint64_t key)
{
    __builtin_prefetch(&census->buckets[kgp_census_hash(key) >> census->shift]);
}

/* The key's number, or 0. */
static inline uint32_t kgp_census_find(const KgpCensus *census, uint64_t key)
{
    const uint64_t hash = kgp_census_hash(key);
    for (size_t at = hash >> census->shift;; at = (at + 1) & UINT64_MAX >> census->shift) {
        const uint64_t *slots = census->buckets[at].slots;
        uint64_t nearest = UINT64_MAX;
        for (int i = 0; i < KGP_BUCKET_SLOTS; i++)
            nearest = KGP_MIN(nearest, slots[i] ^ hash);
        uint64_t found = -(uint64_t)(nearest <= KGP_PACKED_COLUMNS);
        if ((slots[KGP_BUCKET_SLOTS - 1] & ~found) == 0)
            return (uint32_t)(nearest & found);
    }
}

#endif
