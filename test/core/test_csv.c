#include "check.h"
#include "core/text/csv.h"

#define ROWS 8
#define COLUMNS 3

static void put(KgpPool *pool, KgpBytes *bytes, const char *text)
{
    kgp_append(pool, bytes, text, strlen(text));
}

static KgpText random_text(KgpPool *pool, KgpRandom *random, uint32_t most)
{
    const char *const pieces[] = {"a", "é", " ", "\"", ",", ";", "\t", "\n", "\r", "\uFEFF"};
    KgpBytes bytes = {0};
    for (uint32_t count = 1 + kgp_random_below(random, most); count > 0; count--)
        put(pool, &bytes, pieces[kgp_random_below(random, KGP_LENGTH(pieces))]);
    /* An exact copy, so that the sanitizer sees a read past its end. */
    return (KgpText){kgp_duplicate(pool, bytes.items, bytes.count, 1), bytes.count};
}

static void put_quoted(KgpPool *pool, KgpBytes *file, KgpText value)
{
    put(pool, file, "\"");
    for (size_t i = 0; i < value.length; i++) {
        kgp_append(pool, file, value.bytes + i, 1);
        put(pool, file, value.bytes[i] == '"' ? "\"" : "");
    }
    put(pool, file, "\"");
}

TEST(quoted_values_come_back_from_any_dialect)
{
    const char *const delimiters[] = {",", ";", "\t", "|", " ; "}, *const ends[] = {"\n", "\r\n", "\r", "\n \n\r\n"};
    for (int round = 0; round < 300; round++) {
        const char *delimiter = delimiters[round % KGP_LENGTH(delimiters)];
        KgpText values[ROWS][COLUMNS];
        KgpBytes file = {0};
        put(pool, &file, round % 2 ? "\uFEFFa title\r\n" : "");
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++) {
                values[row][column] = row ? random_text(pool, random, 6) : kgp_text("name");
                put_quoted(pool, &file, values[row][column]);
                put(pool, &file, column + 1 < COLUMNS ? delimiter : ends[kgp_random_below(random, KGP_LENGTH(ends))]);
            }
        KgpCsv csv = kgp_csv(pool, (KgpText){file.items, file.count}, 0, true, round % 2);
        for (int row = 0; row < ROWS; row++) {
            CHECK(kgp_csv_next(&csv) == KGP_CSV_RECORD && csv.fields.count == COLUMNS);
            for (int column = 0; column < COLUMNS; column++)
                CHECK(kgp_text_compare(kgp_csv_value(&csv, column, true), values[row][column]) == 0);
        }
        CHECK(kgp_csv_next(&csv) == KGP_CSV_END);
    }
}

TEST(any_text_splits_into_records_on_ascending_lines)
{
    for (int round = 0; round < 2000; round++) {
        KgpCsv csv = kgp_csv(pool, random_text(pool, random, 30), "\0,\t "[round % 4], round % 5 > 0, round % 3);
        KgpCsvStep step;
        for (size_t line = 0; (step = kgp_csv_next(&csv)) == KGP_CSV_RECORD; line = csv.line)
            CHECK(csv.line > line && csv.at <= csv.text.length && kgp_csv_filled(&csv) > 0);
        CHECK(step == KGP_CSV_END || (csv.knows_quotes && csv.delimiter != '\t'));
    }
}
