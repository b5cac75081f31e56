#include "core/graph/confidence.h"

float *kgp_confidences(KgpPool *pool, const KgpGraph *graph, uint32_t given, size_t most)
{
    const KgpSparseRow mirrors = kgp_sparse_row(&graph->by_role, kgp_role_reversed(given));
    const size_t count = KGP_MIN(mirrors.count, most);
    uint32_t *holders = KGP_NEW(pool, uint32_t, graph->roles);
    for (size_t i = 0; i < count; i++) {
        KgpSparseRow about = kgp_sparse_row(&graph->about, graph->fact_other[mirrors.ids[i * mirrors.count / count]]);
        for (size_t j = 0; j < about.count; j++)
            holders[kgp_role_reversed(about.ids[j])]++;
        kgp_poll_at(i);
    }
    float *shares = KGP_NEW(pool, float, graph->roles);
    for (uint32_t role = 0; count && role < graph->roles; role++)
        shares[role] = (float)((double)holders[role] / (double)count);
    kgp_free(holders);
    return shares;
}
