/* classify_novelty, novelty_features and train_novelty. */
#include "pg/base/server.h"

#include "core/model/prediction.h"
#include "pg/base/host.h"
#include "pg/base/options.h"
#include "pg/base/progress.h"
#include "pg/base/query.h"
#include "pg/model/arguments.h"
#include "pg/model/lessons.h"
#include "pg/model/store.h"
#include "pg/vector/vector.h"

static const char *const detectors[] = {
    [KGP_NO_DETECTOR] = "predictor", [KGP_BY_EMBEDDING] = "embedding", [KGP_BY_WORDS] = "bag_of_words", NULL};

KGP_FUNCTION(kgp_classify_novelty)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_NOVELTY);
    KgpPool *pool = kgp_call_pool();
    KgpCase item = {kgp_describe(pool, &open, kgp_text_argument(fcinfo, 1), kgp_text_argument(fcinfo, 2)),
                    .novelty_threshold = KGP_EVEN_ODDS};
    kgp_model_predict(pool, open.model, &item, 1, 1);
    KgpValue is_novel = kgp_bool_value(kgp_is_new(&item.verdict, KGP_EVEN_ODDS));
    is_novel.is_null = item.verdict.match == KGP_NONE;
    return kgp_result_row(fcinfo, KGP_VALUES(is_novel, KGP_VERDICT_VALUES(open.model, item.verdict)));
}

KGP_FUNCTION(kgp_novelty_features)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, kgp_judging_sections(KGP_BY_EMBEDDING));
    KgpPool *pool = kgp_call_pool();
    const KgpSparseRow text = kgp_tokenize(pool, &open, kgp_text_argument(fcinfo, 1));
    const KgpSurvey survey = kgp_model_survey(pool, open.model, KGP_BY_EMBEDDING, text);
    const KgpStatistics *distances = &survey.distances;
    if (survey.match == KGP_NONE)
        PG_RETURN_NULL();
    return kgp_result_row(
        fcinfo, KGP_VALUES(KGP_STATISTICS_VALUES(distances), kgp_real_value(distances->max - distances->min),
                           kgp_vector_value(kgp_model_embed(pool, open.model, text), open.model->settings.dimensions)));
}

typedef struct Examples {
    KgpStrings bodies, labels;
    KGP_LIST(bool) is_novel;
    uint32_t novel;
    KgpDetectorKind kind; /* of the stored ones */
} Examples;

static void add_example(Examples *examples, KgpText body, KgpText label, bool is_novel)
{
    kgp_check_text_size(body);
    kgp_strings_add(&examples->bodies, body);
    kgp_strings_add(&examples->labels, label);
    KGP_PUSH(examples->bodies.pool, examples->is_novel, is_novel);
    examples->novel += is_novel;
}

static void read_given(void *examples, const KgpText *row)
{
    add_example(examples, row[0], row[1], kgp_source_boolean(row[2], "is_novel"));
}

static void read_stored(void *examples, const KgpValue *row)
{
    add_example(examples, kgp_value_text(row[0]), kgp_value_text(row[1]), DatumGetBool(row[2].datum));
    ((Examples *)examples)->kind = kgp_choice("detector", TextDatumGetCString(row[3].datum), detectors);
}

uint32_t kgp_teach_novelty(const KgpOpenModel *open, KgpLessons *lessons, int threads, uint32_t folds,
                           KgpLessonScores *scores)
{
    KgpPool *pool = kgp_call_pool();
    Examples examples = {{pool}, {pool}};
    /* Ordered by content, so that the order in which they were given changes nothing. */
    kgp_query((KgpQuery){open->name.workspace,
                         "SELECT body, label, is_novel, detector FROM @.novelty_example_store WHERE model = $1 "
                         "ORDER BY kgpredict._key(body, label), is_novel",
                         KGP_VALUES(kgp_cstring_value(open->name.name)), "tTbt", .writes = true},
              read_stored, &examples);
    if (examples.is_novel.count == 0)
        return 0;
    /* Examples for the predictor serve whichever judge the model has of its own, since it may have been replaced. */
    const KgpDetectorKind kind =
        examples.kind == KGP_NO_DETECTOR ? open->model->classifiers.detector.kind : examples.kind;
    KgpDescription *descriptions = KGP_NEW(pool, KgpDescription, examples.is_novel.count);
    for (uint32_t i = 0; i < examples.is_novel.count; i++) {
        descriptions[i] =
            kgp_describe(pool, open, kgp_strings_at(&examples.bodies, i), kgp_strings_at(&examples.labels, i));
        CHECK_FOR_INTERRUPTS();
    }
    const KgpNoveltyExamples given = {
        descriptions, examples.is_novel.items, (uint32_t)examples.is_novel.count, kind, folds, threads};
    *scores = kgp_learn_novelty(pool, open->model, &given, lessons);
    return given.count;
}

static void replace_examples(KgpName name, const Examples *examples, KgpValue detector)
{
    KgpValue model = kgp_cstring_value(name.name);
    kgp_execute(name.workspace, "DELETE FROM @.novelty_example_store WHERE model = $1", KGP_VALUES(model));
    KgpInserter rows = kgp_insert_begin(
        name.workspace, "INSERT INTO @.novelty_example_store SELECT $1, $2, * FROM unnest($3, $4, $5, $6)",
        KGP_VALUES(model, detector));
    for (uint32_t i = 0; i < examples->is_novel.count; i++)
        kgp_insert(&rows, KGP_VALUES(kgp_int_value(i), kgp_text_value(kgp_strings_at(&examples->bodies, i)),
                                     kgp_optional_text_value(kgp_strings_at(&examples->labels, i)),
                                     kgp_bool_value(examples->is_novel.items[i])));
    kgp_insert_end(&rows);
}

static double tallied(const KgpTally *tally)
{
    return (double)tally->counts[0][0] + tally->counts[0][1] + tally->counts[1][0] + tally->counts[1][1];
}

static double accuracy(const KgpTally *tally)
{
    return (tally->counts[false][false] + tally->counts[true][true]) / tallied(tally);
}

KGP_FUNCTION(kgp_train_novelty)
{
    static const KgpColumn columns[] = {
        {"body", KGP_NULLABLE}, {"label", KGP_OPTIONAL}, {"is_novel", KGP_REQUIRED}, {NULL}};
    KgpName name = kgp_name_argument(fcinfo, 0, "model");
    kgp_require_argument(fcinfo, 1, "examples");
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 2, JSONBOID));
    KgpOpenModel open = kgp_open_locked_model(name, KGP_MODEL_TABLE, KGP_CLASSIFIERS);
    const KgpDetectorKind own = open.model->classifiers.detector.kind,
                          kind = kgp_option_choice(&options, "detector", own, detectors);
    const uint32_t folds = kgp_option_integer(&options, "folds", KGP_NOVELTY_FOLDS, 2, 100);
    const int threads = kgp_option_threads(&options);
    kgp_options_finish(&options);
    if (kind == KGP_NO_DETECTOR)
        kgp_require_predictor(&open, "the detector predictor");
    open = kgp_open_locked_model(name, KGP_MODEL_TABLE, kgp_judging_sections(own) | kgp_judging_sections(kind));

    KgpPool *pool = kgp_call_pool();
    Examples examples = {{pool}, {pool}};
    kgp_progress_begin("train_novelty", false);
    uint64 count =
        kgp_read_source((KgpSource){"examples", kgp_text_argument(fcinfo, 1), columns, read_given, &examples});
    if (examples.novel == 0 || examples.novel == count)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("source \"examples\" needs both novel and known texts"),
                errdetail("It has %u novel and %u known.", examples.novel, (uint32_t)count - examples.novel));
    replace_examples(name, &examples, kgp_cstring_value(detectors[kind == own ? KGP_NO_DETECTOR : kind]));
    KgpLessons lessons = open.model->lessons;
    KgpLessonScores scores = {0};
    kgp_teach_novelty(&open, &lessons, threads, folds, &scores);
    kgp_store_lessons(name, &lessons);
    kgp_progress_end();

    const uint32_t *known = scores.after.counts[false], *novel = scores.after.counts[true];
    const double usable = tallied(&scores.after);
    return kgp_result_row(fcinfo,
                          KGP_VALUES(kgp_int_value((int64)count), kgp_int_value(examples.novel),
                                     kgp_int_value((int64)count - (int64)usable),
                                     kgp_real_value(accuracy(&scores.before)), kgp_real_value(accuracy(&scores.after)),
                                     kgp_real_value(known[true] / usable), kgp_real_value(novel[false] / usable),
                                     kgp_real_value(novel[true] / ((double)novel[true] + known[true])),
                                     kgp_real_value(novel[true] / ((double)novel[true] + novel[false]))));
}
