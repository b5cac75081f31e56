#include "core/recall/census.h"

#define FIRST_BUCKET_BITS 7
#define MOST_PER_FOUR_BUCKETS 19 /* fuller, too many lookups go on to the next bucket */

KgpCensus kgp_census(KgpPool *pool)
{
    KgpCensus census = {pool, KGP_NEW(pool, KgpBucket, 1U << FIRST_BUCKET_BITS), 64 - FIRST_BUCKET_BITS};
    KGP_PUSH(pool, census.keys, 0);
    return census;
}

static size_t count_buckets(const KgpCensus *census)
{
    return (UINT64_MAX >> census->shift) + 1;
}

static void place(const KgpCensus *census, uint64_t slot)
{
    for (size_t at = slot >> census->shift;; at++) {
        uint64_t *slots = census->buckets[at & (count_buckets(census) - 1)].slots;
        int used = 0;
        for (int i = 0; i < KGP_BUCKET_SLOTS; i++)
            used += slots[i] != 0;
        if (used < KGP_BUCKET_SLOTS) {
            slots[used] = slot;
            return;
        }
    }
}

/* A bucket is the top bits of the hash, so both tables are gone through in order. */
static void expand(KgpCensus *census)
{
    const KgpCensus old = *census;
    census->buckets = KGP_NEW(census->pool, KgpBucket, 2 * count_buckets(&old));
    census->shift--;
    for (size_t at = 0; at < count_buckets(&old); kgp_poll_at(at++))
        for (int i = 0; i < KGP_BUCKET_SLOTS && old.buckets[at].slots[i]; i++)
            place(census, old.buckets[at].slots[i]);
    kgp_free(old.buckets);
}

uint32_t kgp_census_insert(KgpCensus *census, uint64_t key)
{
    uint32_t number = (uint32_t)census->keys.count;
    if (number > count_buckets(census) / 4 * MOST_PER_FOUR_BUCKETS)
        expand(census);
    place(census, kgp_census_hash(key) | number);
    KGP_PUSH(census->pool, census->keys, key);
    return number;
}
