#include "core/learn/rates.h"

#include "core/graph/splice.h"

uint32_t kgp_rates_add_trials(KgpRates *rates, uint64_t context, float trials)
{
    uint32_t number = kgp_numbering_add(&rates->contexts, context);
    if (number == rates->trials.count)
        KGP_PUSH(rates->contexts.pool, rates->trials, 0);
    rates->trials.items[number] += trials;
    return number;
}

void kgp_rates_add_outcome(KgpRates *rates, uint32_t context_number, uint32_t outcome)
{
    KGP_PUSH(rates->contexts.pool, rates->pending, kgp_pair(context_number, outcome));
}

void kgp_rates_finish(KgpRates *rates)
{
    rates->outcomes = kgp_sparse_from_pairs(rates->contexts.pool, rates->pending.items, rates->pending.count,
                                            (uint32_t)rates->trials.count, true);
    kgp_free(rates->pending.items);
    rates->pending = (KgpKeys){0};
}

void kgp_archive_rates(const KgpArchive *archive, const char *name, KgpRates *rates, uint32_t outcomes)
{
    kgp_archive_numbering(archive, name, &rates->contexts);
    kgp_archive_weights(archive, name, "trials", &rates->trials, rates->contexts.keys.count);
    kgp_archive_sparse(archive, name, &rates->outcomes, rates->trials.count, outcomes, true);
}

typedef struct Difference {
    KgpPool *pool;
    const KgpRates *rates, *before, *after;
    KgpRecounts recounts;
} Difference;

static float count_of(const KgpRates *rates, uint64_t context, uint32_t outcome)
{
    KgpRateRow row = kgp_rates_row(rates, context);
    return outcome == KGP_NONE ? row.trials : kgp_rate_count(row, outcome);
}

/* The counts that have grown are found from after's side, and those that have shrunk from before's. */
static void compare(Difference *difference, const KgpRates *larger, const KgpRates *smaller)
{
    for (uint32_t number = 0; number < larger->trials.count; number++) {
        const uint64_t context = larger->contexts.keys.items[number];
        const KgpSparseRow outcomes = kgp_sparse_row(&larger->outcomes, number);
        for (size_t i = 0; i <= outcomes.count; i++) {
            const uint32_t outcome = i < outcomes.count ? outcomes.ids[i] : KGP_NONE;
            float gap = (i < outcomes.count ? outcomes.values[i] : larger->trials.items[number]) -
                        count_of(smaller, context, outcome);
            if (larger == difference->before)
                gap = KGP_MIN(gap, count_of(difference->rates, context, outcome));
            if (gap >= 1)
                KGP_PUSH(difference->pool, difference->recounts,
                         (KgpRecount){context, outcome, (int32_t)(larger == difference->before ? -gap : gap)});
        }
        kgp_poll_at(number);
    }
}

KgpRecounts kgp_rates_difference(KgpPool *pool, const KgpRates *rates, const KgpRates *before, const KgpRates *after)
{
    Difference difference = {pool, rates, before, after};
    compare(&difference, after, before);
    compare(&difference, before, after);
    return difference.recounts;
}

static void adjust(float *count, int32_t change)
{
    *count = KGP_MAX(*count + (float)change, 0);
}

void kgp_rates_adjust(KgpRates *rates, const KgpRecounts *recounts)
{
    KgpPool *work = kgp_pool_create(rates->contexts.pool);
    uint32_t *numbers = KGP_NEW(work, uint32_t, recounts->count);
    KgpKeys entries = {KGP_NEW(work, uint64_t, recounts->count)};
    for (size_t i = 0; i < recounts->count; i++) {
        KgpRecount recount = recounts->items[i];
        numbers[i] = kgp_rates_add_trials(rates, recount.context, 0);
        if (recount.outcome == KGP_NONE)
            adjust(&rates->trials.items[numbers[i]], recount.change);
        else
            entries.items[entries.count++] = kgp_pair(numbers[i], recount.outcome);
        kgp_poll_at(i);
    }
    kgp_sort_keys(work, entries.items, entries.count);
    kgp_add_empty_rows(&rates->outcomes, (uint32_t)rates->trials.count);
    kgp_insert_entries(&rates->outcomes, &entries, KGP_NEW(work, float, entries.count));
    for (size_t i = 0; i < recounts->count; i++) {
        KgpSparseRow row = kgp_sparse_row(&rates->outcomes, numbers[i]);
        size_t at = kgp_lower_bound(row.ids, row.count, recounts->items[i].outcome);
        if (at < row.count)
            adjust(&rates->outcomes.values.items[kgp_sparse_start(&rates->outcomes, numbers[i]) + at],
                   recounts->items[i].change);
        kgp_poll_at(i);
    }
    kgp_pool_destroy(work);
}
