/*
 * A graph, indexed by fact. A fact is what one entity can have: a role and the entity at the other end. The triples
 * (Alien, genre, horror) and (Jaws, genre, horror) make three facts:
 *
 *     (genre out, horror)   held by Alien and Jaws
 *     (genre in, Alien)     held by horror
 *     (genre in, Jaws)      held by horror
 *
 * Facts are numbered in order of their other end and then their role, so the facts about one entity are a range.
 */
#ifndef KGP_GRAPH_H
#define KGP_GRAPH_H

#include "core/base/sort.h"
#include "core/graph/triples.h"
#include "core/numeric/sparse.h"

typedef struct KgpGraph {
    uint32_t entities, roles, facts;
    KgpSparse about;      /* entity → the roles of the facts whose other end it is; a position is a fact's number */
    uint32_t *fact_other; /* by fact */
    KgpSparse holders;    /* fact → the entities that have it, ascending */
    uint32_t *degrees;    /* by entity */
    KgpSparse by_role;    /* role → its facts, ascending */
    uint32_t *relation_triples; /* by relation */
} KgpGraph;

KgpGraph kgp_graph(KgpPool *pool, const KgpTriples *sorted, uint32_t entities, uint32_t relations);
/* Makes it what kgp_graph would give after the flips. Neither count may shrink. */
void kgp_graph_flip(KgpGraph *graph, const KgpTriples *sorted_flips, uint32_t entities, uint32_t relations);

static inline uint32_t kgp_fact_role(const KgpGraph *graph, uint32_t fact)
{
    return graph->about.ids.items[fact];
}

static inline uint32_t kgp_fact_count(const KgpGraph *graph, uint32_t fact)
{
    return (uint32_t)(graph->holders.ends.items[fact] - kgp_sparse_start(&graph->holders, fact));
}

static inline uint32_t kgp_degree(const KgpGraph *graph, uint32_t entity)
{
    return graph->degrees[entity];
}

/* How many entities have some fact with the role. */
static inline uint32_t kgp_role_holders(const KgpGraph *graph, uint32_t role)
{
    return (uint32_t)kgp_sparse_row(&graph->by_role, kgp_role_reversed(role)).count;
}

/* KGP_NONE if no entity has it. */
static inline uint32_t kgp_find_fact(const KgpGraph *graph, uint32_t role, uint32_t other)
{
    KgpSparseRow roles = kgp_sparse_row(&graph->about, other);
    size_t at = kgp_lower_bound(roles.ids, roles.count, role);
    return at < roles.count && roles.ids[at] == role ? (uint32_t)(kgp_sparse_start(&graph->about, other) + at)
                                                     : KGP_NONE;
}

static inline uint32_t kgp_count_holders(const KgpGraph *graph, uint32_t role, uint32_t other)
{
    uint32_t fact = kgp_find_fact(graph, role, other);
    return fact == KGP_NONE ? 0 : kgp_fact_count(graph, fact);
}

/* The other ends of an entity's facts with one role, ascending. */
static inline KgpSparseRow kgp_others(const KgpGraph *graph, uint32_t entity, uint32_t role)
{
    uint32_t mirror = kgp_find_fact(graph, kgp_role_reversed(role), entity);
    return mirror == KGP_NONE ? (KgpSparseRow){0} : kgp_sparse_row(&graph->holders, mirror);
}

/* An entity's own facts come in groups, one for each of its roles. */
typedef struct KgpGroup {
    uint32_t role;
    KgpSparseRow others;
} KgpGroup;

static inline uint32_t kgp_group_count(const KgpGraph *graph, uint32_t entity)
{
    return (uint32_t)kgp_sparse_row(&graph->about, entity).count;
}

static inline KgpGroup kgp_group(const KgpGraph *graph, uint32_t entity, uint32_t number)
{
    uint32_t mirror = (uint32_t)kgp_sparse_start(&graph->about, entity) + number;
    return (KgpGroup){kgp_role_reversed(kgp_fact_role(graph, mirror)), kgp_sparse_row(&graph->holders, mirror)};
}

static inline bool kgp_has_fact(const KgpGraph *graph, uint32_t entity, uint32_t role, uint32_t other)
{
    KgpSparseRow others = kgp_others(graph, entity, role);
    return kgp_contains(others.ids, others.count, other);
}

#endif
