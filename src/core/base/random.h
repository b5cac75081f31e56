/* Seeded randomness and integer hashing (SplitMix64). */
#ifndef KGP_RANDOM_H
#define KGP_RANDOM_H

#include "core/base/host.h"

typedef struct KgpRandom {
    uint64_t state;
} KgpRandom;

static inline uint64_t kgp_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

/* Streams of one seed are independent, so a task draws the same numbers on whichever thread it runs. */
static inline KgpRandom kgp_random(uint64_t seed, uint64_t stream)
{
    return (KgpRandom){kgp_mix(kgp_mix(seed + 1) + stream)};
}

static inline uint64_t kgp_random_bits(KgpRandom *random)
{
    return kgp_mix(random->state += 0x9E3779B97F4A7C15U);
}

static inline uint32_t kgp_random_below(KgpRandom *random, uint32_t bound)
{
    return (uint32_t)(((kgp_random_bits(random) >> 32) * bound) >> 32);
}

/* In [0, 1). */
static inline float kgp_random_unit(KgpRandom *random)
{
    return (float)(uint32_t)(kgp_random_bits(random) >> 40) * 0x1p-24F;
}

static inline void kgp_shuffle(KgpRandom *random, uint32_t *ids, uint32_t count)
{
    for (uint32_t i = count; i > 1; i--) {
        uint32_t j = kgp_random_below(random, i), id = ids[j];
        ids[j] = ids[i - 1];
        ids[i - 1] = id;
        kgp_poll_at(i);
    }
}

#endif
