/* The method "transe": the graph alone. */
#include "core/embed/transe.h"
#include "core/model/model.h"

static void train(KgpModel *model)
{
    const KgpSettings *settings = &model->settings;
    model->space = kgp_transe_start(model->pool, settings, kgp_model_entities(model), kgp_model_relations(model));
    KgpPass graph = kgp_transe_pass(model->pool, settings, &model->space, &model->inputs.triples);
    for (uint32_t epoch = 1; epoch <= settings->epochs; epoch++)
        kgp_model_run_epoch(model, &graph, epoch, kgp_epoch_stage((KgpStage){0, 1}, epoch, settings->epochs));
}

const KgpMethod kgp_transe_method = {"transe", train};
