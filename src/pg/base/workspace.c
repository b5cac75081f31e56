#include "pg/base/server.h"

#include "catalog/namespace.h"
#include "parser/scansup.h"
#include "storage/lock.h"
#include "tcop/utility.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/varlena.h"

#include "pg/base/query.h"
#include "pg/base/workspace.h"

#define DEFAULT_WORKSPACE "kgp"
#define MARKER_TABLE "kgpredict_workspace"
#define FORMAT 1
#define MAX_NAME_BYTES 200
#define LOCK_CLASS 0x4B47 /* pg_advisory_lock uses 1 and 2, so no application lock can collide with ours */

/* NULL unless the text is exactly one SQL identifier. */
static char *parse_identifier(const char *text)
{
    List *parts;
    return SplitIdentifierString(pstrdup(text), '.', &parts) && list_length(parts) == 1 ? linitial(parts) : NULL;
}

/* The workspace is an identifier, since it names a schema. The name is kept as written, less any quotes around it. */
KgpName kgp_name_argument(FunctionCallInfo fcinfo, int number, const char *kind)
{
    kgp_require_argument(fcinfo, number, kind);
    char *given = text_to_cstring(PG_GETARG_TEXT_PP(number)), *dot = given;
    for (bool quoted = false; *dot && (quoted || *dot != '.'); dot++)
        quoted ^= *dot == '"';
    KgpName name = {kind, DEFAULT_WORKSPACE, given};
    if (*dot)
        name = (KgpName){kind, parse_identifier(pnstrdup(given, dot - given)), dot + 1};
    if (name.name[0] == '"')
        name.name = strlen(name.name) <= NAMEDATALEN + 1 ? parse_identifier(name.name) : NULL;
    if (!name.workspace || !name.workspace[0] || !name.name || !name.name[0] || strlen(name.name) > MAX_NAME_BYTES)
        ereport(ERROR, errcode(ERRCODE_INVALID_NAME),
                errmsg("invalid %s name \"%s\"", kind, kgp_shown(kgp_text_argument(fcinfo, number))),
                errhint("Write name or workspace.name, with a name of 1 to %d bytes.", MAX_NAME_BYTES));
    return name;
}

const char *kgp_full_name(KgpName name)
{
    return psprintf("%s.%s", quote_identifier(name.workspace), name.name);
}

/* It checks USAGE on the schema, which a plan that was cached under another role would not. */
static Oid find_table(const char *workspace, const char *table)
{
    Oid schema = LookupExplicitNamespace(workspace, true);
    return OidIsValid(schema) ? get_relname_relid(table, schema) : InvalidOid;
}

static void report_format(const char *workspace, int format)
{
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("workspace \"%s\" has format %d", workspace, format),
            errdetail("This release of kgpredict reads format %d.", FORMAT),
            format > FORMAT ? errhint("Install a newer release.")
                            : errhint("Have its owner run kgpredict.upgrade_workspace(%s).",
                                      quote_literal_cstr(quote_identifier(workspace))));
}

/* No row is visible to a snapshot that is older than the workspace, which then looks empty. */
static int read_format(const char *workspace, bool latest)
{
    KgpValue row;
    KgpQuery query = {workspace, "SELECT format FROM @." MARKER_TABLE, .columns = "i", .writes = latest};
    int format = kgp_query_row(query, &row) ? DatumGetInt32(row.datum) : FORMAT;
    if (format > FORMAT)
        report_format(workspace, format);
    return format;
}

void kgp_check_format(const char *workspace)
{
    int format = read_format(workspace, false);
    if (format < FORMAT)
        report_format(workspace, format);
}

Oid kgp_workspace_table(const char *workspace, const char *table)
{
    if (!OidIsValid(find_table(workspace, MARKER_TABLE)))
        return InvalidOid;
    kgp_check_format(workspace);
    Oid found = find_table(workspace, table);
    kgp_require(OidIsValid(found), "tables of the workspace");
    return found;
}

static void lock_text(const char *text, LOCKMODE mode)
{
    uint64 hash = kgp_text_hash(kgp_text(text));
    LOCKTAG tag;
    SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, (uint32)(hash >> 32), (uint32)hash, LOCK_CLASS);
    LockAcquire(&tag, mode, false, false);
    AcceptInvalidationMessages(); /* see what the last holder created */
}

static bool create_workspace(const char *workspace, const char *owner)
{
    PreventCommandIfReadOnly("kgpredict");
    if (OidIsValid(find_table(workspace, MARKER_TABLE)))
        return false;
    lock_text(workspace, ExclusiveLock);
    if (OidIsValid(find_table(workspace, MARKER_TABLE)))
        return false;
    kgp_execute(workspace, "SELECT kgpredict._build_workspace($1, $2, $3)",
                KGP_VALUES(kgp_cstring_value(workspace), kgp_cstring_value(owner), kgp_int_value(FORMAT)));
    return true;
}

void kgp_workspace_ensure(const char *workspace)
{
    create_workspace(workspace, GetUserNameFromId(GetUserId(), false));
}

static void lock_name(KgpName name, Oid table, LOCKMODE mode)
{
    PreventCommandIfReadOnly("kgpredict");
    if (pg_class_aclcheck(table, GetUserId(), ACL_INSERT) != ACLCHECK_OK &&
        pg_attribute_aclcheck_all(table, GetUserId(), ACL_INSERT, ACLMASK_ANY) != ACLCHECK_OK)
        aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, get_rel_name(table));
    lock_text(psprintf("%u %s", table, name.name), mode);
}

void kgp_lock_name(KgpName name, Oid table)
{
    lock_name(name, table, ExclusiveLock);
}

void kgp_share_name(KgpName name, Oid table)
{
    lock_name(name, table, ShareLock);
}

void kgp_report_missing(KgpName name, const char *table)
{
    KgpValue names = kgp_null_value(TEXTOID);
    bool has_workspace = OidIsValid(kgp_workspace_table(name.workspace, table));
    if (has_workspace) {
        const char *sql =
            psprintf("SELECT string_agg(name, ', ') FROM (SELECT name FROM @.%s ORDER BY 1 LIMIT 20) t", table);
        kgp_query_row((KgpQuery){name.workspace, sql, .columns = "T"}, &names);
    }
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
            errmsg("%s \"%s\" does not exist", name.kind, kgp_full_name(name)),
            !has_workspace  ? errdetail("There is no workspace \"%s\".", name.workspace)
            : names.is_null ? errdetail("The workspace has no %ss.", name.kind)
                            : errdetail("The workspace has: %s.", TextDatumGetCString(names.datum)));
}

static const char *workspace_argument(FunctionCallInfo fcinfo, const char *argument)
{
    kgp_require_argument(fcinfo, 0, argument);
    char *workspace = parse_identifier(text_to_cstring(PG_GETARG_TEXT_PP(0)));
    if (!workspace || !workspace[0])
        ereport(ERROR, errcode(ERRCODE_INVALID_NAME),
                errmsg("invalid workspace name \"%s\"", kgp_shown(kgp_text_argument(fcinfo, 0))),
                errhint("A name with capitals, spaces or dots needs double quotes."));
    return workspace;
}

const char *kgp_existing_workspace(FunctionCallInfo fcinfo, const char *argument, bool changing)
{
    const char *workspace = workspace_argument(fcinfo, argument);
    if (changing) {
        PreventCommandIfReadOnly("kgpredict");
        lock_text(workspace, ExclusiveLock);
    }
    if (!OidIsValid(find_table(workspace, MARKER_TABLE)))
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("workspace \"%s\" does not exist", workspace),
                errhint("create_workspace makes one."));
    return workspace;
}

KGP_FUNCTION(kgp_create_workspace)
{
    const char *workspace = workspace_argument(fcinfo, "name");
    kgp_require_argument(fcinfo, 1, "owner");
    PG_RETURN_BOOL(create_workspace(workspace, text_to_cstring(PG_GETARG_TEXT_PP(1))));
}

KGP_FUNCTION(kgp_upgrade_workspace)
{
    const char *workspace = kgp_existing_workspace(fcinfo, "name", true);
    int format = read_format(workspace, true);
    if (format < FORMAT)
        kgp_execute(workspace, "SELECT kgpredict._upgrade_workspace($1, $2, $3)",
                    KGP_VALUES(kgp_cstring_value(workspace), kgp_int_value(format), kgp_int_value(FORMAT)));
    PG_RETURN_BOOL(format < FORMAT);
}
