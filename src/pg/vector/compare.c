/* Order and hashing, for btree and hash operator classes. Vectors sort as arrays do. */
#include "pg/base/server.h"

#include "common/hashfn.h"
#include "utils/sortsupport.h"

#include "core/base/sort.h"
#include "pg/vector/vector.h"

static int compare_data(Datum first, Datum second, SortSupport unused)
{
    KgpVector *a = KGP_DATUM_VECTOR(first), *b = KGP_DATUM_VECTOR(second);
    int order = 0;
    for (int i = 0; !order && i < Min(a->dimensions, b->dimensions); i++)
        order = (a->values[i] > b->values[i]) - (a->values[i] < b->values[i]);
    if (!order)
        order = (a->dimensions > b->dimensions) - (a->dimensions < b->dimensions);
    /* Sorts and index builds call this many times in one memory context. */
    if ((Pointer)a != DatumGetPointer(first))
        pfree(a);
    if ((Pointer)b != DatumGetPointer(second))
        pfree(b);
    return order;
}

static int compare(FunctionCallInfo fcinfo)
{
    return compare_data(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), NULL);
}

/* The first two elements as one integer. They decide most comparisons, without a visit to the vector's memory. */
static Datum abbreviate(Datum datum, SortSupport unused)
{
    KgpVector *vector = KGP_DATUM_VECTOR(datum);
    /* Adding 0 turns -0 into 0. No finite element has the key 0, so a vector that ends sorts first. */
    const uint64 key = kgp_pair(kgp_float_key(vector->values[0] + 0.0F),
                                vector->dimensions > 1 ? kgp_float_key(vector->values[1] + 0.0F) : 0);
    if ((Pointer)vector != DatumGetPointer(datum))
        pfree(vector);
    return (Datum)(key >> (64 - 8 * sizeof(Datum)));
}

static bool never_give_up(int rows, SortSupport unused)
{
    return false;
}

KGP_FUNCTION(kgp_vector_sort_support)
{
    SortSupport support = (SortSupport)PG_GETARG_POINTER(0);
    support->comparator = support->abbreviate ? ssup_datum_unsigned_cmp : compare_data;
    if (support->abbreviate) {
        support->abbrev_converter = abbreviate;
        support->abbrev_abort = never_give_up;
        support->abbrev_full_comparator = compare_data;
    }
    PG_RETURN_VOID();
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
