#include "core/base/sort.h"

#include <string.h>

#define INSERTION_LIMIT 48
#define RADIX 256

uint32_t *kgp_identity(KgpPool *pool, size_t count)
{
    uint32_t *ids = KGP_NEW(pool, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = (uint32_t)i;
    return ids;
}

static void merge_sort(uint32_t *ids, uint32_t *spare, size_t count, KgpCompare compare, const void *context)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    merge_sort(ids, spare, half, compare, context);
    merge_sort(ids + half, spare, count - half, compare, context);
    if (count > 1024)
        kgp_poll();
    if (compare(context, ids[half - 1], ids[half]) <= 0)
        return;
    memcpy(spare, ids, half * sizeof *ids);
    for (size_t left = 0, right = half, to = 0; left < half; to++) {
        ids[to] = right < count && compare(context, spare[left], ids[right]) > 0 ? ids[right++] : spare[left++];
        kgp_poll_at(to);
    }
}

void kgp_sort_ids(KgpPool *pool, uint32_t *ids, size_t count, KgpCompare compare, const void *context)
{
    uint32_t *spare = KGP_NEW(pool, uint32_t, count / 2);
    merge_sort(ids, spare, count, compare, context);
    kgp_free(spare);
}

static void insertion_sort(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void radix_pass(const uint64_t *from, uint64_t *to, size_t count, int shift)
{
    size_t next[RADIX + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[(from[i] >> shift) % RADIX + 1]++;
    for (int digit = 1; digit < RADIX; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++) {
        to[next[(from[i] >> shift) % RADIX]++] = from[i];
        kgp_poll_at(i);
    }
}

void kgp_sort_keys(KgpPool *pool, uint64_t *keys, size_t count)
{
    if (count <= INSERTION_LIMIT) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= keys[i] ^ keys[0];
    uint64_t *spare = KGP_NEW(pool, uint64_t, count), *from = keys, *to = spare;
    for (int shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift) % RADIX == 0)
            continue;
        radix_pass(from, to, count, shift);
        uint64_t *swap = from;
        from = to;
        to = swap;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *keys);
    kgp_free(spare);
}

size_t kgp_unique_keys(uint64_t *sorted, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || sorted[i] != sorted[kept - 1])
            sorted[kept++] = sorted[i];
    return kept;
}
