/* copy_model. The copy shares no rows with the original, so each can be updated or dropped without the other. */
#include "pg/base/server.h"

#include "pg/base/query.h"
#include "pg/model/store.h"

enum { MODEL, NEW_NAME, REPLACE };

KGP_FUNCTION(kgp_copy_model)
{
    KgpName from = kgp_name_argument(fcinfo, MODEL, "model");
    kgp_require_argument(fcinfo, NEW_NAME, "new_name");
    KgpName to = kgp_name_argument(fcinfo, NEW_NAME, "model");
    if (strcmp(kgp_full_name(from), kgp_full_name(to)) == 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("model \"%s\" cannot be copied onto itself", kgp_full_name(from)));
    if (!OidIsValid(kgp_workspace_table(from.workspace, KGP_MODEL_TABLE)))
        kgp_report_missing(from, KGP_MODEL_TABLE);
    kgp_claim_model(to, !PG_ARGISNULL(REPLACE) && PG_GETARG_BOOL(REPLACE));
    kgp_delete_model(to);
    KgpValue copied;
    kgp_query_row((KgpQuery){to.workspace, "SELECT kgpredict._copy_model($1, $2, $3, $4)",
                             KGP_VALUES(kgp_cstring_value(from.workspace), kgp_cstring_value(from.name),
                                        kgp_cstring_value(to.workspace), kgp_cstring_value(to.name)),
                             "b", .writes = true},
                  &copied);
    if (!DatumGetBool(copied.datum))
        kgp_report_missing(from, KGP_MODEL_TABLE);
    return kgp_cstring_value(kgp_full_name(to)).datum;
}
