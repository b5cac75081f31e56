/* How far a review has come, and whether it can stop. These functions only read, so they work on a standby. */
#include "pg/base/server.h"

#include "core/recall/pair_items.h"
#include "core/recall/stopping.h"
#include "pg/base/host.h"
#include "pg/review/corpus.h"
#include "pg/review/head_start.h"
#include "pg/review/log.h"

typedef struct Extent {
    int64 items, passages, passages_outside;
    int64 documents_read, passages_read;
} Extent;

typedef struct Tally {
    const KgpLedger *ledger;
    Extent *extent;
    KgpDictionary documents, known;
} Tally;

static void tally_passage(void *context, const KgpValue *row)
{
    Tally *tally = context;
    uint32_t entry = kgp_dictionary_find(&tally->ledger->keys, kgp_value_text(row[0]));
    if (entry == KGP_NONE || tally->ledger->standings.items[entry].verdict == KGP_OPEN)
        return;
    tally->extent->passages_read++;
    kgp_dictionary_add(&tally->documents, kgp_value_text(row[1]));
}

static void count_reading(Extent *extent, const KgpLog *log)
{
    const KgpLedger *ledger = &log->ledger;
    if (!log->session->of_pairs) {
        extent->documents_read = extent->passages_read = kgp_ledger_judged(ledger) + ledger->counts[KGP_SKIPPED];
        return;
    }
    Tally tally = {ledger, extent, kgp_dictionary(ledger->pool)};
    const char *sql =
        "SELECT DISTINCT item, doc_id FROM @.review_passages WHERE session_id = $1 AND doc_id IS NOT NULL";
    kgp_query(kgp_session_query(log->session, sql, KGP_NO_VALUES, "tt"), tally_passage, &tally);
    extent->documents_read = kgp_dictionary_count(&tally.documents);
}

/* Pairs that a reviewer added count as items while their verdict stands, unless new documents made items of them.
 * So do the known pairs that were served or judged all the same. */
static void tally_added(void *context, const KgpValue *row)
{
    Tally *tally = context;
    KgpText key = kgp_value_text(row[0]);
    uint32_t entry = kgp_dictionary_find(&tally->ledger->keys, key);
    if (DatumGetBool(row[1].datum) || kgp_dictionary_find(&tally->known, key) != KGP_NONE)
        tally->extent->items += entry != KGP_NONE && tally->ledger->standings.items[entry].turn != KGP_NONE;
}

/* A keyword pool changes with the keywords, so the counts in the session's row are those of its start. */
static Extent measure_pool(KgpLog *log)
{
    const KgpCorpus *corpus = kgp_corpus_get(kgp_keywords_load(log->session, log->ledger.pool));
    const uint32_t *item_of = kgp_log_items(log, corpus->items, &corpus->version);
    Extent extent = {corpus->items->count - kgp_count_known(corpus->items), corpus->passages, corpus->passages_outside};
    for (size_t entry = 0; entry < log->ledger.standings.count; entry++)
        extent.items += (item_of[entry] == KGP_NONE || kgp_is_known(corpus->items, item_of[entry])) &&
                        log->ledger.standings.items[entry].turn != KGP_NONE;
    return extent;
}

static Extent measure(KgpLog *log)
{
    const KgpSession *session = log->session;
    Extent extent = {session->items, session->passages, session->passages_outside};
    const char *added = "SELECT item, count(doc_id) = 0 FROM @.review_passages WHERE session_id = $1 GROUP BY item";
    if (session->recipe.strategy == KGP_KEYWORD_POOL)
        extent = measure_pool(log);
    else if (session->of_pairs)
        kgp_query(kgp_session_query(session, added, KGP_NO_VALUES, "tb"), tally_added,
                  &(Tally){&log->ledger, &extent, .known = kgp_load_known_pairs(session, log->ledger.pool)});
    count_reading(&extent, log);
    return extent;
}

static const char *advise(const KgpSession *session, KgpStopping test, double target, bool knee)
{
    const char *aside = knee ? " The knee rule, which has no guarantee, would stop here." : "";
    if (session->recipe.strategy == KGP_KEYWORD_POOL)
        return psprintf("No guarantee is possible, since a keyword pool hides items from the stopping test.%s", aside);
    if (test.p_value < test.threshold)
        return psprintf("You can stop: with 95%% confidence, recall among the items is at least %g%%.", 100 * target);
    if (test.skips_forbid)
        return psprintf("Judge the skipped items: until then they count as missed.%s", aside);
    return psprintf("Go on: recall may still be below %g%%.%s%s", 100 * target,
                    test.held_up ? " The test cannot look past a served item that has no answer yet." : "", aside);
}

static const char *describe_outside(const KgpSession *session, Extent extent)
{
    bool pooled = session->recipe.strategy == KGP_KEYWORD_POOL;
    long long outside = extent.passages_outside, all = outside + extent.passages;
    if (!session->of_pairs)
        return pooled ? psprintf("The %lld of %lld documents that have no keyword, and any not given to the session.",
                                 outside, all)
                      : "Documents that were not given to the session.";
    const char *always = "Facts whose ends are not both linked in one document.";
    if (session->known > 0)
        always = psprintf("%s The pairs that the model had, which need no review: %d.", always, session->known);
    if (outside == 0)
        return always;
    StringInfoData causes;
    initStringInfo(&causes);
    if (kgp_array_elements(session->types[KGP_HEAD]).count + kgp_array_elements(session->types[KGP_TAIL]).count > 0)
        appendStringInfoString(&causes, ", types");
    if (session->recipe.max_sentence_gap != KGP_NONE)
        appendStringInfoString(&causes, ", max_sentence_gap");
    if (pooled)
        appendStringInfoString(&causes, ", keywords");
    return psprintf("%s Also the pairs left out by %s: %lld of %lld, counting a pair once for each document.", always,
                    causes.data + Min(causes.len, 2), outside, all);
}

static double target_argument(FunctionCallInfo fcinfo)
{
    kgp_require_argument(fcinfo, 1, "target_recall");
    double target = PG_GETARG_FLOAT8(1);
    if (!(target > 0 && target <= 1))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("target_recall must be above 0 and at most 1"),
                errhint("For 95%%, pass 0.95."));
    return target;
}

KGP_FUNCTION(kgp_cal_status)
{
    double target = target_argument(fcinfo);
    KgpSession *session = kgp_session_read(fcinfo);
    KgpLog *log = kgp_log_load(session, kgp_current_reviewer(), kgp_call_pool());
    const KgpLedger *ledger = &log->ledger;
    Extent extent = measure(log);
    KgpStopping test = kgp_stopping_test(ledger, (uint32_t)extent.items, target);
    if (session->recipe.strategy == KGP_KEYWORD_POOL)
        test.p_value = test.threshold = NAN;
    bool knee = kgp_knee_reached(ledger);
    return kgp_result_row(fcinfo,
                          KGP_VALUES(kgp_int_value(extent.items), kgp_int_value(kgp_ledger_judged(ledger)),
                                     kgp_int_value(ledger->counts[KGP_RELEVANT]), kgp_int_value(extent.documents_read),
                                     kgp_bool_value(test.p_value < test.threshold), kgp_double_value(test.p_value),
                                     kgp_double_value(test.threshold), kgp_bool_value(knee), kgp_int_value(test.unread),
                                     kgp_int_value(test.waiting), kgp_int_value(ledger->counts[KGP_SKIPPED]),
                                     kgp_int_value(session->documents),
                                     kgp_real_value((double)extent.documents_read / Max(session->documents, 1)),
                                     kgp_bigint_value(extent.passages), kgp_bigint_value(extent.passages_read),
                                     kgp_cstring_value(advise(session, test, target, knee)),
                                     kgp_cstring_value(describe_outside(session, extent))));
}

/* Puts the items back on the pile from the last to the first, and runs the test on the way. */
KGP_FUNCTION(kgp_cal_stopping_curve)
{
    double target = target_argument(fcinfo);
    size_t points = kgp_limit_argument(fcinfo, 2, "points");
    KgpSession *session = kgp_session_read(fcinfo);
    if (points == 0 || session->recipe.strategy == KGP_KEYWORD_POOL)
        return kgp_result_empty(fcinfo);
    KgpLog *log = kgp_log_load(session, kgp_current_reviewer(), kgp_call_pool());
    KgpLedger *ledger = &log->ledger;
    const uint32_t items = (uint32_t)measure(log).items, last = kgp_ledger_judged(ledger);
    const uint32_t step = last ? 1 + (last - 1) / points : 1;
    KgpResult result = kgp_result_begin(fcinfo);
    for (size_t place = ledger->order.count, due = last; place-- > ledger->restart && due > 0;) {
        if (!kgp_ledger_at(ledger, place))
            continue;
        if (kgp_ledger_judged(ledger) == due) {
            KgpStopping test = kgp_stopping_test(ledger, items, target);
            kgp_result_add(&result, KGP_VALUES(kgp_int_value((int64)due), kgp_int_value(ledger->counts[KGP_RELEVANT]),
                                               kgp_double_value(test.p_value), kgp_double_value(test.threshold)));
            due -= Min(step, due);
        }
        kgp_ledger_return(ledger, ledger->order.items[place]);
        CHECK_FOR_INTERRUPTS();
    }
    return kgp_result_end(&result);
}

KGP_FUNCTION(kgp_cal_recall_at)
{
    kgp_require_argument(fcinfo, 1, "a");
    kgp_require_argument(fcinfo, 2, "b");
    KgpSession *session = kgp_session_read(fcinfo);
    if (PG_ARGISNULL(3) && session->total_relevant < 0)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("the number of relevant items is not known"),
                errhint("Pass total_relevant. Only cal_simulate learns it, from its answers."));
    int total = PG_ARGISNULL(3) ? session->total_relevant : PG_GETARG_INT32(3);
    double effort = PG_GETARG_FLOAT8(1) * total + PG_GETARG_FLOAT8(2);
    if (isnan(effort))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("a * R + b is not a number"));
    KgpValue found[2];
    kgp_query_row((KgpQuery){session->name.workspace,
                             "SELECT count(*) FILTER (WHERE judged <= $2), count(*) FROM @.cal_gain_curve "
                             "WHERE session = $1 AND relevant",
                             KGP_VALUES(kgp_cstring_value(session->name.name), kgp_double_value(effort)), "ll"},
                  found);
    if (!PG_ARGISNULL(3) && total < DatumGetInt64(found[1].datum))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("total_relevant is too low"),
                errdetail("The session has found %lld relevant items.", (long long)DatumGetInt64(found[1].datum)));
    if (total == 0)
        PG_RETURN_NULL();
    PG_RETURN_FLOAT8((double)DatumGetInt64(found[0].datum) / total);
}
