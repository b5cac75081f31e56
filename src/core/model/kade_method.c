/*
 * The method "kade" (Baumgartner et al., 2018): TransE and par2vec, trained in turn, with each document and its entity
 * drawn together. The paper adds the gap between them to both losses. We take that term's step once an epoch, as a
 * share of the gap, which does not depend on how many words or triples an entity has.
 */
#include "core/embed/transe.h"
#include "core/model/model.h"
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

static void pull_documents(const KgpModel *model, KgpMatrix *documents)
{
    const KgpIds *owners = &model->inputs.documents.owners;
    for (uint32_t i = 0; i < documents->rows && owners->items[i] != KGP_NONE; i++) {
        approach(kgp_row(documents, i), kgp_row(&model->space.entities, owners->items[i]),
                 model->settings.text.document_pull, documents->stride);
        kgp_poll_at(i);
    }
}

static void pull_entities(KgpModel *model, const KgpMatrix *documents, float share)
{
    const KgpIds *owners = &model->inputs.documents.owners;
    for (uint32_t first = 0, end; first < documents->rows && owners->items[first] != KGP_NONE; first = end) {
        float *entity = kgp_row(&model->space.entities, owners->items[first]);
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

static void train(KgpModel *model)
{
    const KgpSettings *settings = &model->settings;
    const KgpInputs *inputs = &model->inputs;
    model->space = kgp_transe_start(model->pool, settings, kgp_model_entities(model), kgp_model_relations(model));
    model->par2vec = kgp_par2vec_start(model->pool, settings, &inputs->lexicon, &inputs->corpus);

    KgpPool *work = kgp_pool_create(model->pool);
    KgpMatrix documents = kgp_matrix(work, kgp_sparse_rows(&inputs->corpus), settings->dimensions);
    KgpRandom random = kgp_random(settings->seed, 4);
    kgp_matrix_randomize(&documents, &random, 1.0F / (float)settings->dimensions);
    KgpPass graph = kgp_transe_pass(work, settings, &model->space, &inputs->triples);
    KgpPass text = kgp_par2vec_pass(work, settings, &model->par2vec, &inputs->corpus, &documents);

    /* Embedding the documents at the end costs about half an epoch of text for each pass. */
    double tokens = (double)inputs->corpus.ids.count,
           graph_share = 1 / (1 + tokens / 16 / (double)inputs->triples.count);
    KgpStage epochs = {0, settings->epochs / (settings->epochs + (1 - graph_share) * settings->text.passes / 2)};
    for (uint32_t epoch = 1; epoch <= settings->epochs; epoch++) {
        KgpStage stage = kgp_epoch_stage(epochs, epoch, settings->epochs);
        kgp_model_run_epoch(model, &graph, epoch, kgp_substage(stage, 0, graph_share));
        pull_documents(model, &documents);
        kgp_model_run_epoch(model, &text, epoch, kgp_substage(stage, graph_share, 1));
        /* This pull fades with the learning rates, or the graph could no longer answer it. */
        pull_entities(model, &documents, settings->text.entity_pull * (1 - (float)epoch / (float)settings->epochs));
    }
    find_centre(&model->par2vec, &documents);
    if (!kgp_matrix_is_sane(&model->par2vec.outputs) || !kgp_matrix_is_sane(&model->par2vec.inputs) ||
        !kgp_matrix_is_sane(&model->par2vec.centre))
        kgp_fail(KGP_DIVERGED, "Some word vectors grew without bound.");
    kgp_pool_destroy(work);
    kgp_model_embed_documents(model, (KgpStage){epochs.to, 1});
}

static void archive_text(const KgpArchive *archive, KgpModel *model)
{
    kgp_archive_par2vec(archive, &model->par2vec, &model->settings, &model->inputs.lexicon);
}

static bool embed(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens, float *vector)
{
    return kgp_par2vec_embed(pool, &model->par2vec, tokens, vector);
}

const KgpMethod kgp_kade_method = {"kade", train, archive_text, embed};
