/* judge_triple. Its table is in sql/proposal_tables.sql. */
#include "pg/base/server.h"

#include "pg/base/query.h"
#include "pg/model/arguments.h"
#include "pg/model/store.h"

enum { MODEL, HEAD, RELATION, TAIL, ACCEPTED, REVIEWER };

/* A triple that was never proposed may be judged too, but a mistyped one must not pass for the proposal it missed. */
static void check_unproposed(FunctionCallInfo fcinfo, KgpName name)
{
    KgpOpenModel open = kgp_open_model(name, KGP_VECTORS);
    kgp_relation_argument(fcinfo, RELATION, &open);
    for (int end = HEAD; end <= TAIL; end += TAIL - HEAD) {
        KgpValue found;
        KgpQuery described = {name.workspace,
                              "SELECT true FROM @.verdict_store WHERE model = $1 AND entity = $2 "
                              "UNION ALL SELECT true FROM @.feedback_store WHERE model = $1 AND entity = $2 LIMIT 1",
                              KGP_VALUES(kgp_cstring_value(name.name), kgp_argument(fcinfo, end, TEXTOID)), "b",
                              .writes = true};
        if (kgp_dictionary_find(&open.model->inputs.entities, kgp_text_argument(fcinfo, end)) == KGP_NONE &&
            !kgp_query_row(described, &found))
            kgp_entity_argument(fcinfo, end, &open);
    }
}

KGP_FUNCTION(kgp_judge_triple)
{
    KgpName name = kgp_name_argument(fcinfo, MODEL, "model");
    kgp_require_argument(fcinfo, HEAD, "head");
    kgp_require_argument(fcinfo, RELATION, "relation");
    kgp_require_argument(fcinfo, TAIL, "tail");
    Oid table = kgp_workspace_table(name.workspace, KGP_JUDGEMENT_TABLE);
    if (OidIsValid(table))
        kgp_share_name(name, table);

    KgpValues arguments = KGP_VALUES(kgp_cstring_value(name.name), kgp_argument(fcinfo, HEAD, TEXTOID),
                                     kgp_argument(fcinfo, RELATION, TEXTOID), kgp_argument(fcinfo, TAIL, TEXTOID),
                                     kgp_argument(fcinfo, ACCEPTED, BOOLOID), kgp_argument(fcinfo, REVIEWER, TEXTOID));
    KgpValue was_proposed;
    KgpQuery insert = {
        name.workspace,
        "INSERT INTO @.triple_judgement_store AS j (model, triple_key, head, relation, tail, accepted, reviewer) "
        "SELECT name, kgpredict._key($2, $3, $4), $2, $3, $4, $5, $6 FROM @.model_store WHERE name = $1 "
        "RETURNING EXISTS (SELECT FROM @.proposal_store p WHERE (p.model, p.triple_key) = (j.model, j.triple_key))",
        arguments, "b", .writes = true};
    if (!OidIsValid(table) || !kgp_query_row(insert, &was_proposed))
        kgp_report_missing(name, KGP_MODEL_TABLE);
    if (!DatumGetBool(was_proposed.datum))
        check_unproposed(fcinfo, name);
    return was_proposed.datum;
}
