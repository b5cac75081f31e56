/* Summarises the rows of one vector's loss matrix. */
#ifndef KGP_LOSS_STATISTICS_H
#define KGP_LOSS_STATISTICS_H

#include "core/embed/space.h"
#include "core/numeric/sparse.h"
#include "core/numeric/statistics.h"

/* The statistics of these roles' rows, in their order. */
KgpStatistics *kgp_loss_statistics(KgpPool *pool, const KgpSpace *space, const float *vector, KgpSparseRow roles,
                                   int threads);

#endif
