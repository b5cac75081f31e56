#include "core/embed/space_kernels.h"
#include "core/numeric/simd.h"

/* Four ends at a time, so that each load of the query serves four sums. */
static void l1_distances(KgpMatrix queries, KgpMatrix ends, KgpMatrix distances)
{
    enum { GROUP = 4 };
    for (uint32_t first = 0; first < ends.rows; first += GROUP) {
        const float *end[GROUP];
        for (uint32_t j = 0; j < GROUP; j++)
            end[j] = kgp_row(&ends, KGP_MIN(first + j, ends.rows - 1));
        for (uint32_t query = 0; query < queries.rows; query++) {
            Lanes sums[GROUP] = {{0}};
            for (size_t i = 0; i < ends.stride; i += LANES)
                for (int j = 0; j < GROUP; j++)
                    sums[j] += absolute(load(kgp_row(&queries, query) + i) - load(end[j] + i));
            for (int j = 0; j < GROUP; j++)
                kgp_row(&distances, query)[first + j] = sum_lanes(sums[j]);
        }
    }
}

static void finish_l2_distances(KgpMatrix queries, const float *squared_norms, uint32_t ends, KgpMatrix distances)
{
    for (uint32_t query = 0; query < queries.rows; query++) {
        float own = squared_norm(kgp_row(&queries, query), queries.stride), *row = kgp_row(&distances, query);
        for (uint32_t i = 0; i < ends; i += LANES)
            store(row + i, square_root(larger(load(row + i) + load(squared_norms + i) + own, splat(0))));
    }
}

/* With z = x + yi, a × b is a × b.x plus (-a.y + a.x i) × b.y. A way of -1 turns the second part round. */
INLINE void add_turned(float *to, const float *a, const float *b, size_t count, float way)
{
    const IntLanes is_real = (lane_numbers() & 1) == 0;
    const Lanes signs = choose(is_real, splat(-way), splat(way));
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        Lanes left = load(a + i), right = load(b + i), swapped = swap_pairs(right);
        store(to + i, load(to + i) + left * choose(is_real, right, swapped) +
                          signs * swap_pairs(left) * choose(is_real, swapped, right));
    }
    for (; i + 1 < count; i += 2) {
        to[i] += a[i] * b[i] - way * a[i + 1] * b[i + 1];
        to[i + 1] += a[i + 1] * b[i] + way * a[i] * b[i + 1];
    }
    if (i < count)
        to[i] += a[i] * b[i];
}

static void add_product(float *to, const float *a, const float *b, size_t count)
{
    add_turned(to, a, b, count, 1);
}

static void add_conjugate_product(float *to, const float *a, const float *b, size_t count)
{
    add_turned(to, a, b, count, -1);
}

INLINE Lanes varying_terms(KgpRowTerms terms, const float *own, const float *products)
{
    return terms.own * load(own) + terms.product * load(products);
}

static void add_terms(KgpRowTerms terms, const float *own, const float *products, uint32_t count, float *cells)
{
    for (uint32_t i = 0; i < count; i += LANES) {
        Lanes sum = varying_terms(terms, own + i, products + i) + terms.constant;
        store(cells + i, terms.takes_root ? square_root(larger(sum, splat(0))) : sum);
    }
}

/* The padding can only make it lower, which costs a look at the last tile and loses nothing. */
static float least_sum(KgpRowTerms terms, const float *own, const float *products, uint32_t count)
{
    Lanes most = splat(-INFINITY);
    for (uint32_t i = 0; i < count; i += LANES)
        most = larger(most, -varying_terms(terms, own + i, products + i));
    const float least = terms.constant - max_lanes(most);
    return terms.takes_root ? sqrtf(KGP_MAX(least, 0)) : least;
}

const KgpSpaceKernels KGP_VARIANT(kgp_space_kernels) = {l1_distances,          finish_l2_distances, add_product,
                                                        add_conjugate_product, add_terms,           least_sum};
