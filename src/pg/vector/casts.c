/* Casts between kgvector, kgvector(n) and arrays of numbers. */
#include "pg/base/server.h"

#include "utils/array.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

#include "pg/vector/vector.h"

KGP_FUNCTION(kgp_vector_coerce)
{
    KgpVector *vector = KGP_GETARG_VECTOR(0);
    kgp_vector_check_size(vector->dimensions, PG_GETARG_INT32(1), NULL);
    PG_RETURN_POINTER(vector);
}

static float to_float(Oid type, Datum element)
{
    switch (type) {
    case INT4OID:
        return (float)DatumGetInt32(element);
    case FLOAT4OID:
        return DatumGetFloat4(element);
    case FLOAT8OID:
        return (float)DatumGetFloat8(element);
    case NUMERICOID:
        return DatumGetFloat4(DirectFunctionCall1(numeric_float4, element));
    default:
        elog(ERROR, "unexpected element type %u", type);
    }
}

KGP_FUNCTION(kgp_vector_from_array)
{
    ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
    if (ARR_NDIM(array) > 1 || array_contains_nulls(array))
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("only an array with one dimension and no NULL can become a kgvector"));
    int count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
    kgp_vector_check_size(count, PG_GETARG_INT32(1), NULL);

    int16 length;
    bool by_value;
    char alignment;
    Datum *elements;
    get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
    deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment, &elements, NULL, &count);
    KgpVector *vector = kgp_vector_new(count);
    for (int i = 0; i < count; i++)
        vector->values[i] = to_float(ARR_ELEMTYPE(array), elements[i]);
    kgp_vector_check_finite(vector, NULL);
    PG_RETURN_POINTER(vector);
}

KGP_FUNCTION(kgp_vector_to_array)
{
    const KgpVector *vector = KGP_GETARG_VECTOR(0);
    return kgp_real_array_value(vector->values, vector->dimensions).datum;
}
