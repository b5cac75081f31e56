#include "pg/base/server.h"

#include "utils/array.h"
#include "utils/datum.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"

#include "pg/base/query.h"
#include "pg/base/receiver.h"
#include "pg/vector/vector.h"

#define KEPT_PLANS 64
#define BATCH_ROWS 4096
#define BATCH_BYTES ((Size)4 << 20)

typedef struct KeptPlan {
    char *key; /* the text, then the parameter types */
    SPIPlanPtr plan;
    uint64 used;
    int running; /* a trigger on a workspace table can call us again, and must not free a plan in use */
} KeptPlan;

typedef struct Reading {
    const KgpQuery *query;
    KgpRowReader reader;
    void *context;
    KgpValue row[KGP_MAX_COLUMNS];
    int count;
} Reading;

static KeptPlan kept_plans[KEPT_PLANS];

static char *expand(const KgpQuery *query)
{
    StringInfoData text;
    initStringInfo(&text);
    const char *rest = query->sql;
    for (const char *mark; (mark = strstr(rest, "@.")); rest = mark + 1) {
        appendBinaryStringInfo(&text, rest, (int)(mark - rest));
        appendStringInfoString(&text, quote_identifier(query->workspace));
    }
    appendStringInfo(&text, "%s --", rest);
    for (int i = 0; i < query->arguments.count; i++)
        appendStringInfo(&text, " %u", query->arguments.items[i].type);
    return text.data;
}

static KeptPlan *find_plan(const KgpQuery *query)
{
    static uint64 clock;
    char *key = expand(query);
    KeptPlan *oldest = NULL;
    for (KeptPlan *kept = kept_plans; kept < kept_plans + KEPT_PLANS; kept++) {
        if (kept->key && strcmp(kept->key, key) == 0) {
            kept->used = ++clock;
            return kept;
        }
        if (!kept->running && (!oldest || kept->used < oldest->used))
            oldest = kept;
    }
    if (!oldest)
        ereport(ERROR, errcode(ERRCODE_STATEMENT_TOO_COMPLEX), errmsg("calls of kgpredict are nested too deeply"));

    Oid types[KGP_MAX_COLUMNS];
    for (int i = 0; i < query->arguments.count; i++)
        types[i] = query->arguments.items[i].type;
    SPIPlanPtr plan = SPI_prepare(pnstrdup(key, strrchr(key, '-') - key - 2), query->arguments.count, types);
    key = MemoryContextStrdup(TopMemoryContext, key);
    SPI_keepplan(plan);
    if (oldest->key) {
        pfree(oldest->key);
        SPI_freeplan(oldest->plan);
    }
    *oldest = (KeptPlan){key, plan, ++clock, 0};
    return oldest;
}

static bool has_type(char letter, Oid type)
{
    static const char letters[] = "bilrdtyuj";
    static const Oid types[] = {BOOLOID, INT4OID, INT8OID, FLOAT4OID, FLOAT8OID, TEXTOID, BYTEAOID, UUIDOID, JSONBOID};
    if (letter == 'x')
        return true;
    return type == (letter == 'v' ? kgp_vector_type() : types[strchr(letters, letter) - letters]);
}

static void check_columns(void *context, TupleDesc columns)
{
    Reading *reading = context;
    const char *letters = reading->query->columns ? reading->query->columns : "";
    reading->count = (int)strlen(letters);
    kgp_require(!reading->reader || columns->natts == reading->count, "columns");
    for (int i = 0; i < reading->count; i++) {
        reading->row[i].type = TupleDescAttr(columns, i)->atttypid;
        kgp_require(has_type((char)pg_ascii_tolower(letters[i]), reading->row[i].type), "column types");
    }
}

static void read_row(void *context, const Datum *datums, const bool *nulls)
{
    Reading *reading = context;
    for (int i = 0; i < reading->count; i++) {
        kgp_require(!nulls[i] || reading->query->columns[i] <= 'Z', "rows");
        reading->row[i].datum = datums[i];
        reading->row[i].is_null = nulls[i];
    }
    if (reading->reader)
        reading->reader(reading->context, reading->row);
}

static uint64 run(KeptPlan *kept, Reading *reading)
{
    KgpValues arguments = reading->query->arguments;
    ParamListInfo parameters = makeParamList(arguments.count);
    for (int i = 0; i < arguments.count; i++) {
        KgpValue value = arguments.items[i];
        parameters->params[i] = (ParamExternData){value.datum, value.is_null, PARAM_FLAG_CONST, value.type};
    }
    volatile uint64 rows = 0;
    kept->running++;
    PG_TRY();
    {
        rows = kgp_run_plan(kept->plan, parameters, !reading->query->writes,
                            (KgpReceiver){check_columns, read_row, reading});
    }
    PG_FINALLY();
    {
        kept->running--;
    }
    PG_END_TRY();
    return rows;
}

uint64 kgp_query(KgpQuery query, KgpRowReader reader, void *context)
{
    Reading reading = {.query = &query, .reader = reader, .context = context};
    SPI_connect();
    int level = NewGUCNestLevel();
    set_config_option("search_path", "pg_catalog, pg_temp", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
                      false);
    /* Compiling one of these short statements would take longer than running it, and cannot be cancelled. */
    set_config_option("jit", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
    uint64 rows = run(find_plan(&query), &reading);
    AtEOXact_GUC(true, level);
    SPI_finish();
    return rows;
}

typedef struct Copy {
    KgpValue *row;
    size_t count;
    MemoryContext memory;
} Copy;

static void copy_row(void *context, const KgpValue *row)
{
    Copy *copy = context;
    MemoryContext before = MemoryContextSwitchTo(copy->memory);
    for (size_t i = 0; i < copy->count; i++) {
        int16 length;
        bool by_value;
        get_typlenbyval(row[i].type, &length, &by_value);
        copy->row[i] = row[i];
        if (!row[i].is_null)
            copy->row[i].datum = length == -1 ? PointerGetDatum(PG_DETOAST_DATUM_COPY(row[i].datum))
                                              : datumCopy(row[i].datum, by_value, length);
    }
    MemoryContextSwitchTo(before);
}

bool kgp_query_row(KgpQuery query, KgpValue *row)
{
    return kgp_query(query, copy_row, &(Copy){row, strlen(query.columns), CurrentMemoryContext}) > 0;
}

uint64 kgp_execute(const char *workspace, const char *sql, KgpValues arguments)
{
    return kgp_query((KgpQuery){workspace, sql, arguments, .writes = true}, NULL, NULL);
}

KgpInserter kgp_insert_begin(const char *workspace, const char *sql, KgpValues fixed)
{
    KgpValue *arguments = palloc(KGP_MAX_COLUMNS * sizeof *arguments);
    for (int i = 0; i < fixed.count; i++)
        arguments[i] = fixed.items[i];
    MemoryContext batch = AllocSetContextCreate(CurrentMemoryContext, "kgpredict batch", ALLOCSET_DEFAULT_SIZES);
    return (KgpInserter){{workspace, sql, {arguments, fixed.count}}, MemoryContextSwitchTo(batch), batch};
}

static void flush(KgpInserter *inserter)
{
    KgpValues arguments = inserter->query.arguments;
    for (int i = 0; i < inserter->columns; i++) {
        ArrayBuildState *array = inserter->arrays[i];
        ((KgpValue *)arguments.items)[arguments.count++] =
            kgp_value(get_array_type(array->element_type),
                      makeMdArrayResult(array, 1, &inserter->rows, &(int){1}, inserter->batch, false));
        inserter->arrays[i] = NULL;
    }
    kgp_execute(inserter->query.workspace, inserter->query.sql, arguments);
    inserter->rows = 0;
    MemoryContextReset(inserter->batch);
}

void kgp_insert(KgpInserter *inserter, KgpValues row)
{
    inserter->columns = row.count;
    for (int i = 0; i < row.count; i++) {
        KgpValue value = row.items[i];
        if (!inserter->arrays[i])
            inserter->arrays[i] = initArrayResult(value.type, inserter->batch, false);
        accumArrayResult(inserter->arrays[i], value.datum, value.is_null, value.type, inserter->batch);
    }
    if (++inserter->rows == BATCH_ROWS || MemoryContextMemAllocated(inserter->batch, false) > BATCH_BYTES)
        flush(inserter);
}

void kgp_insert_end(KgpInserter *inserter)
{
    if (inserter->rows)
        flush(inserter);
    MemoryContextSwitchTo(inserter->caller);
    MemoryContextDelete(inserter->batch);
}
