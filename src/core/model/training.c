/* What each method trains, and in which order. */
#include "core/base/parallel.h"
#include "core/embed/graph_training.h"
#include "core/model/model.h"
#include "core/predict/completion_fit.h"

#define PREDICTOR_EPOCHS 24 /* at most, by default: each of the predictor's folds runs them again */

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

static void train_vectors(KgpModel *model, KgpStage stage)
{
    const KgpSettings *settings = &model->settings;
    /* Embedding the documents at the end costs about half an epoch of text for each pass. */
    double share = settings->epochs / (settings->epochs + kgp_text_share(&model->inputs) * settings->text.passes / 2);
    KgpCourse course = {settings,        &model->inputs, &model->graph,    kgp_substage(stage, 0, share),
                        &model->history, model->earlier, model->validation};
    model->method->train(model->pool, &course, &model->space, &model->word_model);
    if (!model->method->embed)
        return;
    model->document_owners = model->inputs.documents.owners.items;
    model->document_vectors = kgp_embed_corpus(model->pool, model->method, &model->word_model, &model->inputs.corpus,
                                               settings->threads, kgp_substage(stage, share, 1));
}

static void fit_relations(void *argument, const KgpFold *fold, KgpStage stage)
{
    KgpModel *model = argument;
    model->classifiers.relations = kgp_fit_fold_relations(model->pool, model->method, fold, &model->inputs,
                                                          &model->graph, model->settings.threads, stage);
}

/* The folds come first, so that their memory is free again before the final model takes its own. */
static void train_with_predictor(KgpModel *model)
{
    KgpFitted fitted = kgp_fit_rankers(model->pool, &model->inputs, &model->graph, &model->settings,
                                       (KgpFoldUser){fit_relations, model}, (KgpStage){0, 0.78});
    model->rankers = fitted.rankers;
    model->guide = fitted.guide;
    model->completer = fitted.completer;
    model->held_out = fitted.held_out;
    model->matcher = kgp_fit_matcher(model->pool, &model->inputs, &model->settings, (KgpStage){0.78, 0.85});
    train_vectors(model, (KgpStage){0.85, 0.95});
    kgp_knowledge_build(model->pool, &model->knowledge, &model->settings, (KgpStage){0.95, 1});
}

static void train_with_completer(KgpModel *model)
{
    model->completer = kgp_fit_graph_completer(model->pool, &model->inputs, &model->graph, &model->settings,
                                               model->method->train, (KgpStage){0, 0.25});
    train_vectors(model, (KgpStage){0.25, 1});
    kgp_knowledge_of_graph(model->pool, &model->knowledge);
}

void kgp_model_prepare(KgpModel *model, KgpStemmer stemmer)
{
    KgpSettings *settings = &model->settings;
    double vectors = (double)kgp_model_entities(model) + (double)model->inputs.documents.owners.count;
    kgp_pool_expect(model->pool, vectors * kgp_padded(settings->dimensions) * sizeof(float));
    kgp_inputs_finish(&model->inputs, stemmer);
    if (settings->epochs == 0)
        settings->epochs = KGP_MIN(kgp_default_epochs(&settings->graph, model->inputs.triples.count),
                                   model->has_predictor ? PREDICTOR_EPOCHS : UINT32_MAX);
    choose_main_labels(model);
    if (model->has_predictor)
        kgp_inputs_read_names(&model->inputs, stemmer);
}

static void train(void *argument)
{
    KgpModel *model = argument;
    const KgpSettings *settings = &model->settings;
    kgp_model_index_graph(model);
    model->held_out = (KgpHeldOut){0, {NAN, NAN}, {NAN, NAN}};
    if (model->has_predictor) {
        train_with_predictor(model);
    } else if (model->has_completer) {
        train_with_completer(model);
    } else if (model->method->embed) {
        model->classifiers = kgp_fit_classifiers(model->pool, model->method,
                                                 &(KgpCourse){settings, &model->inputs, &model->graph, {0, 0.45}});
        train_vectors(model, (KgpStage){0.45, 1});
    } else {
        train_vectors(model, (KgpStage){0, 1});
    }
    model->lessons.classifiers = model->classifiers;
    kgp_check_trained(&model->document_vectors);
}

void kgp_model_train(KgpModel *model)
{
    kgp_keep_threads(train, model);
}
