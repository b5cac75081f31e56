#include "core/numeric/kernels.h"
#include "core/numeric/simd.h"

/* Two running sums hide the latency of the additions. term(0, 0) must be 0. */
INLINE float sum_terms(const float *a, const float *b, size_t count, Lanes (*term)(Lanes, Lanes))
{
    Lanes even = {0}, odd = {0};
    size_t i = 0;
    for (; i + 2 * (size_t)LANES <= count; i += 2 * (size_t)LANES) {
        even += term(load(a + i), load(b + i));
        odd += term(load(a + i + LANES), load(b + i + LANES));
    }
    if (i + LANES <= count) {
        even += term(load(a + i), load(b + i));
        i += LANES;
    }
    if (i < count)
        odd += term(load_first(a + i, count - i), load_first(b + i, count - i));
    return sum_lanes(even + odd);
}

INLINE Lanes first(Lanes a, Lanes b)
{
    return a;
}

INLINE Lanes product(Lanes a, Lanes b)
{
    return a * b;
}

INLINE Lanes squared_gap(Lanes a, Lanes b)
{
    return (a - b) * (a - b);
}

INLINE Lanes gap(Lanes a, Lanes b)
{
    return absolute(a - b);
}

static float total(const float *values, size_t count)
{
    return sum_terms(values, values, count, first);
}

static float dot(const float *a, const float *b, size_t count)
{
    return sum_terms(a, b, count, product);
}

static float squared_distance(const float *a, const float *b, size_t count)
{
    return sum_terms(a, b, count, squared_gap);
}

static float l1_distance(const float *a, const float *b, size_t count)
{
    return sum_terms(a, b, count, gap);
}

static void three_dots(const float *a, const float *b, size_t count, float dots[3])
{
    Lanes ab = {0}, aa = {0}, bb = {0};
    for (size_t i = 0; i < count; i += LANES) {
        const bool whole = i + LANES <= count;
        const Lanes x = whole ? load(a + i) : load_first(a + i, count - i),
                    y = whole ? load(b + i) : load_first(b + i, count - i);
        ab += x * y;
        aa += x * x;
        bb += y * y;
    }
    dots[0] = sum_lanes(ab);
    dots[1] = sum_lanes(aa);
    dots[2] = sum_lanes(bb);
}

static double precise_square(const float *values, size_t count)
{
    typedef float Half __attribute__((vector_size(sizeof(Lanes) / 2)));
    typedef double Doubles __attribute__((vector_size(sizeof(Lanes))));
    Doubles sums[2] = {{0}};
    for (size_t i = 0; i < count; i += LANES) {
        const union {
            Lanes whole;
            Half halves[2];
        } x = {i + LANES <= count ? load(values + i) : load_first(values + i, count - i)};
        for (int half = 0; half < 2; half++)
            sums[half] +=
                __builtin_convertvector(x.halves[half], Doubles) * __builtin_convertvector(x.halves[half], Doubles);
    }
    const Doubles both = sums[0] + sums[1];
    double even = 0, odd = 0;
    for (int lane = 0; lane < LANES / 2; lane += 2) {
        even += both[lane];
        odd += both[lane + 1];
    }
    return even + odd;
}

static void add_scaled(float *to, float factor, const float *from, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(to + i, load(to + i) + factor * load(from + i));
    for (; i < count; i++)
        to[i] += factor * from[i];
}

static void scale(float *values, float factor, size_t count)
{
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(values + i, factor * load(values + i));
    for (; i < count; i++)
        values[i] *= factor;
}

static void sigmoids(float *values, size_t padded_count)
{
    for (size_t i = 0; i < padded_count; i += LANES)
        store(values + i, 1 / (1 + exponential(-load(values + i))));
}

static void extremes(const float *values, size_t count, float *least, float *most)
{
    Lanes high = splat(values[0]), low = -high;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        high = larger(high, load(values + i));
        low = larger(low, -load(values + i));
    }
    *least = -max_lanes(low);
    *most = max_lanes(high);
    for (; i < count; i++) {
        *least = KGP_MIN(*least, values[i]);
        *most = KGP_MAX(*most, values[i]);
    }
}

const KgpKernels KGP_VARIANT(kgp_kernels) = {
    total, dot, squared_distance, l1_distance, three_dots, precise_square, add_scaled, scale, sigmoids, extremes};
