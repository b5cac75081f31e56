#include "pg/base/server.h"

#include "pg/model/arguments.h"
#include "pg/model/truths.h"

typedef struct Truths {
    const KgpInputs *known;
    const KgpDictionary *entities;
    KgpNumbering *facts;
} Truths;

static void add_fact(const Truths *truths, KgpText entity_key, uint32_t role, KgpText other_key)
{
    uint32_t entity = kgp_dictionary_find(truths->entities, entity_key);
    uint32_t other = entity == KGP_NONE ? KGP_NONE : kgp_dictionary_find(&truths->known->entities, other_key);
    if (other != KGP_NONE)
        kgp_numbering_add(&truths->facts[entity], kgp_pair(role, other));
}

static void read_triple(void *argument, const KgpText *row)
{
    const Truths *truths = argument;
    uint32_t relation = kgp_dictionary_find(&truths->known->relations, row[1]);
    if (relation == KGP_NONE)
        return;
    add_fact(truths, row[0], kgp_role(relation, KGP_OUT), row[2]);
    add_fact(truths, row[2], kgp_role(relation, KGP_IN), row[0]);
}

static void read_stored(void *truths, const KgpValue *row)
{
    read_triple(truths, (KgpText[]){kgp_value_text(row[0]), kgp_value_text(row[1]), kgp_value_text(row[2])});
}

static Truths no_truths(KgpPool *pool, const KgpModel *model, const KgpDictionary *entities)
{
    Truths truths = {&model->inputs, entities, KGP_NEW(pool, KgpNumbering, kgp_dictionary_count(entities))};
    for (uint32_t entity = 0; entity < kgp_dictionary_count(entities); entity++)
        truths.facts[entity].pool = pool;
    return truths;
}

KgpNumbering *kgp_read_truths(KgpPool *pool, const KgpModel *model, const KgpDictionary *entities, const char *argument,
                              KgpText source)
{
    Truths truths = no_truths(pool, model, entities);
    kgp_read_source((KgpSource){argument, source, kgp_triple_columns, read_triple, &truths});
    return truths.facts;
}

KgpNumbering *kgp_query_truths(KgpPool *pool, const KgpModel *model, const KgpDictionary *entities, KgpQuery query)
{
    Truths truths = no_truths(pool, model, entities);
    kgp_query(query, read_stored, &truths);
    return truths.facts;
}
