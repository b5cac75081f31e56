/*
 * Sorts entities by whether their loss for a query is surely below a bar, surely above it, or too close to call. Only
 * the last need their exact loss, so ranks and top lists are exact although the sieve is not.
 *
 * It is fastest on a copy of the vectors in bytes, which the processor multiplies two to four times as fast as floats.
 * With q' and e' for the rounded vectors, the error of their inner product is at most |q - q'| |e| + |q'| |e - e'|.
 */
#ifndef KGP_SIEVE_H
#define KGP_SIEVE_H

#include "core/embed/sieve_steps.h"

/* Sets space->coarse, unless the metric or the processor has no use for it. */
void kgp_coarsen(KgpPool *pool, KgpSpace *space);

typedef struct KgpSieve {
    const KgpSpace *space;
    KgpMatrix queries;
    KgpCoarseQuery *coarse; /* by query, if the space has its copy in bytes */
    KgpMatrix losses; /* otherwise a tile of scratch space, so such a sieve serves one thread. It needs OpenBLAS */
} KgpSieve;

KgpSieve kgp_sieve(KgpPool *pool, const KgpSpace *space, KgpMatrix queries);

/* Some queries against the tile of entities that starts at first. Their bars come from kgp_space_rounding. */
void kgp_sift(const KgpSieve *sieve, uint32_t first_query, uint32_t count, const KgpInterval *bars, uint32_t first,
              KgpSifted *results);

/* Most words are empty, and plain x86-64 has no instruction for this. */
static inline uint32_t kgp_count_bits(uint64_t bits)
{
    return bits ? (uint32_t)__builtin_popcountll(bits) : 0;
}

/* Removes the lowest bit of a word that has one, and returns its number. */
static inline uint32_t kgp_take_bit(uint64_t *bits)
{
    const uint32_t number = (uint32_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return number;
}

#endif
