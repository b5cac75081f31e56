/* Starting a session, and adding documents to it. */
#include "pg/base/server.h"

#include "core/recall/pair_items.h"
#include "pg/base/host.h"
#include "pg/base/progress.h"
#include "pg/base/stemmer.h"
#include "pg/review/corpus.h"
#include "pg/review/evidence.h"
#include "pg/review/head_start.h"
#include "pg/review/intake.h"
#include "pg/review/log.h"

#define MAX_QUERY_BYTES (1 << 20) /* every round reads it */

static KgpSession *create_session(KgpName name, KgpValue query, KgpValue relation, const KgpValue types[KGP_ROLES],
                                  KgpOptions *options)
{
    KgpSession settings = {.of_pairs = !relation.is_null};
    kgp_session_read_options(&settings, options);
    kgp_stemmer(settings.language);
    KgpValue resolved = kgp_options_finish(options);

    kgp_workspace_ensure(name.workspace);

    if (!kgp_execute(
            name.workspace,
            "INSERT INTO @.review_store (name, query, relation, head_types, tail_types, options) "
            "SELECT $1, $2, $3, $4, $5, $6 - 'head_types' - 'tail_types' "
            "WHERE NOT EXISTS (SELECT FROM @.feedback_store WHERE name = $1) ON CONFLICT (name) DO NOTHING",
            KGP_VALUES(kgp_cstring_value(name.name), query, relation, types[KGP_HEAD], types[KGP_TAIL], resolved)))
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT), errmsg("session \"%s\" already exists", kgp_full_name(name)),
                errhint("Go on with cal_next, choose another name, or remove it with drop_session."));
    KgpSession *session = kgp_session_find(name, true);
    kgp_require(session != NULL, "sessions");
    return session;
}

static KgpDictionary take_in(KgpSession *session, KgpIntakeSources sources, const KgpName *model, KgpPool *pool)
{
    ErrorContextCallback hint;
    if (model)
        kgp_check_head_start(session, *model);
    kgp_progress_begin("review", false);
    kgp_push_hints(&hint, session);
    KgpDictionary fresh = kgp_take_in(session, sources, pool);
    kgp_pop_hints(&hint);
    session->documents += (int)kgp_dictionary_count(&fresh);
    if (model)
        kgp_copy_head_start(session, *model, pool);
    return fresh;
}

/* NULL for NULL. */
static const KgpName *model_argument(FunctionCallInfo fcinfo, int number)
{
    if (PG_ARGISNULL(number))
        return NULL;
    KgpName *name = palloc(sizeof *name);
    *name = kgp_name_argument(fcinfo, number, "model");
    return name;
}

/* Makes the items, so that a session that would not fit is refused now, and stores their counts. */
static KgpCorpus *publish(KgpSession *session, KgpKeywords *keywords)
{
    KgpValue version = kgp_uuid_value();
    session->corpus = *DatumGetUUIDP(version.datum);
    KgpCorpus *corpus = kgp_corpus_renew(keywords);
    session->known = (int)kgp_count_known(corpus->items);
    session->items = (int)corpus->items->count - session->known;
    kgp_session_execute(session,
                        "UPDATE @.review_store SET (corpus, edition, items, documents, passages, passages_outside, "
                        "known, total_relevant) = ($2, $3, $4, $5, $6, $7, $8, NULL) WHERE id = $1",
                        KGP_VALUES(version, kgp_int_value(session->edition), kgp_int_value(session->items),
                                   kgp_int_value(session->documents), kgp_bigint_value(corpus->passages),
                                   kgp_bigint_value(corpus->passages_outside), kgp_int_value(session->known)));
    kgp_progress_end();
    return corpus;
}

/* A misspelt type would otherwise leave its pairs out in silence. */
static void check_types(const KgpSession *session)
{
    static const char sql[] =
        "SELECT wanted, (SELECT string_agg(entity_type, ', ') FROM (SELECT DISTINCT entity_type FROM @.review_mentions "
        "WHERE session_id = $1 ORDER BY 1 LIMIT 30) t) FROM unnest($2 || $3) wanted LEFT JOIN LATERAL (SELECT true "
        "FROM @.review_mentions WHERE session_id = $1 AND entity_type = wanted LIMIT 1) m (found) ON true "
        "WHERE found IS NULL LIMIT 1";
    KgpValue row[2];
    if (kgp_query_row(kgp_session_query(session, sql, (KgpValues){session->types, KGP_ROLES}, "tT"), row))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("no mention has the type \"%s\"", kgp_shown(kgp_value_text(row[0]))),
                row[1].is_null ? errdetail("No mention has an entity_type.")
                               : errdetail("The types are %s.", TextDatumGetCString(row[1].datum)));
}

static Datum finish_start(FunctionCallInfo fcinfo, KgpSession *session, KgpIntakeSources sources,
                          KgpValue given_keywords, const KgpName *model)
{
    double started = kgp_seconds();
    KgpPool *pool = kgp_call_pool();
    KgpKeywords *keywords = kgp_keywords_load(session, pool);
    if (kgp_keywords_add(keywords, given_keywords, -1) == 0)
        kgp_keywords_add_topic(keywords);
    take_in(session, sources, model, pool);
    if (session->documents == 0)
        ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND), errmsg("source \"documents\" has no rows"));
    if (session->of_pairs)
        check_types(session);
    publish(session, keywords);
    if (session->items + session->known == 0)
        ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND), errmsg("there is nothing to review"),
                session->recipe.strategy == KGP_KEYWORD_POOL
                    ? errdetail(
                          "Under the strategy keyword_pool an item needs a whole keyword or phrase, and none has one.")
                    : errdetail("No document mentions two entities that could be head and tail."));
    KgpValues row = KGP_VALUES(kgp_int_value(session->items), kgp_int_value(session->documents),
                               kgp_real_value(kgp_seconds() - started), kgp_int_value(session->known));
    row.count -= !session->of_pairs;
    return kgp_result_row(fcinfo, row);
}

KGP_FUNCTION(kgp_cal_start)
{
    KgpName name = kgp_name_argument(fcinfo, 0, "session");
    kgp_require_argument(fcinfo, 1, "documents");
    kgp_require_argument(fcinfo, 2, "query");
    if (kgp_text_argument(fcinfo, 2).length > MAX_QUERY_BYTES)
        kgp_fail(KGP_LIMIT, "A query can have %d bytes.", MAX_QUERY_BYTES);
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 3, JSONBOID));
    const KgpValue types[KGP_ROLES] = {kgp_text_array(NULL, 0), kgp_text_array(NULL, 0)};
    KgpSession *session =
        create_session(name, kgp_argument(fcinfo, 2, TEXTOID), kgp_null_value(TEXTOID), types, &options);
    return finish_start(fcinfo, session, (KgpIntakeSources){kgp_text_argument(fcinfo, 1)}, kgp_null_value(TEXTARRAYOID),
                        NULL);
}

static KgpValue allowed_types(KgpValue argument, KgpOptions *options, const char *option)
{
    List *more = kgp_option_list(options, option);
    KgpValue *types = palloc((list_length(more) + 1) * sizeof *types);
    int count = 0;
    if (!argument.is_null)
        types[count++] = argument;
    for (int i = 0; i < list_length(more); i++)
        types[count++] = kgp_cstring_value(list_nth(more, i));
    return kgp_text_array(types, count);
}

KGP_FUNCTION(kgp_trr_start)
{
    KgpName name = kgp_name_argument(fcinfo, 0, "session");
    kgp_require_argument(fcinfo, 1, "documents");
    kgp_require_argument(fcinfo, 2, "mentions");
    kgp_require_argument(fcinfo, 3, "relation");
    kgp_check_key(kgp_text_argument(fcinfo, 3), "relation");
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 8, JSONBOID));
    KgpValue types[KGP_ROLES];
    types[KGP_HEAD] = allowed_types(kgp_argument(fcinfo, 5, TEXTOID), &options, "head_types");
    types[KGP_TAIL] = allowed_types(kgp_argument(fcinfo, 6, TEXTOID), &options, "tail_types");
    KgpSession *session =
        create_session(name, kgp_null_value(TEXTOID), kgp_argument(fcinfo, 3, TEXTOID), types, &options);
    KgpIntakeSources sources = {kgp_text_argument(fcinfo, 1), kgp_text_argument(fcinfo, 2),
                                kgp_text_argument(fcinfo, 7)};
    return finish_start(fcinfo, session, sources, kgp_argument(fcinfo, 4, TEXTARRAYOID), model_argument(fcinfo, 9));
}

/* Gives new passages to the logged pairs that occur in the new documents, and reopens the rejected ones among them.
 * Not those that a model has: without a verdict they would count as true. */
static int revisit_pairs(KgpLog *log, const KgpCorpus *corpus, const KgpDictionary *fresh, KgpPool *pool)
{
    const KgpItems *items = corpus->items;
    const uint32_t *item_of = kgp_log_items(log, items, &corpus->version);
    KgpIds touched = {0};
    int reopened = 0;
    for (uint32_t entry = 0; entry < log->item_of.count; entry++) {
        if (item_of[entry] == KGP_NONE)
            continue;
        KgpSparseRow evidence = kgp_sparse_row(&items->pairs->evidence, item_of[entry]);
        uint32_t latest = items->pairs->occurrences.items[evidence.ids[evidence.count - 1]].document;
        if (kgp_dictionary_find(fresh, kgp_dictionary_key(&items->documents, latest)) == KGP_NONE)
            continue;
        KGP_PUSH(pool, touched, item_of[entry]);
        if (log->ledger.standings.items[entry].verdict == KGP_IRRELEVANT && !kgp_is_known(items, item_of[entry])) {
            kgp_log_add(log, kgp_log_key(log, entry), KGP_REOPEN, KGP_OPEN, NAN);
            reopened++;
        }
    }
    kgp_store_evidence(log->session, items, &touched, NULL, pool);
    return reopened;
}

KGP_FUNCTION(kgp_cal_add_documents)
{
    kgp_require_argument(fcinfo, 1, "documents");
    KgpSession *session = kgp_session_write(fcinfo);
    if (session->of_pairs)
        kgp_require_argument(fcinfo, 2, "mentions");
    else if (!PG_ARGISNULL(2) || !PG_ARGISNULL(3) || !PG_ARGISNULL(4))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("session \"%s\" reviews documents, and takes no mentions, tokens or model",
                       kgp_full_name(session->name)));
    KgpPool *pool = kgp_call_pool();
    KgpIntakeSources sources = {kgp_text_argument(fcinfo, 1), kgp_text_argument(fcinfo, 2),
                                kgp_text_argument(fcinfo, 3)};
    const KgpName *model = model_argument(fcinfo, 4);
    KgpDictionary fresh = take_in(session, sources, model, pool);
    int reopened = 0;
    if (kgp_dictionary_count(&fresh) > 0 || model) {
        session->edition += kgp_dictionary_count(&fresh) > 0;
        KgpCorpus *corpus = publish(session, kgp_keywords_load(session, pool));
        KgpLog *log = kgp_log_load(session, kgp_current_reviewer(), pool);
        reopened = session->of_pairs ? revisit_pairs(log, corpus, &fresh, pool) : 0;
        kgp_log_add(log, kgp_text(""), KGP_EXTEND, KGP_OPEN, NAN);
        kgp_log_write(log);
    }
    return kgp_result_row(fcinfo, KGP_VALUES(kgp_int_value(kgp_dictionary_count(&fresh)), kgp_int_value(session->items),
                                             kgp_int_value(reopened)));
}
