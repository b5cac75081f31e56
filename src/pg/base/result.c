#include "pg/base/server.h"

#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/tuplestore.h"

#include "pg/base/result.h"

static void unpack(TupleDesc columns, KgpValues row, Datum *datums, bool *nulls)
{
    bool matches = columns->natts == row.count && row.count <= KGP_MAX_COLUMNS;
    for (int i = 0; matches && i < row.count; i++) {
        matches = TupleDescAttr(columns, i)->atttypid == row.items[i].type;
        datums[i] = row.items[i].datum;
        nulls[i] = row.items[i].is_null;
    }
    if (!matches)
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("the function's declared columns do not match the installed library"),
                errhint("Run ALTER EXTENSION kgpredict UPDATE."));
}

KgpResult kgp_result_begin(FunctionCallInfo fcinfo)
{
    InitMaterializedSRF(fcinfo, 0);
    MemoryContext row = AllocSetContextCreate(CurrentMemoryContext, "kgpredict result row", ALLOCSET_DEFAULT_SIZES);
    return (KgpResult){(ReturnSetInfo *)fcinfo->resultinfo, MemoryContextSwitchTo(row), row};
}

void kgp_result_add(KgpResult *result, KgpValues row)
{
    Datum datums[KGP_MAX_COLUMNS];
    bool nulls[KGP_MAX_COLUMNS];
    unpack(result->set->setDesc, row, datums, nulls);
    tuplestore_putvalues(result->set->setResult, result->set->setDesc, datums, nulls);
    MemoryContextReset(result->row);
    CHECK_FOR_INTERRUPTS();
}

Datum kgp_result_end(KgpResult *result)
{
    MemoryContextSwitchTo(result->caller);
    MemoryContextDelete(result->row);
    return 0;
}

Datum kgp_result_empty(FunctionCallInfo fcinfo)
{
    InitMaterializedSRF(fcinfo, 0);
    return 0;
}

Datum kgp_result_row(FunctionCallInfo fcinfo, KgpValues row)
{
    Datum datums[KGP_MAX_COLUMNS];
    bool nulls[KGP_MAX_COLUMNS];
    TupleDesc columns;
    if (get_call_result_type(fcinfo, NULL, &columns) != TYPEFUNC_COMPOSITE)
        elog(ERROR, "the function does not return a row");
    unpack(columns, row, datums, nulls);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), datums, nulls));
}
