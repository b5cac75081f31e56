#include "check.h"
#include "core/model/update.h"
#include "shelf.h"
#include "world.h"

typedef struct Stored {
    const KgpModel *original;
    Shelf trained, changes;
    KgpText text;
    KgpCase predicted, completed; /* by the last copy */
    bool follows;                 /* the next copy is loaded before it gets the changes; they take turns */
} Stored;

static KgpCase complete(KgpPool *pool, const KgpModel *model, uint32_t entity)
{
    KgpCase item = {.request = {30, KGP_ALL_ROLES}, NAN, .completes = true, entity};
    kgp_model_predict(pool, model, &item, 1, 1);
    return item;
}

static void reload(void *argument, KgpPool *pool)
{
    Stored *stored = argument;
    const KgpModel *original = stored->original;
    KgpModel model = {pool,
                      original->method,
                      original->settings,
                      kgp_inputs(pool),
                      original->labels,
                      original->space,
                      .has_predictor = true,
                      .has_completer = true};
    model.inputs.entities = original->inputs.entities;
    model.inputs.relations = original->inputs.relations;
    const KgpArchive trained = loading_from(&stored->trained, pool), changes = loading_from(&stored->changes, pool);
    kgp_load_model(&trained, stored->follows ? NULL : &changes, &model, kgp_stored_sections(&model));
    if (stored->follows)
        kgp_load_change(&changes, &model, kgp_stored_sections(&model));
    stored->follows ^= true;
    stored->predicted = world_predict(pool, &model, stored->text, 30, KGP_ALL_ROLES);
    stored->completed = complete(pool, &model, kgp_model_entities(&model) - 1);
}

static void check_same(KgpCase a, KgpCase b)
{
    CHECK(a.facts.count == b.facts.count && a.facts.count > 0 && a.verdict.probability == b.verdict.probability);
    for (size_t i = 0; i < a.facts.count; i++)
        CHECK(a.facts.items[i].probability == b.facts.items[i].probability &&
              a.facts.items[i].other == b.facts.items[i].other &&
              kgp_text_compare(a.facts.items[i].evidence, b.facts.items[i].evidence) == 0);
}

static void check_reloading(KgpPool *pool, Stored *stored)
{
    const KgpModel *model = stored->original;
    reload(stored, pool);
    check_same(stored->predicted, world_predict(pool, model, stored->text, 30, KGP_ALL_ROLES));
    check_same(stored->completed, complete(pool, model, kgp_model_entities(model) - 1));
}

static KgpNews make_news(KgpPool *pool, KgpText text)
{
    KgpInputs *given = KGP_NEW(pool, KgpInputs, 1), *removed = KGP_NEW(pool, KgpInputs, 1);
    *given = kgp_inputs(pool);
    *removed = kgp_inputs(pool);
    kgp_inputs_add_triple(given, kgp_text("maker2"), kgp_text("made"), kgp_text("novel"));
    kgp_inputs_add_triple(given, kgp_text("novel"), kgp_text("cites"), kgp_text("item3"));
    kgp_inputs_add_document(given, kgp_text("novel"), text, kgp_text(""));
    kgp_inputs_add_document(given, kgp_text("item3"), kgp_text("word31 and a quokka"), kgp_text(""));
    kgp_inputs_add_document(given, (KgpText){NULL}, kgp_text("a stray marmot"), kgp_text(""));
    kgp_inputs_add_label(given, kgp_text("item4"), kgp_text("Word30, the first"));
    kgp_inputs_add_triple(removed, kgp_text("item5"), kgp_text("group"), kgp_text("group5"));
    return (KgpNews){given, removed};
}

/* One trained model serves all these checks, since training is the slow part. */
TEST(the_predictor_is_right_survives_storage_and_updates_and_withstands_damage)
{
    KgpModel *model = world_model(pool, random, &kgp_kade_method, 60);
    model->has_predictor = model->has_completer = true;
    model->settings.epochs = 2;
    world_train(model);
    Stored stored = {model, empty_shelf(pool), empty_shelf(pool), world_text(pool, random, 9)};
    KgpCase expected = world_predict(pool, model, stored.text, 30, KGP_ALL_ROLES);
    uint32_t group = world_entity(model, "group", 3), maker = world_entity(model, "maker", 2);
    CHECK(expected.facts.items[0].other + expected.facts.items[1].other == group + maker &&
          expected.facts.items[2].probability < 0.5F);
    KgpArchive archive = saving_to(&stored.trained);
    kgp_archive_model(&archive, model, kgp_stored_sections(model));
    check_reloading(pool, &stored);

    KgpNews news = make_news(pool, stored.text);
    KgpUpdate update = kgp_model_update(pool, model, &news, NO_STEMMER, 2);
    CHECK(update.added_triples == 2 && update.removed_triples == 1 && update.documents.owners.count == 3);
    const uint32_t novel = kgp_model_entities(model) - 1;
    KgpVerdict verdict = world_predict(pool, model, stored.text, 1, KGP_ALL_ROLES).verdict;
    CHECK(verdict.match == novel && verdict.probability == 0);
    CHECK(complete(pool, model, novel).facts.items->other == group);
    archive = saving_to(&stored.changes);
    archive.pool = pool;
    kgp_save_change(&archive, model, &update.change);
    check_reloading(pool, &stored);
    check_reloading(pool, &stored);
    news = make_news(pool, stored.text);
    update = kgp_model_update(pool, model, &news, NO_STEMMER, 2);
    CHECK(kgp_update_is_empty(&update));

    CHECK(count_refusals(&stored.trained, random, 400, reload, &stored) > 40);
    CHECK(count_refusals(&stored.changes, random, 150, reload, &stored) > 15);
}
