/* The methods that train vectors alone: "transe" on the graph, and "kade" on the graph and its texts. */
#include "core/embed/kade.h"
#include "core/embed/transe.h"
#include "core/model/model.h"

static void train_transe(KgpModel *model, KgpStage stage)
{
    const KgpSettings *settings = &model->settings;
    model->space = kgp_transe_start(model->pool, settings, &model->inputs);
    KgpPass graph = kgp_transe_pass(model->pool, settings, &model->space, &model->inputs.triples);
    for (uint32_t epoch = 1; epoch <= settings->epochs; epoch++)
        KGP_PUSH(model->pool, model->history,
                 kgp_run_epoch(model->pool, &graph, epoch, kgp_epoch_stage(stage, epoch, settings->epochs)));
    kgp_transe_finish(model->pool, &model->space);
}

static void train_kade(KgpModel *model, KgpStage stage)
{
    const KgpSettings *settings = &model->settings;
    /* Embedding the documents at the end costs about half an epoch of text for each pass. */
    double share =
        settings->epochs / (settings->epochs + kgp_kade_text_share(&model->inputs) * settings->text.passes / 2);
    kgp_kade_train(model->pool, settings, &model->inputs, &model->space, &model->par2vec, &model->history,
                   kgp_substage(stage, 0, share));
    kgp_model_embed_documents(model, kgp_substage(stage, share, 1));
}

static void archive_par2vec(const KgpArchive *archive, KgpModel *model)
{
    kgp_archive_par2vec(archive, &model->par2vec, &model->settings, &model->inputs.lexicon);
}

static bool embed_par2vec(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens, float *vector)
{
    return kgp_par2vec_embed(pool, &model->par2vec, tokens, vector);
}

const KgpMethod kgp_transe_method = {train_transe};
const KgpMethod kgp_kade_method = {train_kade, archive_par2vec, embed_par2vec};
