#include "pg/base/server.h"

#include "pg/base/query.h"
#include "pg/model/rejections.h"

#define REJECTED                                                                                    \
    "SELECT head, relation, tail FROM @.triple_judgement_store j "                                  \
    "WHERE model = $1 AND NOT accepted AND NOT EXISTS (SELECT FROM @.triple_judgement_store later " \
    "WHERE (later.model, later.triple_key) = (j.model, j.triple_key) AND later.id > j.id)"

static void reject_fact(KgpRejections *rejections, KgpText entity, uint32_t role, KgpText other_key)
{
    KgpPool *pool = rejections->entities.strings.pool;
    uint32_t other = kgp_dictionary_find(&rejections->model->inputs.entities, other_key);
    if (other == KGP_NONE)
        return;
    uint32_t number = kgp_dictionary_add(&rejections->entities, entity);
    if (number == rejections->facts.count)
        KGP_PUSH(pool, rejections->facts, (KgpNumbering){.pool = pool});
    kgp_numbering_add(&rejections->facts.items[number], kgp_pair(role, other));
}

static void read_rejection(void *argument, const KgpValue *row)
{
    KgpRejections *rejections = argument;
    KgpText head = kgp_value_text(row[0]), tail = kgp_value_text(row[2]);
    uint32_t relation = kgp_dictionary_find(&rejections->model->inputs.relations, kgp_value_text(row[1]));
    if (relation == KGP_NONE)
        return;
    reject_fact(rejections, head, kgp_role(relation, KGP_OUT), tail);
    reject_fact(rejections, tail, kgp_role(relation, KGP_IN), head);
}

static KgpRejections read_rejections(KgpPool *pool, const KgpOpenModel *open, KgpQuery query)
{
    KgpRejections rejections = {open->model, kgp_dictionary(pool)};
    kgp_query(query, read_rejection, &rejections);
    return rejections;
}

KgpRejections kgp_rejections_of(KgpPool *pool, const KgpOpenModel *open, KgpValue entity)
{
    return read_rejections(pool, open,
                           (KgpQuery){open->name.workspace, REJECTED " AND (head = $2 OR tail = $2)",
                                      KGP_VALUES(kgp_cstring_value(open->name.name), entity), "ttt"});
}

KgpRejections kgp_all_rejections(KgpPool *pool, const KgpOpenModel *open)
{
    return read_rejections(pool, open,
                           (KgpQuery){open->name.workspace, REJECTED, KGP_VALUES(kgp_cstring_value(open->name.name)),
                                      "ttt", .writes = true});
}

const KgpNumbering *kgp_rejected_facts(const KgpRejections *rejections, KgpText entity)
{
    uint32_t number = kgp_dictionary_find(&rejections->entities, entity);
    return number == KGP_NONE ? NULL : &rejections->facts.items[number];
}
