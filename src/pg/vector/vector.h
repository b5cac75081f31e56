/* The kgvector type. Its text and binary forms are pgvector's. Every element is finite. */
#ifndef KGP_VECTOR_H
#define KGP_VECTOR_H

#include "pg/base/value.h"

#define KGP_MAX_DIMENSIONS 16000

typedef struct KgpVector {
    int32 header; /* the varlena's */
    int16 dimensions;
    int16 unused;
    float values[FLEXIBLE_ARRAY_MEMBER];
} KgpVector;

/* Most are stored plainly, and for a short one a call of the server's would cost as much as its distance. */
#define KGP_DATUM_VECTOR(datum)                                                        \
    (VARATT_IS_EXTENDED(DatumGetPointer(datum)) ? (KgpVector *)PG_DETOAST_DATUM(datum) \
                                                : (KgpVector *)DatumGetPointer(datum))
#define KGP_GETARG_VECTOR(number) KGP_DATUM_VECTOR(PG_GETARG_DATUM(number))

Oid kgp_vector_type(void);
KgpVector *kgp_vector_new(int dimensions);
KgpValue kgp_vector_value(const float *values, uint32_t dimensions); /* NULL becomes NULL */

/* With a soft error context these return false instead of raising the error. A typmod of -1 allows any size. */
bool kgp_vector_check_size(int64 dimensions, int32 typmod, struct Node *context);
bool kgp_vector_check_finite(const KgpVector *vector, struct Node *context);
void kgp_vector_check_same_size(int a, int b);
KgpVector *kgp_vector_check_overflow(KgpVector *vector); /* for the result of arithmetic */

#endif
