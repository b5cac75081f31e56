/*
 * The default predictor. Take a new text: "Alien is a 1979 horror film directed by Ridley Scott."
 *
 * 1. Clues (clues.c). The 200 known entities with the most similar texts vote for their own facts, and 9 in 10 of them
 *    have (genre, horror). The text names a known entity after "directed by", which in training nearly always meant
 *    (director, ...). Known texts that name the new label count too, and a network (profile.h) adds the common facts
 *    that go with these words. This yields several hundred candidate facts.
 * 2. First pass (features.c). Boosted trees score each candidate from its votes, its mentions, the graph's counts and
 *    the embeddings.
 * 3. Anchors (anchors.c). The likeliest facts tie the entity to the graph. Scott's nationality is the United Kingdom,
 *    and "director, then nationality" often gives a film's country, so (country, United Kingdom) gains. Scott's other
 *    films vote as well.
 * 4. Second pass. More trees score the best of the old candidates and the new ones, knowing their rivals.
 *
 * The trees are trained on entities that were taken out of the graph, and everything was counted again without them
 * (fit.c). Leaving out one row at a time would leak the answer through the counts.
 */
#ifndef KGP_PREDICTOR_H
#define KGP_PREDICTOR_H

#include "core/learn/calibration.h"
#include "core/numeric/topk.h"
#include "core/predict/clues.h"

typedef struct KgpRanker {
    KgpTrees trees;
    KgpCalibration calibration;
} KgpRanker;

#define KGP_UNTRAINED_RANKER ((KgpRanker){.calibration = {{1, 0}, 1}})

typedef struct KgpRankers {
    KgpTrees first;
    KgpRanker second;
} KgpRankers;

/* A row of features and a logit for each of some facts. */
typedef struct KgpScores {
    uint32_t width;
    float *features, *logits;
} KgpScores;

/* Runs the passes before the given one, and describes its candidates with the logits that its trees start from. */
KgpScores kgp_reach_pass(KgpClues *clues, const KgpRankers *rankers, int pass);
const float *kgp_first_logits(KgpClues *clues, const KgpRankers *rankers); /* by candidate */

typedef struct KgpRequest {
    size_t k;
    KgpRoleFilter filter;
    float min_probability;
    const KgpNumbering *rejected; /* the keys of facts to leave out, or NULL */
} KgpRequest;

static inline bool kgp_is_rejected(KgpRequest request, uint64_t key)
{
    return request.rejected && kgp_numbering_find(request.rejected, key) != KGP_NONE;
}

size_t kgp_facts_wanted(KgpRequest request); /* enough candidates for the ranker to have a choice */

typedef struct KgpDescriber {
    KgpScores (*describe)(const void *context, const uint64_t *keys, size_t count);
    const void *context;
} KgpDescriber;

/* The likeliest of the clues' candidates, best first, as keys with probabilities. */
KgpTopK kgp_rank_candidates(const KgpClues *clues, KgpDescriber describer, const KgpRanker *ranker, KgpRequest request);

/*
 * The likeliest facts, best first, as keys with probabilities. With a filter, facts that nothing points to make up the
 * number.
 */
KgpTopK kgp_predict(KgpClues *clues, const KgpRankers *rankers, KgpRequest request);
/* After that, for a request with a filter. */
KgpTopK kgp_predict_again(KgpClues *clues, const KgpRankers *rankers, KgpRequest request);

void kgp_archive_ranker(const KgpArchive *archive, const char *name, KgpRanker *ranker, uint32_t width);
void kgp_archive_rankers(const KgpArchive *archive, KgpRankers *rankers);

#endif
