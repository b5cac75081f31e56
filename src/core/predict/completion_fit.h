/* Trains the completer on entities that had some of their triples hidden. */
#ifndef KGP_COMPLETION_FIT_H
#define KGP_COMPLETION_FIT_H

#include "core/embed/course.h"
#include "core/predict/trials.h"

/* Makes trials of up to that many of a fold's entities, and hides their triples. The fold has learned nothing yet. */
void kgp_add_completion_trials(KgpTrials *trials, KgpFold *fold, size_t most, KgpRandom *random);
/* By now the folds have their knowledge. rankers is NULL if they have no texts. */
KgpRanker kgp_fit_completer(KgpPool *pool, KgpTrials *trials, const KgpRankers *rankers, KgpStage stage);

/* The whole job, for a graph without texts. */
KgpRanker kgp_fit_graph_completer(KgpPool *pool, const KgpInputs *inputs, const KgpGraph *graph,
                                  const KgpSettings *settings, KgpTrainVectors train, KgpStage stage);

#endif
