#include "core/recall/background.h"

#include "core/base/sort.h"
#include "core/recall/pair_features.h"

/* These keep a pair of hubs as cheap as any other. */
#define MAX_ROLES 64
#define MAX_LINKS 8 /* between two entities */
#define MAX_NEIGHBOURS_TRIED 100

#define ANY_SYMBOL 0x616E79 /* stands for any link or path */

KgpBackground *kgp_background(KgpPool *pool)
{
    KgpBackground *background = KGP_NEW(pool, KgpBackground, 1);
    *background = (KgpBackground){pool, kgp_dictionary(pool), kgp_dictionary(pool)};
    return background;
}

void kgp_background_add(KgpBackground *background, KgpText head, KgpText relation, KgpText tail)
{
    KgpTriple triple = {.head = kgp_dictionary_add(&background->entities, head)};
    triple.relation = relation.bytes ? 1 + kgp_dictionary_add(&background->relations, relation) : 0;
    triple.tail = kgp_dictionary_add(&background->entities, tail);
    kgp_triples_add(background->pool, &background->triples, triple);
}

/* A link is a triple as seen from one end, numbered as roles are. */
static uint32_t end_of(const KgpBackground *background, uint32_t link)
{
    KgpTriple triple = background->triples.items[link / 2];
    return link % 2 ? triple.tail : triple.head;
}

static uint32_t role_of(const KgpBackground *background, uint32_t link)
{
    return kgp_role(background->triples.items[link / 2].relation, link % 2);
}

void kgp_background_finish(KgpBackground *background)
{
    KgpPool *pool = background->pool;
    const uint32_t links = 2 * (uint32_t)background->triples.count,
                   entities = kgp_dictionary_count(&background->entities);
    uint64_t *by_other = KGP_NEW(pool, uint64_t, links), *pairs = KGP_NEW(pool, uint64_t, links);
    for (uint32_t link = 0; link < links; kgp_poll_at(link++)) {
        by_other[link] = kgp_pair(end_of(background, link ^ 1), link);
        pairs[link] = kgp_pair(end_of(background, link), role_of(background, link));
    }
    background->roles = kgp_sparse_from_pairs(pool, pairs, links, entities, true);
    kgp_sort_keys(pool, by_other, links);
    for (uint32_t place = 0; place < links; kgp_poll_at(place++))
        pairs[place] = kgp_pair(end_of(background, kgp_second(by_other[place])), place);
    background->neighbours = kgp_sparse_from_pairs(pool, pairs, links, entities, false);
    background->link_roles = KGP_NEW(pool, uint32_t, links);
    for (uint32_t i = 0; i < links; kgp_poll_at(i++)) {
        uint64_t link = by_other[background->neighbours.ids.items[i]];
        background->neighbours.ids.items[i] = kgp_first(link);
        background->link_roles[i] = role_of(background, kgp_second(link));
    }
    kgp_free(by_other);
    kgp_free(pairs);
    kgp_free(background->triples.items);
    background->triples = (KgpTriples){0};
}

/* The reviewed relation's role for an end. */
static uint32_t own_role(int end)
{
    return kgp_role(0, end == KGP_HEAD ? KGP_OUT : KGP_IN);
}

void kgp_draft_known_end(KgpFeatureDraft *draft, const KgpBackground *background, uint32_t entity, int end)
{
    if (entity == KGP_NONE)
        return;
    KgpSparseRow roles = kgp_sparse_row(&background->roles, entity);
    size_t degree = 0;
    for (size_t i = 0; i < KGP_MIN(roles.count, MAX_ROLES); i++) {
        if (roles.ids[i] == own_role(end))
            continue;
        kgp_draft_add(draft, KGP_ROLE_BLOCK, kgp_join((uint64_t)end, roles.ids[i]), 1);
        degree += (size_t)roles.values[i];
    }
    for (uint64_t least = 1; least <= degree; least *= 3)
        kgp_draft_add(draft, KGP_DEGREE_BLOCK, kgp_join((uint64_t)end, least), 1);
}

/* The roles that an entity has towards another. */
static KgpSparseRow find_links(const KgpBackground *background, uint32_t entity, uint32_t other)
{
    KgpSparseRow neighbours = kgp_sparse_row(&background->neighbours, entity);
    size_t first = kgp_lower_bound(neighbours.ids, neighbours.count, other), end = first;
    while (end < neighbours.count && neighbours.ids[end] == other)
        end++;
    return (KgpSparseRow){background->link_roles + kgp_sparse_start(&background->neighbours, entity) + first, NULL,
                          end - first};
}

/* Through a third entity, as in "born in a town that lies in". */
static void draft_paths(KgpFeatureDraft *draft, const KgpBackground *background, const uint32_t entities[KGP_ROLES])
{
    const KgpSparse *neighbours = &background->neighbours;
    const int near =
        kgp_sparse_row(neighbours, entities[KGP_TAIL]).count < kgp_sparse_row(neighbours, entities[KGP_HEAD]).count;
    const KgpSparseRow thirds = kgp_sparse_row(neighbours, entities[near]);
    for (size_t i = 0; i < KGP_MIN(thirds.count, MAX_NEIGHBOURS_TRIED); i++) {
        if (thirds.ids[i] == entities[KGP_HEAD] || thirds.ids[i] == entities[KGP_TAIL])
            continue;
        KgpSparseRow links = find_links(background, entities[!near], thirds.ids[i]);
        for (size_t j = 0; j < KGP_MIN(links.count, MAX_LINKS); j++) {
            uint32_t roles[KGP_ROLES];
            roles[near] = background->link_roles[kgp_sparse_start(neighbours, entities[near]) + i];
            roles[!near] = links.ids[j];
            kgp_draft_add(draft, KGP_TWO_STEP_BLOCK, kgp_join(kgp_mix(roles[KGP_HEAD] + 1), roles[KGP_TAIL]), 1);
            kgp_draft_add(draft, KGP_TWO_STEP_BLOCK, kgp_mix(ANY_SYMBOL), 0.5F);
        }
    }
}

/* How many triples of the reviewed relation have the entity at that end. */
static size_t count_own(const KgpBackground *background, uint32_t entity, int end)
{
    KgpSparseRow roles = entity == KGP_NONE ? (KgpSparseRow){0} : kgp_sparse_row(&background->roles, entity);
    size_t at = kgp_lower_bound(roles.ids, KGP_MIN(roles.count, KGP_ROLES), own_role(end));
    return at < roles.count && roles.ids[at] == own_role(end) ? (size_t)roles.values[at] : 0;
}

bool kgp_draft_known_links(KgpFeatureDraft *draft, const KgpBackground *background, const uint32_t entities[KGP_ROLES])
{
    bool known = false;
    if (entities[KGP_HEAD] != KGP_NONE && entities[KGP_TAIL] != KGP_NONE) {
        KgpSparseRow links = find_links(background, entities[KGP_HEAD], entities[KGP_TAIL]);
        for (size_t i = 0; i < links.count; i++) {
            known |= links.ids[i] == own_role(KGP_HEAD);
            if (links.ids[i] == own_role(KGP_HEAD))
                continue;
            kgp_draft_add(draft, KGP_LINK_BLOCK, kgp_join(0, links.ids[i]), 1);
            kgp_draft_add(draft, KGP_LINK_BLOCK, kgp_mix(ANY_SYMBOL), 0.5F);
        }
        draft_paths(draft, background, entities);
    }
    for (int end = 0; end < KGP_ROLES; end++)
        for (uint64_t least = 1, count = count_own(background, entities[end], end) - known; least <= count; least *= 3)
            kgp_draft_add(draft, end == KGP_HEAD ? KGP_HEAD_COUNT_BLOCK : KGP_TAIL_COUNT_BLOCK, kgp_mix(least), 1);
    return known;
}
