#include "pg/base/server.h"

#include "utils/snapmgr.h"

#include "pg/base/host.h"
#include "pg/feedback/session.h"
#include "pg/model/arguments.h"
#include "pg/model/proposals.h"
#include "pg/model/rejections.h"
#include "pg/model/settings.h"

#define MAX_THETA 1000000
#define LEAST_PROBABILITY 0.22 /* about half the usual F1, where one more triple neither raises nor lowers it */

const char *const kgp_variant_names[] = {[KGP_GUIDED] = "guided", [KGP_UF] = "uf", [KGP_UF_S] = "uf_s", NULL};

KgpFeedbackSettings kgp_feedback_settings(KgpOptions *options, const KgpOpenModel *open)
{
    /* Someone who names a variant or a feature gets just the features named, as in the paper's experiments. */
    const bool names_features = kgp_option_is_given(options, "bm25") || kgp_option_is_given(options, "confidence") ||
                                kgp_option_is_given(options, "log_frequency");
    const bool best = !names_features && !kgp_option_is_given(options, "variant");
    const bool guided = open->model->has_predictor && !names_features && !kgp_option_is_given(options, "theta");
    KgpFeedbackSettings settings = {
        kgp_option_choice(options, "variant", guided ? KGP_GUIDED : KGP_UF_S, kgp_variant_names),
        kgp_option_integer(options, "m", 10, 1, 10000)};
    if (settings.variant == KGP_GUIDED) {
        kgp_require_predictor(open, "the variant guided");
        settings.min_probability = (float)kgp_option_real(options, "min_probability", LEAST_PROBABILITY, 0, 1);
        return settings;
    }
    settings.theta = kgp_option_integer(options, "theta", 500, 1, MAX_THETA);
    settings.confidence = kgp_option_boolean(options, "confidence", best);
    settings.weighting = kgp_read_weighting(options, best);
    return settings;
}

static void replay_answer(void *argument, const KgpValue *row)
{
    KgpFeedback *session = argument;
    uint32_t role = KGP_NONE;
    if (!row[0].is_null) {
        uint32_t relation = kgp_dictionary_find(&session->open.model->inputs.relations, kgp_value_text(row[0]));
        role = kgp_role(relation, DatumGetBool(row[1].datum) ? KGP_IN : KGP_OUT);
        kgp_require(relation != KGP_NONE && !kgp_dialogue_has_chosen(session->dialogue, role), "a session's answers");
        session->chosen++;
    }
    session->decisions += (int)kgp_dialogue_answer(session->dialogue, role);
    session->steps++;
}

#define SESSION_COLUMNS "model, entity, label, body, settings, opening"

KgpFeedback kgp_open_feedback(FunctionCallInfo fcinfo, bool writing)
{
    enum { MODEL, ENTITY, LABEL, BODY, SETTINGS, OPENING, COLUMNS };
    const KgpName name = kgp_name_argument(fcinfo, 0, "session");
    const KgpValues key = KGP_VALUES(kgp_cstring_value(name.name));
    KgpValue row[COLUMNS];
    KgpQuery query = {
        name.workspace,
        writing ? "UPDATE @.feedback_store SET token = gen_random_uuid() WHERE name = $1 RETURNING " SESSION_COLUMNS
                : "SELECT " SESSION_COLUMNS " FROM @.feedback_store WHERE name = $1",
        key, "ttTtjy", writing};
    if (!OidIsValid(kgp_workspace_table(name.workspace, KGP_FEEDBACK_TABLE)) || !kgp_query_row(query, row))
        kgp_report_missing(name, KGP_FEEDBACK_TABLE);

    const KgpName model = {"model", name.workspace, TextDatumGetCString(row[MODEL].datum)};
    const KgpKeeper keeper = {KGP_FEEDBACK_TABLE, name.name};
    if (writing)
        kgp_push_latest_snapshot();
    KgpFeedback session = {name, kgp_open_kept_model(model, keeper, KGP_PREDICTOR | KGP_FEW_ROWS), row[ENTITY],
                           row[LABEL]};
    KgpOptions options = kgp_options(row[SETTINGS]);
    KgpFeedbackSettings settings = kgp_feedback_settings(&options, &session.open);

    KgpPool *pool = kgp_call_pool();
    const KgpText body = kgp_value_text(row[BODY]), bytes = kgp_value_bytes(row[OPENING]);
    KgpFloats opening = {kgp_duplicate(pool, bytes.bytes, bytes.length, 1), bytes.length / sizeof(float)};
    session.dialogue = kgp_dialogue(pool, session.open.model, &settings,
                                    kgp_describe(pool, &session.open, body, kgp_value_text(row[LABEL])), body, opening);
    kgp_require(session.dialogue != NULL, "a session's text");
    kgp_query((KgpQuery){name.workspace,
                         "SELECT relation, direction = 'in' FROM @.feedback_log WHERE session = $1 ORDER BY step", key,
                         "TB"},
              replay_answer, &session);
    if (writing) {
        KgpRejections rejections = kgp_rejections_of(pool, &session.open, session.entity);
        session.rejected = kgp_rejected_facts(&rejections, kgp_value_text(session.entity));
        PopActiveSnapshot();
    }
    return session;
}

static KgpPredictions propose(const KgpFeedback *session, uint32_t role)
{
    KgpPredictions all = kgp_dialogue_triples(session->dialogue, role), kept = {all.items};
    for (size_t i = 0; i < all.count; i++)
        if (!kgp_is_rejected((KgpRequest){.rejected = session->rejected}, kgp_pair(role, all.items[i].other)))
            kept.items[kept.count++] = all.items[i];
    KgpProposer proposer = {kgp_to_utf8(session->name.name, strlen(session->name.name)),
                            kgp_value_text(session->entity), kgp_value_text(session->label), 1};
    KgpInserter rows = kgp_begin_proposals(&session->open, "kgpredict._feedback_key");
    kgp_add_proposals(&rows, session->open.model, proposer, kept);
    kgp_insert_end(&rows);
    return kept;
}

KgpPredictions kgp_answer_feedback(KgpFeedback *session, uint32_t role, bool simulated)
{
    const KgpModel *model = session->open.model;
    const bool none = role == KGP_NONE;
    const KgpPredictions triples = none ? (KgpPredictions){0} : propose(session, role);
    const uint32_t read = kgp_dialogue_answer(session->dialogue, role);
    session->decisions += (int)read;
    session->chosen += !none;
    session->steps++;
    kgp_execute(session->name.workspace, "INSERT INTO @.feedback_log VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
                KGP_VALUES(kgp_cstring_value(session->name.name), kgp_int_value(session->steps),
                           none ? kgp_null_value(TEXTOID) : kgp_relation_value(model, role),
                           none ? kgp_null_value(TEXTOID) : kgp_direction_value(role), kgp_int_value(read),
                           kgp_int_value((int64)triples.count),
                           kgp_bool_value(kgp_dialogue_offer(session->dialogue)->best.count == 0),
                           kgp_bool_value(simulated)));
    return triples;
}
