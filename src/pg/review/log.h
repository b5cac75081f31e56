/*
 * A session's log, and the ledger that it adds up to. Leases are entries too, so a reviewer needs no privilege but
 * INSERT, and cannot rewrite the order that the stopping test depends on.
 */
#ifndef KGP_LOG_H
#define KGP_LOG_H

#include "datatype/timestamp.h"

#include "core/recall/ledger.h"
#include "pg/review/session.h"

typedef enum KgpAction {
    KGP_SERVE,    /* leases the item to the reviewer */
    KGP_RELEASE,  /* puts a served item back, as if it had never been served */
    KGP_JUDGE,    /* gives a verdict, or skips */
    KGP_SIMULATE, /* serves and judges at once */
    KGP_UNDO,     /* restores an earlier verdict, or none; then the item is leased to the reviewer */
    KGP_REOPEN,   /* puts a rejected pair back, for its new evidence */
    KGP_EXTEND    /* documents were added; there is no item */
} KgpAction;

typedef struct KgpLease {
    TimestampTz until;
    float score;
    bool mine;
} KgpLease;

typedef struct KgpLogEntry {
    uint32_t entry; /* of the ledger */
    KgpAction action;
    KgpVerdict verdict;
    float score; /* or NaN */
} KgpLogEntry;

typedef struct KgpLog {
    const KgpSession *session;
    KgpValue reviewer;
    KgpLedger ledger;
    KGP_LIST(KgpLease) leases; /* by entry of the ledger */
    KGP_LIST(KgpLogEntry) unwritten;
    bool has_real_judgements;
    /* The entries as items, for one version of the corpus. */
    pg_uuid_t resolved_for;
    KgpIds item_of;
} KgpLog;

KgpLog *kgp_log_start(const KgpSession *session, KgpValue reviewer, KgpPool *pool); /* for writing alone */
KgpLog *kgp_log_load(const KgpSession *session, KgpValue reviewer, KgpPool *pool);

/* Takes effect on the ledger at once, and on the table at the next kgp_log_write. Returns the ledger's entry. */
uint32_t kgp_log_add(KgpLog *log, KgpText item, KgpAction action, KgpVerdict verdict, float score);
void kgp_log_write(KgpLog *log);

/* By entry of the ledger; KGP_NONE for what is not among the items. */
const uint32_t *kgp_log_items(KgpLog *log, const KgpItems *items, const pg_uuid_t *version);

static inline KgpText kgp_log_key(const KgpLog *log, uint32_t entry)
{
    return kgp_dictionary_key(&log->ledger.keys, entry);
}

#endif
