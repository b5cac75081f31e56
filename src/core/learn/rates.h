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

/* A change to one count of finished rates. Counts are whole, so the order of adding them changes nothing. */
typedef struct KgpRecount {
    uint64_t context;
    uint32_t outcome; /* or KGP_NONE for the trials */
    int32_t change;
} KgpRecount;

typedef KGP_LIST(KgpRecount) KgpRecounts;

/* What replaces the counts of before by those of after, but takes no count below zero. All three are finished. */
KgpRecounts kgp_rates_difference(KgpPool *pool, const KgpRates *rates, const KgpRates *before, const KgpRates *after);
void kgp_rates_adjust(KgpRates *rates, const KgpRecounts *recounts);

/* A context that was never seen has no trials. */
static inline KgpRateRow kgp_rates_row(const KgpRates *rates, uint64_t context)
{
    uint32_t number = kgp_numbering_find(&rates->contexts, context);
    return number == KGP_NONE ? (KgpRateRow){0}
                              : (KgpRateRow){rates->trials.items[number], kgp_sparse_row(&rates->outcomes, number)};
}

static inline float kgp_rate_count(KgpRateRow row, uint32_t outcome)
{
    size_t at = kgp_lower_bound(row.outcomes.ids, row.outcomes.count, outcome);
    return at < row.outcomes.count && row.outcomes.ids[at] == outcome ? row.outcomes.values[at] : 0;
}

/* The outcome's share of the trials, after adding that many trials which follow the prior. */
static inline float kgp_rate(KgpRateRow row, uint32_t outcome, float prior, float strength)
{
    return (kgp_rate_count(row, outcome) + prior * strength) / (row.trials + strength);
}

#endif
