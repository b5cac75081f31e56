/*
 * A relation review's copy of a model's triples: those that touch an entity which its documents mention. The session
 * never looks at the model again, so replacing or dropping that changes no ranking.
 */
#ifndef KGP_HEAD_START_H
#define KGP_HEAD_START_H

#include "pg/review/session.h"

/* An unknown model, or one without the relation, is an error. Call it before long work, and the next after. */
void kgp_check_head_start(const KgpSession *session, KgpName model);
void kgp_copy_head_start(const KgpSession *session, KgpName model, KgpPool *pool); /* replaces an earlier copy */

KgpBackground *kgp_load_background(const KgpSession *session, KgpPool *pool); /* NULL without a copy */
/* The keys of the copy's pairs in the reviewed relation, whether or not they share a document. */
KgpDictionary kgp_load_known_pairs(const KgpSession *session, KgpPool *pool);

#endif
