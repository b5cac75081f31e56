/* Any bytes as a CSV file. Their number chooses the options. */
#include "pg/base/server.h"

#include "core/text/csv.h"
#include "pg/base/host.h"
#include "targets.h"

void fuzz_csv(KgpText input)
{
    const size_t choice = input.length;
    KgpCsv csv = kgp_csv(kgp_call_pool(), input, "\0,\t"[choice % 3], choice % 5 > 0, choice % 7 / 5);
    for (size_t before = 0; kgp_csv_next(&csv) == KGP_CSV_RECORD; before = csv.line) {
        EXPECT(csv.line > before && kgp_csv_filled(&csv) > 0 && kgp_csv_filled(&csv) <= csv.fields.count);
        for (size_t i = 0; i < csv.fields.count; i++)
            EXPECT(kgp_csv_value(&csv, i, choice % 2).length <= csv.fields.items[i].written.length);
    }
}
