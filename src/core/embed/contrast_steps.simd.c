#include "core/embed/contrast_steps.h"
#include "core/numeric/simd.h"

#define NEGLIGIBLE (-30.0F) /* a lower power counts as 0, which keeps denormals out of the products that follow */

INLINE size_t pad(float *negatives, uint32_t count)
{
    const size_t padded = kgp_padded(count);
    for (size_t i = count; i < padded; i++)
        negatives[i] = -INFINITY;
    return padded;
}

static float softmax(float sharpness, KgpNamedScores *named, float *negatives, const float *offsets, uint32_t count)
{
    const size_t padded = pad(negatives, count);
    Lanes highest = splat(-INFINITY), sums = {0};
    for (size_t i = 0; i < padded; i += LANES) {
        Lanes logit = sharpness * load(negatives + i) + load(offsets + i);
        store(negatives + i, logit);
        highest = larger(highest, logit);
    }
    float most = max_lanes(highest), total = 0, loss = 0;
    for (uint32_t i = 0; i < named->count; i++)
        most = KGP_MAX(most, sharpness * named->scores[i]);

    for (size_t i = 0; i < padded; i += LANES) {
        Lanes gap = load(negatives + i) - most, power = choose(gap > NEGLIGIBLE, exponential(gap), splat(0));
        store(negatives + i, power);
        sums += power;
    }
    for (uint32_t i = 0; i < named->count; i++) {
        float gap = sharpness * named->scores[i] - most;
        loss -= i < named->answers ? gap : 0;
        total += named->scores[i] = gap > NEGLIGIBLE ? expf(gap) : 0;
    }
    total += sum_lanes(sums);

    const float share = (float)named->answers / total;
    for (size_t i = 0; i < padded; i += LANES)
        store(negatives + i, load(negatives + i) * share);
    for (uint32_t i = 0; i < named->count; i++)
        named->scores[i] = named->scores[i] * share - (float)(i < named->answers);
    return loss + (float)named->answers * logf(total);
}

static float hinge(float margin, KgpNamedScores *named, float *negatives, uint32_t count)
{
    const size_t padded = pad(negatives, count);
    const float bar = named->scores[0] - margin;
    Lanes counts = {0}, excesses = {0};
    for (size_t i = 0; i < padded; i += LANES) {
        Lanes excess = larger(load(negatives + i) - bar, splat(0));
        counts += sign(excess);
        excesses += excess;
    }
    const float rival = named->count > 1 ? KGP_MAX(named->scores[1] - bar, 0) : 0;
    const float violations = sum_lanes(counts) + (float)(rival > 0), share = violations > 0 ? 1 / violations : 0;
    for (size_t i = 0; i < padded; i += LANES)
        store(negatives + i, choose(load(negatives + i) - bar > 0, splat(share), splat(0)));
    named->scores[0] = violations > 0 ? -1 : 0;
    named->scores[1] = rival > 0 ? share : 0;
    return (sum_lanes(excesses) + rival) * share;
}

INLINE void step(Lanes *z, Lanes *squares, Lanes gradient, float penalty, float rate)
{
    if (penalty > 0)
        gradient += 3 * penalty * *z * square_root(*z * *z + swap_pairs(*z * *z));
    *squares += gradient * gradient;
    *z -= rate * gradient * rough_inverse_root(*squares + 1e-10F);
}

static void descend(float *vector, float *accumulators, const float *gradient, float penalty, float rate, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        Lanes z = load(vector + i), squares = load(accumulators + i);
        step(&z, &squares, load(gradient + i), penalty, rate);
        store(vector + i, z);
        store(accumulators + i, squares);
    }
    if (i == count)
        return;
    Lanes z = load_first(vector + i, count - i), squares = load_first(accumulators + i, count - i);
    step(&z, &squares, load_first(gradient + i, count - i), penalty, rate);
    memcpy(vector + i, &z, (count - i) * sizeof(float));
    memcpy(accumulators + i, &squares, (count - i) * sizeof(float));
}

const KgpContrastSteps KGP_VARIANT(kgp_contrast_steps) = {softmax, hinge, descend};
