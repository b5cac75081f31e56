#include "core/model/settling.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/numeric/kernels.h"
#include "core/numeric/topk.h"

#define SAMPLED_HOLDERS 4
#define SCANNED_FACTS 2000 /* of one role; more are thinned evenly */
#define MAX_ROLES 64       /* of one entity */
#define RIVALS 200
#define STEPS 12
#define FIRST_STEP 0.09F    /* of an entity's usual length */
#define SHARPNESS 3         /* over the spread of the losses, so that it suits every metric */
#define HOLDERS_SHARE 0.25F /* of a query's normaliser, under trained vectors */
#define SPREAD_SAMPLE 256

struct KgpSettling {
    KgpPool *pool;
    const KgpSpace *space;
    const KgpGraph *graph;
    uint32_t first_new;
    float sharpness;
    KgpIds roles;
    float **levels; /* by role, and then by scanned fact: the usual loss of its holders, or NaN */
};

static size_t step_of(KgpSparseRow facts)
{
    return kgp_blocks(facts.count + 1, SCANNED_FACTS);
}

static void ask(const KgpSettling *settling, uint32_t role, uint32_t other, float *query)
{
    kgp_space_query(settling->space, kgp_row(&settling->space->entities, other), kgp_role_reversed(role), query);
}

/* Holders ascend, so the new ones come last. */
static KgpSparseRow trained_holders(const KgpSettling *settling, uint32_t fact)
{
    KgpSparseRow holders = kgp_sparse_row(&settling->graph->holders, fact);
    holders.count = kgp_lower_bound(holders.ids, holders.count, settling->first_new);
    return holders;
}

static float level_of(const KgpSettling *settling, uint32_t fact, const float *query)
{
    const KgpSparseRow holders = trained_holders(settling, fact);
    const size_t count = KGP_MIN(holders.count, SAMPLED_HOLDERS);
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += kgp_space_loss(settling->space, query, holders.ids[i * holders.count / count]);
    return count ? sum / (float)count : NAN;
}

static void find_levels(void *argument, size_t task, int worker)
{
    KgpSettling *settling = argument;
    const uint32_t role = settling->roles.items[task];
    const KgpSparseRow facts = kgp_sparse_row(&settling->graph->by_role, role);
    const size_t step = step_of(facts);
    float query[KGP_MAX_MODEL_DIMENSIONS], *levels = KGP_NEW(settling->pool, float, facts.count / step + 1);
    for (size_t i = 0; i < facts.count; i += step) {
        ask(settling, role, settling->graph->fact_other[facts.ids[i]], query);
        levels[i / step] = level_of(settling, facts.ids[i], query);
    }
    settling->levels[role] = levels;
}

static uint32_t count_roles(const KgpGraph *graph, uint32_t entity)
{
    return KGP_MIN(kgp_group_count(graph, entity), MAX_ROLES);
}

/* Of the losses of random entities as answers to random facts. */
static float loss_spread(const KgpSettling *settling)
{
    const KgpGraph *graph = settling->graph;
    KgpRandom random = kgp_random(0, 0);
    float query[KGP_MAX_MODEL_DIMENSIONS], squares = 0;
    for (int i = 0; i < SPREAD_SAMPLE && graph->facts; i++) {
        const uint32_t fact = kgp_random_below(&random, graph->facts);
        ask(settling, kgp_fact_role(graph, fact), graph->fact_other[fact], query);
        const float gap = kgp_space_loss(settling->space, query, kgp_random_below(&random, settling->first_new)) -
                          kgp_space_loss(settling->space, query, kgp_random_below(&random, settling->first_new));
        squares += gap * gap;
    }
    return sqrtf(squares / (2 * SPREAD_SAMPLE));
}

KgpSettling *kgp_settling(KgpPool *pool, const KgpSpace *space, const KgpGraph *graph, const KgpIds *entities,
                          uint32_t first_new, int threads)
{
    KgpSettling *settling = KGP_NEW(pool, KgpSettling, 1);
    *settling = (KgpSettling){pool, space, graph, first_new, .levels = KGP_NEW(pool, float *, graph->roles)};
    settling->sharpness = SHARPNESS / (loss_spread(settling) + 1e-6F);
    bool *listed = KGP_NEW(pool, bool, graph->roles);
    for (size_t i = 0; i < entities->count; i++) {
        for (uint32_t j = 0; j < count_roles(graph, entities->items[i]); j++) {
            const uint32_t role = kgp_group(graph, entities->items[i], j).role;
            if (!listed[role])
                KGP_PUSH(pool, settling->roles, role);
            listed[role] = true;
        }
        kgp_poll_at(i);
    }
    kgp_parallel(threads, settling->roles.count, find_levels, settling);
    return settling;
}

typedef struct Term {
    float level, holders; /* Z is holders × e^(-s level) / HOLDERS_SHARE */
    float weight;         /* how many facts it stands for */
    bool is_own;
} Term;

typedef struct Problem {
    KgpSpace alone; /* whose one entity is the vector */
    KgpMatrix queries;
    KGP_LIST(Term) terms;
} Problem;

static void add_term(const KgpSettling *settling, Problem *problem, uint32_t fact, float weight, bool is_own)
{
    float *query = kgp_row(&problem->queries, problem->terms.count);
    ask(settling, kgp_fact_role(settling->graph, fact), settling->graph->fact_other[fact], query);
    float level = level_of(settling, fact, query);
    problem->terms.items[problem->terms.count++] =
        (Term){isnan(level) ? kgp_space_loss(&problem->alone, query, 0) : level,
               fmaxf((float)trained_holders(settling, fact).count, 1), weight, is_own};
}

static void add_rivals(KgpPool *pool, const KgpSettling *settling, uint32_t entity, Problem *problem)
{
    const KgpGraph *graph = settling->graph;
    KgpTopK top = kgp_topk(pool, RIVALS);
    float query[KGP_MAX_MODEL_DIMENSIONS];
    for (uint32_t i = 0; i < count_roles(graph, entity); i++) {
        const KgpGroup group = kgp_group(graph, entity, i);
        const uint32_t role = group.role;
        const KgpSparseRow facts = kgp_sparse_row(&graph->by_role, role), own = group.others;
        const size_t step = step_of(facts);
        for (size_t at = 0; at < facts.count; at += step) {
            const uint32_t other = graph->fact_other[facts.ids[at]];
            ask(settling, role, other, query);
            const float lead = settling->levels[role][at / step] - kgp_space_loss(&problem->alone, query, 0);
            if (lead >= top.floor && other != entity && !kgp_contains(own.ids, own.count, other))
                kgp_topk_offer(&top, kgp_pair((uint32_t)step, facts.ids[at]), lead);
        }
        kgp_poll();
    }
    for (size_t i = 0; i < top.best.count; i++)
        add_term(settling, problem, kgp_second(top.best.items[i].id), (float)kgp_first(top.best.items[i].id), false);
}

/* Adds a multiple of the loss's gradient with respect to the vector. */
static void add_gradient(const KgpSpace *alone, const float *query, float loss, float factor, float *gradient)
{
    const size_t count = alone->entities.columns;
    const float *vector = alone->entities.values;
    if (alone->metric == KGP_L1) {
        for (size_t i = 0; i < count; i++)
            gradient[i] += vector[i] > query[i] ? factor : -factor;
        return;
    }
    if (alone->metric == KGP_L2) {
        factor /= loss + 1e-6F;
        kgp_kernels->add_scaled(gradient, factor, vector, count);
    }
    kgp_kernels->add_scaled(gradient, -factor, query, count);
}

static void take_step(const KgpSettling *settling, const Problem *problem, float size)
{
    const KgpSpace *space = settling->space;
    const size_t count = space->entities.columns;
    float gradient[KGP_MAX_MODEL_DIMENSIONS], *vector = problem->alone.entities.values;
    memset(gradient, 0, count * sizeof *gradient);
    for (size_t i = 0; i < problem->terms.count; i++) {
        const Term term = problem->terms.items[i];
        const float *query = kgp_row(&problem->queries, i), loss = kgp_space_loss(&problem->alone, query, 0);
        const float chance =
            1 / (1 + term.holders / HOLDERS_SHARE * expf(fminf(settling->sharpness * (loss - term.level), 30)));
        add_gradient(&problem->alone, query, loss,
                     (float)term.is_own - term.weight * (term.holders + (float)term.is_own) * chance, gradient);
    }
    kgp_kernels->add_scaled(vector, -size * space->usual_norm / (kgp_length(gradient, count) + 1e-20F), gradient,
                            count);
    if (space->metric == KGP_COSINE || kgp_length(vector, count) > space->usual_norm)
        kgp_set_length(vector, count, space->usual_norm);
    kgp_poll();
}

void kgp_settle(KgpPool *pool, const KgpSettling *settling, uint32_t entity, const KgpKeys *facts, float *vector)
{
    const size_t most = facts->count + RIVALS;
    Problem problem = {*settling->space,
                       kgp_matrix(pool, (uint32_t)most, settling->space->entities.columns),
                       {KGP_NEW(pool, Term, most)}};
    problem.alone.entities.values = vector;
    for (size_t i = 0; i < facts->count; i++)
        add_term(settling, &problem,
                 kgp_find_fact(settling->graph, kgp_first(facts->items[i]), kgp_second(facts->items[i])), 1, true);
    add_rivals(pool, settling, entity, &problem);
    for (int step = 0; step < STEPS; step++)
        take_step(settling, &problem, FIRST_STEP * (float)(STEPS - step) / STEPS);
}
