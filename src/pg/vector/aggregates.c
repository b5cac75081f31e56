/* avg and sum. Both keep a double precision array, {count, sum of each dimension}, which workers can pass around. */
#include "pg/base/server.h"

#include "utils/array.h"

#include "pg/vector/vector.h"

typedef struct State {
    ArrayType *array;
    int dimensions; /* 0 before the first row */
    double *count, *sums;
} State;

/* The functions can be called by hand, with any array. */
static State open_state(ArrayType *array)
{
    if (ARR_NDIM(array) != 1 || ARR_HASNULL(array) || ARR_DIMS(array)[0] < 1 ||
        ARR_DIMS(array)[0] > KGP_MAX_DIMENSIONS + 1)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid state for a kgvector aggregate"));
    double *values = (double *)ARR_DATA_PTR(array);
    return (State){array, ARR_DIMS(array)[0] - 1, values, values + 1};
}

/* The first argument, ready to add to. Only an aggregate's own state may be changed in place. */
static State writable_state(FunctionCallInfo fcinfo, int dimensions)
{
    State state =
        open_state(AggCheckCallContext(fcinfo, NULL) ? PG_GETARG_ARRAYTYPE_P(0) : PG_GETARG_ARRAYTYPE_P_COPY(0));
    if (state.dimensions == 0) {
        Datum *zeros = palloc(sizeof *zeros * (dimensions + 1));
        for (int i = 0; i <= dimensions; i++)
            zeros[i] = Float8GetDatum(0);
        return open_state(
            construct_array(zeros, dimensions + 1, FLOAT8OID, sizeof(double), FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
    }
    kgp_vector_check_same_size(state.dimensions, dimensions);
    return state;
}

KGP_FUNCTION(kgp_vector_accumulate)
{
    const KgpVector *vector = KGP_GETARG_VECTOR(1);
    State state = writable_state(fcinfo, vector->dimensions);
    *state.count += 1;
    for (int i = 0; i < state.dimensions; i++)
        state.sums[i] += vector->values[i];
    PG_RETURN_ARRAYTYPE_P(state.array);
}

KGP_FUNCTION(kgp_vector_combine)
{
    State other = open_state(PG_GETARG_ARRAYTYPE_P(1));
    if (other.dimensions == 0)
        PG_RETURN_DATUM(PG_GETARG_DATUM(0));
    State state = writable_state(fcinfo, other.dimensions);
    *state.count += *other.count;
    for (int i = 0; i < state.dimensions; i++)
        state.sums[i] += other.sums[i];
    PG_RETURN_ARRAYTYPE_P(state.array);
}

static Datum finish(FunctionCallInfo fcinfo, bool average)
{
    State state = open_state(PG_GETARG_ARRAYTYPE_P(0));
    if (state.dimensions == 0)
        PG_RETURN_NULL();
    KgpVector *result = kgp_vector_new(state.dimensions);
    for (int i = 0; i < state.dimensions; i++)
        result->values[i] = (float)(average ? state.sums[i] / *state.count : state.sums[i]);
    PG_RETURN_POINTER(kgp_vector_check_overflow(result));
}

KGP_FUNCTION(kgp_vector_average)
{
    return finish(fcinfo, true);
}

KGP_FUNCTION(kgp_vector_sum)
{
    return finish(fcinfo, false);
}
