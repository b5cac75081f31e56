/* Triples of ids. */
#ifndef KGP_TRIPLES_H
#define KGP_TRIPLES_H

#include "core/base/pool.h"

#define KGP_MAX_TRIPLES 2000000000U /* both directions of each are numbered in 32 bits */

typedef struct KgpTriple {
    uint32_t head, relation, tail;
} KgpTriple;

typedef KGP_LIST(KgpTriple) KgpTriples;

/* A role is a relation as seen from one end: outward from the head, or inward to the tail. */
typedef enum KgpDirection { KGP_OUT, KGP_IN } KgpDirection;

static inline uint32_t kgp_role(uint32_t relation, KgpDirection direction)
{
    return 2 * relation + direction;
}

static inline uint32_t kgp_role_relation(uint32_t role)
{
    return role / 2;
}

static inline KgpDirection kgp_role_direction(uint32_t role)
{
    return (KgpDirection)(role % 2);
}

static inline uint32_t kgp_role_reversed(uint32_t role)
{
    return role ^ 1;
}

/* Which roles a caller wants. */
typedef struct KgpRoleFilter {
    uint32_t relation;  /* or KGP_NONE for all */
    uint32_t direction; /* likewise */
} KgpRoleFilter;

#define KGP_ALL_ROLES ((KgpRoleFilter){KGP_NONE, KGP_NONE})

static inline bool kgp_role_passes(KgpRoleFilter filter, uint32_t role)
{
    return (filter.relation == KGP_NONE || filter.relation == kgp_role_relation(role)) &&
           (filter.direction == KGP_NONE || filter.direction == kgp_role_direction(role));
}

void kgp_triples_add(KgpPool *pool, KgpTriples *triples, KgpTriple triple);
void kgp_triples_add_all(KgpPool *pool, KgpTriples *triples, const KgpTriples *more);
/* Orders them by relation, head and tail, and drops repeats. */
void kgp_triples_sort(KgpPool *pool, KgpTriples *triples, uint32_t relations);
bool kgp_triples_are_within(const KgpTriples *triples, uint32_t entities, uint32_t relations);
bool kgp_triples_are_sorted(const KgpTriples *triples, uint32_t entities, uint32_t relations); /* and within those */
bool kgp_triples_have(const KgpTriples *sorted, KgpTriple triple);

/* To flip a triple is to remove it if it is there, and otherwise to add it. Sorting cancels two flips of one triple. */
void kgp_flips_sort(KgpPool *pool, KgpTriples *flips, uint32_t relations);
void kgp_triples_flip(KgpPool *pool, KgpTriples *sorted, const KgpTriples *sorted_flips);

#endif
