#include "core/model/prediction.h"

#include "core/base/parallel.h"
#include "core/embed/ranking.h"
#include "core/model/judging.h"
#include "core/numeric/blas.h"
#include "core/numeric/kernels.h"
#include "core/predict/completion.h"
#include "core/predict/explain.h"

#define REPORT_WORTH 2 /* facts, where only the vectors can read it */

typedef struct Work {
    KgpPool *pool;
    const KgpModel *model;
    KgpCase *cases;
    int threads;
} Work;

KgpPredictions kgp_list_facts(KgpPool *pool, const KgpTopK *top, bool has_probabilities)
{
    KgpPredictions facts = {KGP_NEW(pool, KgpPredicted, top->best.count), top->best.count};
    for (size_t i = 0; i < facts.count; i++) {
        KgpScored entry = top->best.items[i];
        facts.items[i] =
            (KgpPredicted){kgp_first(entry.id), kgp_second(entry.id), has_probabilities ? entry.score : NAN};
    }
    return facts;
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
    KgpTopK top = kgp_rank_triples(scratch, &ranking, vector,
                                   item->request.rejected ? kgp_facts_wanted(item->request) : item->request.k);
    size_t kept = 0;
    for (size_t i = 0; i < top.best.count && kept < item->request.k; i++)
        if (!kgp_is_rejected(item->request, top.best.items[i].id))
            top.best.items[kept++] = top.best.items[i];
    top.best.count = kept;
    item->facts = kgp_list_facts(work->pool, &top, false);
}

void kgp_add_evidence(KgpPool *pool, const KgpModel *model, const KgpClues *clues, KgpText body, KgpPredictions facts)
{
    KgpExplainer explainer = {clues, &model->labels, body};
    KgpBytes text = {0};
    for (size_t i = 0; i < facts.count; i++) {
        size_t before = text.count;
        kgp_explain(&explainer, kgp_pair(facts.items[i].role, facts.items[i].other), pool, &text);
        facts.items[i].evidence.length = text.count - before;
        kgp_poll();
    }
    /* Only now has the buffer stopped moving. */
    for (size_t i = 0, at = 0; i < facts.count; at += facts.items[i++].evidence.length)
        facts.items[i].evidence.bytes = text.items + at;
}

static void run_predictor(const Work *work, KgpPool *scratch, KgpCase *item)
{
    KgpClues clues = kgp_start_clues(scratch, &work->model->knowledge, KGP_NONE);
    if (!kgp_gather_clues(&clues, item->description))
        return;
    KgpTopK top = kgp_predict(&clues, &work->model->rankers, item->request);
    item->facts = kgp_list_facts(work->pool, &top, true);
    if (item->body.bytes)
        kgp_add_evidence(work->pool, work->model, &clues, item->body, item->facts);
}

/* Without the predictor, a report can only draw the subject's vector toward its own. */
static const float *subject_vector(KgpPool *pool, const KgpModel *model, const KgpCase *item)
{
    const size_t stride = model->space.entities.stride;
    const float *own = kgp_row(&model->space.entities, item->subject);
    const float *report = model->has_predictor || item->description.text.count == 0
                              ? NULL
                              : kgp_model_embed(pool, model, item->description.text);
    if (!report)
        return own;
    float *vector = KGP_NEW(pool, float, stride);
    const float share = REPORT_WORTH / (float)(kgp_degree(&model->graph, item->subject) + REPORT_WORTH);
    kgp_kernels->add_scaled(vector, 1 - share, own, stride);
    kgp_kernels->add_scaled(vector, share, report, stride);
    return vector;
}

static void run_completer(const Work *work, KgpPool *scratch, KgpCase *item)
{
    const KgpModel *model = work->model;
    KgpCompletion completion;
    kgp_gather_completion(scratch, &model->knowledge, model->has_predictor ? &model->rankers : NULL, item->subject,
                          item->description.text, subject_vector(scratch, model, item), item->request, &completion);
    KgpTopK top =
        kgp_complete(&completion, model->has_completer ? &model->completer : &KGP_UNTRAINED_RANKER, item->request);
    item->facts = kgp_list_facts(work->pool, &top, model->has_completer);
    kgp_add_evidence(work->pool, work->model, &completion.clues, item->body, item->facts);
}

static void solve_case(void *argument, size_t task, int worker)
{
    const Work *work = argument;
    const KgpModel *model = work->model;
    KgpCase *item = &work->cases[task];
    if (!isnan(item->novelty_threshold)) {
        item->verdict = kgp_model_judge(work->pool, model, item->description);
        if (!kgp_is_new(&item->verdict, item->novelty_threshold))
            return;
    }
    if (item->request.k == 0)
        return;
    KgpPool *scratch = kgp_pool_create(work->pool);
    (item->completes ? run_completer : model->has_predictor ? run_predictor : rank_by_loss)(work, scratch, item);
    kgp_pool_destroy(scratch);
}

void kgp_model_predict(KgpPool *pool, const KgpModel *model, KgpCase *cases, size_t count, int threads)
{
    kgp_blas_load();
    kgp_parallel(threads, count, solve_case, &(Work){pool, model, cases, threads});
}
