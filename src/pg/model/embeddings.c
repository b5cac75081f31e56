/* embed, entity_embedding, embed_facts and similar_entities. */
#include "pg/base/server.h"

#include "core/embed/place.h"
#include "core/model/similar.h"
#include "pg/base/host.h"
#include "pg/base/result.h"
#include "pg/model/arguments.h"
#include "pg/vector/vector.h"

KGP_FUNCTION(kgp_embed)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_TEXT);
    KgpPool *pool = kgp_call_pool();
    const float *vector = kgp_model_embed(pool, open.model, kgp_tokenize(pool, &open, kgp_text_argument(fcinfo, 1)));
    if (!vector)
        PG_RETURN_NULL();
    return kgp_vector_value(vector, open.model->settings.dimensions).datum;
}

KGP_FUNCTION(kgp_entity_embedding)
{
    KgpOpenModel open =
        kgp_open_for_triple(kgp_name_argument(fcinfo, 0, "model"), (KgpTripleKeys){kgp_text_argument(fcinfo, 1)});
    const KgpMatrix *entities = &open.model->space.entities;
    return kgp_vector_value(kgp_row(entities, kgp_entity_argument(fcinfo, 1, &open)), entities->columns).datum;
}

typedef struct Facts {
    KgpOpenModel open;
    KgpPool *pool;
    KgpKeys keys;
} Facts;

static void read_fact(void *argument, const KgpText *row)
{
    Facts *facts = argument;
    uint32_t role = kgp_role(kgp_find_relation(&facts->open, row[1]), kgp_find_direction(row[0]));
    KGP_PUSH(facts->pool, facts->keys, kgp_pair(role, kgp_find_entity(&facts->open, row[2])));
}

KGP_FUNCTION(kgp_embed_facts)
{
    static const KgpColumn columns[] = {
        {"direction", KGP_REQUIRED}, {"relation", KGP_REQUIRED}, {"other", KGP_REQUIRED}, {NULL}};
    Facts facts = {kgp_model_argument(fcinfo, KGP_VECTORS), kgp_call_pool()};
    if (!kgp_read_source((KgpSource){"facts", kgp_text_argument(fcinfo, 1), columns, read_fact, &facts}))
        PG_RETURN_NULL();
    const KgpSpace *space = &facts.open.model->space;
    float *vector = KGP_NEW(facts.pool, float, space->entities.stride);
    kgp_sort_keys(facts.pool, facts.keys.items, facts.keys.count);
    kgp_place_entity(facts.pool, space, facts.keys.items, kgp_unique_keys(facts.keys.items, facts.keys.count), vector);
    return kgp_vector_value(vector, space->entities.columns).datum;
}

KGP_FUNCTION(kgp_similar_entities_to_text)
{
    KgpOpenModel open = kgp_model_argument(fcinfo, KGP_TEXT);
    open = kgp_open_model(open.name, open.model->has_predictor ? KGP_PREDICTOR : KGP_DOCUMENTS);
    KgpPool *pool = kgp_call_pool();
    KgpTopK top = kgp_similar_entities(pool, open.model, kgp_tokenize(pool, &open, kgp_text_argument(fcinfo, 1)),
                                       kgp_limit_argument(fcinfo, 2, "k"));

    KgpResult result = kgp_result_begin(fcinfo);
    for (uint32_t i = 0; i < top.best.count; i++) {
        uint32_t entity = (uint32_t)top.best.items[i].id;
        kgp_result_add(&result,
                       KGP_VALUES(kgp_int_value(i + 1), kgp_entity_value(open.model, entity),
                                  kgp_label_value(open.model, entity), kgp_real_value(top.best.items[i].score)));
    }
    return kgp_result_end(&result);
}
