#include "pg/base/server.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "parser/parse_coerce.h"
#include "parser/scansup.h"
#include "pgtime.h"
#include "utils/bytea.h"
#include "utils/float.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/varlena.h"

#include "core/text/csv.h"
#include "pg/base/receiver.h"
#include "pg/base/result.h"
#include "pg/base/source.h"

typedef enum Conversion { ABSENT, ALREADY_TEXT, BY_CAST, BY_OUTPUT, BY_PINNED_OUTPUT } Conversion;

typedef struct Field {
    int position;
    Conversion conversion;
    FmgrInfo function;
} Field;

typedef struct Reader {
    KgpSource source;
    const char *text;  /* in the database's encoding */
    const char *table; /* its quoted name, or NULL for a query */
    MemoryContext memory;
    Field fields[KGP_MAX_COLUMNS];
    int count;
    uint64 seen, passed;
} Reader;

static bool is_query(const char *text)
{
    static const char *const openings[] = {"select", "with", "table", "values"};
    while (scanner_isspace(*text))
        text++;
    for (size_t i = 0; i < lengthof(openings); i++) {
        size_t length = strlen(openings[i]);
        if (pg_strncasecmp(text, openings[i], length) == 0 && text[length] &&
            (scanner_isspace(text[length]) || strchr("(*\"'/-", text[length])))
            return true;
    }
    return *text == '(' || strncmp(text, "--", 2) == 0 || strncmp(text, "/*", 2) == 0;
}

static bool looks_like_file(const char *text)
{
    const char *ending = strrchr(text, '.');
    return ending && (pg_strcasecmp(ending, ".csv") == 0 || pg_strcasecmp(ending, ".tsv") == 0 ||
                      pg_strcasecmp(ending, ".txt") == 0);
}

static const char *find_table(const Reader *reader)
{
    List *parts, *names = NIL;
    ListCell *part;
    if (SplitIdentifierString(pstrdup(reader->text), '.', &parts) && list_length(parts) <= 3)
        foreach (part, parts)
            names = lappend(names, makeString(lfirst(part)));
    Oid table = names ? RangeVarGetRelid(makeRangeVarFromNameList(names), AccessShareLock, true) : InvalidOid;
    if (!OidIsValid(table))
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
                errmsg("source \"%s\" is neither a table nor a query", reader->source.argument),
                errdetail("There is no table or view named \"%s\".", kgp_shown(reader->source.text)),
                looks_like_file(reader->text) ? errhint("Load the file into a table first, with import_csv or \\copy.")
                                              : errhint("A query starts with SELECT, WITH, TABLE or VALUES. "
                                                        "A name with capitals or spaces needs double quotes."));
    return NameListToQuotedString(names);
}

static void report_missing(const Reader *reader, TupleDesc columns, const char *name)
{
    StringInfoData names;
    initStringInfo(&names);
    for (int i = 0; i < columns->natts; i++)
        appendStringInfo(&names, "%s%s", i ? ", " : "", quote_identifier(NameStr(TupleDescAttr(columns, i)->attname)));
    ereport(
        ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
        errmsg("source \"%s\" has no column \"%s\"", reader->source.argument, name),
        errdetail("Its columns are %s.", columns->natts ? names.data : "none"),
        errhint("Rename one in a query: 'SELECT *, ... AS %s FROM %s'.", name, reader->table ? reader->table : "..."));
}

/* The same text as value::text, so that users can join our keys to theirs. */
static void choose_conversion(Field *field, Oid type, MemoryContext memory)
{
    Oid function;
    bool varying;
    type = getBaseType(type);
    CoercionPathType path = find_coercion_pathway(TEXTOID, type, COERCION_EXPLICIT, &function);
    if (path == COERCION_PATH_RELABELTYPE) {
        field->conversion = ALREADY_TEXT;
        return;
    }
    if (path == COERCION_PATH_FUNC && get_func_nargs(function) == 1) {
        field->conversion = BY_CAST;
    } else {
        getTypeOutputInfo(type, &function, &varying);
        bool fixed = type == INT4OID || type == INT8OID || type == UUIDOID;
        field->conversion = fixed ? BY_OUTPUT : BY_PINNED_OUTPUT;
    }
    fmgr_info_cxt(function, &field->function, memory);
}

KgpText kgp_trimmed(KgpText text)
{
    while (text.length && scanner_isspace(text.bytes[text.length - 1]))
        text.length--;
    while (text.length && scanner_isspace(text.bytes[0]))
        text = (KgpText){text.bytes + 1, text.length - 1};
    return text;
}

/* Tools that make a table from a file's header keep its case, its spaces and its byte order mark. */
static bool spells(KgpText written, const char *name)
{
    written = kgp_trimmed(kgp_without_mark(written));
    return written.length == strlen(name) && pg_strncasecmp(written.bytes, name, written.length) == 0;
}

/* RDF's word for a column, or else its own name. */
static const char *rdf_name(const char *name)
{
    static const char *const names[][2] = {{"head", "subject"}, {"relation", "predicate"}, {"tail", "object"}};
    for (size_t i = 0; i < lengthof(names); i++)
        if (strcmp(name, names[i][0]) == 0)
            return names[i][1];
    return name;
}

/* Or -1. */
static int find_column(TupleDesc columns, const char *name, int from)
{
    for (int i = from; i < columns->natts; i++)
        if (spells(kgp_text(NameStr(TupleDescAttr(columns, i)->attname)), name))
            return i;
    return -1;
}

static void match_columns(void *context, TupleDesc columns)
{
    Reader *reader = context;
    /* Only as a pair: beside a head or a tail, "subject" may well be a topic. */
    bool is_rdf = find_column(columns, "subject", 0) >= 0 && find_column(columns, "object", 0) >= 0 &&
                  find_column(columns, "head", 0) < 0 && find_column(columns, "tail", 0) < 0;
    for (const KgpColumn *wanted = reader->source.columns; wanted->name; wanted++) {
        const char *name = is_rdf && find_column(columns, wanted->name, 0) < 0 ? rdf_name(wanted->name) : wanted->name;
        int position = find_column(columns, name, 0);
        if (reader->source.found)
            reader->source.found[reader->count] = position >= 0;
        Field *field = &reader->fields[reader->count++];
        if (position < 0 && wanted->need != KGP_OPTIONAL)
            report_missing(reader, columns, wanted->name);
        if (position < 0)
            continue;
        if (find_column(columns, name, position + 1) >= 0)
            ereport(ERROR, errcode(ERRCODE_AMBIGUOUS_COLUMN),
                    errmsg("source \"%s\" has more than one column \"%s\"", reader->source.argument, name),
                    errhint("Select the one that you mean in a query."));
        field->position = position;
        choose_conversion(field, TupleDescAttr(columns, position)->atttypid, reader->memory);
    }
}

/*
 * A key must read the same in every session. The settings are pinned for the output alone, because for the whole
 * query they would change what the user's own dates mean.
 */
static char *pinned_output(FmgrInfo *function, Datum value)
{
    pg_tz *const zone = session_timezone, *const utc = pg_tzset("GMT");
    const int dates = DateStyle, intervals = IntervalStyle, bytes = bytea_output, digits = extra_float_digits;
    char *volatile output = NULL;
    PG_TRY();
    {
        session_timezone = utc;
        DateStyle = USE_ISO_DATES;
        IntervalStyle = INTSTYLE_POSTGRES;
        bytea_output = BYTEA_OUTPUT_HEX;
        extra_float_digits = 1;
        output = OutputFunctionCall(function, value);
    }
    PG_FINALLY();
    {
        session_timezone = zone;
        DateStyle = dates;
        IntervalStyle = intervals;
        bytea_output = bytes;
        extra_float_digits = digits;
    }
    PG_END_TRY();
    return output;
}

static KgpText field_text(Field *field, const Datum *datums, const bool *nulls)
{
    if (field->conversion == ABSENT || nulls[field->position])
        return (KgpText){NULL, 0};
    Datum value = datums[field->position];
    if (field->conversion == BY_CAST)
        value = FunctionCall1(&field->function, value);
    if (field->conversion == BY_CAST || field->conversion == ALREADY_TEXT)
        return kgp_value_text(kgp_value(TEXTOID, value));
    const char *output = field->conversion == BY_OUTPUT ? OutputFunctionCall(&field->function, value)
                                                        : pinned_output(&field->function, value);
    return kgp_to_utf8(output, strlen(output));
}

/* As when a file was copied in with its header, or two files were joined. */
static bool is_header(const Reader *reader, const KgpText *row)
{
    for (int i = 0; i < reader->count; i++) {
        const char *name = reader->source.columns[i].name;
        if (reader->fields[i].conversion != ABSENT && !spells(row[i], name) && !spells(row[i], rdf_name(name)))
            return false;
    }
    return true;
}

static void pass_row(void *context, const Datum *datums, const bool *nulls)
{
    Reader *reader = context;
    KgpText row[KGP_MAX_COLUMNS];
    const char *lacking = NULL;
    bool blank = true;
    reader->seen++;
    for (int i = 0; i < reader->count; i++) {
        row[i] = field_text(&reader->fields[i], datums, nulls);
        blank &= row[i].length == 0;
        if (!row[i].bytes && !lacking && reader->source.columns[i].need == KGP_REQUIRED)
            lacking = reader->source.columns[i].name;
    }
    if (blank)
        return;
    if (is_header(reader, row)) {
        ereport(WARNING,
                errmsg("row %llu of source \"%s\" holds its column names, and is left out",
                       (unsigned long long)reader->seen, reader->source.argument),
                errhint("Delete it. The option HEADER of \\copy skips a file's first line."));
        return;
    }
    if (lacking)
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("source \"%s\" has a NULL in column \"%s\"", reader->source.argument, lacking),
                errdetail("It is in row %llu.", (unsigned long long)reader->seen),
                errhint("Fill it in, or leave such rows out with WHERE %s IS NOT NULL.", lacking));
    reader->source.read(reader->source.context, row);
    reader->passed++;
}

static SPIPlanPtr prepare(const Reader *reader, const char *sql)
{
    SPIPlanPtr plan = SPI_prepare(sql, 0, NULL);
    if (!SPI_is_cursor_plan(plan))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("source \"%s\" must be a single query that returns rows", reader->source.argument));
    return plan;
}

static void scan(Reader *reader)
{
    /* Read-only SPI alone would let a volatile function write. */
    set_config_option("transaction_read_only", "on", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL, true, 0, false);
    SPI_connect();
    reader->memory = CurrentMemoryContext;
    reader->table = is_query(reader->text) ? NULL : find_table(reader);
    const char *sql = reader->table ? psprintf("TABLE %s", reader->table) : reader->text;
    kgp_run_plan(prepare(reader, sql), NULL, true, (KgpReceiver){match_columns, pass_row, reader});
    SPI_finish();
}

uint64 kgp_read_source(KgpSource source)
{
    if (!source.text.bytes)
        return 0;
    Reader *reader = palloc0(sizeof *reader);
    reader->source = source;
    reader->text = TextDatumGetCString(kgp_text_value(source.text).datum);

    MemoryContext memory = CurrentMemoryContext;
    ResourceOwner owner = CurrentResourceOwner;
    ErrorData *volatile error = NULL;
    BeginInternalSubTransaction(NULL);
    PG_TRY();
    {
        scan(reader);
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(memory);
        error = CopyErrorData();
        FlushErrorState();
    }
    PG_END_TRY();
    /* Rolled back even on success, which undoes any setting or temporary table that the query touched. */
    RollbackAndReleaseCurrentSubTransaction();
    MemoryContextSwitchTo(memory);
    CurrentResourceOwner = owner;
    if (error)
        ReThrowError(error);
    return reader->passed;
}

static void report_bad_value(KgpText value, const char *column, const char *expected)
{
    ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION), errmsg("column \"%s\" must hold %s", column, expected),
            errdetail("It holds \"%s\".", kgp_shown(value)));
}

static char *trimmed_copy(KgpText value)
{
    value = kgp_trimmed(value);
    return pnstrdup(value.bytes, value.length);
}

int64 kgp_source_integer(KgpText value, const char *column)
{
    char *text = trimmed_copy(value), *end;
    errno = 0;
    int64 number = strtoll(text, &end, 10);
    if (*end == '.') /* data frames and spreadsheets write 12 as 12.0 */
        end += 1 + strspn(end + 1, "0");
    if (errno || end == text || *end)
        report_bad_value(value, column, "whole numbers");
    return number;
}

bool kgp_source_boolean(KgpText value, const char *column)
{
    bool truth = false;
    if (!parse_bool(trimmed_copy(value), &truth))
        report_bad_value(value, column, "true or false");
    return truth;
}
