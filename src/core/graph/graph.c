/*
 * Each triple gives two edges, one at each end. An edge at entity e says "holder has the fact (role, e)". Placing the
 * edges role by role leaves every entity's edges sorted, so the whole index is built without a comparison.
 */
#include "core/graph/graph.h"

typedef struct Edges {
    uint64_t *next; /* by entity: where its next edge goes, and in the end where its edges stop */
    uint32_t *holder, *role;
    uint32_t *twin; /* the same triple's edge at its other end */
} Edges;

static void place_relation(Edges *edges, const KgpTriple *triples, size_t count, uint32_t *at_tail)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t at = at_tail[i] = (uint32_t)edges->next[triples[i].tail]++;
        edges->holder[at] = triples[i].head;
        edges->role[at] = kgp_role(triples[i].relation, KGP_OUT);
        kgp_poll_at(i);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t at = (uint32_t)edges->next[triples[i].head]++;
        edges->holder[at] = triples[i].tail;
        edges->role[at] = kgp_role(triples[i].relation, KGP_IN);
        edges->twin[at] = at_tail[i];
        edges->twin[at_tail[i]] = at;
        kgp_poll_at(i);
    }
}

static void place_edges(KgpPool *pool, KgpGraph *graph, Edges *edges, const KgpTriples *triples)
{
    for (size_t i = 0; i < triples->count; i++) {
        edges->next[triples->items[i].head + 1]++;
        edges->next[triples->items[i].tail + 1]++;
        graph->role_triples[kgp_role(triples->items[i].relation, KGP_OUT)]++;
        kgp_poll_at(i);
    }
    for (uint32_t entity = 1; entity < graph->entities; entity++)
        edges->next[entity] += edges->next[entity - 1];

    uint32_t *at_tail = KGP_NEW(pool, uint32_t, triples->count);
    size_t first = 0;
    for (uint32_t role = 0; role < graph->roles; role += 2) {
        size_t count = graph->role_triples[kgp_role_reversed(role)] = graph->role_triples[role];
        if (count)
            place_relation(edges, triples->items + first, count, at_tail);
        first += count;
        kgp_poll();
    }
    kgp_free(at_tail);
}

/* A run of edges with one entity and role is a fact. Each edge's role is replaced by that fact's number. */
static void number_facts(KgpPool *pool, KgpGraph *graph, Edges *edges)
{
    KgpIds others = {0};
    size_t at = 0;
    for (uint32_t entity = 0; entity < graph->entities; entity++) {
        while (at < edges->next[entity]) {
            uint32_t role = edges->role[at];
            for (; at < edges->next[entity] && edges->role[at] == role; at++)
                edges->role[at] = graph->facts;
            kgp_sparse_add_id(&graph->about, role);
            KGP_PUSH(pool, others, entity);
            KGP_PUSH(pool, graph->holders.ends, at);
            kgp_poll_at(graph->facts++);
        }
        kgp_sparse_end_row(&graph->about);
    }
    graph->fact_other = others.items;
}

KgpGraph kgp_graph(KgpPool *pool, const KgpTriples *sorted, uint32_t entities, uint32_t relations)
{
    size_t count = 2 * sorted->count;
    KgpGraph graph = {.entities = entities, .roles = 2 * relations, .about = kgp_sparse(pool), .holders.pool = pool};
    graph.role_triples = KGP_NEW(pool, uint32_t, graph.roles);
    Edges edges = {KGP_NEW(pool, uint64_t, (size_t)entities + 1), KGP_NEW(pool, uint32_t, count),
                   KGP_NEW(pool, uint32_t, count), KGP_NEW(pool, uint32_t, count)};
    place_edges(pool, &graph, &edges, sorted);
    number_facts(pool, &graph, &edges);
    graph.holders.ids = (KgpIds){edges.holder, count, count};

    /* The holder of an edge's twin is the edge's own entity. */
    for (size_t at = 0; at < count; at++) {
        edges.twin[at] = edges.role[edges.twin[at]];
        kgp_poll_at(at);
    }
    graph.held = (KgpSparse){pool, {edges.next, entities, entities}, {edges.twin, count, count}};
    kgp_free(edges.role);

    graph.by_role = kgp_sparse_transpose(pool, &graph.about, graph.roles);
    for (uint32_t role = 0, at = 0; role < graph.roles; role++)
        for (; at < graph.by_role.ends.items[role]; at++) {
            graph.by_role.ids.items[at] = kgp_find_fact(&graph, role, graph.by_role.ids.items[at]);
            kgp_poll_at(at);
        }
    return graph;
}
