/* What a review's log adds up to: each item's verdict, and the order in which items left the unread pile. */
#ifndef KGP_LEDGER_H
#define KGP_LEDGER_H

#include "core/base/strings.h"

typedef enum KgpVerdict { KGP_OPEN, KGP_RELEVANT, KGP_IRRELEVANT, KGP_SKIPPED, KGP_VERDICTS } KgpVerdict;

typedef struct KgpStanding {
    KgpVerdict verdict;
    uint32_t turn; /* its place in the order, or KGP_NONE while it lies on the pile */
    bool served;   /* the ranker chose it. Otherwise its verdict was imported */
} KgpStanding;

/* Entries are numbered by first mention. */
typedef struct KgpLedger {
    KgpPool *pool;
    KgpDictionary keys;
    KGP_LIST(KgpStanding) standings;
    KgpIds order;     /* of entries. A place counts only while the entry's turn points to it */
    uint32_t restart; /* the first place since documents were last added */
    uint32_t counts[KGP_VERDICTS];
    uint32_t relevant_when_ranked; /* when the ranker last served an item */
} KgpLedger;

KgpLedger kgp_ledger(KgpPool *pool);
uint32_t kgp_ledger_entry(KgpLedger *ledger, KgpText key);

void kgp_ledger_serve(KgpLedger *ledger, uint32_t entry);                     /* again, it keeps its turn */
void kgp_ledger_judge(KgpLedger *ledger, uint32_t entry, KgpVerdict verdict); /* KGP_OPEN takes a verdict back */
void kgp_ledger_return(KgpLedger *ledger, uint32_t entry);                    /* to the pile, without a verdict */
void kgp_ledger_restart(KgpLedger *ledger);

/* The standing at a place in the order, or NULL if its item has gone back to the pile since. */
static inline const KgpStanding *kgp_ledger_at(const KgpLedger *ledger, size_t place)
{
    const KgpStanding *standing = &ledger->standings.items[ledger->order.items[place]];
    return standing->turn == place ? standing : NULL;
}

static inline uint32_t kgp_ledger_judged(const KgpLedger *ledger)
{
    return ledger->counts[KGP_RELEVANT] + ledger->counts[KGP_IRRELEVANT];
}

#endif
