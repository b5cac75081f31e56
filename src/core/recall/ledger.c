#include "core/recall/ledger.h"

KgpLedger kgp_ledger(KgpPool *pool)
{
    return (KgpLedger){.pool = pool, .keys = kgp_dictionary(pool)};
}

uint32_t kgp_ledger_entry(KgpLedger *ledger, KgpText key)
{
    uint32_t entry = kgp_dictionary_add(&ledger->keys, key);
    if (entry == ledger->standings.count) {
        KGP_PUSH(ledger->pool, ledger->standings, (KgpStanding){.verdict = KGP_OPEN, .turn = KGP_NONE});
        ledger->counts[KGP_OPEN]++;
    }
    return entry;
}

static void take_turn(KgpLedger *ledger, uint32_t entry, bool served)
{
    KgpStanding *standing = &ledger->standings.items[entry];
    if (standing->turn != KGP_NONE)
        return;
    standing->turn = (uint32_t)ledger->order.count;
    standing->served = served;
    KGP_PUSH(ledger->pool, ledger->order, entry);
    if (served)
        ledger->relevant_when_ranked = ledger->counts[KGP_RELEVANT];
}

void kgp_ledger_serve(KgpLedger *ledger, uint32_t entry)
{
    take_turn(ledger, entry, true);
}

void kgp_ledger_judge(KgpLedger *ledger, uint32_t entry, KgpVerdict verdict)
{
    KgpStanding *standing = &ledger->standings.items[entry];
    ledger->counts[standing->verdict]--;
    ledger->counts[verdict]++;
    standing->verdict = verdict;
    if (verdict != KGP_OPEN)
        take_turn(ledger, entry, false);
    else if (!standing->served)
        standing->turn = KGP_NONE;
}

void kgp_ledger_return(KgpLedger *ledger, uint32_t entry)
{
    ledger->standings.items[entry].served = false;
    kgp_ledger_judge(ledger, entry, KGP_OPEN);
}

void kgp_ledger_restart(KgpLedger *ledger)
{
    ledger->restart = (uint32_t)ledger->order.count;
}
