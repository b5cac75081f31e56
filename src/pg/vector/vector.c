/* Making and checking vectors. */
#include "pg/base/server.h"

#include <float.h>

#include "catalog/namespace.h"
#include "utils/float.h"
#include "utils/syscache.h"

#include "core/numeric/matrix.h"
#include "pg/vector/vector.h"

Oid kgp_vector_type(void)
{
    return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("kgvector"),
                           ObjectIdGetDatum(get_namespace_oid(KGP_SCHEMA, false)));
}

KgpVector *kgp_vector_new(int dimensions)
{
    size_t size = offsetof(KgpVector, values) + sizeof(float) * dimensions;
    KgpVector *vector = palloc(size);
    SET_VARSIZE(vector, size);
    vector->dimensions = (int16)dimensions;
    vector->unused = 0;
    return vector;
}

KgpValue kgp_vector_value(const float *values, uint32_t dimensions)
{
    if (!values)
        return kgp_null_value(kgp_vector_type());
    KgpVector *vector = kgp_vector_new((int)dimensions);
    memcpy(vector->values, values, dimensions * sizeof *values);
    return kgp_value(kgp_vector_type(), PointerGetDatum(kgp_vector_check_overflow(vector)));
}

bool kgp_vector_check_size(int64 dimensions, int32 typmod, struct Node *context)
{
    if (dimensions < 1)
        errsave(context, errcode(ERRCODE_DATA_EXCEPTION), errmsg("a kgvector must have at least 1 dimension"));
    else if (dimensions > KGP_MAX_DIMENSIONS)
        errsave(context, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("a kgvector cannot have more than %d dimensions", KGP_MAX_DIMENSIONS));
    else if (typmod != -1 && typmod != dimensions)
        errsave(context, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("expected %d dimensions, not %d", typmod, (int)dimensions));
    else
        return true;
    return false;
}

bool kgp_vector_check_finite(const KgpVector *vector, struct Node *context)
{
    bool finite = kgp_all_within(vector->values, vector->dimensions, FLT_MAX);
    if (!finite)
        errsave(context, errcode(ERRCODE_DATA_EXCEPTION), errmsg("a kgvector cannot hold NaN or infinity"),
                errdetail("Its elements are of type real."));
    return finite;
}

void kgp_vector_check_same_size(int a, int b)
{
    if (a != b)
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION), errmsg("different kgvector dimensions %d and %d", a, b));
}

KgpVector *kgp_vector_check_overflow(KgpVector *vector)
{
    if (!kgp_all_within(vector->values, vector->dimensions, FLT_MAX))
        float_overflow_error();
    return vector;
}
