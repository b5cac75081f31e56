#include "core/embed/contrast.h"

#include <math.h>

#include "core/base/sort.h"
#include "core/embed/contrast_steps.h"
#include "core/numeric/blas.h"
#include "core/numeric/kernels.h"

#define QUERIES_AHEAD 3
#define AHEAD 6              /* rows that are fetched before they are needed */
#define LEAST_GRADIENT 1e-5F /* squared */

KgpContrast *kgp_contrasts(KgpPool *pool, const KgpSettings *settings, KgpSpace *space)
{
    const uint32_t entities = space->entities.rows, columns = settings->dimensions;
    const uint32_t negatives = KGP_MIN(settings->graph.negatives, entities);
    const uint32_t slots = KGP_MIN(negatives + KGP_BATCH_QUERIES + KGP_BATCH_ANSWERS, entities);
    KgpContrast *batches = KGP_NEW(pool, KgpContrast, settings->threads);
    KgpMatrix accumulators = kgp_matrix(pool, entities, columns);
    kgp_blas_load();
    for (int worker = 0; worker < settings->threads; worker++)
        batches[worker] = (KgpContrast){&settings->graph,
                                        space,
                                        accumulators,
                                        kgp_matrix(pool, KGP_BATCH_QUERIES, columns),
                                        kgp_matrix(pool, KGP_BATCH_QUERIES, columns),
                                        .negatives = kgp_matrix(pool, negatives, columns),
                                        kgp_matrix(pool, KGP_BATCH_QUERIES, negatives),
                                        KGP_NEW(pool, float, kgp_padded(negatives)),
                                        .slot_of = KGP_NEW(pool, uint32_t, entities),
                                        KGP_NEW(pool, uint32_t, slots),
                                        KGP_NEW(pool, float, slots),
                                        kgp_matrix(pool, slots, columns),
                                        KGP_NEW(pool, uint32_t, slots + 1)};
    return batches;
}

void kgp_contrast_begin(KgpContrast *batch)
{
    batch->slots = batch->negatives.rows = batch->queries.rows = 0;
}

float *kgp_contrast_gradient(KgpContrast *batch, uint32_t entity, float uses)
{
    uint32_t *slot = &batch->slot_of[entity];
    if (*slot == 0) {
        batch->ids[batch->slots] = entity;
        batch->uses[batch->slots] = 0;
        memset(kgp_row(&batch->gradients, batch->slots), 0, batch->gradients.stride * sizeof(float));
        *slot = ++batch->slots;
    }
    batch->uses[*slot - 1] += uses;
    return kgp_row(&batch->gradients, *slot - 1);
}

void kgp_contrast_add_negative(KgpContrast *batch, uint32_t entity)
{
    kgp_contrast_gradient(batch, entity, 0);
    batch->negatives.rows = batch->slots;
}

float *kgp_contrast_ask(KgpContrast *batch, KgpQuestion question)
{
    batch->questions[batch->queries.rows] = question;
    return kgp_row(&batch->queries, batch->queries.rows++);
}

/* Turns a query's scores into the negatives' weights, and adds the gradients that come from the entities it names. */
static float weigh(KgpContrast *batch, uint32_t number)
{
    const KgpKernels *kernels = kgp_kernels;
    const KgpQuestion question = batch->questions[number];
    const KgpMatrix *entities = &batch->space->entities;
    const float *query = kgp_row(&batch->queries, number);
    float *scores = kgp_row(&batch->scores, number), *gradient = kgp_row(&batch->query_gradients, number);

    uint32_t named[KGP_QUERY_ANSWERS + 1] = {0};
    KgpNamedScores own = {(uint32_t)question.answers.count, (uint32_t)question.answers.count};
    memcpy(named, question.answers.ids, own.answers * sizeof *named);
    if (question.rival != KGP_NONE && !kgp_contains(named, own.answers, question.rival))
        named[own.count++] = question.rival;
    for (uint32_t i = 0; i < own.count; i++) {
        uint32_t slot = batch->slot_of[named[i]] - 1;
        if (slot < batch->negatives.rows) {
            own.scores[i] = scores[slot];
            scores[slot] = -INFINITY;
        } else {
            own.scores[i] = kernels->dot(query, kgp_row(entities, named[i]), entities->stride);
        }
    }
    const KgpGraphSettings *settings = batch->settings;
    float loss =
        settings->loss == KGP_MARGIN
            ? kgp_contrast_steps->hinge(settings->margin, &own, scores, batch->negatives.rows)
            : kgp_contrast_steps->softmax(settings->sharpness, &own, scores, batch->offsets, batch->negatives.rows);
    memset(gradient, 0, entities->stride * sizeof *gradient);
    for (uint32_t i = 0; i < own.count; i++) {
        if (own.scores[i] == 0)
            continue;
        kernels->add_scaled(gradient, own.scores[i], kgp_row(entities, named[i]), entities->stride);
        kernels->add_scaled(kgp_contrast_gradient(batch, named[i], i < own.answers), own.scores[i], query,
                            entities->stride);
    }
    return loss;
}

/* This is done beside the arithmetic of the losses, which hides the wait. */
static void claim_answers(const KgpContrast *batch, KgpSparseRow answers)
{
    for (size_t i = 0; i < answers.count; i++)
        if (!batch->slot_of[answers.ids[i]])
            kgp_claim_row(&batch->space->entities, answers.ids[i]);
}

double kgp_contrast_compare(KgpContrast *batch)
{
    const KgpMatrix *entities = &batch->space->entities;
    const size_t stride = entities->stride;
    const bool cosine = batch->space->metric == KGP_COSINE;
    for (uint32_t slot = 0; slot < batch->negatives.rows; slot++) {
        kgp_prefetch_row(entities, batch->ids[KGP_MIN(slot + AHEAD, batch->negatives.rows - 1)]);
        memcpy(kgp_row(&batch->negatives, slot), kgp_row(entities, batch->ids[slot]), stride * sizeof(float));
    }
    for (uint32_t i = 0; cosine && i < batch->queries.rows; i++)
        batch->lengths[i] = kgp_set_length(kgp_row(&batch->queries, i), stride, 1);
    batch->scores.rows = batch->queries.rows;
    batch->scores.columns = batch->negatives.rows;
    kgp_multiply(KGP_A_BT, 1, batch->queries, batch->negatives, 0, batch->scores);
    double loss = 0;
    for (uint32_t i = 0; i < batch->queries.rows + QUERIES_AHEAD; i++) {
        if (i < batch->queries.rows)
            claim_answers(batch, batch->questions[i].answers);
        if (i >= QUERIES_AHEAD)
            loss += weigh(batch, i - QUERIES_AHEAD);
    }
    kgp_poll();
    kgp_multiply(KGP_A_B, 1, batch->scores, batch->negatives, 1, batch->query_gradients);
    kgp_multiply(KGP_AT_B, 1, batch->scores, batch->queries, 1, batch->gradients);

    /* A cosine does not change along the query, and changes less the longer the query is. */
    for (uint32_t i = 0; cosine && i < batch->queries.rows; i++) {
        float *gradient = kgp_row(&batch->query_gradients, i), *query = kgp_row(&batch->queries, i);
        kgp_kernels->add_scaled(gradient, -kgp_kernels->dot(gradient, query, stride), query, stride);
        kgp_kernels->scale(gradient, 1 / fmaxf(batch->lengths[i], 0.1F), stride);
    }
    return loss;
}

void kgp_contrast_move(const KgpContrast *batch, float *vector, float *accumulators, const float *gradient, float uses,
                       float rate)
{
    const size_t count = batch->space->entities.columns;
    kgp_contrast_steps->descend(vector, accumulators, gradient, batch->settings->regularization * uses, rate, count);
    if (batch->space->metric != KGP_COMPLEX && kgp_length(vector, count) > 1)
        kgp_set_length(vector, count, 1);
}

void kgp_contrast_finish(KgpContrast *batch, float rate)
{
    const KgpMatrix *entities = &batch->space->entities;
    /* Many negatives are too plainly wrong to learn from. Left alone, their rows stay in every core's cache. */
    uint32_t *moving = batch->moving, count = 0;
    for (uint32_t slot = 0; slot < batch->slots; slot++) {
        const float *gradient = kgp_row(&batch->gradients, slot);
        batch->slot_of[batch->ids[slot]] = 0;
        moving[count] = slot;
        count += batch->uses[slot] > 0 || kgp_kernels->dot(gradient, gradient, entities->stride) > LEAST_GRADIENT;
    }
    for (uint32_t i = 0; i < count + AHEAD; i++) {
        if (i < count) {
            kgp_claim_row(&batch->accumulators, batch->ids[moving[i]]);
            if (moving[i] < batch->negatives.rows)
                kgp_claim_row(entities, batch->ids[moving[i]]);
        }
        if (i < AHEAD)
            continue;
        const uint32_t slot = moving[i - AHEAD], entity = batch->ids[slot];
        kgp_contrast_move(batch, kgp_row(entities, entity), kgp_row(&batch->accumulators, entity),
                          kgp_row(&batch->gradients, slot), batch->uses[slot], rate);
        if (batch->space->metric == KGP_COSINE)
            kgp_set_length(kgp_row(entities, entity), entities->columns, 1);
    }
}
