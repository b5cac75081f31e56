/* The reports are written in SQL (sql/report*.sql). This finds their model or session as every other function does. */
#include "pg/base/server.h"

#include "pg/base/query.h"
#include "pg/base/workspace.h"

KGP_FUNCTION(kgp_locate)
{
    kgp_require_argument(fcinfo, 1, "kind");
    kgp_require_argument(fcinfo, 2, "store");
    KgpName name = kgp_name_argument(fcinfo, 0, text_to_cstring(PG_GETARG_TEXT_PP(1)));
    const char *table = quote_identifier(text_to_cstring(PG_GETARG_TEXT_PP(2)));
    KgpQuery query = {name.workspace, psprintf("SELECT name FROM @.%s WHERE name = $1", table),
                      KGP_VALUES(kgp_cstring_value(name.name)), "t"};
    KgpValue found;
    if (!OidIsValid(kgp_workspace_table(name.workspace, table)) || !kgp_query_row(query, &found))
        kgp_report_missing(name, table);
    return kgp_result_row(fcinfo, KGP_VALUES(kgp_cstring_value(name.workspace), found));
}
