/* feedback_next, feedback_choose and feedback_simulate. */
#include "pg/base/server.h"

#include "pg/base/host.h"
#include "pg/base/query.h"
#include "pg/feedback/session.h"
#include "pg/model/arguments.h"
#include "pg/model/truths.h"

enum { SESSION, RELATION, DIRECTION };

KGP_FUNCTION(kgp_feedback_next)
{
    KgpFeedback session = kgp_open_feedback(fcinfo, false);
    const KgpTopK *offer = kgp_dialogue_offer(session.dialogue);
    KgpResult result = kgp_result_begin(fcinfo);
    for (size_t i = 0; i < offer->best.count; i++) {
        uint32_t role = (uint32_t)offer->best.items[i].id;
        kgp_result_add(&result, KGP_VALUES(kgp_int_value((int64)i + 1), kgp_direction_value(role),
                                           kgp_relation_value(session.open.model, role),
                                           kgp_real_value(offer->best.items[i].score)));
    }
    return kgp_result_end(&result);
}

static uint32_t role_argument(FunctionCallInfo fcinfo, const KgpFeedback *session)
{
    const KgpRoleFilter wanted = kgp_filter_arguments(fcinfo, RELATION, &session->open);
    if (wanted.relation == KGP_NONE || wanted.direction != KGP_NONE)
        return wanted.relation == KGP_NONE ? KGP_NONE : kgp_role(wanted.relation, wanted.direction);
    const KgpTopK *offer = kgp_dialogue_offer(session->dialogue);
    uint32_t role = KGP_NONE, found = 0;
    for (size_t i = 0; i < offer->best.count; i++)
        if (kgp_role_passes(wanted, (uint32_t)offer->best.items[i].id)) {
            role = (uint32_t)offer->best.items[i].id;
            found++;
        }
    if (found != 1)
        ereport(ERROR, errcode(ERRCODE_AMBIGUOUS_PARAMETER),
                errmsg("relation \"%s\" needs a direction", kgp_shown(kgp_text_argument(fcinfo, RELATION))),
                found ? errdetail("It is on offer in both.") : errdetail("It is not on offer."),
                errhint("Pass out if the new entity is the head, or in if it is the tail."));
    return role;
}

KGP_FUNCTION(kgp_feedback_choose)
{
    KgpFeedback session = kgp_open_feedback(fcinfo, true);
    const KgpModel *model = session.open.model;
    const uint32_t role = role_argument(fcinfo, &session);
    if (role != KGP_NONE && kgp_dialogue_has_chosen(session.dialogue, role))
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
                errmsg("relation \"%s\" was already chosen in that direction",
                       kgp_shown(kgp_text_argument(fcinfo, RELATION))),
                errhint("The view %s.feedback_triples has its triples.", quote_identifier(session.name.workspace)));
    if (role == KGP_NONE && kgp_dialogue_offer(session.dialogue)->best.count == 0)
        return kgp_result_empty(fcinfo);

    const KgpPredictions triples = kgp_answer_feedback(&session, role, false);
    KgpResult result = kgp_result_begin(fcinfo);
    for (size_t i = 0; i < triples.count; i++) {
        const KgpPredicted fact = triples.items[i];
        const KgpValue other = kgp_entity_value(model, fact.other);
        kgp_result_add(&result, KGP_VALUES(kgp_int_value((int64)i + 1), KGP_FACT_VALUES(model, role, fact.other),
                                           kgp_real_value(fact.probability), kgp_text_value(fact.evidence),
                                           KGP_END_VALUES(role, session.entity, other)));
    }
    return kgp_result_end(&result);
}

static uint32_t first_true_role(const KgpTopK *offer, const bool *is_true)
{
    for (size_t i = 0; i < offer->best.count; i++)
        if (is_true[offer->best.items[i].id])
            return (uint32_t)offer->best.items[i].id;
    return KGP_NONE;
}

KGP_FUNCTION(kgp_feedback_simulate)
{
    kgp_require_argument(fcinfo, 1, "truth");
    KgpFeedback session = kgp_open_feedback(fcinfo, true);
    const KgpModel *model = session.open.model;
    KgpPool *pool = kgp_call_pool();
    KgpDictionary entity = kgp_dictionary(pool);
    kgp_dictionary_add(&entity, kgp_value_text(session.entity));
    const KgpNumbering *truths = kgp_read_truths(pool, model, &entity, "truth", kgp_text_argument(fcinfo, 1));
    if (truths->keys.count == 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("source \"truth\" has no triple of entity \"%s\"", kgp_shown(kgp_value_text(session.entity))),
                errdetail("A triple counts if the model knows its relation and its other end."));
    bool *is_true = KGP_NEW(pool, bool, model->graph.roles);
    for (size_t i = 0; i < truths->keys.count; i++)
        is_true[kgp_first(truths->keys.items[i])] = true;
    for (const KgpTopK *offer; (offer = kgp_dialogue_offer(session.dialogue))->best.count;)
        kgp_answer_feedback(&session, first_true_role(offer, is_true), true);

    /* From the table, since a person may have begun the session. */
    const KgpNumbering *proposed = kgp_query_truths(
        pool, model, &entity,
        (KgpQuery){session.name.workspace, "SELECT head, relation, tail FROM @.feedback_triples WHERE session = $1",
                   KGP_VALUES(kgp_cstring_value(session.name.name)), "ttt", .writes = true});
    double hits = 0;
    for (size_t i = 0; i < proposed->keys.count; i++)
        hits += kgp_numbering_find(truths, proposed->keys.items[i]) != KGP_NONE;
    return kgp_result_row(
        fcinfo, KGP_VALUES(kgp_double_value(proposed->keys.count ? hits / (double)proposed->keys.count : NAN),
                           kgp_double_value(hits / (double)truths->keys.count), kgp_int_value(session.decisions),
                           kgp_int_value(session.chosen), kgp_int_value((int64)proposed->keys.count)));
}
