/*
 * Splits CSV and TSV into records. COPY's reader would do for clean files, but it refuses blank lines and mixed line
 * ends, and takes the quote in `5" disk` for the start of a quoted value that swallows the following rows.
 *
 * As in RFC 4180, a value is quoted only if it starts with a quote, and a quote inside it is doubled. Spaces may stand
 * around the quotes. A line ends in LF, CRLF or CR. Tab-separated files are mostly written with no quoting at all, so
 * there a value that is not properly quoted is taken as it stands.
 */
#ifndef KGP_CSV_H
#define KGP_CSV_H

#include "core/base/strings.h"

typedef struct KgpCsvField {
    KgpText written; /* between the delimiters, or between the quotes with the inner ones still doubled */
    bool is_quoted;
} KgpCsvField;

typedef struct KgpCsv {
    KgpPool *pool;
    KgpText text;
    char delimiter;
    bool knows_quotes;
    size_t at, lines_passed;
    /* The current record. */
    size_t line; /* where it starts, from 1 */
    KGP_LIST(KgpCsvField) fields;
    KgpBytes value;
} KgpCsv;

typedef enum KgpCsvStep { KGP_CSV_RECORD, KGP_CSV_END, KGP_CSV_BAD_QUOTE } KgpCsvStep;

/* Less the byte order mark that Windows puts at the start of a file. */
static inline KgpText kgp_without_mark(KgpText text)
{
    bool is_marked = text.bytes && text.length >= 3 && memcmp(text.bytes, "\xEF\xBB\xBF", 3) == 0;
    return is_marked ? (KgpText){text.bytes + 3, text.length - 3} : text;
}

/* Starts after any byte order mark and that many lines. A delimiter of 0 is chosen by the first record. */
KgpCsv kgp_csv(KgpPool *pool, KgpText text, char delimiter, bool knows_quotes, size_t skipped_lines);

/* Passes over records whose values are all empty. */
KgpCsvStep kgp_csv_next(KgpCsv *csv);

/* Valid until the next call. Trimming drops the spaces around a value that is not quoted. */
KgpText kgp_csv_value(KgpCsv *csv, size_t field, bool trims);

/* The current record's number of fields, less the empty ones at its end. */
size_t kgp_csv_filled(KgpCsv *csv);

#endif
