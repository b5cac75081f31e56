/*
 * A new entity lies where its facts put it, and a new relation where its triples do. Each may depend on another that is
 * new, so they are placed in rounds, outward from what has a vector. An entity that no round reaches starts from its
 * text, or else at random, as it would in training. Each round reads only what earlier ones wrote, so threads do not
 * change the result. Last, the new entities settle among the known ones (settling.h).
 *
 * A known entity moves by as much as the place of its facts has moved. That keeps what training found beyond them.
 */
#include "core/model/placement.h"

#include "core/base/parallel.h"
#include "core/embed/place.h"
#include "core/model/settling.h"
#include "core/numeric/kernels.h"

#define ROUNDS 8
#define REFINEMENTS 2
#define MOVING_SHARE 50 /* a known entity moves if one in so many of its facts has changed */
#define MAX_FACTS 2000  /* of one entity; more are thinned evenly */
#define AT_ONCE 16      /* entities in one task */

typedef struct Placing {
    KgpPool *pool;
    KgpModel *model;
    KgpUpdate *update;
    int threads;
    KgpGraph flips;
    bool *has_vector, *relation_has_vector;
    /* The current step. */
    KgpIds entities;
    KgpMatrix results;
    uint32_t *fact_counts;
    bool moves;
    const KgpSettling *settling; /* if set, the step starts from the vectors that they have */
} Placing;

static void add_facts(KgpPool *pool, const Placing *placing, const KgpGraph *graph, const KgpGraph *but,
                      uint32_t entity, KgpKeys *facts)
{
    for (uint32_t i = 0; i < kgp_group_count(graph, entity); i++) {
        KgpGroup group = kgp_group(graph, entity, i);
        for (size_t j = 0; j < group.others.count && placing->relation_has_vector[kgp_role_relation(group.role)]; j++) {
            uint32_t other = group.others.ids[j];
            if (other != entity && placing->has_vector[other] && !(but && kgp_has_fact(but, entity, group.role, other)))
                KGP_PUSH(pool, *facts, kgp_pair(group.role, other));
        }
    }
}

/* Those of an entity's facts, now or before the update, whose relation and other end have vectors. */
static KgpKeys usable_facts(KgpPool *pool, const Placing *placing, uint32_t entity, bool before)
{
    const KgpGraph *graph = &placing->model->graph;
    KgpKeys facts = {0};
    add_facts(pool, placing, graph, before ? &placing->flips : NULL, entity, &facts);
    if (before)
        add_facts(pool, placing, &placing->flips, graph, entity, &facts);
    for (size_t i = 0; facts.count > MAX_FACTS && i < MAX_FACTS; i++)
        facts.items[i] = facts.items[i * facts.count / MAX_FACTS];
    facts.count = KGP_MIN(facts.count, MAX_FACTS);
    return facts;
}

/* Turns the place of an entity's facts into its new vector, which keeps the length that it had. */
static void move_entity(KgpPool *pool, const Placing *placing, uint32_t entity, float *vector)
{
    const KgpSpace *space = &placing->model->space;
    const size_t stride = space->entities.stride;
    const float *old = kgp_row(&space->entities, entity);
    KgpKeys before = usable_facts(pool, placing, entity, true);
    if (before.count == 0)
        return;
    float *earlier = KGP_NEW(pool, float, stride);
    kgp_place_entity(pool, space, before.items, before.count, earlier);
    kgp_kernels->add_scaled(vector, -1, earlier, stride);
    kgp_kernels->add_scaled(vector, 1, old, stride);
    kgp_set_length(vector, stride, kgp_length(old, stride));
}

static void find_vector(KgpPool *pool, const Placing *placing, uint32_t entity, const KgpKeys *facts, float *vector)
{
    const KgpSpace *space = &placing->model->space;
    if (placing->settling) {
        memcpy(vector, kgp_row(&space->entities, entity), space->entities.stride * sizeof *vector);
        kgp_settle(pool, placing->settling, entity, facts, vector);
        return;
    }
    kgp_place_entity(pool, space, facts->items, facts->count, vector);
    if (placing->moves)
        move_entity(pool, placing, entity, vector);
}

static void place_some(void *argument, size_t task, int worker)
{
    Placing *placing = argument;
    for (size_t i = task * AT_ONCE; i < KGP_MIN((task + 1) * AT_ONCE, placing->entities.count); i++) {
        KgpPool *work = kgp_pool_create(placing->pool);
        KgpKeys facts = usable_facts(work, placing, placing->entities.items[i], false);
        placing->fact_counts[i] = (uint32_t)facts.count;
        if (facts.count)
            find_vector(work, placing, placing->entities.items[i], &facts, kgp_row(&placing->results, i));
        kgp_pool_destroy(work);
        kgp_poll();
    }
}

/* Returns the entities that had no usable fact. Those that had only a minority of theirs go into unsure. */
static KgpIds place_entities(Placing *placing, KgpIds entities, KgpIds *unsure)
{
    KgpMatrix *vectors = &placing->model->space.entities;
    placing->entities = entities;
    placing->results = kgp_matrix(placing->pool, (uint32_t)entities.count, vectors->columns);
    placing->fact_counts = KGP_NEW(placing->pool, uint32_t, entities.count);
    kgp_parallel(placing->threads, kgp_blocks(entities.count, AT_ONCE), place_some, placing);
    kgp_check_trained(&placing->results);
    KgpIds left = {0};
    for (size_t i = 0; i < entities.count; i++) {
        uint32_t entity = entities.items[i], used = placing->fact_counts[i];
        if (used == 0) {
            KGP_PUSH(placing->pool, left, entity);
            continue;
        }
        memcpy(kgp_row(vectors, entity), kgp_row(&placing->results, i), vectors->stride * sizeof(float));
        placing->has_vector[entity] = true;
        if (unsure && used < KGP_MIN(kgp_degree(&placing->model->graph, entity), MAX_FACTS) / 2)
            KGP_PUSH(placing->pool, *unsure, entity);
    }
    kgp_free(placing->results.values);
    return left;
}

/* All triples of a new relation are among the flips. */
static void place_relations(Placing *placing)
{
    const KgpTriples *flips = &placing->update->change.flips;
    KgpTriples usable = {0};
    for (size_t i = 0; i < flips->count; i++) {
        KgpTriple triple = flips->items[i];
        if (triple.relation >= placing->update->change.before.relations && placing->has_vector[triple.head] &&
            placing->has_vector[triple.tail])
            KGP_PUSH(placing->pool, usable, triple);
        if (usable.count && (i + 1 == flips->count || flips->items[i + 1].relation != triple.relation)) {
            kgp_place_relation(&placing->model->space, usable.items, usable.count);
            placing->relation_has_vector[triple.relation] = true;
            usable.count = 0;
        }
        kgp_poll_at(i);
    }
    kgp_free(usable.items);
}

static void embed_document(void *argument, size_t task, int worker)
{
    const Placing *placing = argument;
    const KgpUpdate *update = placing->update;
    kgp_model_embed_into(placing->pool, placing->model, kgp_sparse_row(&update->tokens, (uint32_t)task),
                         kgp_row(&update->document_vectors, task));
}

static void embed_documents(Placing *placing)
{
    KgpUpdate *update = placing->update;
    kgp_free(update->document_vectors.values);
    update->document_vectors =
        kgp_matrix(placing->pool, (uint32_t)update->documents.owners.count, placing->model->settings.dimensions);
    kgp_parallel(placing->threads, update->documents.owners.count, embed_document, placing);
    kgp_check_trained(&update->document_vectors);
}

/* For the entities that no fact places. A known one keeps its vector. */
static void start_from_texts(Placing *placing, KgpIds entities)
{
    const KgpUpdate *update = placing->update;
    KgpMatrix *vectors = &placing->model->space.entities;
    /* Under an inner product, an entity without facts is kept short, so that it is nobody's best answer. */
    const KgpSpace *space = &placing->model->space;
    const float length = space->usual_norm * (space->metric == KGP_COMPLEX || space->metric == KGP_DOT ? 0.3F : 1);
    embed_documents(placing);
    for (size_t i = 0; i < update->documents.owners.count; i++) {
        uint32_t owner = update->documents.owners.items[i];
        if (owner != KGP_NONE && owner >= update->change.before.entities && !placing->has_vector[owner])
            kgp_kernels->add_scaled(kgp_row(vectors, owner), 1, kgp_row(&update->document_vectors, i), vectors->stride);
    }
    for (size_t i = 0; i < entities.count; i++) {
        KgpMatrix own = kgp_rows(vectors, entities.items[i], 1);
        KgpRandom random = kgp_random(placing->model->settings.seed, entities.items[i]);
        if (kgp_length(own.values, own.stride) == 0)
            kgp_matrix_randomize(&own, &random, 1);
        if (entities.items[i] >= update->change.before.entities)
            kgp_set_length(own.values, own.stride, length);
        placing->has_vector[entities.items[i]] = true;
    }
}

/* A new word stands for the entities whose texts brought it. */
static void place_words(Placing *placing)
{
    KgpModel *model = placing->model;
    const KgpUpdate *update = placing->update;
    const uint32_t first = update->change.before.terms, count = kgp_model_extent(model).terms - first;
    if (count == 0)
        return;
    KgpMatrix words = kgp_rows(&model->late_words, model->late_words.rows - count, count);
    float *uses = KGP_NEW(placing->pool, float, count);
    for (uint32_t i = 0; i < update->documents.owners.count; i++) {
        uint32_t owner = update->documents.owners.items[i];
        KgpSparseRow tokens = kgp_sparse_row(&update->tokens, i);
        for (size_t j = 0; j < tokens.count && owner != KGP_NONE; j++) {
            uint32_t word = kgp_token_content(&model->inputs.lexicon, tokens.ids[j]) - first;
            if (word >= count)
                continue;
            kgp_kernels->scale(kgp_row(&words, word), uses[word] / (uses[word] + 1), words.stride);
            kgp_kernels->add_scaled(kgp_row(&words, word), 1 / ++uses[word], kgp_row(&model->space.entities, owner),
                                    words.stride);
            kgp_poll_at(j);
        }
        kgp_poll();
    }
}

static bool has_only_new_facts(const Placing *placing, uint32_t entity)
{
    const KgpGraph *graph = &placing->model->graph, *flips = &placing->flips;
    bool all_added = kgp_degree(flips, entity) > 0 && kgp_degree(flips, entity) == kgp_degree(graph, entity);
    for (uint32_t i = 0; all_added && i < kgp_group_count(flips, entity); i++) {
        KgpGroup group = kgp_group(flips, entity, i);
        for (size_t j = 0; all_added && j < group.others.count; j++)
            all_added = kgp_has_fact(graph, entity, group.role, group.others.ids[j]);
    }
    return all_added;
}

/* A known entity that had no facts has learned nothing from the graph, so it is placed like a new one. */
static KgpIds find_unplaced(Placing *placing)
{
    KgpIds unplaced = {0};
    for (uint32_t entity = 0; entity < placing->flips.entities; entity++) {
        bool is_new = entity >= placing->update->change.before.entities || has_only_new_facts(placing, entity);
        placing->has_vector[entity] = !is_new;
        if (is_new)
            KGP_PUSH(placing->pool, unplaced, entity);
    }
    return unplaced;
}

/* Facts about what is new do not count: that gets its place from the known entities, and cannot also give them one. */
static KgpIds move_known_entities(Placing *placing)
{
    KgpIds moving = {0};
    KgpKeys changed = {0};
    for (uint32_t entity = 0; entity < placing->flips.entities; entity++) {
        if (!placing->has_vector[entity] || kgp_degree(&placing->flips, entity) == 0)
            continue;
        changed.count = 0;
        add_facts(placing->pool, placing, &placing->flips, NULL, entity, &changed);
        if (changed.count && changed.count * MOVING_SHARE >= kgp_degree(&placing->model->graph, entity))
            KGP_PUSH(placing->pool, moving, entity);
        kgp_poll();
    }
    placing->moves = true;
    place_entities(placing, moving, NULL);
    placing->moves = false;
    return moving;
}

KgpIds kgp_place_update(KgpPool *pool, KgpModel *model, KgpUpdate *update, int threads)
{
    const KgpExtent before = update->change.before, now = kgp_model_extent(model);
    kgp_model_grow_space(model);
    kgp_model_add_late_words(model, now.terms - before.terms);
    Placing placing = {pool,
                       model,
                       update,
                       threads,
                       kgp_graph(pool, &update->change.flips, now.entities, now.relations),
                       KGP_NEW(pool, bool, now.entities),
                       memset(KGP_NEW(pool, bool, now.relations), true, before.relations)};
    const KgpIds unplaced = find_unplaced(&placing);
    KgpIds left = unplaced, set = move_known_entities(&placing), unsure = {0};
    KGP_EXTEND(pool, set, left.items, left.count);
    for (int round = 0; round < ROUNDS; round++) {
        kgp_progress("placing", 0.3 + 0.5 * round / ROUNDS);
        const size_t waiting = left.count;
        place_relations(&placing);
        left = place_entities(&placing, left, &unsure);
        if (left.count == waiting)
            break;
    }
    if (left.count)
        start_from_texts(&placing, left);
    KGP_EXTEND(pool, unsure, left.items, left.count);
    for (int round = 0; round < REFINEMENTS; round++) {
        place_relations(&placing);
        place_entities(&placing, unsure, NULL);
    }
    kgp_check_trained(&model->space.relations);
    placing.settling = kgp_settling(pool, &model->space, &model->graph, &unplaced, before.entities, threads);
    place_entities(&placing, unplaced, NULL);
    kgp_model_finish_space(model);
    place_words(&placing);
    embed_documents(&placing);
    return set;
}
