/*
 * What an update changes, in the form in which it is stored and applied.
 *
 * Ids never change: new entities, relations, words and features take the next numbers. A change holds results, such as
 * tokens and weights, so applying it computes nothing, and every connection arrives at the same model. Each stored
 * array is a log. Joined in order, those of many updates read as one change, which is applied in one pass.
 *
 * The vectors of entities, relations and documents are not here. They are stored in rows.
 */
#ifndef KGP_CHANGE_H
#define KGP_CHANGE_H

#include "core/graph/row_log.h"
#include "core/model/model.h"

/* How much a model holds. */
typedef struct KgpExtent {
    uint32_t entities, relations, words, terms;
    size_t features, digests;
} KgpExtent;

typedef struct KgpChange {
    KgpExtent before;           /* what lies past it in the model is new */
    KgpTriples flips;           /* sorted */
    KgpRowLog documents, names; /* tokens */
    KgpRowLog vectors;          /* of the text index */
    KgpRecounts mentions;       /* for the rates of what a mention means */
} KgpChange;

KgpExtent kgp_model_extent(const KgpModel *model);

/* These apply a change's parts to a model that has its keys and its words already. The pool lends scratch space. */
void kgp_apply_flips(KgpModel *model, const KgpTriples *flips);
void kgp_apply_texts(KgpPool *pool, KgpModel *model, const KgpChange *change);

/* For both, the archive's pool only lends scratch space. */
void kgp_save_change(const KgpArchive *archive, KgpModel *model, KgpChange *change); /* one that the model has had */
void kgp_load_change(const KgpArchive *archive, KgpModel *model, unsigned sections); /* and applies it to those */

#endif
