#include "core/learn/calibration.h"

#include "core/numeric/topk.h"

#define LIKELIEST_SHARE 100
#define LEAST_LIKELIEST 30
#define CEILING_PRIOR 30.0F /* examples */
#define LEAST_OF_USUAL 0.75F
#define PRIOR_STRENGTH 4.0
#define STEPS 30
#define LEAST_SLOPE 0.1

/* Newton's method on two numbers, with steps of at most one half. */
void kgp_calibrate(const KgpExamples *examples, float line[2])
{
    double slope = 1, shift = 0;
    for (int step = 0; step < STEPS; step++) {
        double by_slope = PRIOR_STRENGTH * (1 - slope), by_shift = -PRIOR_STRENGTH * shift;
        double xx = PRIOR_STRENGTH, x = 0, one = PRIOR_STRENGTH;
        for (size_t i = 0; i < examples->rows.count; i++) {
            KgpExample example = examples->rows.items[i];
            double probability = kgp_sigmoid((float)(slope * example.offset + shift));
            double error = example.weight * (example.positive - probability);
            double curvature = example.weight * probability * (1 - probability);
            by_slope += error * example.offset;
            by_shift += error;
            xx += curvature * example.offset * example.offset;
            x += curvature * example.offset;
            one += curvature;
        }
        double determinant = xx * one - x * x;
        double slope_step = (one * by_slope - x * by_shift) / determinant,
               shift_step = (xx * by_shift - x * by_slope) / determinant;
        if (slope + slope_step < LEAST_SLOPE) { /* a lower one would flatten or reverse the ranking */
            slope_step = LEAST_SLOPE - slope;
            shift_step = (by_shift - x * slope_step) / one;
        }
        double damping = fmin(1, 0.5 / (fmax(fabs(slope_step), fabs(shift_step)) + 1e-12));
        slope += damping * slope_step;
        shift += damping * shift_step;
        kgp_poll();
    }
    line[0] = (float)slope;
    line[1] = (float)shift;
}

float kgp_find_ceiling(KgpPool *pool, const KgpExamples *examples, float usual)
{
    KgpTopK top = kgp_topk(pool, KGP_MAX(examples->rows.count / LIKELIEST_SHARE, LEAST_LIKELIEST));
    for (size_t i = 0; i < examples->rows.count; i++)
        kgp_topk_offer(&top, i, examples->rows.items[i].offset);
    float marked = usual * CEILING_PRIOR;
    for (size_t i = 0; i < top.best.count; i++)
        marked += examples->rows.items[top.best.items[i].id].positive;
    kgp_free(top.best.items);
    /* A low rate may as well mean that no example can be told for sure. */
    return fmaxf(marked / ((float)top.best.count + CEILING_PRIOR), LEAST_OF_USUAL * usual);
}
