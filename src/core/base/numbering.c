#include "core/base/numbering.h"

#include <string.h>

#define MAX_KEYS 2000000000U

void kgp_numbering_expand(KgpNumbering *numbering)
{
    if (numbering->keys.count >= MAX_KEYS)
        kgp_fail(KGP_LIMIT, "There are more than %u distinct features.", MAX_KEYS);
    size_t count = KGP_MAX(numbering->slot_count * 2, 64);
    while (count <= 2 * numbering->keys.count) /* keys that were loaded have no slots yet */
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

void kgp_numbering_clear(KgpNumbering *numbering)
{
    if (numbering->keys.count)
        memset(numbering->slots, 0, numbering->slot_count * sizeof *numbering->slots);
    numbering->keys.count = 0;
}
