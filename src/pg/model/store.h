/*
 * Writes models to a workspace's tables and removes them. Training makes a part, at revision 0. An update appends rows
 * with the next revision to it, and changes none, so the parts and a revision name a version for as long as the parts
 * are kept. What examples taught is a second part.
 */
#ifndef KGP_STORE_H
#define KGP_STORE_H

#include "core/model/update.h"
#include "pg/model/arrays.h"
#include "pg/model/load.h"

/* A model's name is locked apart for each of these, so that training holds up neither proposing nor judging. */
#define KGP_MODEL_TABLE "model_store"
#define KGP_PROPOSAL_TABLE "proposal_store"
#define KGP_JUDGEMENT_TABLE "triple_judgement_store"

/* Locks the name, and says whether the latest committed state has such a model. The workspace exists. */
bool kgp_lock_model(KgpName name);
/* Makes the workspace if need be, locks the name, and unless it may be replaced refuses one that is taken. */
void kgp_claim_model(KgpName name, bool replace);
/* Pushes a snapshot that has the model's latest version, whose parts nobody can delete until the transaction ends. */
void kgp_hold_parts(KgpName name);

/* These need the lock on the name. */
void kgp_store_model(KgpName name, KgpModel *model, const char *method, KgpValue options, double started);
void kgp_store_lessons(KgpName name, KgpLessons *lessons); /* in a new version, as a part after the first */
void kgp_store_update(KgpName name, const KgpDraft *draft, KgpUpdate *update, KgpValue version, double started);
void kgp_delete_model(KgpName name);

/* The columns added_entities, added_relations, added_triples, removed_triples, added_documents, added_labels and
 * added_words. */
#define KGP_UPDATE_VALUES(model, update)                                                                      \
    kgp_int_value(kgp_model_entities(model) - (update)->change.before.entities),                              \
        kgp_int_value(kgp_model_relations(model) - (update)->change.before.relations),                        \
        kgp_bigint_value((int64)(update)->added_triples), kgp_bigint_value((int64)(update)->removed_triples), \
        kgp_int_value((int64)(update)->documents.owners.count), kgp_int_value((int64)(update)->added_labels), \
        kgp_int_value(kgp_model_extent(model).words - (update)->change.before.words)

#endif
