#include "pg/base/server.h"

#include "pg/model/arguments.h"
#include "pg/model/truths.h"

void kgp_visit_facts(void *visitor, const KgpText *triple)
{
    const KgpFactVisitor *to = visitor;
    const uint32_t relation = kgp_dictionary_find(&to->known->relations, triple[1]);
    for (int direction = KGP_OUT; direction <= KGP_IN && relation != KGP_NONE; direction++) {
        const uint32_t other = kgp_dictionary_find(&to->known->entities, triple[direction == KGP_OUT ? 2 : 0]);
        if (other != KGP_NONE)
            to->visit(to->context, triple[direction == KGP_OUT ? 0 : 2],
                      kgp_pair(kgp_role(relation, direction), other));
    }
}

void kgp_visit_stored_facts(void *visitor, const KgpValue *triple)
{
    kgp_visit_facts(visitor,
                    (KgpText[]){kgp_value_text(triple[0]), kgp_value_text(triple[1]), kgp_value_text(triple[2])});
}

typedef struct Truths {
    const KgpDictionary *entities;
    KgpNumbering *facts;
} Truths;

static void add_fact(void *context, KgpText key, uint64_t fact)
{
    const Truths *truths = context;
    uint32_t entity = kgp_dictionary_find(truths->entities, key);
    if (entity != KGP_NONE)
        kgp_numbering_add(&truths->facts[entity], fact);
}

static Truths no_truths(KgpPool *pool, const KgpDictionary *entities)
{
    Truths truths = {entities, KGP_NEW(pool, KgpNumbering, kgp_dictionary_count(entities))};
    for (uint32_t entity = 0; entity < kgp_dictionary_count(entities); entity++)
        truths.facts[entity].pool = pool;
    return truths;
}

KgpNumbering *kgp_read_truths(KgpPool *pool, const KgpModel *model, const KgpDictionary *entities, const char *argument,
                              KgpText source)
{
    Truths truths = no_truths(pool, entities);
    kgp_read_source((KgpSource){argument, source, kgp_triple_columns, kgp_visit_facts,
                                &(KgpFactVisitor){&model->inputs, add_fact, &truths}});
    return truths.facts;
}

KgpNumbering *kgp_query_truths(KgpPool *pool, const KgpModel *model, const KgpDictionary *entities, KgpQuery query)
{
    Truths truths = no_truths(pool, entities);
    kgp_query(query, kgp_visit_stored_facts, &(KgpFactVisitor){&model->inputs, add_fact, &truths});
    return truths.facts;
}
