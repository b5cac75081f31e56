/* update_model. It changes the connection's own copy of the model, and stores what changed as the next revision. */
#include "pg/base/server.h"

#include "pg/base/host.h"
#include "pg/base/options.h"
#include "pg/base/progress.h"
#include "pg/base/result.h"
#include "pg/model/arguments.h"
#include "pg/model/sources.h"
#include "pg/model/store.h"
#include "pg/model/stray_keys.h"

enum { MODEL, TRIPLES, DOCUMENTS, LABELS, REMOVE_TRIPLES, OPTIONS };
enum { HEAD, RELATION, TAIL, HEAD_LABEL, TAIL_LABEL, ACCEPTED, COLUMNS };

typedef struct Reading {
    KgpNews news;
    bool found[COLUMNS];
} Reading;

static bool is_removed(const KgpInputs *removed, const KgpText *row)
{
    return kgp_triples_have(&removed->triples, (KgpTriple){kgp_dictionary_find(&removed->entities, row[HEAD]),
                                                           kgp_dictionary_find(&removed->relations, row[RELATION]),
                                                           kgp_dictionary_find(&removed->entities, row[TAIL])});
}

static void add_stand_in(KgpStandIns *stand_ins, KgpText key, KgpText label)
{
    if (!label.length)
        return;
    kgp_strings_add(&stand_ins->keys, key);
    kgp_strings_add(&stand_ins->labels, label);
}

/* proposed_triples holds unjudged and rejected triples too. Passing the whole view must not make them facts. */
static void read_triple(void *argument, const KgpText *row)
{
    Reading *reading = argument;
    if (reading->found[ACCEPTED] && !(row[ACCEPTED].bytes && kgp_source_boolean(row[ACCEPTED], "accepted")))
        return;
    if (is_removed(reading->news.removed, row))
        return;
    kgp_inputs_add_triple(reading->news.given, row[HEAD], row[RELATION], row[TAIL]);
    add_stand_in(&reading->news.stand_ins, row[HEAD], row[HEAD_LABEL]);
    add_stand_in(&reading->news.stand_ins, row[TAIL], row[TAIL_LABEL]);
}

static KgpNews read_news(FunctionCallInfo fcinfo, KgpPool *pool)
{
    static const KgpColumn columns[] = {{"head", KGP_REQUIRED},
                                        {"relation", KGP_REQUIRED},
                                        {"tail", KGP_REQUIRED},
                                        {"head_label", KGP_OPTIONAL},
                                        {"tail_label", KGP_OPTIONAL},
                                        {"accepted", KGP_OPTIONAL},
                                        {NULL}};
    KgpInputs *given = KGP_NEW(pool, KgpInputs, 1), *removed = KGP_NEW(pool, KgpInputs, 1);
    *given = kgp_inputs(pool);
    *removed = kgp_inputs(pool);
    kgp_read_triples(removed, "remove_triples", kgp_text_argument(fcinfo, REMOVE_TRIPLES));
    kgp_inputs_sort(removed);
    Reading reading = {{given, removed, {{pool}, {pool}}}};
    kgp_read_source((KgpSource){"triples", kgp_text_argument(fcinfo, TRIPLES), columns, read_triple, &reading,
                                .found = reading.found});
    kgp_read_texts(given, kgp_text_argument(fcinfo, DOCUMENTS), kgp_text_argument(fcinfo, LABELS));
    return reading.news;
}

KGP_FUNCTION(kgp_update_model)
{
    double started = kgp_seconds();
    KgpName name = kgp_name_argument(fcinfo, MODEL, "model");
    KgpOptions options = kgp_options(kgp_argument(fcinfo, OPTIONS, JSONBOID));
    int threads = kgp_option_threads(&options);
    kgp_options_finish(&options);
    if (!OidIsValid(kgp_workspace_table(name.workspace, KGP_MODEL_TABLE)) || !kgp_lock_model(name))
        kgp_report_missing(name, KGP_MODEL_TABLE);

    /* The sources come first, since they may themselves predict with this model. */
    KgpPool *pool = kgp_call_pool();
    kgp_progress_begin("update_model", false);
    KgpNews news = read_news(fcinfo, pool);
    KgpDraft draft = kgp_open_draft(name);
    KgpUpdate update = kgp_model_update(pool, draft.model, &news, draft.stemmer, threads);
    kgp_warn_of_new_strays(pool, draft.model, &update);

    kgp_progress("storing", 0.9);
    const bool changed = !kgp_update_is_empty(&update);
    KgpValue version = kgp_uuid_value();
    if (changed)
        kgp_store_update(name, &draft, &update, version, started);
    kgp_keep_draft(&draft, changed ? DatumGetUUIDP(version.datum) : NULL,
                   draft.documents + (uint32_t)update.documents.owners.count);
    kgp_progress_end();
    return kgp_result_row(fcinfo,
                          KGP_VALUES(kgp_cstring_value(name.name), kgp_bool_value(changed),
                                     KGP_UPDATE_VALUES(draft.model, &update), kgp_real_value(kgp_seconds() - started)));
}
