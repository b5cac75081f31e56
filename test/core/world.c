#include "world.h"

#include <stdio.h>

#include "core/embed/transe.h"

KgpText world_key(KgpPool *pool, const char *kind, uint32_t number)
{
    char *text = KGP_NEW(pool, char, 32);
    snprintf(text, 32, "%s%u", kind, number);
    return kgp_text(text);
}

KgpText world_text(KgpPool *pool, KgpRandom *random, uint32_t item)
{
    KgpBytes text = {0};
    for (int i = 0; i < 12; i++) {
        KgpText word = i == 11 ? world_key(pool, "maker", item % 7)
                       : i % 2 ? world_key(pool, "filler", kgp_random_below(random, 300))
                               : world_key(pool, "word", item % WORLD_GROUPS * 10 + kgp_random_below(random, 5));
        kgp_append(pool, &text, word.bytes, word.length);
        kgp_append(pool, &text, i == 5 ? ". " : "  ", 2);
    }
    return (KgpText){text.items, text.count};
}

KgpModel *world_model(KgpPool *pool, KgpRandom *random, const KgpMethod *method, uint32_t items)
{
    KgpModel *model = KGP_NEW(pool, KgpModel, 1);
    KgpSettings settings = {
        20, 20, kgp_random_bits(random), 2, kgp_transe_defaults(KGP_SOFTMAX, KGP_L2), kgp_par2vec_defaults()};
    *model = (KgpModel){pool, method, settings, kgp_inputs(pool)};
    for (uint32_t i = 0; i < items; i++) {
        KgpText item = world_key(pool, "item", i);
        kgp_inputs_add_triple(&model->inputs, item, kgp_text("group"), world_key(pool, "group", i % WORLD_GROUPS));
        kgp_inputs_add_triple(&model->inputs, world_key(pool, "maker", i % 7), kgp_text("made"), item);
        kgp_inputs_add_document(&model->inputs, item, world_text(pool, random, i), item);
    }
    return model;
}

void world_train(void *model)
{
    kgp_model_prepare(model, NO_STEMMER);
    kgp_model_train(model);
}

uint32_t world_entity(const KgpModel *model, const char *kind, uint32_t number)
{
    return kgp_dictionary_find(&model->inputs.entities, world_key(model->pool, kind, number));
}

KgpCase world_predict(KgpPool *pool, const KgpModel *model, KgpText text, size_t k, KgpRoleFilter filter)
{
    KgpSparse tokens = kgp_sparse(pool);
    kgp_lexicon_read(&model->inputs.lexicon, NO_STEMMER, text, &tokens);
    KgpSparseRow row = kgp_sparse_row(&tokens, 0);
    KgpCase item = {{row, {row.ids, .count = 1}}, text, {k, filter}, model->has_predictor ? 0 : NAN};
    kgp_model_predict(pool, model, &item, 1, 1);
    return item;
}
