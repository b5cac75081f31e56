#include "pg/base/server.h"

#include "utils/timestamp.h"

#include "core/recall/discovery.h"
#include "pg/base/host.h"
#include "pg/review/corpus.h"
#include "pg/review/evidence.h"
#include "pg/review/serve.h"

#define MAX_DEFAULT_BATCH 100
#define MANY_DOCUMENTS 10000

/* Returns how many items it served, and says whether it found keywords. */
static size_t run_round(KgpLog *log, KgpKeywords *keywords, size_t count, const KgpDictionary *answers,
                        bool *discovered)
{
    const KgpSession *session = log->session;
    KgpPool *pool = kgp_call_pool();
    KgpCorpus *corpus = kgp_corpus_get(keywords);
    const KgpItems *items = corpus->items;
    KgpRound round = {.pool = pool,
                      .items = items,
                      .retrieval = kgp_corpus_retrieval(corpus, keywords, pool),
                      .ledger = &log->ledger,
                      .item_of = kgp_log_items(log, items, &corpus->version),
                      .threads = session->threads};
    kgp_keywords_favour_fresh(keywords, &round);
    kgp_round_fit(&round);
    KgpTopK best = kgp_round_rank(&round, count);
    bool pool_is_spent = session->recipe.strategy == KGP_KEYWORD_POOL && best.best.count == 0;
    bool due = best.best.count > 0 && kgp_discovery_due(&log->ledger);
    *discovered = (due || pool_is_spent) && kgp_keywords_discover(keywords, &round) > 0;

    uint32_t relevant_before = log->ledger.counts[KGP_RELEVANT];
    KgpIds served = {0};
    KgpBytes buffer = {0};
    for (size_t i = 0; i < best.best.count; i++) {
        KGP_PUSH(pool, served, (uint32_t)best.best.items[i].id);
        buffer.count = 0;
        items->kind->write_key(items, served.items[i], pool, &buffer);
        KgpText key = {buffer.items, buffer.count};
        KgpVerdict verdict = KGP_OPEN;
        if (answers)
            verdict = kgp_dictionary_find(answers, key) == KGP_NONE ? KGP_IRRELEVANT : KGP_RELEVANT;
        kgp_log_add(log, key, answers ? KGP_SIMULATE : KGP_SERVE, verdict, best.best.items[i].score);
    }
    /* A simulated verdict of this round is news to the next, as a reviewer's would be. */
    if (served.count > 0)
        log->ledger.relevant_when_ranked = relevant_before;
    if (session->of_pairs)
        kgp_store_evidence(session, items, &served, round.weights, pool);
    return served.count;
}

size_t kgp_serve(KgpLog *log, KgpKeywords *keywords, size_t count, const KgpDictionary *answers)
{
    /* Emptying it frees the round's memory, and lets the cache drop a pool that new keywords have outdated. */
    MemoryContext memory = AllocSetContextCreate(CurrentMemoryContext, "kgpredict round", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(memory);
    size_t served = 0;
    for (bool discovered = true; served == 0 && discovered; MemoryContextReset(memory))
        served = run_round(log, keywords, count, answers, &discovered);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
    return served;
}

/*
 * Takes up to count of the items that are served and unanswered: the reviewer's own, and those whose lease has run out.
 * Any more of these go back to the pile, unless a later item has been answered: the stopping test must hear of an item
 * that was passed over.
 */
static void take_waiting(KgpLog *log, size_t count, KgpIds *taken)
{
    const KgpLedger *ledger = &log->ledger;
    const TimestampTz now = GetCurrentTimestamp();
    size_t after_answers = 0;
    for (size_t place = 0; place < ledger->order.count; place++) {
        const KgpStanding *standing = kgp_ledger_at(ledger, place);
        if (standing && standing->served && standing->verdict != KGP_OPEN)
            after_answers = place + 1;
    }
    for (int own = true; own >= false; own--)
        for (size_t place = 0; place < ledger->order.count; place++) {
            const KgpStanding *standing = kgp_ledger_at(ledger, place);
            uint32_t entry = ledger->order.items[place];
            KgpLease lease = log->leases.items[entry];
            if (!standing || standing->verdict != KGP_OPEN || lease.mine != own || (!own && lease.until > now))
                continue;
            if (taken->count < count) {
                KGP_PUSH(ledger->pool, *taken, entry);
                /* Renewing at half time keeps a client that polls from filling the log. */
                if (lease.until < now + log->session->lease_seconds * (USECS_PER_SEC / 2))
                    kgp_log_add(log, kgp_log_key(log, entry), KGP_SERVE, KGP_OPEN, lease.score);
            } else if (place >= after_answers) {
                kgp_log_add(log, kgp_log_key(log, entry), KGP_RELEASE, KGP_OPEN, NAN);
            }
        }
}

typedef struct Showing {
    KgpResult result;
    const KgpLog *log;
    const uint32_t *entries;
} Showing;

static void show_item(void *context, const KgpValue *row)
{
    Showing *showing = context;
    const KgpLease *lease = &showing->log->leases.items[showing->entries[DatumGetInt64(row[0].datum) - 1]];
    kgp_result_add(&showing->result,
                   KGP_VALUES(row[1], kgp_real_value(lease->score), row[2], row[3], row[4], row[5], row[6], row[7],
                              kgp_value(TIMESTAMPTZOID, TimestampTzGetDatum(lease->until))));
}

static Datum show(FunctionCallInfo fcinfo, const KgpLog *log, const KgpIds *entries)
{
    static const char for_documents[] =
        "SELECT n, item, array_remove(ARRAY[d.body::text], NULL), "
        "NULL::text, NULL::text, NULL::text, NULL::text, ARRAY[item] "
        "FROM unnest($2) WITH ORDINALITY k (item, n) LEFT JOIN " KGP_DOCUMENT_BY_KEY("item") " d ON true ORDER BY n";
    static const char for_pairs[] =
        "SELECT n, item, p.* FROM unnest($2) WITH ORDINALITY k (item, n) LEFT JOIN LATERAL ("
        "SELECT array_agg(passage::text ORDER BY rank), min(head), min(tail), min(head_label) FILTER (WHERE rank = 1), "
        "min(tail_label) FILTER (WHERE rank = 1), array_agg(doc_id::text ORDER BY rank) FROM @.review_passages "
        "WHERE session_id = $1 AND item = k.item AND doc_id IS NOT NULL "
        "GROUP BY edition ORDER BY edition DESC LIMIT 1) p ON true ORDER BY n";
    KgpValue *keys = palloc(entries->count * sizeof *keys);
    for (size_t i = 0; i < entries->count; i++)
        keys[i] = kgp_text_value(kgp_log_key(log, entries->items[i]));
    KgpQuery query = kgp_session_query(log->session, log->session->of_pairs ? for_pairs : for_documents,
                                       KGP_VALUES(kgp_text_array(keys, (int)entries->count)), "ltXTTTTX");
    Showing showing = {kgp_result_begin(fcinfo), log, entries->items};
    /* Each row empties the result's context, so the query runs in the caller's. */
    MemoryContextSwitchTo(showing.result.caller);
    kgp_query(query, show_item, &showing);
    return kgp_result_end(&showing.result);
}

/* Making the features of a large corpus takes a while, and the other reviewers should not wait for it. */
static void warm_up(FunctionCallInfo fcinfo, KgpPool *pool)
{
    KgpSession *session = kgp_session_find(kgp_name_argument(fcinfo, 0, "session"), false);
    if (session && session->documents >= MANY_DOCUMENTS)
        kgp_corpus_get(kgp_keywords_load(session, pool));
}

KGP_FUNCTION(kgp_cal_next)
{
    KgpPool *pool = kgp_call_pool();
    if (!PG_ARGISNULL(1) && PG_GETARG_INT32(1) < 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("argument \"n\" must not be negative"),
                errhint("Pass NULL for the batch that the strategy would choose."));
    warm_up(fcinfo, pool);
    KgpSession *session = kgp_session_write(fcinfo);
    KgpLog *log = kgp_log_load(session, kgp_reviewer_argument(fcinfo, 2), pool);
    uint32_t batch = kgp_batch_size(session->recipe.strategy, kgp_ledger_judged(&log->ledger));
    size_t count = PG_ARGISNULL(1) ? Min(batch, MAX_DEFAULT_BATCH) : (size_t)PG_GETARG_INT32(1);

    KgpIds entries = {0};
    take_waiting(log, count, &entries);
    size_t first_new = log->ledger.order.count;
    if (entries.count < count)
        kgp_serve(log, kgp_keywords_load(session, pool), count - entries.count, NULL);
    for (size_t place = first_new; place < log->ledger.order.count; place++)
        KGP_PUSH(pool, entries, log->ledger.order.items[place]);
    kgp_log_write(log);
    return show(fcinfo, log, &entries);
}
