/* train. Nothing is written until training has succeeded. */
#include "pg/base/server.h"

#include "utils/formatting.h"
#include "utils/snapmgr.h"

#include "pg/base/host.h"
#include "pg/base/progress.h"
#include "pg/base/query.h"
#include "pg/base/stemmer.h"
#include "pg/model/arguments.h"
#include "pg/model/lessons.h"
#include "pg/model/settings.h"
#include "pg/model/sources.h"
#include "pg/model/store.h"
#include "pg/model/stray_keys.h"

enum { MODEL, TRIPLES, DOCUMENTS, LABELS, METHOD, OPTIONS, REPLACE, VALIDATION, START_FROM };

static void read_inputs(FunctionCallInfo fcinfo, KgpModel *model)
{
    if (!kgp_read_triples(&model->inputs, "triples", kgp_text_argument(fcinfo, TRIPLES)))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("source \"triples\" has no rows"),
                errdetail("A model needs at least one triple."));
    kgp_read_texts(&model->inputs, kgp_text_argument(fcinfo, DOCUMENTS), kgp_text_argument(fcinfo, LABELS));
}

static void check_documents(const KgpModel *model, const char *method)
{
    const KgpIds *owners = &model->inputs.documents.owners;
    bool describes_an_entity = false;
    for (size_t i = 0; i < owners->count; i++)
        describes_an_entity |= owners->items[i] != KGP_NONE;
    if (!describes_an_entity)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("no document describes an entity"),
                errdetail("Method %s learns from documents that have both an entity and a body.", method),
                errhint("Pass such documents, or leave documents out to train on the graph alone."));
}

static const KgpEarlier *open_earlier(KgpName name, const KgpModel *model)
{
    kgp_push_latest_snapshot();
    const KgpModel *earlier = kgp_open_model(name, KGP_VECTORS).model;
    const KgpSettings *then = &earlier->settings, *now = &model->settings;
    if (then->graph.metric != now->graph.metric || then->dimensions != now->dimensions)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("training cannot go on from model \"%s\"", kgp_full_name(name)),
                then->graph.metric != now->graph.metric
                    ? errdetail("Its vectors are of another method, norm or similarity.")
                    : errdetail("It has %u dimensions, and the new model %u.", then->dimensions, now->dimensions),
                errhint("Pass the method and options that the view %s.models shows for it.",
                        quote_identifier(name.workspace)));
    const bool has_words = earlier->method->embed && model->method->embed && then->text.model == now->text.model;
    if (has_words)
        kgp_open_model(name, KGP_TEXT);
    PopActiveSnapshot();
    return kgp_duplicate(model->pool,
                         &(KgpEarlier){&earlier->inputs, &earlier->space, has_words ? &earlier->word_model : NULL}, 1,
                         sizeof(KgpEarlier));
}

static const KgpTriples *read_validation(const KgpModel *model, KgpText source)
{
    KgpTriples *triples = KGP_NEW(model->pool, KgpTriples, 1);
    const KgpKnownTriples given = kgp_read_known_triples(model->pool, &model->inputs, "validation", source);
    for (size_t i = 0; i < given.triples.count; i++)
        if (!kgp_triples_have(&model->inputs.triples, given.triples.items[i]))
            kgp_triples_add(model->pool, triples, given.triples.items[i]);
    if (triples->count == 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("source \"validation\" has no triple to validate on"),
                errdetail("Of its triples, %zu are also trained on, and %u have a key that training lacks.",
                          given.triples.count, given.skipped),
                errhint("Hold back some triples among the entities and relations that are trained on."));
    return triples;
}

static void repeat_lessons(const KgpOpenModel *open)
{
    const int threads = open->model->settings.threads;
    KgpLessons lessons = open->model->lessons;
    uint32_t examples = kgp_teach_novelty(open, &lessons, threads, KGP_NOVELTY_FOLDS, &(KgpLessonScores){0});
    if (examples + kgp_teach_relations(open, &lessons, threads) > 0)
        kgp_store_lessons(open->name, &lessons);
}

static Datum summary(FunctionCallInfo fcinfo, KgpName name)
{
    const char *columns = "ttiiiliiRriRRRR";
    KgpValue row[KGP_MAX_COLUMNS];
    kgp_require(kgp_query_row((KgpQuery){name.workspace,
                                         "SELECT name, method, dim, entities, relations, triples, documents,"
                                         " (SELECT max(epoch) FROM @.history_store WHERE part = parts[1]), loss, "
                                         "seconds, held_out_entities, held_out_precision,"
                                         " held_out_recall, baseline_precision, baseline_recall "
                                         "FROM @.model_store WHERE name = $1",
                                         KGP_VALUES(kgp_cstring_value(name.name)), columns, .writes = true},
                              row),
                "models");
    return kgp_result_row(fcinfo, (KgpValues){row, (int)strlen(columns)});
}

KGP_FUNCTION(kgp_train)
{
    double started = kgp_seconds();
    KgpName name = kgp_name_argument(fcinfo, MODEL, "model");
    kgp_require_argument(fcinfo, TRIPLES, "triples");
    const char *given = PG_ARGISNULL(METHOD) ? "auto" : text_to_cstring(PG_GETARG_TEXT_PP(METHOD));
    const char *method = asc_tolower(given, strlen(given));

    KgpModel model = kgp_new_model(kgp_call_pool(), method, !PG_ARGISNULL(DOCUMENTS));
    KgpOptions options = kgp_options(kgp_argument(fcinfo, OPTIONS, JSONBOID));
    const char *language = kgp_read_settings(&options, &model);
    if (!PG_ARGISNULL(VALIDATION))
        model.settings.patience = kgp_option_integer(&options, "patience", 5, 1, 1000000);
    bool verbose = kgp_option_boolean(&options, "verbose", false);
    KgpValue resolved = kgp_options_finish(&options);
    KgpStemmer stemmer = language ? kgp_stemmer(language) : (KgpStemmer){NULL};
    kgp_claim_model(name, !PG_ARGISNULL(REPLACE) && PG_GETARG_BOOL(REPLACE));

    if (!PG_ARGISNULL(START_FROM))
        model.earlier = open_earlier(kgp_name_argument(fcinfo, START_FROM, "model"), &model);

    kgp_progress_begin("train", verbose);
    read_inputs(fcinfo, &model);
    if (language)
        check_documents(&model, method);
    kgp_warn_of_stray_keys(&model.inputs);
    kgp_model_prepare(&model, stemmer);
    if (!PG_ARGISNULL(VALIDATION))
        model.validation = read_validation(&model, kgp_text_argument(fcinfo, VALIDATION));
    kgp_model_train(&model);

    kgp_progress("storing", 1);
    kgp_delete_model(name);
    kgp_store_model(name, &model, method, resolved, started);
    if (language)
        repeat_lessons(&(KgpOpenModel){name, &model, stemmer});
    kgp_progress_end();
    return summary(fcinfo, name);
}
