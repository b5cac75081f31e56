/*
 * Deals triples to threads so that no two touch the same entity at once (Gemulla et al., 2011). A step under the margin
 * loss is so short that fetching its rows from another core's cache would cost more than the step.
 *
 * The entities are split at random into two parts for each thread. An epoch is a tournament in which every part meets
 * every other: in each round, a thread takes a pair of parts, with the triples between them and negatives from them.
 */
#ifndef KGP_STRATA_H
#define KGP_STRATA_H

#include "core/embed/hot_rows.h"
#include "core/graph/triples.h"

#define KGP_RUN 64 /* adjacent entities that stay together, since the processor fetches past the end of a row */

typedef struct KgpPart {
    const uint32_t *runs;
    uint32_t count;
} KgpPart;

typedef struct KgpStrata {
    uint32_t pairs; /* in a round */
    uint32_t runs, *shuffled;
    uint8_t *part_of; /* by run */
    const KgpRowView *entities;
    uint16_t *match_of; /* by two parts. A match's number is its round times pairs, plus its pair */
    const KgpTriples *given;
    /* The triples in as many slices as there are pairs, each slice in order of match. */
    KgpTriple *triples;
    size_t *ends; /* by slice and match */
} KgpStrata;

typedef struct KgpMatch {
    const uint8_t *part_of;
    uint32_t second; /* the second part's number */
    KgpPart parts[2];
} KgpMatch;

/* The threads that so much work can keep busy. */
uint32_t kgp_strata_pairs(size_t triples, uint32_t entities, int threads);
KgpStrata kgp_strata(KgpPool *pool, const KgpTriples *shuffled, const KgpRowView *entities, uint32_t pairs);
void kgp_deal_strata(KgpStrata *strata, KgpRandom *random); /* splits the entities anew */

static inline uint32_t kgp_strata_rounds(const KgpStrata *strata)
{
    return 2 * strata->pairs - 1;
}

KgpMatch kgp_match(const KgpStrata *strata, size_t number);
KgpTriples kgp_match_triples(const KgpStrata *strata, size_t number, uint32_t slice);

/*
 * Some entity of the same part, so that parts say nothing about which triples are true. It may be past the last one.
 */
static inline uint32_t kgp_draw_impostor(const KgpMatch *match, uint32_t answer, uint32_t bits)
{
    const KgpPart *part = &match->parts[match->part_of[answer / KGP_RUN] == match->second];
    const uint64_t place = (uint64_t)bits * part->count * KGP_RUN >> 32;
    return part->runs[place / KGP_RUN] * KGP_RUN + (uint32_t)place % KGP_RUN;
}

#endif
