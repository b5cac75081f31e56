/* Reads a file's text for import_csv, which is in sql/import.sql. */
#include "pg/base/server.h"

#include "access/htup_details.h"
#include "utils/formatting.h"

#include "core/text/csv.h"
#include "pg/base/elements.h"
#include "pg/base/host.h"
#include "pg/base/options.h"
#include "pg/base/result.h"

enum { CONTENT, OPTIONS };

typedef struct File {
    KgpCsv csv;
    List *columns;      /* their names */
    size_t header_line; /* 0 if the names came as an option */
} File;

static bool next_record(KgpCsv *csv)
{
    KgpCsvStep step = kgp_csv_next(csv);
    if (step == KGP_CSV_BAD_QUOTE)
        ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg("line %zu has a broken quoted value", csv->line),
                errdetail("Value %zu starts with a quote, and does not end with one.", csv->fields.count + 1),
                errhint("Double each quote inside a quoted value. If the file quotes nothing, pass the option "
                        "\"quotes\": false."));
    return step == KGP_CSV_RECORD;
}

/* "Doc ID" becomes doc_id, so that neither a source nor the user's own SQL needs quotes for it. */
static char *column_name(KgpText written, int number)
{
    char *name = TextDatumGetCString(kgp_text_value(written).datum);
    if (!*name)
        return psprintf("column_%d", number);
    for (char *character = name; *character; character++)
        if (strchr(" -\t\r\n", *character))
            *character = '_';
    return asc_tolower(name, strlen(name));
}

static void read_header(File *file)
{
    /* A file's name in place of its text would make an empty table with that name for a column. */
    if (!next_record(&file->csv) || (file->csv.at == file->csv.text.length && file->csv.fields.count == 1))
        ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg("the file is empty"),
                errhint("Pass its text, not its name. In psql: \\set file `cat triples.csv`, and then :'file'."));
    file->header_line = file->csv.line;
    const size_t count = kgp_csv_filled(&file->csv);
    for (size_t i = 0; i < count && i <= MaxHeapAttributeNumber; i++)
        file->columns = lappend(file->columns, column_name(kgp_csv_value(&file->csv, i, true), (int)i + 1));
}

static void check_columns(List *columns)
{
    if (list_length(columns) > MaxHeapAttributeNumber)
        ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
                errmsg("the file has more than %d columns", MaxHeapAttributeNumber));
    for (int i = 0; i < list_length(columns); i++)
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(list_nth(columns, i), list_nth(columns, earlier)) == 0)
                ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
                        errmsg("the file has more than one column \"%s\"", (const char *)list_nth(columns, i)),
                        errhint("Name the columns with the option \"columns\", and pass \"skip\": 1 for the header."));
}

static File open_file(FunctionCallInfo fcinfo)
{
    kgp_require_argument(fcinfo, CONTENT, "content");
    KgpOptions options = kgp_options(kgp_argument(fcinfo, OPTIONS, JSONBOID));
    File file = {.columns = kgp_option_list(&options, "columns")};
    const char *delimiter = kgp_option_text(&options, "delimiter", NULL);
    bool knows_quotes = kgp_option_boolean(&options, "quotes", true);
    size_t skipped = kgp_option_integer(&options, "skip", 0, 0, PG_INT32_MAX);
    kgp_options_finish(&options);
    if (delimiter && (strlen(delimiter) != 1 || IS_HIGHBIT_SET(*delimiter) || strchr("\"\r\n", *delimiter)))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid value for option \"%s\"", "delimiter"),
                errdetail("It must be one ASCII character, and not a quote or a line end."));
    file.csv = kgp_csv(kgp_call_pool(), kgp_text_argument(fcinfo, CONTENT), (char)(delimiter ? *delimiter : 0),
                       knows_quotes, skipped);
    if (file.columns == NIL)
        read_header(&file);
    check_columns(file.columns);
    return file;
}

static void check_width(File *file)
{
    const size_t wanted = list_length(file->columns), count = file->csv.fields.count;
    if (count >= wanted && kgp_csv_filled(&file->csv) <= wanted)
        return;
    const char *origin =
        file->header_line ? psprintf("the header in line %zu", file->header_line) : "option \"columns\"";
    const char *delimiter = file->csv.delimiter == '\t' ? "tabs" : psprintf("\"%c\"", file->csv.delimiter);
    ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
            errmsg("line %zu has too %s values", file->csv.line, count < wanted ? "few" : "many"),
            errdetail("Split at %s, it has %zu and %s has %zu. It starts with \"%s\".", delimiter, count, origin,
                      wanted, kgp_shown(file->csv.fields.items[0].written)),
            errhint("Quote a value that holds the delimiter or a line break, and remove notes below the table. "
                    "The option \"skip\" passes over lines above the header, and \"delimiter\" names another."));
}

KGP_FUNCTION(kgp_csv_columns)
{
    File file = open_file(fcinfo);
    const int count = list_length(file.columns);
    KgpValue *names = palloc(count * sizeof *names);
    for (int i = 0; i < count; i++)
        names[i] = kgp_cstring_value(list_nth(file.columns, i));
    return kgp_text_array(names, count).datum;
}

KGP_FUNCTION(kgp_csv_rows)
{
    File file = open_file(fcinfo);
    const int count = list_length(file.columns);
    KgpValue *values = palloc(count * sizeof *values);
    KgpResult result = kgp_result_begin(fcinfo);
    while (next_record(&file.csv)) {
        check_width(&file);
        for (int i = 0; i < count; i++) {
            /* Mentions count characters from the start of a body, spaces included. */
            bool trims = strcmp(list_nth(file.columns, i), "body") != 0;
            values[i] = kgp_optional_text_value(kgp_csv_value(&file.csv, i, trims));
        }
        kgp_result_add(&result, KGP_VALUES(kgp_bigint_value((int64)file.csv.line), kgp_text_array(values, count)));
    }
    return kgp_result_end(&result);
}
