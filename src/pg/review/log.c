#include "pg/base/server.h"

#include "utils/timestamp.h"

#include "pg/review/log.h"

static const char *const actions[] = {"serve", "release", "judge", "simulate", "undo", "reopen", "extend"};
static const char *const verdicts[KGP_VERDICTS] = {NULL, "relevant", "irrelevant", "skipped"};

KgpLog *kgp_log_start(const KgpSession *session, KgpValue reviewer, KgpPool *pool)
{
    KgpLog *log = KGP_NEW(pool, KgpLog, 1);
    *log = (KgpLog){session, reviewer, kgp_ledger(pool)};
    return log;
}

static uint32_t enter(KgpLog *log, KgpText item)
{
    uint32_t entry = kgp_ledger_entry(&log->ledger, item);
    if (entry == log->leases.count)
        KGP_PUSH(log->ledger.pool, log->leases, (KgpLease){.score = NAN});
    return entry;
}

static void apply(KgpLog *log, KgpLogEntry event, TimestampTz time, bool mine)
{
    KgpLedger *ledger = &log->ledger;
    KgpLease *lease = &log->leases.items[event.entry];
    if (event.action == KGP_SERVE || event.action == KGP_SIMULATE) {
        kgp_ledger_serve(ledger, event.entry);
        lease->score = event.score;
    }
    if (event.action == KGP_SERVE || event.action == KGP_UNDO) {
        lease->until = Min(time, END_TIMESTAMP) + log->session->lease_seconds * USECS_PER_SEC;
        lease->mine = mine;
    }
    if (event.action == KGP_JUDGE || event.action == KGP_SIMULATE || event.action == KGP_UNDO)
        kgp_ledger_judge(ledger, event.entry, event.verdict);
    /* As in the view cal_judgements, a release leaves a verdict alone. */
    if (event.action == KGP_REOPEN ||
        (event.action == KGP_RELEASE && ledger->standings.items[event.entry].verdict == KGP_OPEN))
        kgp_ledger_return(ledger, event.entry);
    if (event.action == KGP_EXTEND)
        kgp_ledger_restart(ledger);
    log->has_real_judgements |= event.action == KGP_JUDGE;
}

static int decode(KgpValue value, const char *const *names, int count)
{
    KgpText text = kgp_value_bytes(value);
    for (int i = 0; i < count; i++)
        if (names[i] ? text.bytes && kgp_text_compare(text, kgp_text(names[i])) == 0 : !text.bytes)
            return i;
    kgp_fail(KGP_DAMAGED, "The log has an entry of an unknown kind.");
}

static void read_entry(void *context, const KgpValue *row)
{
    KgpLog *log = context;
    KgpLogEntry event = {enter(log, kgp_value_text(row[0])), decode(row[1], actions, lengthof(actions)),
                         decode(row[2], verdicts, lengthof(verdicts)),
                         row[3].is_null ? NAN : DatumGetFloat4(row[3].datum)};
    kgp_require(row[5].type == TIMESTAMPTZOID, "times");
    apply(log, event, DatumGetTimestampTz(row[5].datum),
          kgp_text_compare(kgp_value_bytes(row[4]), kgp_value_bytes(log->reviewer)) == 0);
}

KgpLog *kgp_log_load(const KgpSession *session, KgpValue reviewer, KgpPool *pool)
{
    KgpLog *log = kgp_log_start(session, reviewer, pool);
    const char *sql =
        "SELECT item, action, verdict, score, reviewer, logged_at FROM @.review_log WHERE session_id = $1 ORDER BY id";
    kgp_query_without("enable_sort", kgp_session_query(session, sql, KGP_NO_VALUES, "ttTRtx"), read_entry, log);
    return log;
}

uint32_t kgp_log_add(KgpLog *log, KgpText item, KgpAction action, KgpVerdict verdict, float score)
{
    KgpLogEntry event = {enter(log, item), action, verdict, score};
    apply(log, event, GetCurrentTimestamp(), true);
    KGP_PUSH(log->ledger.pool, log->unwritten, event);
    kgp_poll_at(log->unwritten.count);
    return event.entry;
}

void kgp_log_write(KgpLog *log)
{
    KgpInserter inserter =
        kgp_insert_begin(log->session->name.workspace,
                         "INSERT INTO @.review_log (session_id, reviewer, item, action, verdict, score) "
                         "SELECT $1, $2, unnest($3), unnest($4), unnest($5), unnest($6)",
                         KGP_VALUES(log->session->id, log->reviewer));
    for (size_t i = 0; i < log->unwritten.count; i++) {
        const KgpLogEntry *event = &log->unwritten.items[i];
        kgp_insert(&inserter,
                   KGP_VALUES(kgp_text_value(kgp_log_key(log, event->entry)), kgp_cstring_value(actions[event->action]),
                              kgp_cstring_value(verdicts[event->verdict]), kgp_real_value(event->score)));
    }
    kgp_insert_end(&inserter);
    log->unwritten.count = 0;
}

const uint32_t *kgp_log_items(KgpLog *log, const KgpItems *items, const pg_uuid_t *version)
{
    if (memcmp(&log->resolved_for, version, sizeof *version) != 0)
        log->item_of.count = 0;
    log->resolved_for = *version;
    while (log->item_of.count < log->ledger.standings.count) {
        KGP_PUSH(log->ledger.pool, log->item_of, items->kind->find(items, kgp_log_key(log, log->item_of.count)));
        kgp_poll_at(log->item_of.count);
    }
    return log->item_of.items;
}
