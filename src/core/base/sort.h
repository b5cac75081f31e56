/* Sorting that can be cancelled, which qsort cannot, and searching in sorted ids. */
#ifndef KGP_SORT_H
#define KGP_SORT_H

#include <string.h>

#include "core/base/pool.h"

typedef int (*KgpCompare)(const void *context, uint32_t a, uint32_t b);

uint32_t *kgp_identity(KgpPool *pool, size_t count); /* 0, 1, 2, ... */
/* Stable. The pool lends scratch space. */
void kgp_sort_ids(KgpPool *pool, uint32_t *ids, size_t count, KgpCompare compare, const void *context);
void kgp_sort_keys(KgpPool *pool, uint64_t *keys, size_t count);
size_t kgp_unique_keys(uint64_t *sorted, size_t count); /* returns the new count */

/* Two ids as one key that sorts by the first. */
static inline uint64_t kgp_pair(uint32_t first, uint32_t second)
{
    return first * ((uint64_t)1 << 32) + second;
}

static inline uint32_t kgp_first(uint64_t pair)
{
    return (uint32_t)(pair >> 32);
}

static inline uint32_t kgp_second(uint64_t pair)
{
    return (uint32_t)pair;
}

/* A key that sorts as the value does. */
static inline uint32_t kgp_float_key(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

static inline float kgp_key_float(uint64_t key)
{
    uint32_t bits = key >> 31 ? (uint32_t)key & 0x7FFFFFFFU : ~(uint32_t)key;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* How many of the ascending ids are below the given one. */
static inline size_t kgp_lower_bound(const uint32_t *ids, size_t count, uint32_t id)
{
    size_t low = 0;
    while (count > 1) {
        size_t half = count / 2;
        low += ids[low + half - 1] < id ? half : 0;
        count -= half;
    }
    return low + (count == 1 && ids[low] < id);
}

static inline bool kgp_contains(const uint32_t *ids, size_t count, uint32_t id)
{
    size_t at = kgp_lower_bound(ids, count, id);
    return at < count && ids[at] == id;
}

#endif
