/* Counts how often each outcome followed each context, such as the relation "director" after the words "directed by".
 */
#ifndef KGP_RATES_H
#define KGP_RATES_H

#include "core/base/numbering.h"
#include "core/base/sort.h"
#include "core/numeric/sparse.h"

/* For a zeroed one, set contexts.pool and it is ready to count. */
typedef struct KgpRates {
    KgpNumbering contexts;
    KgpFloats trials;   /* by context number */
    KgpKeys pending;    /* pairs of context number and outcome, until finished */
    KgpSparse outcomes; /* context number → its outcomes, ascending, with their counts */
} KgpRates;

typedef struct KgpRateRow {
    float trials;
    KgpSparseRow outcomes;
} KgpRateRow;

/* Returns the context's number, by which its outcomes are added. One trial may have several. */
uint32_t kgp_rates_add_trials(KgpRates *rates, uint64_t context, float trials);
void kgp_rates_add_outcome(KgpRates *rates, uint32_t context_number, uint32_t outcome);
void kgp_rates_finish(KgpRates *rates);
void kgp_archive_rates(const KgpArchive *archive, const char *name, KgpRates *rates, uint32_t outcomes);

/* A context that was never seen has no trials. */
static inline KgpRateRow kgp_rates_row(const KgpRates *rates, uint64_t context)
{
    uint32_t number = kgp_numbering_find(&rates->contexts, context);
    return number == KGP_NONE ? (KgpRateRow){0}
                              : (KgpRateRow){rates->trials.items[number], kgp_sparse_row(&rates->outcomes, number)};
}

/* The outcome's share of the trials, after adding that many trials which follow the prior. */
static inline float kgp_rate(KgpRateRow row, uint32_t outcome, float prior, float strength)
{
    size_t at = kgp_lower_bound(row.outcomes.ids, row.outcomes.count, outcome);
    float count = at < row.outcomes.count && row.outcomes.ids[at] == outcome ? row.outcomes.values[at] : 0;
    return (count + prior * strength) / (row.trials + strength);
}

#endif
