/* Dropping a session. */
#include "pg/base/server.h"

#include "pg/base/cache.h"
#include "pg/review/session.h"

static bool is_true(FunctionCallInfo fcinfo, int number)
{
    return !PG_ARGISNULL(number) && PG_GETARG_BOOL(number);
}

/* Feedback sessions share their names with reviews. Returns whether there was one. */
static bool drop_feedback(KgpName name, KgpValue force)
{
    KgpValue dropped;
    kgp_query_row((KgpQuery){name.workspace, "SELECT kgpredict._drop_feedback($1, ARRAY[$2], $3)",
                             KGP_VALUES(kgp_cstring_value(name.workspace), kgp_cstring_value(name.name), force), "l",
                             .writes = true},
                  &dropped);
    return DatumGetInt64(dropped.datum) > 0;
}

/* It reads nothing but the id, so that a damaged session can be dropped too. */
KGP_FUNCTION(kgp_drop_session)
{
    static const char *const tables[] = {"log",      "passages",  "keywords", "tokens",
                                         "mentions", "documents", "triples",  "arrays"};
    KgpSession session = {kgp_name_argument(fcinfo, 0, "session"), .writing = true};
    const KgpName name = session.name;
    Oid table = kgp_workspace_table(name.workspace, KGP_REVIEW_TABLE);

    KgpQuery removal = {name.workspace, "DELETE FROM @.review_store WHERE name = $1 RETURNING id",
                        KGP_VALUES(kgp_cstring_value(name.name)), "i", .writes = true};
    if (!OidIsValid(table) || !kgp_query_row(removal, &session.id)) {
        if (OidIsValid(table) && drop_feedback(name, kgp_argument(fcinfo, 2, BOOLOID)))
            PG_RETURN_BOOL(true);
        if (is_true(fcinfo, 1))
            PG_RETURN_BOOL(false);
        kgp_report_missing(name, KGP_REVIEW_TABLE);
    }
    KgpValue judgements;
    kgp_query_row(kgp_session_query(&session,
                                    "SELECT count(*) FROM @.review_log WHERE session_id = $1 AND action = 'judge'",
                                    KGP_NO_VALUES, "l"),
                  &judgements);
    if (DatumGetInt64(judgements.datum) > 0 && !is_true(fcinfo, 2))
        ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
                errmsg("session \"%s\" holds judgements", kgp_full_name(name)),
                errdetail("Dropping it would delete them with their history, %lld entries in all.",
                          (long long)DatumGetInt64(judgements.datum)),
                errhint("Save what you need from cal_judgements, then pass force => true."));
    for (size_t i = 0; i < lengthof(tables); i++)
        kgp_session_execute(&session, psprintf("DELETE FROM @.review_%s WHERE session_id = $1", tables[i]),
                            KGP_NO_VALUES);
    kgp_cache_forget(table, name.name);
    PG_RETURN_BOOL(true);
}
