/* Numbers distinct 64-bit keys in order of first sight. Values belong in arrays of the caller's, indexed by number. */
#ifndef KGP_NUMBERING_H
#define KGP_NUMBERING_H

#include "core/base/pool.h"
#include "core/base/random.h"

/* For a zeroed one, set pool and it is ready. */
typedef struct KgpNumbering {
    KgpPool *pool;
    KgpKeys keys;    /* by number */
    uint32_t *slots; /* number + 1; 0 is free */
    size_t slot_count;
} KgpNumbering;

void kgp_numbering_expand(KgpNumbering *numbering);
void kgp_numbering_reserve(KgpNumbering *numbering, size_t count); /* so that it need not grow in steps */
void kgp_numbering_clear(KgpNumbering *numbering);                 /* keeps the memory */

static inline uint32_t *kgp_numbering_slot(const KgpNumbering *numbering, uint64_t key)
{
    for (size_t at = kgp_mix(key);; at++) {
        uint32_t *slot = &numbering->slots[at & (numbering->slot_count - 1)];
        if (*slot == 0 || numbering->keys.items[*slot - 1] == key)
            return slot;
    }
}

/* The key's number, or KGP_NONE. */
static inline uint32_t kgp_numbering_find(const KgpNumbering *numbering, uint64_t key)
{
    return numbering->slot_count ? *kgp_numbering_slot(numbering, key) - 1 : KGP_NONE;
}

/* The key's number, old or new. */
static inline uint32_t kgp_numbering_add(KgpNumbering *numbering, uint64_t key)
{
    if (numbering->keys.count >= numbering->slot_count / 2)
        kgp_numbering_expand(numbering);
    uint32_t *slot = kgp_numbering_slot(numbering, key);
    if (*slot == 0) {
        KGP_PUSH(numbering->pool, numbering->keys, key);
        *slot = (uint32_t)numbering->keys.count;
    }
    return *slot - 1;
}

#endif
