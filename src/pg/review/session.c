#include "pg/base/server.h"

#include "tcop/utility.h"
#include "utils/guc.h"

#include "pg/base/stemmer.h"
#include "pg/review/session.h"

#define DEFAULT_LEASE_SECONDS 1800
#define MAX_LEASE_SECONDS ((int64)366 * 86400)

#define SESSION_COLUMNS                                                                                              \
    "id, corpus, edition, relation IS NOT NULL, coalesce(relation, query), head_types::text[], tail_types::text[], " \
    "options, items, documents, coalesce(total_relevant, -1), passages, passages_outside, known"

enum {
    ID,
    CORPUS,
    EDITION,
    OF_PAIRS,
    TOPIC,
    HEAD_TYPES,
    TAIL_TYPES,
    OPTIONS,
    ITEMS,
    DOCUMENTS,
    TOTAL,
    PASSAGES,
    OUTSIDE,
    KNOWN
};

static uint32_t read_groups(KgpOptions *options, bool of_pairs)
{
    const char *names[KGP_GROUPS + 1] = {0};
    int first = of_pairs ? KGP_SHAPE : KGP_WORDS, end = of_pairs ? KGP_GROUPS : KGP_SHAPE;
    for (int group = first; group < end; group++)
        names[group - first] = kgp_group_names[group];
    uint32_t without = 0;
    List *given = kgp_option_list(options, "without");
    for (int i = 0; i < list_length(given); i++)
        without |= 1U << (first + kgp_choice("feature group", list_nth(given, i), names));
    return without;
}

void kgp_session_read_options(KgpSession *session, KgpOptions *options)
{
    static const char *const storings[] = {"if_large", "always", "never", NULL};
    session->recipe.strategy = kgp_option_choice(options, "strategy", KGP_AUTO, kgp_strategy_names);
    session->recipe.without = read_groups(options, session->of_pairs);
    session->recipe.seed = (uint64_t)kgp_option_integer(options, "seed", 0, 0, PG_INT64_MAX);
    if (session->of_pairs) {
        session->recipe.max_sentence_gap =
            (uint32_t)kgp_option_integer(options, "max_sentence_gap", KGP_NONE, 0, PG_INT32_MAX);
        session->model_relation = kgp_option_text(options, "model_relation", NULL);
    }
    session->language = kgp_option_text(options, "language", KGP_DEFAULT_LANGUAGE);
    session->lease_seconds =
        (int)kgp_option_integer(options, "lease_seconds", DEFAULT_LEASE_SECONDS, 1, MAX_LEASE_SECONDS);
    session->storing = kgp_option_choice(options, "store_features", KGP_STORE_IF_LARGE, storings);
    session->threads = kgp_option_threads(options);
}

KgpSession *kgp_session_find(KgpName name, bool writing)
{
    if (writing)
        PreventCommandIfReadOnly("kgpredict");
    Oid table = kgp_workspace_table(name.workspace, KGP_REVIEW_TABLE);
    const char *sql =
        writing ? "UPDATE @.review_store SET token = gen_random_uuid() WHERE name = $1 RETURNING " SESSION_COLUMNS
                : "SELECT " SESSION_COLUMNS " FROM @.review_store WHERE name = $1";
    KgpQuery query = {name.workspace, sql, KGP_VALUES(kgp_cstring_value(name.name)), "iuibtxxjiiilli", writing};
    KgpValue row[KNOWN + 1];
    if (!OidIsValid(table) || !kgp_query_row(query, row))
        return NULL;

    KgpSession *session = palloc(sizeof *session);
    *session = (KgpSession){.name = name,
                            .table = table,
                            .writing = writing,
                            .id = row[ID],
                            .corpus = *DatumGetUUIDP(row[CORPUS].datum),
                            .edition = DatumGetInt32(row[EDITION].datum),
                            .of_pairs = DatumGetBool(row[OF_PAIRS].datum),
                            .topic = kgp_value_text(row[TOPIC]),
                            .types = {row[HEAD_TYPES], row[TAIL_TYPES]},
                            .items = DatumGetInt32(row[ITEMS].datum),
                            .known = DatumGetInt32(row[KNOWN].datum),
                            .documents = DatumGetInt32(row[DOCUMENTS].datum),
                            .total_relevant = DatumGetInt32(row[TOTAL].datum),
                            .passages = DatumGetInt64(row[PASSAGES].datum),
                            .passages_outside = DatumGetInt64(row[OUTSIDE].datum)};
    kgp_require(session->items >= 0 && session->known >= 0 && session->documents >= 0, "counts");
    KgpOptions options = kgp_options(row[OPTIONS]);
    kgp_session_read_options(session, &options);
    return session;
}

static KgpSession *open_session(FunctionCallInfo fcinfo, bool writing)
{
    KgpName name = kgp_name_argument(fcinfo, 0, "session");
    KgpSession *session = kgp_session_find(name, writing);
    if (!session)
        kgp_report_missing(name, KGP_REVIEW_TABLE);
    return session;
}

KgpSession *kgp_session_read(FunctionCallInfo fcinfo)
{
    return open_session(fcinfo, false);
}

KgpSession *kgp_session_write(FunctionCallInfo fcinfo)
{
    return open_session(fcinfo, true);
}

KgpQuery kgp_session_query(const KgpSession *session, const char *sql, KgpValues arguments, const char *columns)
{
    KgpValue *all = palloc((arguments.count + 1) * sizeof *all);
    all[0] = session->id;
    for (int i = 0; i < arguments.count; i++)
        all[i + 1] = arguments.items[i];
    return (KgpQuery){session->name.workspace, sql, {all, arguments.count + 1}, columns, session->writing};
}

uint64 kgp_session_execute(const KgpSession *session, const char *sql, KgpValues arguments)
{
    return kgp_query(kgp_session_query(session, sql, arguments, NULL), NULL, NULL);
}

void kgp_query_without(const char *method, KgpQuery query, KgpRowReader reader, void *context)
{
    int level = NewGUCNestLevel();
    set_config_option(method, "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
    kgp_query(query, reader, context);
    AtEOXact_GUC(true, level);
}

KgpValue kgp_current_reviewer(void)
{
    return kgp_cstring_value(GetUserNameFromId(GetUserId(), false));
}

KgpValue kgp_reviewer_argument(FunctionCallInfo fcinfo, int number)
{
    KgpText name = kgp_text_argument(fcinfo, number);
    if (name.length == 0)
        return kgp_current_reviewer();
    kgp_check_key(name, "reviewer");
    return kgp_argument(fcinfo, number, TEXTOID);
}

void kgp_check_key(KgpText key, const char *what)
{
    if (key.length > KGP_MAX_KEY_BYTES)
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED), errmsg("%s \"%s\" is too long", what, kgp_shown(key)),
                errdetail("It has %zu bytes, and the limit is %d.", key.length, KGP_MAX_KEY_BYTES));
}
