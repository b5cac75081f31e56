/*
 * Each triple gives two edges, one at each end. An edge at entity e says "holder has the fact (role, e)". Placing the
 * edges role by role leaves every entity's edges sorted, so the whole index is built without a comparison.
 */
#include "core/graph/graph.h"

#include "core/graph/splice.h"

typedef struct Edges {
    uint64_t *next; /* by entity: where its next edge goes, and in the end where its edges stop */
    uint32_t *holder, *role;
} Edges;

static void place_role(Edges *edges, const KgpTriple *triples, size_t count, uint32_t role)
{
    bool outward = kgp_role_direction(role) == KGP_OUT;
    for (size_t i = 0; i < count; i++) {
        uint64_t at = edges->next[outward ? triples[i].tail : triples[i].head]++;
        edges->holder[at] = outward ? triples[i].head : triples[i].tail;
        edges->role[at] = role;
        kgp_poll_at(i);
    }
}

static void place_edges(KgpGraph *graph, Edges *edges, const KgpTriples *triples)
{
    for (size_t i = 0; i < triples->count; i++) {
        graph->degrees[triples->items[i].head]++;
        graph->degrees[triples->items[i].tail]++;
        graph->relation_triples[triples->items[i].relation]++;
        kgp_poll_at(i);
    }
    for (uint32_t entity = 1; entity < graph->entities; entity++)
        edges->next[entity] = edges->next[entity - 1] + graph->degrees[entity - 1];
    size_t first = 0;
    for (uint32_t relation = 0; first < triples->count; first += graph->relation_triples[relation++]) {
        place_role(edges, triples->items + first, graph->relation_triples[relation], kgp_role(relation, KGP_OUT));
        place_role(edges, triples->items + first, graph->relation_triples[relation], kgp_role(relation, KGP_IN));
        kgp_poll();
    }
}

/* A run of edges with one entity and role is a fact. */
static void number_facts(KgpPool *pool, KgpGraph *graph, Edges *edges)
{
    KgpIds others = {0};
    size_t at = 0;
    for (uint32_t entity = 0; entity < graph->entities; entity++) {
        while (at < edges->next[entity]) {
            uint32_t role = edges->role[at];
            while (at < edges->next[entity] && edges->role[at] == role)
                at++;
            kgp_sparse_add_id(&graph->about, role);
            KGP_PUSH(pool, others, entity);
            KGP_PUSH(pool, graph->holders.ends, at);
            kgp_poll_at(graph->facts++);
        }
        kgp_sparse_end_row(&graph->about);
    }
    graph->fact_other = others.items;
}

static void index_roles(KgpGraph *graph)
{
    KgpSparse *by_role = &graph->by_role;
    by_role->ends.count = by_role->ids.count = 0;
    KGP_EXTEND(by_role->pool, by_role->ends, NULL, (size_t)graph->roles + 1);
    KGP_EXTEND(by_role->pool, by_role->ids, NULL, graph->facts);
    uint64_t *next = by_role->ends.items; /* a role's first position, and its end when all are placed */
    for (uint32_t fact = 0; fact < graph->facts; fact++)
        next[kgp_fact_role(graph, fact) + 1]++;
    for (uint32_t role = 1; role < graph->roles; role++)
        next[role] += next[role - 1];
    for (uint32_t fact = 0; fact < graph->facts; fact++) {
        by_role->ids.items[next[kgp_fact_role(graph, fact)]++] = fact;
        kgp_poll_at(fact);
    }
    by_role->ends.count--;
}

KgpGraph kgp_graph(KgpPool *pool, const KgpTriples *sorted, uint32_t entities, uint32_t relations)
{
    size_t count = 2 * sorted->count;
    KgpGraph graph = {.entities = entities,
                      .roles = 2 * relations,
                      .about = kgp_sparse(pool),
                      .holders.pool = pool,
                      .by_role.pool = pool};
    graph.degrees = KGP_NEW(pool, uint32_t, entities);
    graph.relation_triples = KGP_NEW(pool, uint32_t, relations);
    Edges edges = {KGP_NEW(pool, uint64_t, entities), KGP_NEW(pool, uint32_t, count), KGP_NEW(pool, uint32_t, count)};
    place_edges(&graph, &edges, sorted);
    number_facts(pool, &graph, &edges);
    graph.holders.ids = (KgpIds){edges.holder, count, count};
    kgp_free(edges.next);
    kgp_free(edges.role);
    index_roles(&graph);
    return graph;
}

static uint32_t *lengthen(KgpPool *pool, uint32_t *counts, uint32_t before, uint32_t after)
{
    KgpIds list = {counts, before, before};
    return KGP_EXTEND(pool, list, NULL, after - before);
}

/* Adds the ids that are in just one of two ascending rows, and returns how many. */
static size_t add_difference(KgpSparse *to, KgpSparseRow a, KgpSparseRow b)
{
    const size_t before = to->ids.count;
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        uint32_t x = i < a.count ? a.ids[i] : KGP_NONE, y = j < b.count ? b.ids[j] : KGP_NONE;
        if (x != y)
            kgp_sparse_add_id(to, KGP_MIN(x, y));
        i += x <= y;
        j += y <= x;
        kgp_poll_at(i + j);
    }
    return to->ids.count - before;
}

/* The facts that flips touch, as they are afterwards. One that is left without holders goes. */
typedef struct Changed {
    KgpCuts cuts;
    KgpSparse holders;
    KgpIds roles, others;
    int32_t *gains; /* by entity: in facts about it */
} Changed;

static void flip_fact(KgpGraph *graph, Changed *changed, uint32_t role, uint32_t other, KgpSparseRow flipped)
{
    KgpPool *pool = changed->holders.pool;
    KgpSparseRow roles = kgp_sparse_row(&graph->about, other);
    uint32_t fact = kgp_find_fact(graph, role, other);
    KgpSparseRow old = fact == KGP_NONE ? (KgpSparseRow){0} : kgp_sparse_row(&graph->holders, fact);
    size_t count = add_difference(&changed->holders, old, flipped);
    KGP_PUSH(pool, changed->cuts,
             (KgpCut){kgp_sparse_start(&graph->about, other) + kgp_lower_bound(roles.ids, roles.count, role),
                      old.count > 0, count > 0});
    if (count > 0) {
        kgp_sparse_end_row(&changed->holders);
        KGP_PUSH(pool, changed->roles, role);
        KGP_PUSH(pool, changed->others, other);
    }
    changed->gains[other] += (count > 0) - (old.count > 0);
    graph->degrees[other] += (uint32_t)(count - old.count);
    if (kgp_role_direction(role) == KGP_OUT)
        graph->relation_triples[kgp_role_relation(role)] += (uint32_t)(count - old.count);
}

void kgp_graph_flip(KgpGraph *graph, const KgpTriples *sorted_flips, uint32_t entities, uint32_t relations)
{
    KgpPool *pool = graph->about.pool, *work = kgp_pool_create(pool);
    graph->degrees = lengthen(pool, graph->degrees, graph->entities, entities);
    graph->relation_triples = lengthen(pool, graph->relation_triples, graph->roles / 2, relations);
    graph->entities = entities;
    graph->roles = 2 * relations;
    kgp_add_empty_rows(&graph->about, entities);

    const KgpGraph flips = kgp_graph(work, sorted_flips, entities, relations);
    Changed changed = {.holders = kgp_sparse(work), .gains = KGP_NEW(work, int32_t, entities)};
    for (uint32_t fact = 0; fact < flips.facts; fact++) {
        flip_fact(graph, &changed, kgp_fact_role(&flips, fact), flips.fact_other[fact],
                  kgp_sparse_row(&flips.holders, fact));
        kgp_poll_at(fact);
    }
    int64_t gain = 0;
    for (uint32_t entity = 0; entity < entities; entity++)
        graph->about.ends.items[entity] += gain += changed.gains[entity];
    KgpIds others = {graph->fact_other, graph->facts, graph->facts};
    graph->fact_other = KGP_SPLICE(pool, others, &changed.cuts, changed.others.items);
    graph->facts = (uint32_t)others.count;
    KGP_SPLICE(pool, graph->about.ids, &changed.cuts, changed.roles.items);
    kgp_splice_rows(&graph->holders, &changed.cuts, &changed.holders);
    index_roles(graph);
    kgp_pool_destroy(work);
}
