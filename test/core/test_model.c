#include "check.h"
#include "core/embed/links.h"
#include "core/embed/transe.h"
#include "core/model/prediction.h"
#include "world.h"

#define NO_STEMMER ((KgpStemmer){NULL})

static KgpCase predict(KgpPool *pool, const KgpModel *model, KgpText text, size_t k, KgpRoleFilter filter)
{
    KgpSparse tokens = kgp_sparse(pool);
    kgp_lexicon_read(&model->inputs.lexicon, NO_STEMMER, text, &tokens);
    KgpSparseRow row = kgp_sparse_row(&tokens, 0);
    KgpCase item = {{row, {row.ids, .count = 1}}, text, {k, filter}, model->has_predictor ? 0 : NAN};
    kgp_model_predict(pool, model, &item, 1, 1);
    return item;
}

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
            right += predict(pool, model, world_text(pool, random, i), 1, (KgpRoleFilter){0, KGP_OUT}).facts->other ==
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

typedef struct Shelf {
    KgpDictionary names;
    KgpStrings arrays;
    const KgpModel *trained;
    KgpText text;
    KgpPool *pool; /* for one reloading */
    KgpCase result;
} Shelf;

static void save(void *store, const char *name, KgpText bytes)
{
    Shelf *shelf = store;
    CHECK(kgp_dictionary_add(&shelf->names, kgp_text(name)) == kgp_strings_add(&shelf->arrays, bytes));
}

static KgpBytes load(void *store, const char *name, KgpPool *pool)
{
    const Shelf *shelf = store;
    uint32_t id = kgp_dictionary_find(&shelf->names, kgp_text(name));
    KgpText bytes = id == KGP_NONE ? kgp_text("") : kgp_strings_at(&shelf->arrays, id);
    return (KgpBytes){kgp_duplicate(pool, bytes.bytes, bytes.length, 1), bytes.length, bytes.length};
}

static void reload_and_predict(void *argument)
{
    Shelf *shelf = argument;
    const KgpModel *trained = shelf->trained;
    KgpModel model = {shelf->pool,     trained->method, trained->settings,    kgp_inputs(shelf->pool),
                      trained->labels, trained->space,  .has_predictor = true};
    model.inputs.entities = trained->inputs.entities;
    model.inputs.relations = trained->inputs.relations;
    kgp_archive_model(&(KgpArchive){shelf->pool, NULL, load, shelf}, &model, KGP_GRAPH | KGP_TEXT | KGP_PREDICTOR);
    shelf->result = predict(shelf->pool, &model, shelf->text, 30, KGP_ALL_ROLES);
}

/* One trained model serves three checks, since training is the slow part. */
TEST(the_predictor_is_right_survives_storage_and_withstands_damage)
{
    KgpModel *model = world_model(pool, random, &kgp_kade_method, 60);
    model->has_predictor = true;
    model->settings.epochs = 2;
    kgp_model_train(model, NO_STEMMER);
    Shelf shelf = {kgp_dictionary(pool), {pool}, model, world_text(pool, random, 9), pool};
    KgpCase expected = predict(pool, model, shelf.text, 30, KGP_ALL_ROLES);
    uint32_t group = world_entity(model, "group", 3), maker = world_entity(model, "maker", 2);
    CHECK(expected.facts[0].other + expected.facts[1].other == group + maker && expected.facts[2].probability < 0.5F);

    kgp_archive_model(&(KgpArchive){.save = save, .store = &shelf}, model, KGP_GRAPH | KGP_TEXT | KGP_PREDICTOR);
    reload_and_predict(&shelf);
    CHECK(shelf.result.count == expected.count && shelf.result.verdict.probability == expected.verdict.probability);
    for (size_t i = 0; i < expected.count; i++)
        CHECK(shelf.result.facts[i].probability == expected.facts[i].probability &&
              kgp_text_compare(shelf.result.facts[i].evidence, expected.facts[i].evidence) == 0);

    int refused = 0;
    for (uint32_t round = 0; round < 500; round++) {
        KgpText array = kgp_strings_at(&shelf.arrays, round % kgp_strings_count(&shelf.arrays));
        if (array.length == 0)
            continue;
        char *byte = (char *)array.bytes + kgp_random_below(random, (uint32_t)array.length), before = *byte;
        *byte = (char)(round % 3 ? before ^ (1 << kgp_random_below(random, 8)) : (int)kgp_random_below(random, 256));
        shelf.pool = kgp_pool_create(pool);
        int outcome = outcome_of(reload_and_predict, &shelf);
        CHECK(outcome == NO_FAILURE || outcome == KGP_DAMAGED);
        refused += outcome == KGP_DAMAGED;
        kgp_pool_destroy(shelf.pool);
        *byte = before;
    }
    CHECK(refused > 50);
}
