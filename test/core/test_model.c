#include "check.h"
#include "core/embed/bilinear.h"
#include "core/embed/links.h"
#include "core/embed/place.h"
#include "core/embed/starspace.h"
#include "core/embed/transe.h"
#include "core/model/update.h"
#include "world.h"

static double link_rank(KgpPool *pool, const KgpModel *model)
{
    KgpGraph graph = kgp_graph(pool, &model->inputs.triples, kgp_model_entities(model), 2);
    return kgp_evaluate_links(pool, &model->space, &model->inputs.triples, &graph, 1, (KgpStage){0, 1}).reciprocal_rank;
}

TEST(every_loss_and_norm_learns_the_graph)
{
    for (int variant = 0; variant < 4; variant++) {
        KgpModel *model = world_model(pool, random, &kgp_graph_method, 84);
        model->settings.graph = kgp_transe_defaults(variant / 2, variant % 2);
        model->settings.epochs = variant / 2 == KGP_MARGIN ? 600 : 30;
        world_train(model);
        CHECK(link_rank(pool, model) > 0.6);
        CHECK(model->history.items[model->history.count - 1].loss < model->history.items[0].loss);
    }
}

TEST(kade_places_a_new_text_near_its_group)
{
    for (int text_model = KGP_DBOW; text_model <= KGP_DM; text_model++) {
        KgpModel *model = world_model(pool, random, &kgp_kade_method, 240);
        model->settings.text.model = (KgpTextModel)text_model;
        model->settings.text.negatives = text_model == KGP_DM ? 9 : KGP_USUAL_WORD_NEGATIVES;
        world_train(model);
        int right = 0;
        for (uint32_t i = 0; i < 30; i++)
            right += world_predict(pool, model, world_text(pool, random, i), 1, (KgpRoleFilter){0, KGP_OUT})
                         .facts.items->other == world_entity(model, "group", i % WORLD_GROUPS);
        CHECK(right >= 20); /* chance is 5 */
    }
}

TEST(complex_learns_the_graph_in_any_dimensions_and_places_an_entity)
{
    for (uint32_t dimensions = 15; dimensions < 40; dimensions += 19) {
        KgpModel *model = world_model(pool, random, &kgp_graph_method, 126);
        model->settings.graph = kgp_complex_defaults();
        model->settings.graph.negatives = dimensions == 15 ? 32 : 1000; /* a sample, and then all */
        model->settings.dimensions = dimensions;
        model->settings.epochs = 12;
        world_train(model);
        CHECK(link_rank(pool, model) > 0.9);

        const uint32_t maker = world_entity(model, "maker", 4);
        const uint64_t facts[] = {kgp_pair(0, world_entity(model, "group", 1)), kgp_pair(3, maker)};
        float placed[48], query[48];
        kgp_place_entity(pool, &model->space, facts, 2, placed);
        kgp_space_query(&model->space, placed, 3, query);
        for (uint32_t other = 0; other < kgp_model_entities(model); other++)
            CHECK(kgp_space_loss(&model->space, query, other) >= kgp_space_loss(&model->space, query, maker));
    }
}

TEST(starspace_places_a_new_text_near_its_group)
{
    for (int variant = 0; variant < 4; variant++) {
        KgpModel *model = world_model(pool, random, &kgp_starspace_method, 120);
        model->settings.graph = kgp_starspace_defaults(variant / 2, variant % 2 ? KGP_DOT : KGP_COSINE);
        model->settings.text = kgp_starspace_text_defaults();
        model->settings.epochs = 30;
        world_train(model);
        int right = 0;
        for (uint32_t i = 0; i < 30; i++)
            right += world_predict(pool, model, world_text(pool, random, i), 1, (KgpRoleFilter){0, KGP_OUT})
                         .facts.items->other == world_entity(model, "group", i % WORLD_GROUPS);
        CHECK(right >= 20); /* chance is 5 */
    }
}

TEST(training_can_be_cancelled_or_run_out_of_memory_anywhere)
{
    for (long polls = 1; polls < 30000; polls *= 7) {
        KgpModel *model = world_model(pool, random, &kgp_kade_method, 40);
        model->has_predictor = true;
        polls_until_cancel = polls;
        CHECK(outcome_of(world_train, model) == CANCELLED);
    }
    KgpModel *model = world_model(pool, random, &kgp_kade_method, 40);
    model->has_predictor = true;
    memory_limit = kgp_pool_bytes(pool) + 500000;
    CHECK(outcome_of(world_train, model) == KGP_OVER_BUDGET);
}

/* Placed by their facts alone, new entities lie in the middle of their kind and come first for every query of it. */
TEST(new_entities_do_not_crowd_out_the_known_ones)
{
    enum { GROUPS = 40, KNOWN = 400, LATE = 80 };
    for (int complex = 0; complex < 2; complex++) {
        KgpModel *model = world_model(pool, random, &kgp_graph_method, 0);
        KgpInputs late = kgp_inputs(pool), none = kgp_inputs(pool);
        for (uint32_t i = 0; i < KNOWN + LATE; i++)
            for (int link = 0; link < 3; link++)
                kgp_inputs_add_triple(i < KNOWN ? &model->inputs : &late, world_key(pool, "item", i), kgp_text("in"),
                                      world_key(pool, "group", kgp_random_below(random, GROUPS)));
        model->settings.graph = complex ? kgp_complex_defaults() : model->settings.graph;
        kgp_model_prepare(model, NO_STEMMER);
        kgp_model_train(model);
        KgpTriples known = {
            kgp_duplicate(pool, model->inputs.triples.items, model->inputs.triples.count, sizeof(KgpTriple)),
            model->inputs.triples.count};
        const double before =
            kgp_evaluate_links(pool, &model->space, &known, &model->graph, 1, (KgpStage){0, 1}).reciprocal_rank;
        KgpUpdate update = kgp_model_update(pool, model, &(KgpNews){&late, &none}, NO_STEMMER, 2);
        CHECK(kgp_evaluate_links(pool, &model->space, &known, &model->graph, 1, (KgpStage){0, 1}).reciprocal_rank >
              0.9 * before);
        CHECK(kgp_evaluate_links(pool, &model->space, &update.change.flips, &model->graph, 1, (KgpStage){0, 1})
                  .reciprocal_rank > 0.6 * before);
    }
}
