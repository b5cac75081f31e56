/*
 * Each triple gives two edges, one at each end. An edge at entity e says "holder has the fact (role, e)". Placing the
 * edges role by role leaves every entity's edges sorted, so the whole index is built without a comparison.
 */
#include "core/graph/graph.h"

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

KgpGraph kgp_graph(KgpPool *pool, const KgpTriples *sorted, uint32_t entities, uint32_t relations)
{
    size_t count = 2 * sorted->count;
    KgpGraph graph = {.entities = entities, .roles = 2 * relations, .about = kgp_sparse(pool), .holders.pool = pool};
    graph.degrees = KGP_NEW(pool, uint32_t, entities);
    graph.relation_triples = KGP_NEW(pool, uint32_t, relations);
    Edges edges = {KGP_NEW(pool, uint64_t, entities), KGP_NEW(pool, uint32_t, count), KGP_NEW(pool, uint32_t, count)};
    place_edges(&graph, &edges, sorted);
    number_facts(pool, &graph, &edges);
    graph.holders.ids = (KgpIds){edges.holder, count, count};
    kgp_free(edges.next);
    kgp_free(edges.role);

    graph.by_role = kgp_sparse_transpose(pool, &graph.about, graph.roles);
    for (uint32_t role = 0, at = 0; role < graph.roles; role++)
        for (; at < graph.by_role.ends.items[role]; at++) {
            graph.by_role.ids.items[at] = kgp_find_fact(&graph, role, graph.by_role.ids.items[at]);
            kgp_poll_at(at);
        }
    return graph;
}
