/* Binary linear classifiers over sparse rows. */
#ifndef KGP_LINEAR_H
#define KGP_LINEAR_H

#include "core/numeric/sparse.h"

typedef enum KgpLoss {
    KGP_LOGISTIC,     /* ln(1 + e^-margin) */
    KGP_HINGE,        /* max(0, 1 - margin) */
    KGP_SQUARED_HINGE /* max(0, 1 - margin)² */
} KgpLoss;

typedef struct KgpLinearProblem {
    const KgpSparse *rows; /* with values, and no column twice in a row */
    const bool *positive;  /* by row */
    const float *costs;    /* by row: liblinear's C times the row's weight. Zero leaves the row out */
    uint32_t columns;
    float bias; /* the value of a constant column after the others; 0 for none */
} KgpLinearProblem;

typedef struct KgpLinearSettings {
    KgpLoss loss;
    float tolerance; /* on the margins; 0.1 is enough to rank */
    int max_passes;
    uint64_t seed;
} KgpLinearSettings;

/*
 * Minimises |w|²/2 + Σ cost × loss(margin). Returns columns + 1 weights from the pool. The last is the intercept, so a
 * row's score is kgp_sparse_dot(row, weights) + weights[columns].
 */
float *kgp_linear_fit(KgpPool *pool, const KgpLinearProblem *problem, KgpLinearSettings settings);

#endif
