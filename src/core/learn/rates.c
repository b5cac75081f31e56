#include "core/learn/rates.h"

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
