/* Arithmetic on plain arrays of floats, of any length and alignment. */
#ifndef KGP_KERNELS_H
#define KGP_KERNELS_H

#include <math.h>

#include "core/numeric/dispatch.h"

typedef struct KgpKernels {
    float (*sum)(const float *values, size_t count);
    float (*dot)(const float *a, const float *b, size_t count);
    float (*squared_distance)(const float *a, const float *b, size_t count);
    float (*l1_distance)(const float *a, const float *b, size_t count);
    void (*three_dots)(const float *a, const float *b, size_t count, float dots[3]); /* a·b, a·a and b·b */
    double (*precise_square)(const float *values, size_t count);                     /* a·a in doubles */
    void (*add_scaled)(float *to, float factor, const float *from, size_t count);    /* to += factor * from */
    void (*scale)(float *values, float factor, size_t count);
    void (*sigmoids)(float *values, size_t padded_count);                           /* the count is a multiple of 16 */
    void (*extremes)(const float *values, size_t count, float *least, float *most); /* of at least one value */
} KgpKernels;

KGP_DECLARE_VARIANTS(KgpKernels, kgp_kernels);
#define kgp_kernels KGP_DISPATCH(kgp_kernels)

static inline float kgp_length(const float *vector, size_t count)
{
    return sqrtf(kgp_kernels->dot(vector, vector, count));
}

/* NaN if either is zero. */
static inline float kgp_cosine(const float *a, const float *b, size_t count)
{
    float dots[3];
    kgp_kernels->three_dots(a, b, count, dots);
    const float lengths = sqrtf(dots[1]) * sqrtf(dots[2]);
    return lengths > 0 ? fminf(dots[0] / lengths, 1) : NAN;
}

/* Returns the length that it had. A vector too short to have a direction stays as it is. */
static inline float kgp_set_length(float *vector, size_t count, float length)
{
    float before = kgp_length(vector, count);
    if (before > 1e-15F)
        kgp_kernels->scale(vector, length / before, count);
    return before;
}

#endif
