/* Adds rows to proposal_store. */
#ifndef KGP_PROPOSALS_H
#define KGP_PROPOSALS_H

#include "core/model/prediction.h"
#include "pg/base/query.h"
#include "pg/model/load.h"

/* What some facts are about, and where they come from. */
typedef struct KgpProposer {
    KgpText doc_id, entity, label;
    float confidence; /* multiplies each probability */
} KgpProposer;

/* key_function is the name of the SQL function that turns a doc_id into its doc_key. End with kgp_insert_end. */
KgpInserter kgp_begin_proposals(const KgpOpenModel *open, const char *key_function);
void kgp_add_proposals(KgpInserter *rows, const KgpModel *model, KgpProposer proposer, KgpPredictions facts);

#endif
