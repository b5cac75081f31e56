/* Stores the passages of pairs, so that the views and a second cal_next can show them without the features. */
#ifndef KGP_EVIDENCE_H
#define KGP_EVIDENCE_H

#include "pg/review/session.h"

/* weights may be NULL. A pair that has passages from this edition of the documents keeps them. */
void kgp_store_evidence(const KgpSession *session, const KgpItems *items, const KgpIds *pairs, const float *weights,
                        KgpPool *scratch);

#endif
