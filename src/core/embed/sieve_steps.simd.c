#include "core/embed/sieve_steps.h"
#include "core/numeric/simd.h"

#define LEAST_SCALED 1e-15F /* a smaller vector is all error */
#define UNDERFLOW 1e-17F    /* the most that a length can lose to squares too small for a float */

static KgpRounded round_vector(const float *vector, size_t stride, int most, int8_t *bytes)
{
    Lanes largest = {0}, errors = {0};
    for (size_t i = 0; i < stride; i += LANES)
        largest = larger(largest, absolute(load(vector + i)));
    const float scale = fmaxf(max_lanes(largest), LEAST_SCALED) / (float)most;
    for (size_t i = 0; i < stride; i += LANES) {
        /* Converting cuts toward zero, so the value is made positive for it. */
        IntLanes whole = __builtin_convertvector(load(vector + i) * (1 / scale) + 128.5F, IntLanes) - 128;
        Lanes missed = load(vector + i) - scale * __builtin_convertvector(whole, Lanes);
        errors += missed * missed;
        for (int lane = 0; lane < LANES; lane++)
            bytes[i + lane] = (int8_t)whole[lane];
    }
    return (KgpRounded){scale, sqrtf(sum_lanes(errors)) + UNDERFLOW, sqrtf(squared_norm(vector, stride)) + UNDERFLOW};
}

static void mark(const float *losses, uint32_t panels, KgpInterval bar, KgpSifted *result)
{
    for (uint32_t panel = 0; panel < panels; panel++) {
        uint64_t below = 0, above = 0;
        for (int i = 0; i < KGP_PANEL; i += LANES, losses += LANES) {
            below |= bits_above(splat(bar.low), load(losses)) << i;
            above |= bits_above(load(losses), splat(bar.high)) << i;
        }
        result->below[panel] = below;
        result->close[panel] = ~(below | above);
    }
}

#if LANES >= 8

/* The sums of so many queries and groups of LANES entities stay in registers. */
#define QUERIES (LANES == 16 ? 6 : 4)
#define GROUPS (LANES == 16 ? 4 : 2)

/* Adds the four products of unsigned and signed bytes in each lane. */
INLINE IntLanes add_products(IntLanes sums, IntLanes entities, IntLanes query, bool in_one_step)
{
#if LANES == 16
    if (in_one_step) { /* by hand, so that the rest of the file also runs on processors without it */
        __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(entities), "v"(query));
        return sums;
    }
    return sums +
           (IntLanes)_mm512_madd_epi16(_mm512_maddubs_epi16((__m512i)entities, (__m512i)query), _mm512_set1_epi16(1));
#else
    return sums +
           (IntLanes)_mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)entities, (__m256i)query), _mm256_set1_epi16(1));
#endif
}

typedef struct Bits {
    uint64_t below, above;
} Bits;

INLINE void judge(const KgpPanel *panel, int first, const KgpCoarseQuery *query, KgpInterval bar, IntLanes sums,
                  Bits *bits)
{
    const KgpRounded own = query->rounded;
    Lanes score =
        __builtin_convertvector(sums, Lanes) * (own.scale * load(panel->scales + first)) + load(panel->biases + first);
    Lanes error = own.error * load(panel->lengths + first) + (own.length + own.error) * load(panel->errors + first);
    bits->below |= bits_above(score - error, splat(bar.high)) << first;
    bits->above |= bits_above(splat(bar.low), score + error) << first;
}

INLINE void sift_panel(const KgpCoarse *coarse, size_t panel, const KgpCoarseQuery *const queries[QUERIES],
                       const KgpInterval bars[QUERIES], Bits bits[QUERIES], bool in_one_step)
{
#pragma GCC unroll 4
    for (int first = 0; first < KGP_PANEL; first += GROUPS * LANES) {
        const uint32_t *bytes = coarse->bytes + panel * coarse->quads * KGP_PANEL + first;
        IntLanes sums[QUERIES][GROUPS];
        for (int i = 0; i < QUERIES; i++)
            for (int j = 0; j < GROUPS; j++)
                sums[i][j] = (IntLanes){0} - queries[i]->surplus;
        for (size_t quad = 0; quad < coarse->quads; quad++, bytes += KGP_PANEL) {
            IntLanes entities[GROUPS];
            for (size_t j = 0; j < GROUPS; j++)
                entities[j] = load_integers(bytes + j * LANES);
            for (int i = 0; i < QUERIES; i++) {
                int32_t four;
                memcpy(&four, queries[i]->bytes + 4 * quad, sizeof four);
                for (int j = 0; j < GROUPS; j++)
                    sums[i][j] = add_products(sums[i][j], entities[j], (IntLanes){0} + four, in_one_step);
            }
        }
#pragma GCC unroll 6
        for (int i = 0; i < QUERIES; i++)
#pragma GCC unroll 4
            for (int j = 0; j < GROUPS; j++)
                judge(&coarse->panels[panel], first + j * LANES, queries[i], bars[i], sums[i][j], &bits[i]);
    }
}

static void sift(const KgpCoarse *coarse, uint32_t first_panel, uint32_t panels, const KgpCoarseQuery *queries,
                 const KgpInterval *scores, uint32_t count, KgpSifted *results)
{
    for (uint32_t panel = 0; panel < panels; panel++)
        for (uint32_t first = 0; first < count; first += QUERIES) {
            const KgpCoarseQuery *some[QUERIES];
            KgpInterval bars[QUERIES];
            Bits bits[QUERIES] = {{0}};
            for (uint32_t i = 0; i < QUERIES; i++) {
                some[i] = &queries[KGP_MIN(first + i, count - 1)];
                bars[i] = scores[KGP_MIN(first + i, count - 1)];
            }
            if (LANES == 16 && coarse->zero == KGP_BYTE_ZERO)
                sift_panel(coarse, first_panel + panel, some, bars, bits, true);
            else
                sift_panel(coarse, first_panel + panel, some, bars, bits, false);
            for (uint32_t i = 0; i < KGP_MIN(QUERIES, count - first); i++) {
                results[first + i].below[panel] = bits[i].below;
                results[first + i].close[panel] = ~(bits[i].below | bits[i].above);
            }
        }
}

#else
#define sift NULL
#endif

const KgpSieveSteps KGP_VARIANT(kgp_sieve_steps) = {round_vector, mark, sift};
