/*
 * KADE (Baumgartner et al., 2018): TransE and par2vec, trained in turn, with each document and its entity drawn
 * together. The paper adds the gap between them to both losses. We take that term's step once an epoch, as a share of
 * the gap, which does not depend on how many words or triples an entity has.
 */
#ifndef KGP_KADE_H
#define KGP_KADE_H

#include "core/embed/par2vec.h"
#include "core/embed/space.h"
#include "core/graph/inputs.h"

/* Roughly how much of an epoch's time goes to the text, for reporting progress. */
static inline double kgp_kade_text_share(const KgpInputs *inputs)
{
    return (double)inputs->corpus.ids.count /
           ((double)inputs->corpus.ids.count + 16 * (double)inputs->triples.count + 1);
}

/* Fills in the space and the text model, and adds to the history, all in the pool. */
void kgp_kade_train(KgpPool *pool, const KgpSettings *settings, const KgpInputs *inputs, KgpSpace *space,
                    KgpPar2vec *par2vec, KgpHistory *history, KgpStage stage);

#endif
