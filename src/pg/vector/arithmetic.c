/* Distances, norms and element-wise arithmetic. */
#include "pg/base/server.h"

#include "utils/float.h"

#include "core/numeric/kernels.h"
#include "pg/vector/vector.h"

typedef enum Sum { PRODUCTS, SQUARED_GAPS, GAPS } Sum;

#define CHAINS 8 /* running sums, so that an addition need not wait for the one before */

static inline double term_of(Sum sum, double x, double y)
{
    return sum == PRODUCTS ? x * y : sum == GAPS ? fabs(x - y) : (x - y) * (x - y);
}

static inline double sum_in_doubles(Sum sum, const KgpVector *a, const KgpVector *b)
{
    double sums[CHAINS] = {0}, total = 0;
    int i = 0;
    for (; i + CHAINS <= a->dimensions; i += CHAINS)
        for (int j = 0; j < CHAINS; j++)
            sums[j] += term_of(sum, a->values[i + j], b->values[i + j]);
    for (; i < a->dimensions; i++)
        total += term_of(sum, a->values[i], b->values[i]);
    for (int j = 0; j < CHAINS; j++)
        total += sums[j];
    return total;
}

/* The kernels work in floats, whose squares overflow from 1e19 and vanish below 1e-19. Doubles redo those cases. */
static inline double mended(float total, Sum sum, const KgpVector *a, const KgpVector *b)
{
    return isfinite(total) && fabsf(total) > 1e-30F ? total : sum_in_doubles(sum, a, b);
}

static inline double sum_of(Sum sum, const KgpVector *a, const KgpVector *b)
{
    kgp_vector_check_same_size(a->dimensions, b->dimensions);
    const KgpKernels *kernels = kgp_kernels;
    float total = (sum == PRODUCTS ? kernels->dot
                   : sum == GAPS   ? kernels->l1_distance
                                   : kernels->squared_distance)(a->values, b->values, a->dimensions);
    return mended(total, sum, a, b);
}

KGP_FUNCTION(kgp_vector_l2_distance)
{
    PG_RETURN_FLOAT8(sqrt(sum_of(SQUARED_GAPS, KGP_SCANNED_VECTOR(0), KGP_SCANNED_VECTOR(1))));
}

KGP_FUNCTION(kgp_vector_l1_distance)
{
    PG_RETURN_FLOAT8(sum_of(GAPS, KGP_SCANNED_VECTOR(0), KGP_SCANNED_VECTOR(1)));
}

KGP_FUNCTION(kgp_vector_inner_product)
{
    PG_RETURN_FLOAT8(sum_of(PRODUCTS, KGP_SCANNED_VECTOR(0), KGP_SCANNED_VECTOR(1)));
}

KGP_FUNCTION(kgp_vector_negative_inner_product)
{
    PG_RETURN_FLOAT8(-sum_of(PRODUCTS, KGP_SCANNED_VECTOR(0), KGP_SCANNED_VECTOR(1)));
}

KGP_FUNCTION(kgp_vector_cosine_distance)
{
    const KgpVector *a = KGP_SCANNED_VECTOR(0), *b = KGP_SCANNED_VECTOR(1);
    float dots[3];
    kgp_vector_check_same_size(a->dimensions, b->dimensions);
    kgp_kernels->three_dots(a->values, b->values, a->dimensions, dots);
    double product = mended(dots[0], PRODUCTS, a, b),
           norms = sqrt(mended(dots[1], PRODUCTS, a, a) * mended(dots[2], PRODUCTS, b, b));
    PG_RETURN_FLOAT8(norms > 0 ? 1 - Max(-1, Min(1, product / norms)) : get_float8_nan());
}

KGP_FUNCTION(kgp_vector_norm)
{
    const KgpVector *vector = KGP_SCANNED_VECTOR(0);
    PG_RETURN_FLOAT8(sqrt(kgp_kernels->precise_square(vector->values, vector->dimensions)));
}

KGP_FUNCTION(kgp_vector_normalize)
{
    const KgpVector *vector = KGP_SCANNED_VECTOR(0);
    double norm = sqrt(kgp_kernels->precise_square(vector->values, vector->dimensions));
    KgpVector *result = kgp_vector_new(vector->dimensions);
    const double divisor = norm > 0 ? norm : 1;
    for (int i = 0, count = vector->dimensions; i < count; i++)
        result->values[i] = (float)(vector->values[i] / divisor);
    PG_RETURN_POINTER(result);
}

KGP_FUNCTION(kgp_vector_dimensions)
{
    PG_RETURN_INT32(KGP_GETARG_VECTOR(0)->dimensions);
}

static inline Datum combine(FunctionCallInfo fcinfo, char operation)
{
    const KgpVector *a = KGP_GETARG_VECTOR(0), *b = KGP_GETARG_VECTOR(1);
    kgp_vector_check_same_size(a->dimensions, b->dimensions);
    KgpVector *result = kgp_vector_new(a->dimensions);
    for (int i = 0, count = a->dimensions; i < count; i++) {
        float x = a->values[i], y = b->values[i];
        result->values[i] = operation == '+' ? x + y : operation == '-' ? x - y : x * y;
    }
    PG_RETURN_POINTER(kgp_vector_check_overflow(result));
}

KGP_FUNCTION(kgp_vector_add)
{
    return combine(fcinfo, '+');
}

KGP_FUNCTION(kgp_vector_subtract)
{
    return combine(fcinfo, '-');
}

KGP_FUNCTION(kgp_vector_multiply)
{
    return combine(fcinfo, '*');
}
