#include "core/embed/strata.h"

#include "core/base/parallel.h"
#include "core/base/sort.h"

#define LEAST_MATCH_TRIPLES 2048 /* fewer are not worth waiting for the other threads */
#define LEAST_PART_ENTITIES 512  /* so that there are negatives to choose from */
#define MOST_PAIRS 64

uint32_t kgp_strata_pairs(size_t triples, uint32_t entities, int threads)
{
    uint32_t pairs = KGP_MIN(KGP_MIN((uint32_t)threads, MOST_PAIRS), entities / (2 * LEAST_PART_ENTITIES));
    while (pairs > 1 && (size_t)pairs * (2 * pairs - 1) * LEAST_MATCH_TRIPLES > triples)
        pairs--;
    return KGP_MAX(pairs, 1);
}

static size_t count_matches(const KgpStrata *strata)
{
    return (size_t)strata->pairs * kgp_strata_rounds(strata);
}

/* The last part stays where it is, and the others move round a circle. */
static uint32_t part_in(const KgpStrata *strata, size_t match, bool second)
{
    const uint32_t rounds = kgp_strata_rounds(strata), round = match / strata->pairs, pair = match % strata->pairs;
    if (second)
        return (round + pair) % rounds;
    return pair == 0 ? rounds : (round + rounds - pair) % rounds;
}

KgpStrata kgp_strata(KgpPool *pool, const KgpTriples *shuffled, const KgpRowView *entities, uint32_t pairs)
{
    const uint32_t runs = (uint32_t)kgp_blocks(entities->shared.rows, KGP_RUN), parts = 2 * pairs;
    KgpStrata strata = {pairs,
                        runs,
                        kgp_identity(pool, runs),
                        KGP_NEW(pool, uint8_t, runs),
                        entities,
                        KGP_NEW(pool, uint16_t, (size_t)parts * parts),
                        shuffled,
                        KGP_NEW(pool, KgpTriple, shuffled->count)};
    strata.ends = KGP_NEW(pool, size_t, pairs * count_matches(&strata));
    for (size_t match = 0; match < count_matches(&strata); match++) {
        const uint32_t a = part_in(&strata, match, false), b = part_in(&strata, match, true);
        strata.match_of[a * parts + b] = strata.match_of[b * parts + a] = (uint16_t)match;
    }
    return strata;
}

static size_t slice_start(const KgpStrata *strata, size_t slice)
{
    return slice * strata->given->count / strata->pairs;
}

/* Each thread has its own copy of a hub, so a hub's triples go wherever their other ends do, and crowd no match. */
static uint32_t match_for(const KgpStrata *strata, size_t number)
{
    const KgpTriple triple = strata->given->items[number];
    const uint32_t parts = 2 * strata->pairs, luck = (uint32_t)number * 0x9E3779B1U;
    const bool head_is_free = kgp_is_hot(strata->entities, triple.head),
               tail_is_free = kgp_is_hot(strata->entities, triple.tail);
    uint32_t a = strata->part_of[(head_is_free ? triple.tail : triple.head) / KGP_RUN];
    a = head_is_free && tail_is_free ? (luck & 0xFFFF) * parts >> 16 : a;
    uint32_t b = strata->part_of[triple.tail / KGP_RUN], any = (luck >> 16) * (parts - 1) >> 16;
    any += any >= a;
    b = (head_is_free | tail_is_free | (a == b)) ? any : b;
    return strata->match_of[a * parts + b];
}

static void deal_slice(void *argument, size_t slice, int worker)
{
    const KgpStrata *strata = argument;
    const size_t matches = count_matches(strata), first = slice_start(strata, slice),
                 end = slice_start(strata, slice + 1);
    size_t next[MOST_PAIRS * (2 * MOST_PAIRS - 1)];
    memset(next, 0, matches * sizeof *next);
    for (size_t i = first; i < end; kgp_poll_at(i++))
        next[match_for(strata, i)]++;
    for (size_t match = 0, start = first; match < matches; match++) {
        const size_t count = next[match];
        next[match] = start;
        start += count;
    }
    for (size_t i = first; i < end; kgp_poll_at(i++))
        strata->triples[next[match_for(strata, i)]++] = strata->given->items[i];
    memcpy(strata->ends + slice * matches, next, matches * sizeof *next);
}

static KgpPart part(const KgpStrata *strata, size_t number)
{
    const size_t parts = 2 * (size_t)strata->pairs, first = number * strata->runs / parts;
    return (KgpPart){strata->shuffled + first, (uint32_t)((number + 1) * strata->runs / parts - first)};
}

void kgp_deal_strata(KgpStrata *strata, KgpRandom *random)
{
    kgp_shuffle(random, strata->shuffled, strata->runs);
    for (uint32_t number = 0; number < 2 * strata->pairs; number++)
        for (KgpPart own = part(strata, number); own.count > 0; own.count--)
            strata->part_of[*own.runs++] = (uint8_t)number;
    kgp_parallel((int)strata->pairs, strata->pairs, deal_slice, strata);
}

KgpMatch kgp_match(const KgpStrata *strata, size_t number)
{
    const uint32_t second = part_in(strata, number, true);
    return (KgpMatch){strata->part_of, second, {part(strata, part_in(strata, number, false)), part(strata, second)}};
}

KgpTriples kgp_match_triples(const KgpStrata *strata, size_t number, uint32_t slice)
{
    const size_t at = slice * count_matches(strata) + number, start = at ? strata->ends[at - 1] : 0;
    return (KgpTriples){strata->triples + start, strata->ends[at] - start};
}
