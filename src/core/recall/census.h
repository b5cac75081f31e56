/*
 * Counts the rows that each feature occurs in. With millions of features every lookup misses the cache, and that is
 * most of the time that a large review takes to start. So unlike KgpNumbering, this table holds all it knows in the
 * slot.
 */
#ifndef KGP_CENSUS_H
#define KGP_CENSUS_H

#include "core/base/pool.h"

#define KGP_CENSUS_MAX 0xFFFFFFU /* of number, place and rows */
#define KGP_CENSUS_SHIFT 8       /* a key is a hash whose low byte is zero */

typedef struct __attribute__((packed, aligned(16))) KgpSighting {
    uint64_t high_key : 56;
    uint64_t number : 24; /* in order of first sight */
    uint64_t place : 24;  /* the caller's: where its latest row has the feature */
    uint64_t rows : 24;   /* the caller's; 0 marks a free slot, so a new feature needs it raised at once */
} KgpSighting;

typedef struct KgpCensus {
    KgpPool *pool;
    KgpSighting *slots;
    size_t mask;
    uint32_t count;
} KgpCensus;

KgpCensus kgp_census(KgpPool *pool);
KgpSighting *kgp_census_insert(KgpCensus *census, uint64_t key);
KgpSighting *kgp_census_close(KgpCensus *census); /* frees the table, and returns the sightings by number */

static inline uint64_t kgp_sighting_key(const KgpSighting *sighting)
{
    return (uint64_t)sighting->high_key << KGP_CENSUS_SHIFT;
}

static inline void kgp_census_prefetch(const KgpCensus *census, uint64_t key)
{
    __builtin_prefetch(&census->slots[key >> KGP_CENSUS_SHIFT & census->mask]);
}

/* The key's slot, or the free one where it belongs. */
static inline KgpSighting *kgp_census_slot(const KgpCensus *census, uint64_t key)
{
    for (size_t at = key >> KGP_CENSUS_SHIFT;; at++) {
        KgpSighting *slot = &census->slots[at & census->mask];
        if (kgp_sighting_key(slot) == key || slot->rows == 0)
            return slot;
    }
}

/* NULL for a new key when there are that many already. */
static inline KgpSighting *kgp_census_admit(KgpCensus *census, uint64_t key, uint32_t most)
{
    KgpSighting *slot = kgp_census_slot(census, key);
    return slot->rows ? slot : census->count < most ? kgp_census_insert(census, key) : NULL;
}

#endif
