/* Order and hashing, for btree and hash operator classes. Vectors sort as arrays do. */
#include "pg/base/server.h"

#include "common/hashfn.h"

#include "pg/vector/vector.h"

static int compare(FunctionCallInfo fcinfo)
{
    KgpVector *a = KGP_GETARG_VECTOR(0), *b = KGP_GETARG_VECTOR(1);
    int order = 0;
    for (int i = 0; !order && i < Min(a->dimensions, b->dimensions); i++)
        order = (a->values[i] > b->values[i]) - (a->values[i] < b->values[i]);
    if (!order)
        order = (a->dimensions > b->dimensions) - (a->dimensions < b->dimensions);
    /* Sorts and index builds call this many times in one memory context. */
    PG_FREE_IF_COPY(a, 0);
    PG_FREE_IF_COPY(b, 1);
    return order;
}

KGP_FUNCTION(kgp_vector_cmp)
{
    PG_RETURN_INT32(compare(fcinfo));
}

#define COMPARISON(name, holds)      \
    KGP_FUNCTION(name)               \
    {                                \
        int order = compare(fcinfo); \
        PG_RETURN_BOOL(holds);       \
    }

COMPARISON(kgp_vector_lt, order < 0)
COMPARISON(kgp_vector_le, order <= 0)
COMPARISON(kgp_vector_eq, order == 0)
COMPARISON(kgp_vector_ne, order != 0)
COMPARISON(kgp_vector_ge, order >= 0)
COMPARISON(kgp_vector_gt, order > 0)

static uint64 hash(Datum datum, uint64 seed)
{
    KgpVector *copy = (KgpVector *)PG_DETOAST_DATUM_COPY(datum);
    for (int i = 0; i < copy->dimensions; i++)
        copy->values[i] += 0.0F; /* turns -0 into 0, which it equals */
    uint64 result = hash_bytes_extended((unsigned char *)copy->values, copy->dimensions * (int)sizeof(float), seed);
    pfree(copy);
    return result;
}

KGP_FUNCTION(kgp_vector_hash)
{
    PG_RETURN_UINT32((uint32)hash(PG_GETARG_DATUM(0), 0));
}

KGP_FUNCTION(kgp_vector_hash_extended)
{
    PG_RETURN_UINT64(hash(PG_GETARG_DATUM(0), PG_GETARG_INT64(1)));
}
