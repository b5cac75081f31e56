/* The inner loop of par2vec, for each instruction set. */
#ifndef KGP_PAR2VEC_STEPS_H
#define KGP_PAR2VEC_STEPS_H

#include "core/embed/hot_rows.h"
#include "core/embed/par2vec.h"
#include "core/numeric/dispatch.h"

/* The model as one thread sees it. */
typedef struct KgpWordView {
    const KgpWordModel *model;
    KgpRowView inputs, outputs;
} KgpWordView;

typedef struct KgpPar2vecSteps {
    /*
     * One pass over a document's words, moving its padded vector and, unless frozen, the words' vectors. Returns the
     * summed loss, or 0 if frozen.
     */
    double (*train)(const KgpWordView *view, float *document, const uint32_t *words, size_t count, float rate,
                    bool frozen, KgpRandom *random);
} KgpPar2vecSteps;

KGP_DECLARE_VARIANTS(KgpPar2vecSteps, kgp_par2vec_steps);
#define kgp_par2vec_steps KGP_DISPATCH(kgp_par2vec_steps)

#endif
