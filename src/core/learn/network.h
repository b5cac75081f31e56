/*
 * A network with one hidden layer, from a sparse row to the logits of many labels at once. The labels share the hidden
 * layer, so a rare one borrows what the common ones have learned about the inputs.
 */
#ifndef KGP_NETWORK_H
#define KGP_NETWORK_H

#include "core/numeric/matrix.h"
#include "core/numeric/sparse.h"

typedef struct KgpNetwork {
    KgpMatrix inputs;  /* a row for each input, then one that is always added */
    KgpMatrix outputs; /* a row for each label; the last hidden unit is always 1 */
} KgpNetwork;

typedef struct KgpNetworkProblem {
    const KgpSparse *rows, *labels; /* by example; labels has no values */
    uint32_t input_count, label_count;
    uint64_t seed;
    int threads;
} KgpNetworkProblem;

KgpNetwork kgp_network_fit(KgpPool *pool, const KgpNetworkProblem *problem, KgpStage stage);
float *kgp_network_logits(KgpPool *pool, const KgpNetwork *network, KgpSparseRow row); /* by label */
void kgp_archive_network(const KgpArchive *archive, KgpNetwork *network, uint32_t input_count, uint32_t label_count);

#endif
