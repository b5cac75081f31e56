#include "core/model/model.h"

#include "core/base/parallel.h"
#include "core/embed/transe.h"

#define DOCUMENTS_AT_ONCE 64

static void choose_main_labels(KgpModel *model)
{
    const KgpOwnedTexts *all = &model->inputs.labels;
    model->labels = (KgpStrings){.pool = model->pool};
    for (uint32_t entity = 0, at = 0; entity < kgp_model_entities(model); entity++) {
        while (at < all->owners.count && all->owners.items[at] < entity)
            at++;
        bool has_label = at < all->owners.count && all->owners.items[at] == entity;
        kgp_strings_add(&model->labels, has_label ? kgp_strings_at(&all->texts, at) : kgp_text(""));
    }
}

void kgp_model_train(KgpModel *model)
{
    KgpSettings *settings = &model->settings;
    double vectors = (double)kgp_model_entities(model) + (double)model->inputs.documents.owners.count;
    kgp_pool_expect(model->pool, vectors * kgp_padded(settings->dimensions) * sizeof(float));
    if (settings->epochs == 0)
        settings->epochs = kgp_transe_default_epochs(&settings->graph, model->inputs.triples.count);
    choose_main_labels(model);
    model->method->train(model);
    if (!kgp_matrix_is_sane(&model->space.entities) || !kgp_matrix_is_sane(&model->space.relations) ||
        !kgp_matrix_is_sane(&model->document_vectors))
        kgp_fail(KGP_DIVERGED, "Some vectors grew without bound.");
}

void kgp_archive_model(const KgpArchive *archive, KgpModel *model, unsigned sections)
{
    KgpInputs *inputs = &model->inputs;
    if (sections & KGP_GRAPH) {
        uint32_t entities = kgp_model_entities(model), relations = kgp_model_relations(model);
        KGP_ARCHIVE_LIST(archive, "graph", "triples", inputs->triples);
        kgp_require(kgp_triples_are_sorted(&inputs->triples, entities, relations), "triples");
        if (archive->load)
            model->graph = kgp_graph(archive->pool, &inputs->triples, entities, relations);
    }
    if (sections & KGP_TEXT) {
        kgp_archive_lexicon(archive, &inputs->lexicon);
        model->method->archive_text(archive, model);
    }
}

void kgp_model_run_epoch(KgpModel *model, const KgpPass *pass, uint32_t number, KgpStage stage)
{
    KgpEpoch epoch = kgp_run_epoch(model->pool, pass, number, stage);
    KGP_PUSH(model->pool, model->history, epoch);
}

typedef struct Embedding {
    KgpModel *model;
    KgpStage stage;
} Embedding;

static void embed_documents(void *argument, size_t task, int worker)
{
    const Embedding *embedding = argument;
    KgpModel *model = embedding->model;
    uint32_t first = (uint32_t)task * DOCUMENTS_AT_ONCE, count = model->document_vectors.rows;
    kgp_stage_progress(embedding->stage, "embedding", first, count);
    for (uint32_t i = first; i < KGP_MIN(first + DOCUMENTS_AT_ONCE, count); i++)
        model->method->embed(model->pool, model, kgp_sparse_row(&model->inputs.corpus, i),
                             kgp_row(&model->document_vectors, i));
}

void kgp_model_embed_documents(KgpModel *model, KgpStage stage)
{
    uint32_t count = kgp_sparse_rows(&model->inputs.corpus);
    model->document_vectors = kgp_matrix(model->pool, count, model->settings.dimensions);
    kgp_parallel(model->settings.threads, kgp_blocks(count, DOCUMENTS_AT_ONCE), embed_documents,
                 &(Embedding){model, stage});
}
