#include "core/model/model.h"

#include "core/base/parallel.h"
#include "core/embed/transe.h"

#define DOCUMENTS_AT_ONCE 64

static void choose_main_labels(KgpModel *model)
{
    const KgpOwnedTexts *all = &model->inputs.labels;
    model->labels = (KgpStrings){.pool = model->pool};
    for (uint32_t entity = 0; entity < kgp_model_entities(model); entity++) {
        KgpRange own = kgp_owned_by(&all->owners, entity);
        kgp_strings_add(&model->labels, own.first < own.end ? kgp_strings_at(&all->texts, own.first) : kgp_text(""));
        kgp_poll_at(entity);
    }
}

static void index_graph(KgpModel *model)
{
    model->graph =
        kgp_graph(model->pool, &model->inputs.triples, kgp_model_entities(model), kgp_model_relations(model));
}

static void point_knowledge(KgpModel *model)
{
    model->knowledge = (KgpKnowledge){&model->inputs, &model->graph, &model->space, &model->par2vec};
}

/* The folds come first, so that their memory is free again before the final model takes its own. */
static void train_with_predictor(KgpModel *model)
{
    model->rankers = kgp_fit_rankers(model->pool, &model->inputs, &model->graph, &model->settings, (KgpStage){0, 0.78},
                                     &model->held_out);
    model->novelty = kgp_fit_novelty(model->pool, &model->inputs, &model->settings, (KgpStage){0.78, 0.85});
    model->method->train(model, (KgpStage){0.85, 0.95});
    point_knowledge(model);
    kgp_knowledge_build(model->pool, &model->knowledge, &model->settings, (KgpStage){0.95, 1});
}

void kgp_model_train(KgpModel *model, KgpStemmer stemmer)
{
    KgpSettings *settings = &model->settings;
    double vectors = (double)kgp_model_entities(model) + (double)model->inputs.documents.owners.count;
    kgp_pool_expect(model->pool, vectors * kgp_padded(settings->dimensions) * sizeof(float));
    kgp_inputs_finish(&model->inputs, stemmer);
    if (settings->epochs == 0)
        settings->epochs = kgp_transe_default_epochs(&settings->graph, model->inputs.triples.count);
    choose_main_labels(model);
    if (model->method->embed)
        index_graph(model);
    model->held_out = (KgpHeldOut){0, {NAN, NAN}, {NAN, NAN}};
    if (model->has_predictor) {
        kgp_inputs_read_names(&model->inputs, stemmer);
        train_with_predictor(model);
    } else {
        model->method->train(model, (KgpStage){0, 1});
    }
    kgp_check_trained(&model->document_vectors);
}

void kgp_archive_model(const KgpArchive *archive, KgpModel *model, unsigned sections)
{
    KgpInputs *inputs = &model->inputs;
    if (sections & KGP_GRAPH) {
        KGP_ARCHIVE_LIST(archive, "graph", "triples", inputs->triples);
        kgp_require(kgp_triples_are_sorted(&inputs->triples, kgp_model_entities(model), kgp_model_relations(model)),
                    "triples");
        if (archive->load)
            index_graph(model);
    }
    if (sections & KGP_TEXT) {
        kgp_archive_lexicon(archive, &inputs->lexicon);
        model->method->archive_text(archive, model);
    }
    if (sections & KGP_PREDICTOR) {
        kgp_archive_texts(archive, inputs);
        if (archive->load)
            point_knowledge(model);
        kgp_archive_knowledge(archive, &model->knowledge);
        kgp_archive_rankers(archive, &model->rankers);
        kgp_archive_novelty(archive, &model->novelty);
        if (archive->load)
            kgp_archive_lesson(archive, &model->novelty.lesson);
    }
}

const float *kgp_model_embed(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens)
{
    float *vector = KGP_NEW(pool, float, kgp_padded(model->settings.dimensions));
    if (!model->method->embed(pool, model, tokens, vector))
        return NULL;
    kgp_require(kgp_all_within(vector, model->settings.dimensions, KGP_SANE_BOUND), "word vectors");
    return vector;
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
    model->document_owners = model->inputs.documents.owners.items;
    model->document_vectors = kgp_matrix(model->pool, count, model->settings.dimensions);
    kgp_parallel(model->settings.threads, kgp_blocks(count, DOCUMENTS_AT_ONCE), embed_documents,
                 &(Embedding){model, stage});
}
