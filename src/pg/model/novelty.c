/* classify_novelty and train_novelty. */
#include "pg/base/server.h"

#include "core/model/prediction.h"
#include "pg/base/host.h"
#include "pg/base/options.h"
#include "pg/base/progress.h"
#include "pg/base/query.h"
#include "pg/model/arguments.h"
#include "pg/model/novelty.h"
#include "pg/model/store.h"

KGP_FUNCTION(kgp_classify_novelty)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_PREDICTOR);
    kgp_require_predictor(&open, "classify_novelty");
    KgpPool *pool = kgp_call_pool();
    KgpCase item = {kgp_describe(pool, &open, kgp_text_argument(fcinfo, 1), kgp_text_argument(fcinfo, 2)),
                    .novelty_threshold = KGP_EVEN_ODDS};
    kgp_model_predict(pool, open.model, &item, 1, 1);
    KgpValue is_novel = kgp_bool_value(kgp_is_new(&item.verdict, KGP_EVEN_ODDS));
    is_novel.is_null = item.verdict.match == KGP_NONE;
    return kgp_result_row(fcinfo, KGP_VALUES(is_novel, KGP_VERDICT_VALUES(open.model, item.verdict)));
}

typedef struct Examples {
    KgpStrings bodies, labels;
    KGP_LIST(bool) is_novel;
    uint32_t novel;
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
}

KgpLessonScores kgp_teach_novelty(const KgpOpenModel *open, int threads)
{
    KgpPool *pool = kgp_call_pool();
    Examples examples = {{pool}, {pool}};
    /* Ordered by content, so that the order in which they were given changes nothing. */
    kgp_query((KgpQuery){open->name.workspace,
                         "SELECT body, label, is_novel FROM @.novelty_example_store WHERE model = $1 "
                         "ORDER BY kgpredict._key(body, label), is_novel",
                         KGP_VALUES(kgp_cstring_value(open->name.name)), "tTb", .writes = true},
              read_stored, &examples);
    KgpLessonScores scores = {0, NAN, NAN};
    if (examples.is_novel.count == 0)
        return scores;
    KgpDescription *descriptions = KGP_NEW(pool, KgpDescription, examples.is_novel.count);
    for (uint32_t i = 0; i < examples.is_novel.count; i++) {
        descriptions[i] =
            kgp_describe(pool, open, kgp_strings_at(&examples.bodies, i), kgp_strings_at(&examples.labels, i));
        CHECK_FOR_INTERRUPTS();
    }
    KgpLesson lesson = kgp_learn_lesson(pool, &open->model->knowledge, &open->model->novelty, descriptions,
                                        examples.is_novel.items, (uint32_t)examples.is_novel.count, threads, &scores);
    kgp_store_lesson(open->name, &lesson);
    return scores;
}

static void replace_examples(KgpName name, const Examples *examples)
{
    KgpValue model = kgp_cstring_value(name.name);
    kgp_execute(name.workspace, "DELETE FROM @.novelty_example_store WHERE model = $1", KGP_VALUES(model));
    KgpInserter rows =
        kgp_insert_begin(name.workspace, "INSERT INTO @.novelty_example_store SELECT $1, * FROM unnest($2, $3, $4, $5)",
                         KGP_VALUES(model));
    for (uint32_t i = 0; i < examples->is_novel.count; i++)
        kgp_insert(&rows, KGP_VALUES(kgp_int_value(i), kgp_text_value(kgp_strings_at(&examples->bodies, i)),
                                     kgp_optional_text_value(kgp_strings_at(&examples->labels, i)),
                                     kgp_bool_value(examples->is_novel.items[i])));
    kgp_insert_end(&rows);
}

KGP_FUNCTION(kgp_train_novelty)
{
    static const KgpColumn columns[] = {
        {"body", KGP_NULLABLE}, {"label", KGP_OPTIONAL}, {"is_novel", KGP_REQUIRED}, {NULL}};
    KgpName name = kgp_name_argument(fcinfo, 0, "model");
    kgp_require_argument(fcinfo, 1, "examples");
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 2, JSONBOID));
    int threads = kgp_option_threads(&options);
    kgp_options_finish(&options);
    KgpOpenModel open = kgp_open_locked_model(name, KGP_MODEL_TABLE, KGP_PREDICTOR);
    kgp_require_predictor(&open, "train_novelty");

    KgpPool *pool = kgp_call_pool();
    Examples examples = {{pool}, {pool}};
    kgp_progress_begin("train_novelty", false);
    uint64 count =
        kgp_read_source((KgpSource){"examples", kgp_text_argument(fcinfo, 1), columns, read_given, &examples});
    if (examples.novel == 0 || examples.novel == count)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("source \"examples\" needs both novel and known texts"),
                errdetail("It has %u novel and %u known.", examples.novel, (uint32_t)count - examples.novel));
    replace_examples(name, &examples);
    KgpLessonScores scores = kgp_teach_novelty(&open, threads);
    kgp_progress_end();
    return kgp_result_row(fcinfo, KGP_VALUES(kgp_int_value((int64)count), kgp_int_value(examples.novel),
                                             kgp_int_value((int64)count - scores.usable), kgp_real_value(scores.before),
                                             kgp_real_value(scores.after)));
}
