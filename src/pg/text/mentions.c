/* link_mentions and mask_label, which need no model. */
#include "pg/base/server.h"

#include "core/text/linker.h"
#include "core/text/mask.h"
#include "pg/base/host.h"
#include "pg/base/options.h"
#include "pg/base/progress.h"
#include "pg/base/result.h"
#include "pg/base/source.h"
#include "pg/base/stemmer.h"

typedef struct Inputs {
    KgpStrings ids, bodies; /* by document */
    KgpStrings labels;
    KgpIds label_entities;
    KgpDictionary entities, types;
    KgpIds entity_types; /* the first that an entity's rows give, or KGP_NONE */
} Inputs;

static void read_document(void *argument, const KgpText *row)
{
    Inputs *inputs = argument;
    kgp_check_text_size(row[1]);
    kgp_strings_add(&inputs->ids, row[0]);
    kgp_strings_add(&inputs->bodies, row[1]);
}

static void read_label(void *argument, const KgpText *row)
{
    Inputs *inputs = argument;
    KgpPool *pool = inputs->labels.pool;
    uint32_t entity = kgp_dictionary_add(&inputs->entities, row[0]);
    if (entity == inputs->entity_types.count)
        KGP_PUSH(pool, inputs->entity_types, KGP_NONE);
    if (row[2].bytes && inputs->entity_types.items[entity] == KGP_NONE)
        inputs->entity_types.items[entity] = kgp_dictionary_add(&inputs->types, row[2]);
    kgp_strings_add(&inputs->labels, row[1]);
    KGP_PUSH(pool, inputs->label_entities, entity);
}

static Datum return_links(FunctionCallInfo fcinfo, const Inputs *inputs, KgpLinks links)
{
    KgpResult result = kgp_result_begin(fcinfo);
    size_t bytes = 0, characters = 0; /* how far the current document has been counted */
    for (size_t i = 0; i < links.count; i++) {
        KgpLink link = links.items[i];
        if (i > 0 && link.document != links.items[i - 1].document)
            bytes = characters = 0;
        KgpText body = kgp_strings_at(&inputs->bodies, link.document),
                written = {body.bytes + link.start, link.end - link.start};
        characters += kgp_count_characters((KgpText){body.bytes + bytes, link.start - bytes});
        bytes = link.start;
        uint32_t entity = inputs->label_entities.items[link.label], type = inputs->entity_types.items[entity];
        kgp_result_add(&result, KGP_VALUES(kgp_text_value(kgp_strings_at(&inputs->ids, link.document)),
                                           kgp_int_value((int64)characters),
                                           kgp_int_value((int64)(characters + kgp_count_characters(written))),
                                           kgp_text_value(kgp_dictionary_key(&inputs->entities, entity)),
                                           type == KGP_NONE ? kgp_null_value(TEXTOID)
                                                            : kgp_text_value(kgp_dictionary_key(&inputs->types, type)),
                                           kgp_text_value(written)));
    }
    return kgp_result_end(&result);
}

KGP_FUNCTION(kgp_link_mentions_in_source)
{
    static const KgpColumn documents[] = {{"doc_id", KGP_REQUIRED}, {"body", KGP_NULLABLE}, {NULL}};
    static const KgpColumn labels[] = {
        {"entity", KGP_REQUIRED}, {"label", KGP_NULLABLE}, {"entity_type", KGP_OPTIONAL}, {NULL}};
    static const char *const cases[] = {
        [KGP_CASE_SMART] = "smart", [KGP_CASE_EXACT] = "exact", [KGP_CASE_IGNORE] = "ignore", NULL};
    static const char *const overlaps[] = {"longest", "all", NULL}, *const ambiguities[] = {"resolve", "all", NULL};
    kgp_require_argument(fcinfo, 0, "documents");
    kgp_require_argument(fcinfo, 1, "labels");
    KgpPool *pool = kgp_call_pool();
    Inputs inputs = {{pool}, {pool}, {pool}, .entities = kgp_dictionary(pool), .types = kgp_dictionary(pool)};
    KgpLinkProblem problem = {&inputs.bodies, &inputs.labels, &inputs.label_entities};
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 2, JSONBOID));
    problem.case_rule = kgp_option_choice(&options, "case", KGP_CASE_SMART, cases);
    problem.keeps_overlaps = kgp_option_choice(&options, "overlap", 0, overlaps);
    problem.keeps_ambiguous = kgp_option_choice(&options, "ambiguity", 0, ambiguities);
    problem.stemmer = kgp_stemmer(kgp_option_text(&options, "language", KGP_DEFAULT_LANGUAGE));
    kgp_options_finish(&options);

    kgp_progress_begin("link_mentions", false);
    kgp_read_source((KgpSource){"labels", kgp_text_argument(fcinfo, 1), labels, read_label, &inputs});
    kgp_read_source((KgpSource){"documents", kgp_text_argument(fcinfo, 0), documents, read_document, &inputs});
    KgpLinks links = kgp_link_mentions(pool, &problem);
    kgp_progress_end();
    return return_links(fcinfo, &inputs, links);
}

KGP_FUNCTION(kgp_mask_label_in_text)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    return kgp_text_value(kgp_mask_label(kgp_call_pool(), kgp_text_argument(fcinfo, 0), kgp_text_argument(fcinfo, 1)))
        .datum;
}
