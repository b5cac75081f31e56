/*
 * Vector code, written once. The Makefile compiles every *.simd.c file once for each instruction set. Such a file
 * includes this header, works on Lanes, and exports one table of functions named KGP_VARIANT(name). Callers reach the
 * table that suits the processor through KGP_DISPATCH(name), from dispatch.h.
 */
#ifndef KGP_SIMD_H
#define KGP_SIMD_H

#include <math.h>
#include <string.h>

#include "core/numeric/dispatch.h"

#if defined(KGP_AVX512)
#include <immintrin.h>
#define LANES 16
#define KGP_VARIANT(name) name##_avx512
#elif defined(KGP_AVX2)
#include <immintrin.h>
#define LANES 8
#define KGP_VARIANT(name) name##_avx2
#else
#define LANES 4
#define KGP_VARIANT(name) name##_portable
#endif

#define INLINE static inline __attribute__((always_inline))

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t IntLanes __attribute__((vector_size(LANES * sizeof(float))));

INLINE Lanes load(const float *from)
{
    Lanes x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE IntLanes load_integers(const uint32_t *from)
{
    IntLanes x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void store(float *to, Lanes x)
{
    memcpy(to, &x, sizeof x);
}

INLINE Lanes splat(float x)
{
    return x - (Lanes){0};
}

/* 0, 1, 2, ... */
INLINE IntLanes lane_numbers(void)
{
    IntLanes numbers = {0};
    for (int i = 0; i < LANES; i++)
        numbers[i] = i;
    return numbers;
}

/* Exchanges lanes 0 and 1, 2 and 3, and so on. */
INLINE Lanes swap_pairs(Lanes x)
{
#if LANES == 16
    return _mm512_permute_ps(x, 0xB1);
#elif LANES == 8
    return _mm256_permute_ps(x, 0xB1);
#else
    return (Lanes){x[1], x[0], x[3], x[2]};
#endif
}

/* The first count floats, fewer than LANES, then zeros. */
INLINE Lanes load_first(const float *from, size_t count)
{
#if LANES == 16
    return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), from);
#elif LANES == 8
    return _mm256_maskload_ps(from, (__m256i)(lane_numbers() < (int32_t)count));
#else
    return (Lanes){count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
#endif
}

INLINE Lanes gather(const float *table, IntLanes at)
{
#if LANES == 16
    return _mm512_i32gather_ps((__m512i)at, table, sizeof(float));
#elif LANES == 8
    return _mm256_i32gather_ps(table, (__m256i)at, sizeof(float));
#else
    return (Lanes){table[at[0]], table[at[1]], table[at[2]], table[at[3]]};
#endif
}

INLINE float sum_lanes(Lanes x)
{
#if LANES == 16
    return _mm512_reduce_add_ps(x);
#else
#if LANES == 8
    __m128 four = _mm256_castps256_ps128(x) + _mm256_extractf128_ps(x, 1);
#else
    Lanes four = x;
#endif
    return (four[0] + four[2]) + (four[1] + four[3]);
#endif
}

INLINE float squared_norm(const float *padded, size_t stride)
{
    Lanes sum = {0};
    for (size_t i = 0; i < stride; i += LANES)
        sum += load(padded + i) * load(padded + i);
    return sum_lanes(sum);
}

INLINE Lanes choose(IntLanes condition, Lanes yes, Lanes no)
{
    return (Lanes)((condition & (IntLanes)yes) | (~condition & (IntLanes)no));
}

/* A bit for each lane in which a is greater than b. */
INLINE uint64_t bits_above(Lanes a, Lanes b)
{
#if LANES == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_GT_OQ);
#elif LANES == 8
    return (uint32_t)_mm256_movemask_ps((__m256)(a > b));
#else
    IntLanes bits = (a > b) & (IntLanes){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

INLINE Lanes larger(Lanes a, Lanes b)
{
#if LANES == 16
    return _mm512_max_ps(a, b);
#elif LANES == 8
    return _mm256_max_ps(a, b);
#else
    return choose(a > b, a, b);
#endif
}

INLINE float max_lanes(Lanes x)
{
#if LANES == 16
    return _mm512_reduce_max_ps(x);
#else
    x = larger(x, swap_pairs(x));
    float most = x[0];
    for (int i = 2; i < LANES; i += 2)
        most = x[i] > most ? x[i] : most;
    return most;
#endif
}

INLINE Lanes absolute(Lanes x)
{
    return (Lanes)((IntLanes)x & INT32_MAX);
}

/* -1, 0 or 1. A comparison gives -1 where it holds. */
INLINE Lanes sign(Lanes x)
{
    return __builtin_convertvector((x < 0) - (x > 0), Lanes);
}

INLINE Lanes square_root(Lanes x)
{
#if LANES == 16
    return _mm512_sqrt_ps(x);
#elif LANES == 8
    return _mm256_sqrt_ps(x);
#else
    return (Lanes){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
#endif
}

/* 1 / √x to three digits. */
INLINE Lanes rough_inverse_root(Lanes x)
{
#if LANES == 16
    return _mm512_rsqrt14_ps(x);
#elif LANES == 8
    return _mm256_rsqrt_ps(x);
#else
    return 1 / square_root(x);
#endif
}

/* e^x to six digits, as 2^n times a polynomial of the rest. x is clamped to ±60, which keeps denormals away. */
INLINE Lanes exponential(Lanes x)
{
    x = -larger(-larger(x, splat(-60)), splat(-60));
    IntLanes biased = __builtin_convertvector(x * 1.44269504F + 127.5F, IntLanes);
    Lanes r = x - __builtin_convertvector(biased - 127, Lanes) * 0.693147181F;
    Lanes rest = 1 + r * (1 + r * (0.5F + r * (1 / 6.0F + r * (1 / 24.0F + r * (1 / 120.0F + r * (1 / 720.0F))))));
    return rest * (Lanes)(biased << 23);
}

#endif
