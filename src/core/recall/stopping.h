/* When to stop a review. */
#ifndef KGP_STOPPING_H
#define KGP_STOPPING_H

#include "core/recall/ledger.h"

typedef struct KgpStopping {
    double p_value;   /* of "recall is below the target" */
    double threshold; /* that p_value must be under */
    uint32_t unread;
    uint32_t waiting;  /* served, and not answered yet */
    bool held_up;      /* an answered item comes after one of those, and the test cannot use it */
    bool skips_forbid; /* the skipped items alone could put recall below the target */
} KgpStopping;

/* target is above 0 and at most 1. */
KgpStopping kgp_stopping_test(const KgpLedger *ledger, uint32_t items, double target);
bool kgp_knee_reached(const KgpLedger *ledger);

/* P(at most that many marked ones among the draws), without replacement. */
double kgp_hypergeometric_tail(double population, double marked, double draws, double at_most);

#endif
