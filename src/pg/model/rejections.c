#include "pg/base/server.h"

#include "pg/model/rejections.h"
#include "pg/model/truths.h"

#define REJECTED                                                                                    \
    "SELECT head, relation, tail FROM @.triple_judgement_store j "                                  \
    "WHERE model = $1 AND NOT accepted AND NOT EXISTS (SELECT FROM @.triple_judgement_store later " \
    "WHERE (later.model, later.triple_key) = (j.model, j.triple_key) AND later.id > j.id)"

static void reject_fact(void *context, KgpText entity, uint64_t fact)
{
    KgpRejections *rejections = context;
    KgpPool *pool = rejections->entities.strings.pool;
    uint32_t number = kgp_dictionary_add(&rejections->entities, entity);
    if (number == rejections->facts.count)
        KGP_PUSH(pool, rejections->facts, (KgpNumbering){.pool = pool});
    kgp_numbering_add(&rejections->facts.items[number], fact);
}

static KgpRejections read_rejections(KgpPool *pool, const KgpOpenModel *open, KgpQuery query)
{
    KgpRejections rejections = {kgp_dictionary(pool)};
    kgp_query(query, kgp_visit_stored_facts, &(KgpFactVisitor){&open->model->inputs, reject_fact, &rejections});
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
