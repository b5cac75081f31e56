#include "core/embed/kade.h"

#include "core/embed/transe.h"
#include "core/numeric/kernels.h"

/* The documents of one entity are adjacent. Returns where the next entity's start. */
static uint32_t own_documents_end(const KgpIds *owners, uint32_t first)
{
    uint32_t end = first;
    while (end < owners->count && owners->items[end] == owners->items[first])
        end++;
    kgp_poll();
    return end;
}

static void approach(float *vector, const float *target, float share, size_t stride)
{
    kgp_kernels->scale(vector, 1 - share, stride);
    kgp_kernels->add_scaled(vector, share, target, stride);
}

static void pull_documents(KgpMatrix *documents, const KgpIds *owners, const KgpSpace *space, float share)
{
    for (uint32_t i = 0; i < documents->rows && owners->items[i] != KGP_NONE; i++) {
        approach(kgp_row(documents, i), kgp_row(&space->entities, owners->items[i]), share, documents->stride);
        kgp_poll_at(i);
    }
}

static void pull_entities(KgpSpace *space, const KgpMatrix *documents, const KgpIds *owners, float share)
{
    for (uint32_t first = 0, end; first < documents->rows && owners->items[first] != KGP_NONE; first = end) {
        float *entity = kgp_row(&space->entities, owners->items[first]);
        end = own_documents_end(owners, first);
        kgp_kernels->scale(entity, 1 - share, documents->stride);
        for (uint32_t i = first; i < end; i++)
            kgp_kernels->add_scaled(entity, share / (float)(end - first), kgp_row(documents, i), documents->stride);
    }
}

static void find_centre(KgpPar2vec *par2vec, const KgpMatrix *documents)
{
    for (uint32_t i = 0; i < documents->rows; i++) {
        kgp_kernels->add_scaled(par2vec->centre.values, 1.0F / (float)documents->rows, kgp_row(documents, i),
                                documents->stride);
        kgp_poll_at(i);
    }
}

void kgp_kade_train(KgpPool *pool, const KgpSettings *settings, const KgpInputs *inputs, KgpSpace *space,
                    KgpPar2vec *par2vec, KgpHistory *history, KgpStage stage)
{
    *space = kgp_transe_start(pool, settings, inputs);
    *par2vec = kgp_par2vec_start(pool, settings, &inputs->lexicon, &inputs->corpus);

    KgpPool *work = kgp_pool_create(pool);
    KgpMatrix documents = kgp_matrix(work, kgp_sparse_rows(&inputs->corpus), settings->dimensions);
    KgpRandom random = kgp_random(settings->seed, 4);
    kgp_matrix_randomize(&documents, &random, 1.0F / (float)settings->dimensions);
    KgpPass graph = kgp_transe_pass(work, settings, space, &inputs->triples);
    KgpPass text = kgp_par2vec_pass(work, settings, par2vec, &inputs->corpus, &documents);

    const KgpIds *owners = &inputs->documents.owners;
    const double graph_share = 1 - kgp_kade_text_share(inputs);
    for (uint32_t epoch = 1; epoch <= settings->epochs; epoch++) {
        KgpStage now = kgp_epoch_stage(stage, epoch, settings->epochs);
        KGP_PUSH(pool, *history, kgp_run_epoch(work, &graph, epoch, kgp_substage(now, 0, graph_share)));
        pull_documents(&documents, owners, space, settings->text.document_pull);
        KGP_PUSH(pool, *history, kgp_run_epoch(work, &text, epoch, kgp_substage(now, graph_share, 1)));
        /* This pull fades with the learning rates, or the graph could no longer answer it. */
        float remaining = 1 - (float)epoch / (float)settings->epochs;
        pull_entities(space, &documents, owners, settings->text.entity_pull * remaining);
    }
    find_centre(par2vec, &documents);
    kgp_pool_destroy(work);
    kgp_check_trained(&par2vec->outputs);
    kgp_check_trained(&par2vec->inputs);
    kgp_check_trained(&par2vec->centre);
    kgp_transe_finish(pool, space);
}
