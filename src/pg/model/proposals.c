#include "pg/base/server.h"

#include "pg/model/arguments.h"
#include "pg/model/proposals.h"

KgpInserter kgp_begin_proposals(const KgpOpenModel *open, const char *key_function)
{
    return kgp_insert_begin(
        open->name.workspace,
        psprintf("INSERT INTO @.proposal_store SELECT $1, %s(doc_id), kgpredict._key(head, relation, tail), * "
                 "FROM unnest($2, $3, $4, $5, $6, $7, $8, $9, $10) AS g (doc_id, head, relation, tail) "
                 "ON CONFLICT DO NOTHING",
                 key_function),
        KGP_VALUES(kgp_cstring_value(open->name.name)));
}

void kgp_add_proposals(KgpInserter *rows, const KgpModel *model, KgpProposer proposer, KgpPredictions facts)
{
    for (size_t i = 0; i < facts.count; i++) {
        const KgpPredicted fact = facts.items[i];
        const KgpValue keys[] = {
            KGP_END_VALUES(fact.role, kgp_text_value(proposer.entity), kgp_entity_value(model, fact.other))};
        kgp_insert(rows,
                   KGP_VALUES(kgp_text_value(proposer.doc_id), keys[0], kgp_relation_value(model, fact.role), keys[1],
                              KGP_END_VALUES(fact.role, kgp_optional_text_value(proposer.label),
                                             kgp_label_value(model, fact.other)),
                              kgp_int_value((int64)i + 1), kgp_real_value(fact.probability * proposer.confidence),
                              kgp_text_value(fact.evidence)));
    }
}
