/* The triples whose latest judgement is a rejection, as the facts that each of their ends must not be given. */
#ifndef KGP_REJECTIONS_H
#define KGP_REJECTIONS_H

#include "pg/model/load.h"

typedef struct KgpRejections {
    KgpDictionary entities; /* known or new */
    KGP_LIST(KgpNumbering) facts;
} KgpRejections;

/* One entity's, as the statement's snapshot has them. */
KgpRejections kgp_rejections_of(KgpPool *pool, const KgpOpenModel *open, KgpValue entity);
KgpRejections kgp_all_rejections(KgpPool *pool, const KgpOpenModel *open); /* for a writer: the latest committed */
const KgpNumbering *kgp_rejected_facts(const KgpRejections *rejections, KgpText entity); /* for KgpRequest */

#endif
