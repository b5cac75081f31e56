#include "core/graph/triples.h"

#include "core/base/sort.h"

void kgp_triples_add(KgpPool *pool, KgpTriples *triples, KgpTriple triple)
{
    if (triples->count >= KGP_MAX_TRIPLES)
        kgp_fail(KGP_LIMIT, "There are more than %u triples.", KGP_MAX_TRIPLES);
    KGP_PUSH(pool, *triples, triple);
}

void kgp_triples_sort(KgpPool *pool, KgpTriples *triples, uint32_t relations)
{
    size_t *next = KGP_NEW(pool, size_t, (size_t)relations + 1);
    uint64_t *ends = KGP_NEW(pool, uint64_t, triples->count);
    for (size_t i = 0; i < triples->count; i++)
        next[triples->items[i].relation + 1]++;
    for (uint32_t relation = 1; relation < relations; relation++)
        next[relation] += next[relation - 1];
    for (size_t i = 0; i < triples->count; i++) {
        ends[next[triples->items[i].relation]++] = kgp_pair(triples->items[i].head, triples->items[i].tail);
        kgp_poll_at(i);
    }

    triples->count = 0;
    for (uint32_t relation = 0; relation < relations; relation++) {
        size_t start = relation ? next[relation - 1] : 0;
        kgp_sort_keys(pool, ends + start, next[relation] - start);
        size_t count = kgp_unique_keys(ends + start, next[relation] - start);
        for (size_t i = start; i < start + count; i++)
            triples->items[triples->count++] = (KgpTriple){kgp_first(ends[i]), relation, kgp_second(ends[i])};
        kgp_poll();
    }
    kgp_free(ends);
    kgp_free(next);
}

bool kgp_triples_are_sorted(const KgpTriples *triples, uint32_t entities, uint32_t relations)
{
    for (size_t i = 0; i < triples->count; i++) {
        KgpTriple now = triples->items[i], before = triples->items[i - (i > 0)];
        if (now.head >= entities || now.tail >= entities || now.relation >= relations)
            return false;
        bool later = now.relation != before.relation
                         ? now.relation > before.relation
                         : kgp_pair(now.head, now.tail) > kgp_pair(before.head, before.tail);
        if (i > 0 && !later)
            return false;
        kgp_poll_at(i);
    }
    return triples->count <= KGP_MAX_TRIPLES;
}
