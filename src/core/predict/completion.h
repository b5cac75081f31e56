/*
 * Finds the facts that a known entity lacks. Say the graph has Alien's director and its cast, but not its country.
 *
 * 1. Its own facts are the anchors (anchors.h). "Director, then nationality" often gives a film's country, and the
 *    films that share most with Alien vote for their facts.
 * 2. For each role that it has or is likely to have, the vectors rank the other ends.
 * 3. Where the model reads text, the predictor's first pass reads a new report and the entity's own documents.
 * 4. Boosted trees weigh all that against what the entity has already: few films have two countries.
 *
 * The trees are trained on entities that had a tenth of their triples hidden (completion_fit.c). Those trials also show
 * how much the graph lacks, which the probabilities allow for. Without trees, a rough formula ranks.
 */
#ifndef KGP_COMPLETION_H
#define KGP_COMPLETION_H

#include "core/predict/predictor.h"

#define KGP_HIDDEN_SHARE 10 /* one triple in so many */
#define KGP_RANKED_ENDS 24  /* of each role */

/* How the vectors rank the entities that stand at the other end of one role. */
typedef struct KgpRoleScan {
    float *query; /* NULL for a role that was not scanned */
    float mean, spread;
    float least[KGP_RANKED_ENDS]; /* the lowest losses of facts that the subject lacks, ascending */
    uint32_t ranked, step;        /* of a role with very many ends, only every step-th is scanned */
    float best_vote, best_path;   /* among the facts that the subject lacks */
    float missing;                /* how many of them to expect; set for every role with a clue */
} KgpRoleScan;

typedef struct KgpCompletion {
    KgpClues clues; /* with the subject */
    bool has_text;
    KgpRoleScan *scans;  /* by role */
    KgpNumbering linked; /* the entities that the subject has a fact about */
} KgpCompletion;

/*
 * The report may be empty. rankers is NULL, and the report too, unless the knowledge has texts. The vector is the
 * subject's own, or one that stands in for it. Needs OpenBLAS.
 */
void kgp_gather_completion(KgpPool *pool, const KgpKnowledge *knowledge, const KgpRankers *rankers, uint32_t subject,
                           KgpSparseRow report, const float *vector, KgpRequest request, KgpCompletion *completion);
/* The candidates' features, and the logits that the trees start from. */
KgpScores kgp_describe_completion(const KgpCompletion *completion, const uint64_t *keys, size_t count);
/* The likeliest candidates, best first, as keys with probabilities. */
KgpTopK kgp_complete(const KgpCompletion *completion, const KgpRanker *completer, KgpRequest request);

#endif
