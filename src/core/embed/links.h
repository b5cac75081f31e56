/* Link prediction, by the filtered protocol. */
#ifndef KGP_LINKS_H
#define KGP_LINKS_H

#include "core/embed/space.h"
#include "core/graph/graph.h"
#include "core/graph/inputs.h"

#define KGP_LINK_PROTOCOL "filtered, both directions, ties take the mean rank"

/* All NaN for an empty test set. */
typedef struct KgpLinkScores {
    double reciprocal_rank, rank, hits_at_1, hits_at_3, hits_at_10;
} KgpLinkScores;

/* The graph of these triples and the inputs' own. It adds those to the list. */
KgpGraph kgp_known_graph(KgpPool *pool, const KgpInputs *inputs, KgpTriples *more);

/* known has every triple that is true, the test's among them: no true answer counts against another. */
KgpLinkScores kgp_evaluate_links(KgpPool *pool, const KgpSpace *space, const KgpTriples *test, const KgpGraph *known,
                                 int threads, KgpStage stage);

#endif
