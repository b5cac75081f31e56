/* The facts that some triples give to entities which the model does not have. */
#ifndef KGP_TRUTHS_H
#define KGP_TRUTHS_H

#include "core/model/model.h"
#include "pg/base/query.h"

/* Gets each end of a triple with its fact, where the model has the relation and the other end. */
typedef struct KgpFactVisitor {
    const KgpInputs *known;
    void (*visit)(void *context, KgpText entity, uint64_t fact);
    void *context;
} KgpFactVisitor;

/* Readers of rows of head, relation and tail, for a source and for a query. */
void kgp_visit_facts(void *visitor, const KgpText *triple);
void kgp_visit_stored_facts(void *visitor, const KgpValue *triple);

/*
 * For each of the entities, its distinct facts as kgp_pair(role, other). A triple is passed over if the model lacks its
 * relation or its other end.
 */
KgpNumbering *kgp_read_truths(KgpPool *pool, const KgpModel *model, const KgpDictionary *entities, const char *argument,
                              KgpText source);
/* The same from a query of ours that returns head, relation and tail. */
KgpNumbering *kgp_query_truths(KgpPool *pool, const KgpModel *model, const KgpDictionary *entities, KgpQuery query);

#endif
