#include "core/base/numbering.h"

#include <string.h>

#define MAX_KEYS 2000000000U

static void make_slots(KgpNumbering *numbering, size_t keys, size_t count)
{
    if (keys >= MAX_KEYS)
        kgp_fail(KGP_LIMIT, "There are more than %u distinct features.", MAX_KEYS);
    while (count <= 2 * keys) /* keys that were loaded have no slots yet */
        count *= 2;
    uint32_t *slots = KGP_NEW(numbering->pool, uint32_t, count);
    kgp_free(numbering->slots);
    numbering->slots = slots;
    numbering->slot_count = count;
    for (size_t i = 0; i < numbering->keys.count; i++) {
        *kgp_numbering_slot(numbering, numbering->keys.items[i]) = (uint32_t)i + 1;
        kgp_poll_at(i);
    }
}

void kgp_numbering_expand(KgpNumbering *numbering)
{
    make_slots(numbering, numbering->keys.count, KGP_MAX(numbering->slot_count * 2, 64));
}

void kgp_numbering_reserve(KgpNumbering *numbering, size_t count)
{
    KGP_RESERVE(numbering->pool, numbering->keys, count);
    make_slots(numbering, KGP_MAX(count, numbering->keys.count), KGP_MAX(numbering->slot_count, 64));
}

void kgp_numbering_clear(KgpNumbering *numbering)
{
    if (numbering->keys.count)
        memset(numbering->slots, 0, numbering->slot_count * sizeof *numbering->slots);
    numbering->keys.count = 0;
}
