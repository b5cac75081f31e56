/* Judging, skipping and taking back. None of it needs the features, except for a pair that was never served. */
#include "pg/base/server.h"

#include "core/recall/pair_items.h"
#include "core/recall/passage.h"
#include "pg/base/host.h"
#include "pg/review/corpus.h"
#include "pg/review/evidence.h"
#include "pg/review/log.h"

#define ADDED_RANK (KGP_MAX_PASSAGES + 1) /* after any passages that it gets once a keyword pool has grown */

typedef struct Unseen {
    KgpPool *pool;
    KgpIds numbers;
} Unseen;

static void note_unseen(void *context, const KgpValue *row)
{
    Unseen *unseen = context;
    KGP_PUSH(unseen->pool, unseen->numbers, (uint32_t)DatumGetInt64(row[0].datum) - 1);
}

/* Which of the keys are not stored: as documents, or as pairs with passages. */
static KgpIds find_unseen(const KgpSession *session, KgpValue keys, KgpPool *pool)
{
    static const char for_documents[] = "SELECT n FROM unnest($2) WITH ORDINALITY k (item, n) "
                                        "LEFT JOIN " KGP_DOCUMENT_BY_KEY("item") " d ON true WHERE d.doc_id IS NULL";
    static const char for_pairs[] =
        "SELECT n FROM unnest($2) WITH ORDINALITY k (item, n) LEFT JOIN LATERAL (SELECT rank FROM @.review_passages "
        "WHERE session_id = $1 AND item = k.item LIMIT 1) p ON true WHERE p.rank IS NULL";
    Unseen unseen = {pool};
    kgp_query(kgp_session_query(session, session->of_pairs ? for_pairs : for_documents, KGP_VALUES(keys), "l"),
              note_unseen, &unseen);
    return unseen.numbers;
}

static void report_unknown(const KgpSession *session, KgpText key)
{
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
            errmsg("session \"%s\" has no item \"%s\"", kgp_full_name(session->name), kgp_shown(key)),
            session->of_pairs
                ? errhint("A pair's item is (head, tail)::text. cal_add_pair takes a pair that is not among the items.")
                : errhint("A document's item is its doc_id, as text."));
}

/* Checks that every key names an item, and returns them as the session writes them. */
static KgpText *resolve(const KgpSession *session, KgpValues given, KgpPool *pool)
{
    KgpText *keys = KGP_NEW(pool, KgpText, given.count);
    for (int i = 0; i < given.count; i++)
        keys[i] = kgp_value_text(given.items[i]);
    KgpIds unseen = find_unseen(session, kgp_text_array(given.items, given.count), pool), pairs = {0};
    if (unseen.count == 0)
        return keys;
    if (!session->of_pairs)
        report_unknown(session, keys[unseen.items[0]]);

    const KgpItems *items = kgp_corpus_get(kgp_keywords_load(session, pool))->items;
    for (size_t i = 0; i < unseen.count; i++) {
        KgpText *key = &keys[unseen.items[i]];
        uint32_t item = items->kind->find(items, *key);
        if (item == KGP_NONE)
            report_unknown(session, *key);
        KGP_PUSH(pool, pairs, item);
        KgpBytes written = {0};
        items->kind->write_key(items, item, pool, &written);
        *key = (KgpText){written.items, written.count};
        kgp_poll_at(i);
    }
    kgp_store_evidence(session, items, &pairs, NULL, pool);
    return keys;
}

/* Without answers, the items are skipped. */
static void record(const KgpSession *session, KgpValues items, const KgpValue *answers, KgpValue reviewer)
{
    for (int i = 0; i < items.count; i++) {
        if (items.items[i].is_null)
            ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("an item must not be NULL"));
        if (answers && answers[i].is_null)
            ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                    errmsg("the judgement on item \"%s\" is NULL", kgp_shown(kgp_value_text(items.items[i]))),
                    errhint("Pass true or false, or set the item aside with cal_skip."));
    }
    KgpPool *pool = kgp_call_pool();
    const KgpText *keys = resolve(session, items, pool);
    KgpLog *log = kgp_log_start(session, reviewer, pool);
    for (int i = 0; i < items.count; i++) {
        KgpVerdict verdict = !answers ? KGP_SKIPPED : DatumGetBool(answers[i].datum) ? KGP_RELEVANT : KGP_IRRELEVANT;
        kgp_log_add(log, keys[i], KGP_JUDGE, verdict, NAN);
    }
    kgp_log_write(log);
}

KGP_FUNCTION(kgp_cal_judge)
{
    KgpValue answer = kgp_argument(fcinfo, 2, BOOLOID);
    record(kgp_session_write(fcinfo), KGP_VALUES(kgp_argument(fcinfo, 1, TEXTOID)), &answer,
           kgp_reviewer_argument(fcinfo, 3));
    PG_RETURN_VOID();
}

KGP_FUNCTION(kgp_cal_skip)
{
    record(kgp_session_write(fcinfo), KGP_VALUES(kgp_argument(fcinfo, 1, TEXTOID)), NULL,
           kgp_reviewer_argument(fcinfo, 2));
    PG_RETURN_VOID();
}

/* array_agg over no rows is NULL, which here means no items. */
KGP_FUNCTION(kgp_cal_judge_many)
{
    KgpValues items = kgp_array_elements(kgp_argument(fcinfo, 1, TEXTARRAYOID));
    KgpValues answers = kgp_array_elements(kgp_argument(fcinfo, 2, BOOLARRAYOID));
    if (items.count != answers.count)
        ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR), errmsg("there must be one judgement for each item"),
                errdetail("\"items\" has %d elements, and \"relevant\" has %d.", items.count, answers.count));
    record(kgp_session_write(fcinfo), items, answers.items, kgp_reviewer_argument(fcinfo, 3));
    PG_RETURN_INT32(items.count);
}

KGP_FUNCTION(kgp_cal_add_pair)
{
    kgp_require_argument(fcinfo, 1, "head");
    kgp_require_argument(fcinfo, 2, "tail");
    KgpSession *session = kgp_session_write(fcinfo);
    if (!session->of_pairs)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("session \"%s\" reviews documents, not pairs", kgp_full_name(session->name)),
                errhint("Use cal_add_documents and cal_judge."));
    KgpText head = kgp_text_argument(fcinfo, 1), tail = kgp_text_argument(fcinfo, 2);
    kgp_check_key(head, "entity");
    kgp_check_key(tail, "entity");
    KgpPool *pool = kgp_call_pool();
    KgpBytes key = {0};
    kgp_write_pair_key(pool, &key, head, tail);
    KgpValue item = kgp_text_value((KgpText){key.items, key.count}), answer = kgp_argument(fcinfo, 3, BOOLOID);

    if (find_unseen(session, kgp_text_array(&item, 1), pool).count > 0 &&
        kgp_find_pair(kgp_corpus_get(kgp_keywords_load(session, pool))->items->pairs, head, tail) == KGP_NONE) {
        ereport(NOTICE, errmsg("pair %s is not among the items, and is added without a passage",
                               TextDatumGetCString(item.datum)));
        kgp_session_execute(session,
                            "INSERT INTO @.review_passages (session_id, item, edition, rank, head, tail) "
                            "VALUES ($1, $2, $3, $4, $5, $6)",
                            KGP_VALUES(item, kgp_int_value(session->edition), kgp_int_value(ADDED_RANK),
                                       kgp_text_value(head), kgp_text_value(tail)));
    }
    record(session, KGP_VALUES(item), &answer, kgp_reviewer_argument(fcinfo, 4));
    PG_RETURN_DATUM(item.datum);
}

/* The judgements that stand form a stack for each item. An undo pops one, and restates the verdict under it. */
KGP_FUNCTION(kgp_cal_undo)
{
    static const char sql[] =
        "WITH standing AS ("
        "    SELECT DISTINCT ON (item) id, item, action, reviewer, role,"
        "           lag(verdict) OVER (PARTITION BY item ORDER BY id) AS earlier"
        "    FROM @.review_log l"
        "    WHERE session_id = $1 AND action IN ('judge', 'simulate', 'reopen') AND ($2 IS NULL OR item = $2)"
        "      AND id NOT IN (SELECT undoes FROM @.review_log WHERE session_id = $1 AND undoes IS NOT NULL)"
        "    ORDER BY item, id DESC) "
        "INSERT INTO @.review_log (session_id, item, action, verdict, undoes, reviewer) "
        "SELECT $1, item, 'undo', earlier, id, coalesce($3, CASE WHEN $2 IS NULL THEN reviewer END, current_user) "
        "FROM standing "
        "WHERE action <> 'reopen' AND ($2 IS NOT NULL OR role = current_user AND reviewer = coalesce($3, reviewer)) "
        "ORDER BY id DESC LIMIT 1 RETURNING item";
    KgpSession *session = kgp_session_write(fcinfo);
    KgpValue item = kgp_argument(fcinfo, 1, TEXTOID), undone;
    KgpValue reviewer = PG_ARGISNULL(2) ? kgp_null_value(TEXTOID) : kgp_reviewer_argument(fcinfo, 2);
    if (!kgp_query_row(kgp_session_query(session, sql, KGP_VALUES(item, reviewer), "t"), &undone))
        ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND), errmsg("there is nothing to undo"),
                item.is_null
                    ? errdetail("No judgement of yours stands in session \"%s\".", kgp_full_name(session->name))
                    : errdetail("Item \"%s\" has no judgement.", kgp_shown(kgp_value_text(item))));
    PG_RETURN_DATUM(undone.datum);
}
