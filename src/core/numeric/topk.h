/* The k highest scores of a stream. Ties go to the lower id, so the result does not depend on the order of offers. */
#ifndef KGP_TOPK_H
#define KGP_TOPK_H

#include "core/base/pool.h"

typedef struct KgpScored {
    uint64_t id;
    float score;
} KgpScored;

typedef struct KgpTopK {
    KgpPool *pool;
    KGP_LIST(KgpScored) best; /* a heap with the worst on top, until kgp_topk_sort */
    size_t k;
    float floor; /* a lower score cannot enter */
} KgpTopK;

/* Memory follows what is offered, so k may be SIZE_MAX. */
KgpTopK kgp_topk(KgpPool *pool, size_t k);
void kgp_topk_reset(KgpTopK *top, size_t k);
void kgp_topk_insert(KgpTopK *top, KgpScored entry);
/* Orders top->best from best to worst and returns its count. Reset before offering more. */
size_t kgp_topk_sort(KgpTopK *top);

/* NaN never enters. */
static inline void kgp_topk_offer(KgpTopK *top, uint64_t id, float score)
{
    if (score >= top->floor)
        kgp_topk_insert(top, (KgpScored){id, score});
}

#endif
