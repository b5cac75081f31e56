#include "core/learn/calibration.h"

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
