#include "check.h"
#include "core/embed/links.h"
#include "core/embed/transe.h"
#include "world.h"

TEST(every_loss_and_norm_learns_the_graph)
{
    for (int variant = 0; variant < 4; variant++) {
        KgpModel *model = world_model(pool, random, &kgp_graph_method, 84);
        model->settings.graph = kgp_transe_defaults(variant / 2, variant % 2);
        model->settings.epochs = variant / 2 == KGP_MARGIN ? 600 : 30;
        kgp_model_train(model, NO_STEMMER);
        KgpGraph graph = kgp_graph(pool, &model->inputs.triples, kgp_model_entities(model), 2);
        CHECK(kgp_evaluate_links(pool, &model->space, &model->inputs.triples, &graph, 1, (KgpStage){0, 1})
                  .reciprocal_rank > 0.6);
        CHECK(model->history.items[model->history.count - 1].loss < model->history.items[0].loss);
    }
}

TEST(kade_places_a_new_text_near_its_group)
{
    for (int text_model = KGP_DBOW; text_model <= KGP_DM; text_model++) {
        KgpModel *model = world_model(pool, random, &kgp_kade_method, 240);
        model->settings.text.model = (KgpTextModel)text_model;
        model->settings.text.negatives = text_model == KGP_DM ? 9 : KGP_USUAL_WORD_NEGATIVES;
        kgp_model_train(model, NO_STEMMER);
        int right = 0;
        for (uint32_t i = 0; i < 30; i++)
            right +=
                world_predict(pool, model, world_text(pool, random, i), 1, (KgpRoleFilter){0, KGP_OUT}).facts->other ==
                world_entity(model, "group", i % WORLD_GROUPS);
        CHECK(right >= 20); /* chance is 5 */
    }
}

static void train(void *model)
{
    kgp_model_train(model, NO_STEMMER);
}

TEST(training_can_be_cancelled_or_run_out_of_memory_anywhere)
{
    for (long polls = 1; polls < 30000; polls *= 7) {
        KgpModel *model = world_model(pool, random, &kgp_kade_method, 40);
        model->has_predictor = true;
        polls_until_cancel = polls;
        CHECK(outcome_of(train, model) == CANCELLED);
    }
    KgpModel *model = world_model(pool, random, &kgp_kade_method, 40);
    model->has_predictor = true;
    memory_limit = kgp_pool_bytes(pool) + 500000;
    CHECK(outcome_of(train, model) == KGP_OVER_BUDGET);
}
