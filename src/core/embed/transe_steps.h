/* TransE's inner loops, for each instruction set. All rows are padded (see matrix.h). */
#ifndef KGP_TRANSE_STEPS_H
#define KGP_TRANSE_STEPS_H

#include "core/embed/epoch.h"
#include "core/embed/space.h"
#include "core/embed/strata.h"
#include "core/numeric/dispatch.h"

/* What one thread trains under the margin loss. */
typedef struct KgpMarginScene {
    const KgpGraphSettings *settings;
    KgpRowView entities, relations;
    const KgpMatch *match; /* NULL takes negatives from all entities */
} KgpMarginScene;

typedef struct KgpTranseSteps {
    /* Stochastic gradient descent on the margin loss. Returns the summed loss. */
    double (*train_margin)(const KgpMarginScene *scene, const KgpTriple *triples, size_t count, KgpBlock *block);
    /*
     * One query's softmax over -sharpness * distance. Replaces the distance to each negative by its probability, or
     * under L2 by probability / distance. Returns the answer's probability.
     */
    float (*softmax)(KgpMetric metric, float sharpness, float answer, float *distances, uint32_t count);
    /* Adds weight times the gradient of the distance |a - b| to a's gradient and b's. */
    void (*add_gradients)(KgpMetric metric, float weight, const float *a, const float *b, float *at_a, float *at_b,
                          size_t stride);
    /* Adagrad with one accumulator for the row. With bounded, the row is then drawn back into the unit ball. */
    void (*descend)(float *row, float *accumulator, const float *gradient, float rate, bool bounded, size_t stride);
} KgpTranseSteps;

KGP_DECLARE_VARIANTS(KgpTranseSteps, kgp_transe_steps);
#define kgp_transe_steps KGP_DISPATCH(kgp_transe_steps)

#endif
