/* grant_access, revoke_access and list_access. The grants themselves are in sql/access.sql. */
#include "pg/base/server.h"

#include "pg/base/options.h"
#include "pg/base/query.h"
#include "pg/base/workspace.h"

enum { WORKSPACE, ROLE, LEVEL };

static void set_access(FunctionCallInfo fcinfo, KgpValue level)
{
    const char *workspace = kgp_existing_workspace(fcinfo, "workspace", true);
    kgp_check_format(workspace);
    kgp_require_argument(fcinfo, ROLE, "role");
    const char *role = text_to_cstring(PG_GETARG_TEXT_PP(ROLE));
    if (strcmp(role, "PUBLIC") == 0 && !OidIsValid(get_role_oid(role, true)))
        role = "public";
    get_role_oid_or_public(role); /* GRANT would cut an overlong name, perhaps to another role's */
    kgp_execute(workspace, "SELECT kgpredict._set_access($1, $2, $3)",
                KGP_VALUES(kgp_cstring_value(workspace), kgp_cstring_value(role), level));
}

KGP_FUNCTION(kgp_grant_access)
{
    static const char *const levels[] = {"read", "review", "write", NULL};
    kgp_require_argument(fcinfo, LEVEL, "level");
    int level = kgp_choice("level", text_to_cstring(PG_GETARG_TEXT_PP(LEVEL)), levels);
    set_access(fcinfo, kgp_cstring_value(levels[level]));
    PG_RETURN_VOID();
}

KGP_FUNCTION(kgp_revoke_access)
{
    set_access(fcinfo, kgp_null_value(TEXTOID));
    PG_RETURN_VOID();
}

static void show_level(void *result, const KgpValue *row)
{
    kgp_result_add(result, KGP_VALUES(row[0], row[1]));
}

KGP_FUNCTION(kgp_list_access)
{
    const char *workspace = kgp_existing_workspace(fcinfo, "workspace", false);
    KgpResult result = kgp_result_begin(fcinfo);
    /* Each row empties the result's context, so the query runs in the caller's. */
    MemoryContextSwitchTo(result.caller);
    kgp_query((KgpQuery){workspace, "SELECT * FROM kgpredict._granted_levels($1) ORDER BY 1",
                         KGP_VALUES(kgp_cstring_value(workspace)), "tt"},
              show_level, &result);
    return kgp_result_end(&result);
}
