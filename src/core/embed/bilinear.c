#include "core/embed/bilinear.h"

#include <math.h>

#include "core/base/sort.h"
#include "core/embed/space_kernels.h"
#include "core/graph/graph.h"
#include "core/numeric/kernels.h"

#define LEAST_BATCHES 64 /* in an epoch, so that a small graph takes enough steps */
#define ROLE_BATCHES 16  /* likewise for a rare role, whose vector moves once a batch */
#define LEAST_QUERIES 16
#define DRAWN_AT_ONCE 256
#define FEW_HOLDERS 8
#define AHEAD 8 /* queries whose rows are fetched before they are needed */

typedef struct Query {
    uint32_t entity;
    uint32_t first, count; /* its answers, among the graph's holders */
} Query;

typedef struct Batch {
    uint32_t role;
    uint32_t first, count; /* its queries */
} Batch;

typedef struct Trainer {
    const KgpGraphSettings *settings;
    KgpContrast *contrasts; /* by worker */
    const KgpGraph *graph;
    const KgpTriples *triples;
    size_t *first_triple; /* by relation */
    KGP_LIST(Query) queries;
    KGP_LIST(Batch) batches;
    KgpMatrix accumulators; /* by role */
} Trainer;

KgpGraphSettings kgp_complex_defaults(void)
{
    return (KgpGraphSettings){KGP_SOFTMAX,           KGP_COMPLEX,    .negatives = 256,
                              .learning_rate = 0.3F, .sharpness = 1, .regularization = 0.05F};
}

/* A negative stands for one over its chance of being drawn. Each loop fetches what the next one reads. */
static void weigh_negatives(const KgpGraph *graph, uint32_t role, uint32_t typical, uint32_t uniform,
                            KgpContrast *contrast)
{
    const uint32_t count = contrast->negatives.rows, *ids = contrast->ids;
    float *offsets = contrast->offsets;
    for (uint32_t slot = 0; slot < count; slot++)
        __builtin_prefetch(kgp_sparse_row(&graph->about, ids[slot]).ids);
    for (uint32_t slot = 0; slot < count; slot++)
        offsets[slot] = (float)kgp_count_holders(graph, role, ids[slot]);
    const float per_holder = (float)typical / (float)graph->relation_triples[kgp_role_relation(role)];
    const float anyway = (float)uniform / (float)graph->entities;
    float by_holders[FEW_HOLDERS];
    for (int holders = 0; holders < FEW_HOLDERS; holders++)
        by_holders[holders] = -logf(-expm1f(-per_holder * (float)holders - anyway));
    for (uint32_t slot = 0; slot < count; slot++)
        offsets[slot] = offsets[slot] < FEW_HOLDERS ? by_holders[(int)offsets[slot]]
                                                    : -logf(-expm1f(-per_holder * offsets[slot] - anyway));
}

static void draw_negatives(const Trainer *trainer, Batch batch, KgpContrast *contrast, KgpRandom *random)
{
    const KgpGraph *graph = trainer->graph;
    const uint32_t relation = kgp_role_relation(batch.role), triples = graph->relation_triples[relation];
    /* A batch of very few queries gets fewer, since moving the negatives would be nearly all its cost. */
    const uint32_t count =
        (trainer->settings->negatives * KGP_MIN(batch.count + 4, LEAST_QUERIES) - 1) / LEAST_QUERIES + 1;
    if (count >= graph->entities) {
        for (uint32_t entity = 0; entity < graph->entities; entity++) {
            kgp_contrast_add_negative(contrast, entity);
            contrast->offsets[entity] = 0;
        }
        return;
    }
    const uint32_t typical = count / 2, uniform = count - typical;
    const KgpTriple *own = trainer->triples->items + trainer->first_triple[relation];
    for (uint32_t first = 0; first < count; first += DRAWN_AT_ONCE) {
        uint32_t drawn[DRAWN_AT_ONCE];
        const uint32_t some = KGP_MIN(DRAWN_AT_ONCE, count - first);
        for (uint32_t i = 0; i < some; i++) {
            if (first + i < typical) {
                const KgpTriple *triple = &own[kgp_random_below(random, triples)];
                drawn[i] = kgp_role_direction(batch.role) == KGP_OUT ? triple->tail : triple->head;
            } else {
                drawn[i] = kgp_random_below(random, graph->entities);
            }
            __builtin_prefetch(&contrast->slot_of[drawn[i]]);
            __builtin_prefetch(&graph->about.ends.items[drawn[i]]);
        }
        for (uint32_t i = 0; i < some; i++)
            kgp_contrast_add_negative(contrast, drawn[i]);
    }
    if (trainer->settings->loss == KGP_SOFTMAX)
        weigh_negatives(graph, batch.role, typical, uniform, contrast);
}

static void pass_gradients(const Trainer *trainer, Batch batch, KgpContrast *contrast, float *at_role)
{
    const KgpSpace *space = contrast->space;
    const size_t count = space->entities.columns;
    for (uint32_t i = 0; i < batch.count; i++) {
        Query query = trainer->queries.items[batch.first + i];
        const float *gradient = kgp_row(&contrast->query_gradients, i);
        float *at_entity = kgp_contrast_gradient(contrast, query.entity, (float)query.count);
        if (space->metric == KGP_COMPLEX) {
            kgp_space_kernels->add_conjugate_product(at_entity, gradient, kgp_role_vector(space, batch.role), count);
            kgp_space_kernels->add_conjugate_product(at_role, gradient, kgp_row(&space->entities, query.entity), count);
        } else {
            kgp_kernels->add_scaled(at_entity, 1, gradient, count);
            kgp_kernels->add_scaled(at_role, 1, gradient, count);
        }
    }
}

static void train_batch(void *argument, KgpBlock *block)
{
    const Trainer *trainer = argument;
    const Batch batch = trainer->batches.items[block->index];
    const Query *queries = trainer->queries.items + batch.first;
    KgpContrast *contrast = &trainer->contrasts[block->worker];
    /* The contrast scales a query for the cosine itself, since the gradient needs its length. */
    KgpSpace space = *contrast->space;
    space.metric = space.metric == KGP_COSINE ? KGP_DOT : space.metric;

    kgp_contrast_begin(contrast);
    draw_negatives(trainer, batch, contrast, &block->random);
    for (uint32_t i = 0; i < batch.count; i++) {
        const Query *coming = &queries[KGP_MIN(i + AHEAD, batch.count - 1)];
        kgp_claim_row(&space.entities, coming->entity);
        __builtin_prefetch(trainer->graph->holders.ids.items + coming->first);
        __builtin_prefetch(&contrast->slot_of[coming->entity]);
        /* An entity is much like itself, so it is the likeliest wrong answer to its own query. */
        KgpQuestion question = {{trainer->graph->holders.ids.items + queries[i].first, .count = queries[i].count},
                                queries[i].entity};
        kgp_space_query(&space, kgp_row(&space.entities, queries[i].entity), batch.role,
                        kgp_contrast_ask(contrast, question));
        block->examples += queries[i].count;
    }
    block->loss += kgp_contrast_compare(contrast);

    float at_role[KGP_MAX_MODEL_DIMENSIONS], rate = trainer->settings->learning_rate * block->remaining;
    memset(at_role, 0, space.entities.columns * sizeof *at_role);
    pass_gradients(trainer, batch, contrast, at_role);
    kgp_contrast_finish(contrast, rate);
    kgp_contrast_move(contrast, kgp_role_vector(&space, batch.role), kgp_row(&trainer->accumulators, batch.role),
                      at_role, (float)block->examples, rate);
}

/* The holders of the fact (role reversed, entity) are the answers to the query (entity, role). */
static void add_queries(KgpPool *pool, Trainer *trainer, uint32_t role, KgpRandom *random)
{
    const KgpGraph *graph = trainer->graph;
    const uint32_t most = trainer->settings->loss == KGP_MARGIN ? 1 : KGP_QUERY_ANSWERS;
    const size_t before = trainer->queries.count;
    KgpSparseRow facts = kgp_sparse_row(&graph->by_role, kgp_role_reversed(role));
    for (size_t i = 0; i < facts.count; i++) {
        const uint32_t fact = facts.ids[i], end = (uint32_t)graph->holders.ends.items[fact];
        for (uint32_t first = end - kgp_fact_count(graph, fact); first < end; first += most) {
            Query query = {graph->fact_other[fact], first, KGP_MIN(most, end - first)};
            /* Shuffled as they come. */
            size_t at = before + kgp_random_below(random, (uint32_t)(trainer->queries.count - before + 1));
            KGP_PUSH(pool, trainer->queries, query);
            trainer->queries.items[trainer->queries.count - 1] = trainer->queries.items[at];
            trainer->queries.items[at] = query;
            kgp_poll_at(trainer->queries.count);
        }
    }
}

static void add_batches(KgpPool *pool, Trainer *trainer, uint32_t role, size_t first)
{
    size_t most = KGP_MAX((trainer->queries.count - first) / ROLE_BATCHES, LEAST_QUERIES);
    most = KGP_MIN(most, KGP_MIN(KGP_BATCH_QUERIES, trainer->triples->count / LEAST_BATCHES + 1));
    for (size_t end = first; first < trainer->queries.count; first = end) {
        for (size_t answers = 0; end < KGP_MIN(trainer->queries.count, first + most); end++)
            if ((answers += trainer->queries.items[end].count) > KGP_BATCH_ANSWERS)
                break;
        KGP_PUSH(pool, trainer->batches, (Batch){role, (uint32_t)first, (uint32_t)(end - first)});
    }
}

KgpPass kgp_bilinear_pass(KgpPool *pool, const KgpCourse *course, KgpContrast *batches)
{
    const KgpSettings *settings = course->settings;
    const uint32_t relations = batches->space->relations.rows;
    Trainer *trainer = KGP_NEW(pool, Trainer, 1);
    *trainer = (Trainer){&settings->graph,
                         batches,
                         course->graph,
                         &course->inputs->triples,
                         KGP_NEW(pool, size_t, relations),
                         .accumulators = kgp_matrix(pool, 2 * relations, settings->dimensions)};
    for (uint32_t relation = 1; relation < relations; relation++)
        trainer->first_triple[relation] =
            trainer->first_triple[relation - 1] + trainer->graph->relation_triples[relation - 1];
    KgpRandom random = kgp_random(settings->seed, 1);
    for (uint32_t role = 0; role < 2 * relations; role++) {
        size_t first = trainer->queries.count;
        add_queries(pool, trainer, role, &random);
        add_batches(pool, trainer, role, first);
    }
    return (KgpPass){"graph", settings, trainer->batches.count, train_batch, trainer};
}
