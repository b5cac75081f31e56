#include "core/graph/triples.h"

#include "core/base/sort.h"
#include "core/graph/splice.h"

static void check_count(size_t count)
{
    if (count > KGP_MAX_TRIPLES)
        kgp_fail(KGP_LIMIT, "There are more than %u triples.", KGP_MAX_TRIPLES);
}

void kgp_triples_add(KgpPool *pool, KgpTriples *triples, KgpTriple triple)
{
    check_count(triples->count + 1);
    KGP_PUSH(pool, *triples, triple);
}

static size_t cancel_pairs(uint64_t *sorted, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept > 0 && sorted[kept - 1] == sorted[i])
            kept--;
        else
            sorted[kept++] = sorted[i];
    return kept;
}

static void sort_triples(KgpPool *pool, KgpTriples *triples, uint32_t relations, size_t (*thin)(uint64_t *, size_t))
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
        size_t count = thin(ends + start, next[relation] - start);
        for (size_t i = start; i < start + count; i++)
            triples->items[triples->count++] = (KgpTriple){kgp_first(ends[i]), relation, kgp_second(ends[i])};
        kgp_poll();
    }
    kgp_free(ends);
    kgp_free(next);
}

void kgp_triples_sort(KgpPool *pool, KgpTriples *triples, uint32_t relations)
{
    sort_triples(pool, triples, relations, kgp_unique_keys);
}

void kgp_flips_sort(KgpPool *pool, KgpTriples *flips, uint32_t relations)
{
    sort_triples(pool, flips, relations, cancel_pairs);
}

static bool comes_before(KgpTriple a, KgpTriple b)
{
    return a.relation != b.relation ? a.relation < b.relation : kgp_pair(a.head, a.tail) < kgp_pair(b.head, b.tail);
}

bool kgp_triples_are_within(const KgpTriples *triples, uint32_t entities, uint32_t relations)
{
    for (size_t i = 0; i < triples->count; i++) {
        KgpTriple triple = triples->items[i];
        if (triple.head >= entities || triple.tail >= entities || triple.relation >= relations)
            return false;
        kgp_poll_at(i);
    }
    return triples->count <= KGP_MAX_TRIPLES;
}

bool kgp_triples_are_sorted(const KgpTriples *triples, uint32_t entities, uint32_t relations)
{
    for (size_t i = 1; i < triples->count; i++) {
        if (!comes_before(triples->items[i - 1], triples->items[i]))
            return false;
        kgp_poll_at(i);
    }
    return kgp_triples_are_within(triples, entities, relations);
}

/* Removes the triple if it is there, and otherwise adds it. */
static KgpCut cut_for(const KgpTriples *sorted, KgpTriple triple)
{
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (comes_before(sorted->items[middle], triple))
            low = middle + 1;
        else
            high = middle;
    }
    bool present = low < sorted->count && !comes_before(triple, sorted->items[low]);
    return (KgpCut){low, present, !present};
}

bool kgp_triples_have(const KgpTriples *sorted, KgpTriple triple)
{
    return cut_for(sorted, triple).removed;
}

void kgp_triples_flip(KgpPool *pool, KgpTriples *sorted, const KgpTriples *flips)
{
    KgpCuts cuts = {KGP_NEW(pool, KgpCut, flips->count), flips->count};
    KgpTriple *added = KGP_NEW(pool, KgpTriple, flips->count);
    for (size_t i = 0, count = 0; i < flips->count; count += cuts.items[i++].added) {
        cuts.items[i] = cut_for(sorted, flips->items[i]);
        added[count] = flips->items[i];
        kgp_poll_at(i);
    }
    KGP_SPLICE(pool, *sorted, &cuts, added);
    check_count(sorted->count);
    kgp_free(added);
    kgp_free(cuts.items);
}

void kgp_triples_add_all(KgpPool *pool, KgpTriples *triples, const KgpTriples *more)
{
    for (size_t i = 0; i < more->count; i++)
        kgp_triples_add(pool, triples, more->items[i]);
}
