/*
 * Predicts the graph's common facts and roles straight from a text's features, with a network. Where the neighbours see
 * a few hundred texts, this has seen them all.
 */
#ifndef KGP_PROFILE_H
#define KGP_PROFILE_H

#include "core/graph/graph.h"
#include "core/learn/network.h"
#include "core/predict/text_index.h"

typedef struct KgpProfiler {
    KgpNumbering inputs; /* the text index's common features */
    KgpNumbering labels; /* the keys of common facts, and kgp_pair(role, KGP_NONE) for having a role at all */
    KgpNetwork network;
} KgpProfiler;

KgpProfiler kgp_profiler_fit(KgpPool *pool, const KgpTextIndex *texts, const KgpGraph *graph, uint64_t seed,
                             int threads, KgpStage stage);
void kgp_archive_profiler(const KgpArchive *archive, KgpProfiler *profiler, const KgpGraph *graph);
/* The logits, by label, for a vector from the text index. */
float *kgp_profile(KgpPool *pool, const KgpProfiler *profiler, const KgpTextIndex *texts, KgpSparseRow vector);

#endif
