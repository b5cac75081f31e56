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

/*
 * A scan waits for memory far longer than it computes. A page holds its rows from the end backwards, so those that come
 * next lie just before this one. Fetching an address that holds something else does no harm.
 */
static inline const KgpVector *kgp_scanned(const KgpVector *vector, int argument)
{
    static const KgpVector *last[2]; /* a constant has no rows before it */
    if (last[argument] == vector)
        return vector;
    last[argument] = vector;
    const uintptr_t line = 64, row_header = 32, size = VARSIZE(vector) + row_header;
    for (uintptr_t back = size; back < 2 * size && size < BLCKSZ / 4; back += line)
        __builtin_prefetch((const void *)((uintptr_t)vector - back - line));
    return vector;
}

#define KGP_SCANNED_VECTOR(number) kgp_scanned(KGP_GETARG_VECTOR(number), number)

Oid kgp_vector_type(void);
KgpVector *kgp_vector_new(int dimensions);
KgpValue kgp_vector_value(const float *values, uint32_t dimensions); /* NULL becomes NULL */

/* With a soft error context these return false instead of raising the error. A typmod of -1 allows any size. */
bool kgp_vector_check_size(int64 dimensions, int32 typmod, struct Node *context);
bool kgp_vector_check_finite(const KgpVector *vector, struct Node *context);
void kgp_vector_check_same_size(int a, int b);
KgpVector *kgp_vector_check_overflow(KgpVector *vector); /* for the result of arithmetic */

#endif
