#include "check.h"
#include "core/learn/linear.h"
#include "core/recall/packed.h"

enum { ROWS = 120, COLUMNS = 70 };

typedef struct Sample {
    KgpPool *pool;
    KgpSparse rows;
    bool positive[ROWS];
    float costs[ROWS];
    KgpLinearProblem problem;
} Sample;

/* Column 0 tells the class, with a tenth of the labels wrong. Row 0 is empty, and every seventh costs nothing. */
static Sample *draw_sample(KgpPool *pool, KgpRandom *random)
{
    Sample *sample = KGP_NEW(pool, Sample, 1);
    sample->pool = pool;
    sample->rows = kgp_sparse(pool);
    for (uint32_t row = 0; row < ROWS; row++) {
        bool marked = row % 3 == 1;
        for (uint32_t column = !marked; column < COLUMNS && row > 0; column++)
            if (column == 0 || kgp_random_below(random, 3) == 0)
                kgp_sparse_add(&sample->rows, column, column ? kgp_random_unit(random) / 3 : 1);
        kgp_sparse_end_row(&sample->rows);
        sample->positive[row] = marked != (kgp_random_below(random, 10) == 0);
        sample->costs[row] = row % 7 == 6 ? 0 : 0.1F + 2 * kgp_random_unit(random);
    }
    sample->problem = (KgpLinearProblem){&sample->rows, sample->positive, sample->costs, COLUMNS, .bias = 2};
    return sample;
}

static double objective(const Sample *sample, KgpLoss loss, const float *weights)
{
    double sum = pow(weights[COLUMNS] / sample->problem.bias, 2) / 2;
    for (int column = 0; column < COLUMNS; column++)
        sum += pow(weights[column], 2) / 2;
    for (uint32_t row = 0; row < ROWS; row++) {
        double score = kgp_sparse_dot(kgp_sparse_row(&sample->rows, row), weights) + weights[COLUMNS];
        double margin = sample->positive[row] ? score : -score, slack = fmax(0, 1 - margin);
        sum += sample->costs[row] * (loss == KGP_LOGISTIC ? log1p(exp(-margin))
                                     : loss == KGP_HINGE  ? slack
                                                          : slack * slack);
    }
    return sum;
}

TEST(no_step_improves_a_linear_fit)
{
    Sample *sample = draw_sample(pool, random);
    for (KgpLoss loss = KGP_LOGISTIC; loss <= KGP_SQUARED_HINGE; loss++) {
        float *weights = kgp_linear_fit(pool, &sample->problem, (KgpLinearSettings){loss, 1e-4F, 3000, 1});
        double best = objective(sample, loss, weights);
        CHECK(weights[0] > 1);
        for (int i = 0; i < 2 * (COLUMNS + 1); i++) {
            float kept = weights[i / 2];
            weights[i / 2] += i % 2 ? 0.05F : -0.05F;
            CHECK(objective(sample, loss, weights) > best - 1e-3);
            weights[i / 2] = kept;
        }
    }
}

TEST(an_empty_row_without_a_bias_is_harmless)
{
    Sample *sample = draw_sample(pool, random);
    sample->problem.bias = 0;
    for (KgpLoss loss = KGP_LOGISTIC; loss <= KGP_SQUARED_HINGE; loss++) {
        const float *weights = kgp_linear_fit(pool, &sample->problem, (KgpLinearSettings){loss, 0.1F, 50, 1});
        CHECK(weights[0] > 0 && weights[0] < 100 && weights[COLUMNS] == 0);
    }
}

static void fit_for_ever(void *argument)
{
    Sample *sample = argument;
    kgp_linear_fit(sample->pool, &sample->problem, (KgpLinearSettings){KGP_LOGISTIC, 0, INT32_MAX, 1});
}

TEST(a_linear_fit_can_be_cancelled)
{
    Sample *sample = draw_sample(pool, random);
    polls_until_cancel = 5;
    CHECK(outcome_of(fit_for_ever, sample) == CANCELLED);
}

TEST(sparse_kernels_agree_with_plain_loops)
{
    uint32_t entries[COLUMNS], columns[COLUMNS];
    float dense[COLUMNS], values[COLUMNS];
    for (uint32_t i = 0; i < COLUMNS; i++) {
        dense[i] = kgp_random_unit(random) - 0.5F;
        entries[i] = kgp_random_below(random, COLUMNS) | kgp_random_below(random, 256) << KGP_PACKED_BITS;
    }
    for (size_t count = 0; count <= COLUMNS; count++) {
        double expected = 0;
        for (size_t i = 0; i < count; i++)
            expected += (double)(entries[i] >> KGP_PACKED_BITS) * dense[entries[i] & KGP_PACKED_COLUMNS];
        CHECK_NEAR(kgp_packed_kernels->dot(entries, count, dense), expected, 1e-2);
        kgp_packed_kernels->unpack(entries, count, 0.5F, columns, values);
        CHECK_NEAR(kgp_sparse_dot((KgpSparseRow){columns, values, count}, dense), expected / 2, 1e-2);
    }
}
