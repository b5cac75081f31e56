/* Says in a few words why a fact was predicted. Every statement is read back from the clues, so it is true. */
#ifndef KGP_EXPLAIN_H
#define KGP_EXPLAIN_H

#include "core/predict/clues.h"

typedef struct KgpExplainer {
    const KgpClues *clues;
    const KgpStrings *labels; /* by entity; an empty one is shown by its key */
    KgpText body;             /* what the description's text was read from */
    KgpKeys spans;            /* of its tokens, filled in on first need */
} KgpExplainer;

/* Appends up to two reasons, the stronger first. */
void kgp_explain(KgpExplainer *explainer, uint64_t key, KgpPool *pool, KgpBytes *evidence);

#endif
