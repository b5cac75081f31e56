/* Returns rows from a SQL function. The values are checked against the function's declared columns. */
#ifndef KGP_RESULT_H
#define KGP_RESULT_H

#include "pg/base/value.h"

#define KGP_MAX_COLUMNS 40

typedef struct KgpResult {
    struct ReturnSetInfo *set;
    MemoryContext caller, row;
} KgpResult;

/* From begin to end the current memory context is one that each added row empties, so keep nothing in it. */
KgpResult kgp_result_begin(FunctionCallInfo fcinfo);
void kgp_result_add(KgpResult *result, KgpValues row);
Datum kgp_result_end(KgpResult *result);

Datum kgp_result_empty(FunctionCallInfo fcinfo);
Datum kgp_result_row(FunctionCallInfo fcinfo, KgpValues row); /* for a function that returns one row, not a set */

#endif
