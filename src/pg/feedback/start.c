/* feedback_start. Its tables are in sql/feedback_tables.sql. */
#include "pg/base/server.h"

#include "utils/snapmgr.h"

#include "pg/base/host.h"
#include "pg/base/query.h"
#include "pg/base/settings.h"
#include "pg/feedback/session.h"
#include "pg/model/arguments.h"
#include "pg/model/store.h"

enum { SESSION, MODEL, ENTITY, BODY, OPTIONS, LABEL };

static void check_entity(const KgpOpenModel *open, KgpText entity)
{
    if (kgp_dictionary_find(&open->model->inputs.entities, entity) != KGP_NONE)
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
                errmsg("model \"%s\" already has entity \"%s\"", kgp_full_name(open->name), kgp_shown(entity)),
                errhint("Give the new entity a key of its own, or use complete_entity for the known one."));
}

static bool insert_session(FunctionCallInfo fcinfo, KgpName name, const KgpOpenModel *open, KgpValue settings,
                           KgpFloats opening)
{
    KgpValue row[KGP_VERSION_COLUMNS];
    kgp_read_version(name.workspace, (KgpKeeper){KGP_MODEL_TABLE, open->name.name}, row);
    return kgp_execute(
        name.workspace,
        "INSERT INTO @.feedback_store (name, model, entity, label, body, settings, opening, " KGP_VERSION_NAMES ") "
        "SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16 "
        "WHERE NOT EXISTS (SELECT FROM @.review_store WHERE name = $1) ON CONFLICT (name) DO NOTHING",
        KGP_VALUES(kgp_cstring_value(name.name), kgp_cstring_value(open->name.name),
                   kgp_argument(fcinfo, ENTITY, TEXTOID), kgp_argument(fcinfo, LABEL, TEXTOID),
                   kgp_argument(fcinfo, BODY, TEXTOID), settings,
                   kgp_bytea_value(opening.count ? (const void *)opening.items : "", opening.count * sizeof(float)),
                   row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7], row[8]));
}

KGP_FUNCTION(kgp_feedback_start)
{
    const KgpName name = kgp_name_argument(fcinfo, SESSION, "session"),
                  model = kgp_name_argument(fcinfo, MODEL, "model");
    kgp_require_argument(fcinfo, ENTITY, "entity");
    kgp_require_argument(fcinfo, BODY, "body");
    if (strcmp(name.workspace, model.workspace) != 0)
        ereport(
            ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("session \"%s\" is not in the workspace of model \"%s\"", kgp_full_name(name), kgp_full_name(model)),
            errdetail("A session keeps its model's version, and adds to its proposals."),
            errhint("Name the session \"%s.%s\", or bring the model over with copy_model.",
                    quote_identifier(model.workspace), name.name));
    kgp_hold_parts(model);
    KgpOpenModel open = kgp_open_model(model, KGP_PREDICTOR | KGP_CLASSIFIERS);
    check_entity(&open, kgp_text_argument(fcinfo, ENTITY));
    KgpOptions options = kgp_options(kgp_argument(fcinfo, OPTIONS, JSONBOID));
    const KgpFeedbackSettings settings = kgp_feedback_settings(&options, &open);
    const KgpValue resolved = kgp_options_finish(&options);

    KgpPool *pool = kgp_call_pool();
    const KgpText body = kgp_text_argument(fcinfo, BODY);
    const KgpDescription description = kgp_describe(pool, &open, body, kgp_text_argument(fcinfo, LABEL));
    const KgpFloats opening = kgp_feedback_opening(pool, open.model, &settings, description.text, kgp_max_threads);
    if (!kgp_dialogue(pool, open.model, &settings, description, body, opening))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("the text gives too little to go on"),
                errdetail("Model \"%s\" knows none of its words.", kgp_full_name(model)));
    if (!insert_session(fcinfo, name, &open, resolved, opening))
        ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT), errmsg("session \"%s\" already exists", kgp_full_name(name)),
                errhint("Go on with it, choose another name, or remove it with drop_session."));
    PopActiveSnapshot();
    return kgp_result_row(
        fcinfo, KGP_VALUES(kgp_cstring_value(name.name), kgp_cstring_value(kgp_variant_names[settings.variant])));
}
