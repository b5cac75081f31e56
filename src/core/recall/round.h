/*
 * One round of continuous active learning: fit a classifier to the judgements, and rank what is unread.
 *
 * Say 3 items were judged relevant and 7 irrelevant. The training set is those 10, the query as one more relevant item,
 * and 50 unread items drawn at random and taken as irrelevant, which nearly all of them are. They teach the classifier
 * what is merely common. The best unread items are served, and the next round starts over with new random ones.
 *
 * The result depends on the items, the query and the ledger alone. Nothing is carried over from an earlier round, so
 * every connection ranks alike.
 */
#ifndef KGP_ROUND_H
#define KGP_ROUND_H

#include "core/numeric/topk.h"
#include "core/recall/ledger.h"
#include "core/recall/retrieval.h"

typedef struct KgpRound {
    /* Given. */
    KgpPool *pool;
    const KgpItems *items;
    const KgpRetrieval *retrieval;
    const KgpLedger *ledger;
    const uint32_t *item_of; /* by entry of the ledger; KGP_NONE for what is not among the items */
    int threads;
    const float *favoured; /* by item, or NULL: the best few where it is above 0 are served first */
    size_t favoured_count;
    /* Made by kgp_round_fit. */
    uint8_t
        *verdicts; /* by item. One that is served and unanswered is KGP_SKIPPED: it is neither trained on nor served */
    uint32_t unread;
    KgpSparse examples; /* the relevant items come first, after the query if it is there */
    uint32_t first_relevant, relevant;
    float *weights;
} KgpRound;

void kgp_round_fit(KgpRound *round);
/* The best unread items, sorted, after the favoured ones. Call it once. */
KgpTopK kgp_round_rank(KgpRound *round, size_t count);

#endif
