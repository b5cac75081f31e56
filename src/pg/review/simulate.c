/* A review in which known answers stand in for the reviewer. It serves what cal_next would, and logs it likewise. */
#include "pg/base/server.h"

#include "core/recall/pair_items.h"
#include "pg/base/host.h"
#include "pg/base/progress.h"
#include "pg/base/source.h"
#include "pg/review/corpus.h"
#include "pg/review/head_start.h"
#include "pg/review/serve.h"

typedef struct Truth {
    const KgpSession *session;
    KgpPool *pool;
    KgpDictionary keys;
    KgpStrings ends[KGP_ROLES]; /* by key, for pairs */
    KgpBytes buffer;
    KgpBytes other_relation; /* one that was passed over */
    bool has_relation;
    const KgpLedger *ledger;
    KgpDictionary known;
} Truth;

static bool is_denied(KgpText relevant)
{
    return relevant.bytes && !kgp_source_boolean(relevant, "relevant");
}

static void read_document(void *context, const KgpText *row)
{
    Truth *truth = context;
    if (!is_denied(row[1]))
        kgp_dictionary_add(&truth->keys, row[0]);
}

/* A pair that the model had is not there to be found. */
static bool is_settled(const Truth *truth, KgpText key)
{
    uint32_t entry = kgp_dictionary_find(&truth->ledger->keys, key);
    return kgp_dictionary_find(&truth->known, key) != KGP_NONE &&
           (entry == KGP_NONE || truth->ledger->standings.items[entry].turn == KGP_NONE);
}

static void read_pair(void *context, const KgpText *row)
{
    Truth *truth = context;
    KgpText relation = row[2];
    if (relation.bytes && kgp_text_compare(relation, truth->session->topic) != 0) {
        if (!truth->other_relation.items)
            kgp_append(truth->pool, &truth->other_relation, relation.bytes, relation.length);
        return;
    }
    if (is_denied(row[3]))
        return;
    truth->buffer.count = 0;
    kgp_write_pair_key(truth->pool, &truth->buffer, row[KGP_HEAD], row[KGP_TAIL]);
    KgpText key = {truth->buffer.items, truth->buffer.count};
    truth->has_relation = true;
    if (is_settled(truth, key))
        return;
    uint32_t number = kgp_dictionary_add(&truth->keys, key);
    for (int role = 0; role < KGP_ROLES && number == kgp_strings_count(&truth->ends[role]); role++)
        kgp_strings_add(&truth->ends[role], row[role]);
}

static void read_truth(Truth *truth, KgpText source)
{
    static const KgpColumn of_documents[] = {{"doc_id", KGP_REQUIRED}, {"relevant", KGP_OPTIONAL}, {0}};
    static const KgpColumn of_pairs[] = {
        {"head", KGP_REQUIRED}, {"tail", KGP_REQUIRED}, {"relation", KGP_OPTIONAL}, {"relevant", KGP_OPTIONAL}, {0}};
    kgp_read_source(truth->session->of_pairs ? (KgpSource){"truth", source, of_pairs, read_pair, truth}
                                             : (KgpSource){"truth", source, of_documents, read_document, truth});
    if (!truth->has_relation && truth->other_relation.items)
        ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND),
                errmsg("source \"truth\" has no row of the relation \"%s\"", kgp_shown(truth->session->topic)),
                errdetail("It has others, such as \"%s\".",
                          kgp_shown((KgpText){truth->other_relation.items, truth->other_relation.count})),
                errhint("To use another's rows, select only their head and tail."));
}

static KgpValue array_of(const KgpStrings *strings)
{
    int count = (int)kgp_strings_count(strings);
    KgpValue *values = palloc(count * sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = kgp_text_value(kgp_strings_at(strings, i));
    return kgp_text_array(values, count);
}

static void read_count(void *count, const KgpValue *row)
{
    *(int *)count = (int)DatumGetInt64(row[0].datum);
}

/*
 * R, the number of answers that the documents hold. Those that a keyword pool or max_sentence_gap hides are counted, so
 * that strategies can be compared.
 */
static int count_findable(const Truth *truth)
{
    static const char of_documents[] = "SELECT count(*) FROM unnest($2) k, " KGP_DOCUMENT_BY_KEY("k") " d";
    static const char of_pairs[] =
        "WITH ends AS ("
        "    SELECT entity, array_agg(document) FILTER (WHERE $4 = '{}' OR entity_type = ANY ($4)) AS as_head,"
        "                   array_agg(document) FILTER (WHERE $5 = '{}' OR entity_type = ANY ($5)) AS as_tail"
        "    FROM @.review_mentions WHERE session_id = $1 AND entity IN (SELECT unnest($2 || $3)) GROUP BY entity) "
        "SELECT count(*) "
        "FROM unnest($2, $3) f (head, tail) JOIN ends h ON h.entity = head JOIN ends t ON t.entity = tail "
        "WHERE head <> tail AND EXISTS (SELECT unnest(h.as_head) INTERSECT SELECT unnest(t.as_tail))";
    const KgpSession *session = truth->session;
    int count = 0;
    if (session->of_pairs) {
        KgpValues arguments = KGP_VALUES(array_of(&truth->ends[KGP_HEAD]), array_of(&truth->ends[KGP_TAIL]),
                                         session->types[KGP_HEAD], session->types[KGP_TAIL]);
        kgp_query_without("enable_nestloop", kgp_session_query(session, of_pairs, arguments, "l"), read_count, &count);
    } else {
        KgpValue keys = array_of(&truth->keys.strings);
        kgp_query(kgp_session_query(session, of_documents, KGP_VALUES(keys), "l"), read_count, &count);
    }
    return count;
}

/* The answers that are still on the pile. A keyword pool can grow, so there any of the total may yet turn up. */
static int64 count_wanted(const Truth *truth, const KgpLog *log, KgpKeywords *keywords, int total)
{
    if (truth->session->recipe.strategy == KGP_KEYWORD_POOL)
        return (int64)total - log->ledger.counts[KGP_RELEVANT];
    const KgpItems *items = kgp_corpus_get(keywords)->items;
    int64 wanted = 0;
    for (uint32_t i = 0; i < kgp_dictionary_count(&truth->keys); i++) {
        KgpText key = kgp_dictionary_key(&truth->keys, i);
        uint32_t entry = kgp_dictionary_find(&log->ledger.keys, key);
        wanted += items->kind->find(items, key) != KGP_NONE &&
                  (entry == KGP_NONE || log->ledger.standings.items[entry].turn == KGP_NONE);
        kgp_poll_at(i);
    }
    return wanted;
}

/* Returns the number of rounds. */
static int play(KgpLog *log, KgpKeywords *keywords, const Truth *truth, int64 wanted, size_t budget)
{
    const KgpLedger *ledger = &log->ledger;
    const int64 found_before = ledger->counts[KGP_RELEVANT];
    int rounds = 0;
    for (size_t spent = 0; spent < budget && ledger->counts[KGP_RELEVANT] - found_before < wanted; rounds++) {
        size_t batch = kgp_batch_size(log->session->recipe.strategy, kgp_ledger_judged(ledger));
        size_t served = kgp_serve(log, keywords, Min(batch, budget - spent), &truth->keys);
        if (served == 0)
            break;
        spent += served;
        kgp_progress("simulating", fmax((double)spent / (double)budget,
                                        (double)(ledger->counts[KGP_RELEVANT] - found_before) / (double)wanted));
    }
    return rounds;
}

KGP_FUNCTION(kgp_cal_simulate)
{
    double started = kgp_seconds();
    kgp_require_argument(fcinfo, 1, "truth");
    size_t budget = kgp_limit_argument(fcinfo, 2, "budget");
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 3, JSONBOID));
    bool may_mix = kgp_option_boolean(&options, "after_judgements", false);
    kgp_options_finish(&options);

    KgpPool *pool = kgp_call_pool();
    KgpSession *session = kgp_session_write(fcinfo);
    KgpLog *log = kgp_log_load(session, kgp_current_reviewer(), pool);
    if (log->has_real_judgements && !may_mix)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("session \"%s\" holds judgements that were not simulated", kgp_full_name(session->name)),
                errdetail("A simulation would add its own to them, for good."),
                errhint("Start another session for it, or pass options => '{\"after_judgements\": true}'."));
    Truth truth = {session,
                   pool,
                   kgp_dictionary(pool),
                   {{pool}, {pool}},
                   .ledger = &log->ledger,
                   .known = kgp_load_known_pairs(session, pool)};
    read_truth(&truth, kgp_text_argument(fcinfo, 1));
    int total = count_findable(&truth);

    kgp_progress_begin("review", false);
    KgpKeywords *keywords = kgp_keywords_load(session, pool);
    int rounds = play(log, keywords, &truth, count_wanted(&truth, log, keywords, total), budget);
    kgp_log_write(log);
    kgp_session_execute(session, "UPDATE @.review_store SET total_relevant = $2 WHERE id = $1",
                        KGP_VALUES(kgp_int_value(total)));
    kgp_progress_end();
    uint32_t found = log->ledger.counts[KGP_RELEVANT];
    return kgp_result_row(fcinfo, KGP_VALUES(kgp_int_value(kgp_ledger_judged(&log->ledger)), kgp_int_value(found),
                                             kgp_int_value(total), kgp_real_value(total ? (double)found / total : NAN),
                                             kgp_int_value((int64)kgp_dictionary_count(&truth.keys) - total),
                                             kgp_int_value(rounds), kgp_real_value(kgp_seconds() - started)));
}
