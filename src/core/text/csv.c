#include "core/text/csv.h"

/* Or -1 past the end. */
static int peek(const KgpCsv *csv, size_t at)
{
    return at < csv->text.length ? (unsigned char)csv->text.bytes[at] : -1;
}

static bool is_space(const KgpCsv *csv, int character)
{
    return (character == ' ' || character == '\t') && character != csv->delimiter;
}

static bool ends_field(const KgpCsv *csv, int character)
{
    return character == csv->delimiter || character == '\n' || character == '\r' || character < 0;
}

static size_t past_spaces(const KgpCsv *csv, size_t at)
{
    while (is_space(csv, peek(csv, at)))
        kgp_poll_at(at++);
    return at;
}

/* Steps to that place, and counts the line ends on the way. */
static void advance(KgpCsv *csv, size_t to)
{
    for (; csv->at < to; kgp_poll_at(csv->at++))
        csv->lines_passed +=
            peek(csv, csv->at) == '\n' || (peek(csv, csv->at) == '\r' && peek(csv, csv->at + 1) != '\n');
}

/* Reads the quoted value that opens there, unless it never closes or something follows its closing quote. */
static bool read_quoted(KgpCsv *csv, size_t opening)
{
    size_t closing = opening + 1;
    for (; peek(csv, closing) != '"' || peek(csv, closing + 1) == '"'; kgp_poll_at(closing++)) {
        if (peek(csv, closing) < 0)
            return false;
        closing += peek(csv, closing) == '"';
    }
    size_t end = past_spaces(csv, closing + 1);
    if (!ends_field(csv, peek(csv, end)))
        return false;
    KGP_PUSH(csv->pool, csv->fields, (KgpCsvField){{csv->text.bytes + opening + 1, closing - opening - 1}, true});
    advance(csv, end);
    return true;
}

static bool read_field(KgpCsv *csv)
{
    size_t start = csv->at, first = past_spaces(csv, start);
    if (csv->knows_quotes && peek(csv, first) == '"') {
        if (read_quoted(csv, first))
            return true;
        if (csv->delimiter != '\t')
            return false;
    }
    while (!ends_field(csv, peek(csv, csv->at)))
        kgp_poll_at(csv->at++);
    KGP_PUSH(csv->pool, csv->fields, (KgpCsvField){{csv->text.bytes + start, csv->at - start}, false});
    return true;
}

static bool read_record(KgpCsv *csv)
{
    csv->line = csv->lines_passed + 1;
    csv->fields.count = 0;
    while (read_field(csv)) {
        int end = peek(csv, csv->at);
        advance(csv, csv->at + (end >= 0) + (end == '\r' && peek(csv, csv->at + 1) == '\n'));
        if (end != csv->delimiter)
            return true;
    }
    return false;
}

KgpCsvStep kgp_csv_next(KgpCsv *csv)
{
    while (csv->at < csv->text.length) {
        if (!read_record(csv))
            return KGP_CSV_BAD_QUOTE;
        if (kgp_csv_filled(csv) > 0)
            return KGP_CSV_RECORD;
    }
    return KGP_CSV_END;
}

KgpText kgp_csv_value(KgpCsv *csv, size_t field, bool trims)
{
    KgpText text = csv->fields.items[field].written;
    if (!csv->fields.items[field].is_quoted) {
        while (trims && text.length && is_space(csv, text.bytes[text.length - 1]))
            text.length--;
        while (trims && text.length && is_space(csv, text.bytes[0]))
            text = (KgpText){text.bytes + 1, text.length - 1};
        return text;
    }
    csv->value.count = 0;
    KGP_RESERVE(csv->pool, csv->value, text.length + 1);
    for (size_t i = 0; i < text.length; i += 1 + (text.bytes[i] == '"'))
        csv->value.items[csv->value.count++] = text.bytes[i];
    return (KgpText){csv->value.items, csv->value.count};
}

size_t kgp_csv_filled(KgpCsv *csv)
{
    size_t count = csv->fields.count;
    while (count > 0 && kgp_csv_value(csv, count - 1, true).length == 0)
        count--;
    return count;
}

/* The one that gives the first record most fields. A tab wins if there is one, since values seldom hold any. */
static char choose_delimiter(KgpCsv csv)
{
    char best = ',';
    size_t most = 1;
    for (const char *delimiter = "\t,;|"; *delimiter && best != '\t'; delimiter++) {
        KgpCsv trial = csv;
        trial.pool = kgp_pool_create(csv.pool);
        trial.delimiter = *delimiter;
        if (kgp_csv_next(&trial) == KGP_CSV_RECORD && trial.fields.count > most) {
            best = *delimiter;
            most = trial.fields.count;
        }
        kgp_pool_destroy(trial.pool);
    }
    return best;
}

KgpCsv kgp_csv(KgpPool *pool, KgpText text, char delimiter, bool knows_quotes, size_t skipped_lines)
{
    KgpCsv csv = {pool, text, delimiter, knows_quotes, .at = text.length - kgp_without_mark(text).length};
    while (csv.lines_passed < skipped_lines && csv.at < text.length)
        advance(&csv, csv.at + 1);
    if (!delimiter)
        csv.delimiter = choose_delimiter(csv);
    return csv;
}
