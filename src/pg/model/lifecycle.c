/* Takes, frees and reuses a model's name: the locks, drop_model and copy_model. */
#include "pg/base/server.h"

#include "utils/snapmgr.h"

#include "pg/base/cache.h"
#include "pg/base/query.h"
#include "pg/model/load.h"
#include "pg/model/store.h"

bool kgp_lock_model(KgpName name)
{
    kgp_lock_name(name, kgp_workspace_table(name.workspace, KGP_MODEL_TABLE));
    /* Above READ COMMITTED, the row lock fails at once if the model changed after the snapshot. */
    return kgp_execute(name.workspace, "SELECT FROM @.model_store WHERE name = $1 FOR UPDATE",
                       KGP_VALUES(kgp_cstring_value(name.name))) > 0;
}

void kgp_hold_parts(KgpName name)
{
    const bool has_workspace = OidIsValid(kgp_workspace_table(name.workspace, KGP_MODEL_TABLE));
    /* A replacement may delete the parts before they are locked. Then it is its own parts that must be held. */
    for (KgpValue row[2] = {kgp_null_value(UUIDARRAYOID)};; PopActiveSnapshot()) {
        kgp_push_latest_snapshot();
        KgpQuery untried = {name.workspace,
                            "SELECT parts::uuid[], cardinality(parts) FROM @.model_store "
                            "WHERE name = $1 AND parts IS DISTINCT FROM $2",
                            KGP_VALUES(kgp_cstring_value(name.name), row[0]), "xi"};
        if (!has_workspace || !kgp_query_row(untried, row) ||
            kgp_execute(name.workspace, "SELECT FROM @.part_store WHERE part = ANY ($1) FOR KEY SHARE",
                        KGP_VALUES(row[0])) == (uint64)DatumGetInt32(row[1].datum))
            return;
    }
}

void kgp_claim_model(KgpName name, bool replace)
{
    kgp_workspace_ensure(name.workspace);
    if (kgp_lock_model(name) && !replace)
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT), errmsg("model \"%s\" already exists", kgp_full_name(name)),
                errhint("Pass replace => true, or choose another name."));
}

void kgp_delete_model(KgpName name)
{
    kgp_execute(name.workspace, "SELECT kgpredict._delete_model($1, $2)",
                KGP_VALUES(kgp_cstring_value(name.workspace), kgp_cstring_value(name.name)));
    kgp_cache_forget(kgp_workspace_table(name.workspace, KGP_MODEL_TABLE), name.name);
}

KGP_FUNCTION(kgp_drop_model)
{
    KgpName name = kgp_name_argument(fcinfo, 0, "model");
    if (!OidIsValid(kgp_workspace_table(name.workspace, KGP_MODEL_TABLE)) || !kgp_lock_model(name)) {
        if (PG_ARGISNULL(1) || !PG_GETARG_BOOL(1))
            kgp_report_missing(name, KGP_MODEL_TABLE);
        PG_RETURN_BOOL(false);
    }
    kgp_lock_name(name, kgp_workspace_table(name.workspace, KGP_PROPOSAL_TABLE));
    kgp_lock_name(name, kgp_workspace_table(name.workspace, KGP_JUDGEMENT_TABLE));
    kgp_execute(
        name.workspace, "SELECT kgpredict._forget_model($1, $2, $3)",
        KGP_VALUES(kgp_cstring_value(name.workspace), kgp_cstring_value(name.name), kgp_argument(fcinfo, 2, BOOLOID)));
    kgp_delete_model(name);
    PG_RETURN_BOOL(true);
}

/* The copy shares no rows with the original, so each can be updated or dropped without the other. */
KGP_FUNCTION(kgp_copy_model)
{
    enum { MODEL, NEW_NAME, REPLACE };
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
