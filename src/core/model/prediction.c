#include "core/model/prediction.h"

#include "core/base/parallel.h"
#include "core/embed/ranking.h"
#include "core/numeric/blas.h"
#include "core/predict/explain.h"

typedef struct Work {
    KgpPool *pool;
    const KgpModel *model;
    KgpCase *cases;
    int threads;
} Work;

static void keep_facts(KgpPool *pool, KgpCase *item, const KgpTopK *top, bool has_probabilities)
{
    item->count = top->best.count;
    item->facts = KGP_NEW(pool, KgpPredicted, item->count);
    for (size_t i = 0; i < item->count; i++) {
        KgpScored entry = top->best.items[i];
        item->facts[i] =
            (KgpPredicted){kgp_first(entry.id), kgp_second(entry.id), has_probabilities ? entry.score : NAN};
    }
}

/* The paper's way. Weighting by frequency does much better than its BM25, which all but ignores how common a fact is.
 */
static void rank_by_loss(const Work *work, KgpPool *scratch, KgpCase *item)
{
    const KgpModel *model = work->model;
    const float *vector = kgp_model_embed(scratch, model, item->description.text);
    if (!vector)
        return;
    KgpRanking ranking = {&model->space, &model->graph, {KGP_LOG_FREQUENCY}, item->request.filter, work->threads};
    KgpTopK top = kgp_rank_triples(scratch, &ranking, vector, item->request.k);
    keep_facts(work->pool, item, &top, false);
}

static void run_predictor(const Work *work, KgpPool *scratch, KgpCase *item)
{
    const KgpModel *model = work->model;
    KgpClues clues;
    if (!kgp_gather_clues(scratch, &model->knowledge, item->description, &clues))
        return;
    KgpTopK top = kgp_predict(&clues, &model->rankers, item->request);
    keep_facts(work->pool, item, &top, true);
    if (!item->body.bytes)
        return;
    KgpExplainer explainer = {&clues, &model->labels, item->body};
    KgpBytes text = {0};
    for (size_t i = 0; i < item->count; i++) {
        size_t before = text.count;
        kgp_explain(&explainer, top.best.items[i].id, work->pool, &text);
        item->facts[i].evidence.length = text.count - before;
        kgp_poll();
    }
    /* Only now has the buffer stopped moving. */
    for (size_t i = 0, at = 0; i < item->count; at += item->facts[i++].evidence.length)
        item->facts[i].evidence.bytes = text.items + at;
}

static void solve_case(void *argument, size_t task, int worker)
{
    const Work *work = argument;
    const KgpModel *model = work->model;
    KgpCase *item = &work->cases[task];
    if (!isnan(item->novelty_threshold)) {
        item->verdict = kgp_judge_novelty(work->pool, &model->knowledge, &model->novelty, item->description);
        if (!kgp_is_new(&item->verdict, item->novelty_threshold))
            return;
    }
    if (item->request.k == 0)
        return;
    KgpPool *scratch = kgp_pool_create(work->pool);
    (model->has_predictor ? run_predictor : rank_by_loss)(work, scratch, item);
    kgp_pool_destroy(scratch);
}

void kgp_model_predict(KgpPool *pool, const KgpModel *model, KgpCase *cases, size_t count, int threads)
{
    kgp_blas_load();
    kgp_parallel(threads, count, solve_case, &(Work){pool, model, cases, threads});
}
