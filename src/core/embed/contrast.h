/*
 * Trains queries to have a higher inner product with their answers than with other entities. The queries of a batch
 * share their negatives, so the scores and both gradients are three matrix products.
 *
 * A batch goes: kgp_contrast_begin, draw the negatives, write the queries, kgp_contrast_compare, pass query_gradients
 * on to whatever made the queries, kgp_contrast_finish. Each entity that it touches has one slot, where its gradient
 * adds up, so it moves once however often it occurs. The negatives have the first slots.
 */
#ifndef KGP_CONTRAST_H
#define KGP_CONTRAST_H

#include "core/embed/space.h"
#include "core/numeric/sparse.h"

#define KGP_BATCH_QUERIES 256
#define KGP_BATCH_ANSWERS 1024
#define KGP_QUERY_ANSWERS 64

typedef struct KgpQuestion {
    KgpSparseRow answers; /* ascending */
    uint32_t rival;       /* an entity that always counts as a negative, unless it is an answer; or KGP_NONE */
} KgpQuestion;

typedef struct KgpContrast {
    const KgpGraphSettings *settings;
    KgpSpace *space;
    KgpMatrix accumulators; /* Adagrad's, by entity; the workers share them */

    KgpMatrix queries, query_gradients;
    KgpQuestion questions[KGP_BATCH_QUERIES];
    float lengths[KGP_BATCH_QUERIES]; /* of the queries, under the cosine */
    KgpMatrix negatives, scores;
    float *offsets; /* by negative: the logarithm of how many entities it stands for. The caller sets it */

    uint32_t slots;
    uint32_t *slot_of; /* by entity: its slot + 1, or 0 */
    uint32_t *ids;     /* by slot, like the next two */
    float *uses;       /* in true triples */
    KgpMatrix gradients;
    uint32_t *moving; /* scratch space */
} KgpContrast;

KgpContrast *kgp_contrasts(KgpPool *pool, const KgpSettings *settings, KgpSpace *space); /* one for each thread */

void kgp_contrast_begin(KgpContrast *batch);
void kgp_contrast_add_negative(KgpContrast *batch, uint32_t entity); /* a repeat is ignored */
/* Returns the query's row, for the caller to fill. */
float *kgp_contrast_ask(KgpContrast *batch, KgpQuestion question);
double kgp_contrast_compare(KgpContrast *batch); /* returns the summed loss */
float *kgp_contrast_gradient(KgpContrast *batch, uint32_t entity, float uses);
void kgp_contrast_finish(KgpContrast *batch, float rate);

/* One step for any vector of the space, under the metric's own limit on its size. */
void kgp_contrast_move(const KgpContrast *batch, float *vector, float *accumulators, const float *gradient, float uses,
                       float rate);

#endif
