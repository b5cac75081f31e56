/*
 * Coordinate descent on the dual (Hsieh et al. 2008; Yu, Huang and Lin 2011). The weights are Σ alpha × sign × row. A
 * step sets one row's alpha to its best value given the others, which costs one pass over that row and needs no
 * learning rate.
 */
#include "core/learn/linear.h"

#include <math.h>

#include "core/base/random.h"
#include "core/base/sort.h"
#include "core/numeric/kernels.h"

#define MAX_NEWTON_STEPS 40
#define NEWTON_PRECISION 0.02 /* as a share of the tolerance */

typedef struct Coordinate {
    double alpha, cost, square; /* square is the row's squared length */
} Coordinate;

/* Each step function updates alpha and returns how far the row was from its optimum. */
static double hinge_step(Coordinate *row, double margin, bool squared)
{
    double ridge = squared ? 0.5 / row->cost : 0, most = squared ? INFINITY : row->cost;
    double gradient = margin - 1 + ridge * row->alpha;
    if ((row->alpha == 0 && gradient >= 0) || (row->alpha == most && gradient <= 0))
        return 0;
    row->alpha = fmin(most, fmax(0, row->alpha - gradient / (row->square + ridge)));
    return fabs(gradient);
}

/* At the optimum alpha = cost / (1 + e^margin). Solving for the margin keeps alpha inside (0, cost) for free. */
static double logistic_step(Coordinate *row, double margin, double tolerance)
{
    double without = margin - row->square * row->alpha, reach = row->square * row->cost;
    double low = without, high = without + reach, solution = margin, share = 0;
    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        share = 1 / (1 + exp(solution));
        double excess = solution - without - reach * share;
        if (fabs(excess) <= NEWTON_PRECISION * tolerance)
            break;
        *(excess > 0 ? &high : &low) = solution;
        solution -= excess / (1 + reach * share * (1 - share));
        if (!(solution > low && solution < high))
            solution = (low + high) / 2;
    }
    row->alpha = row->cost * share;
    return fabs(solution - margin);
}

float *kgp_linear_fit(KgpPool *pool, const KgpLinearProblem *problem, KgpLinearSettings settings)
{
    const uint32_t count = kgp_sparse_rows(problem->rows);
    const float bias_square = problem->bias * problem->bias;
    float *weights = kgp_allocate_briefly(pool, (size_t)problem->columns + 1, sizeof(float)), intercept = 0;
    Coordinate *coordinates = KGP_NEW(pool, Coordinate, count);
    uint32_t *order = kgp_identity(pool, count);
    KgpRandom random = kgp_random(settings.seed, 0);

    double worst = INFINITY;
    for (int pass = 0; pass < settings.max_passes && worst >= settings.tolerance; pass++) {
        worst = 0;
        kgp_shuffle(&random, order, count);
        for (uint32_t at = 0; at < count; at++) {
            if (at % 256 == 0)
                kgp_poll();
            uint32_t i = order[at];
            if (!(problem->costs[i] > 0))
                continue;
            KgpSparseRow row = kgp_sparse_row(problem->rows, i);
            Coordinate *coordinate = &coordinates[i];
            if (pass == 0)
                *coordinate = (Coordinate){0, problem->costs[i],
                                           bias_square + kgp_kernels->dot(row.values, row.values, row.count)};
            double sign = problem->positive[i] ? 1 : -1, before = coordinate->alpha;
            double margin = sign * (kgp_sparse_dot(row, weights) + intercept);
            worst = fmax(worst, settings.loss == KGP_LOGISTIC
                                    ? logistic_step(coordinate, margin, settings.tolerance)
                                    : hinge_step(coordinate, margin, settings.loss == KGP_SQUARED_HINGE));
            float change = (float)(sign * (coordinate->alpha - before));
            if (change != 0) {
                kgp_sparse_add_to(weights, change, row);
                intercept += change * bias_square;
            }
        }
    }
    weights[problem->columns] = intercept;
    kgp_free(coordinates);
    kgp_free(order);
    return weights;
}
