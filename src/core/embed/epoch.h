/* One pass of stochastic training: blocks of examples in random order, on threads that update without locks. */
#ifndef KGP_EPOCH_H
#define KGP_EPOCH_H

#include "core/embed/settings.h"
#include "core/numeric/matrix.h"

typedef struct KgpBlock {
    size_t index;
    int worker;
    KgpRandom random;
    float remaining; /* the share of all training that is still to come, for a decaying learning rate */
    /* The trainer adds to these. */
    double loss;
    uint64_t examples;
} KgpBlock;

typedef struct KgpPass {
    const char *phase;
    const KgpSettings *settings;
    size_t blocks;
    void (*train)(void *trainer, KgpBlock *block);
    void *trainer;
    /* Optional. */
    void (*begin)(void *trainer, uint32_t epoch, KgpRandom *random);
    uint32_t width; /* this many threads, not the settings'. Above 1, the blocks run in order, in rounds of so many */
    bool resumes;   /* the vectors are trained already */
} KgpPass;

/* number counts from 1. The pool lends scratch space. Fails if the loss is not finite. */
KgpEpoch kgp_run_epoch(KgpPool *pool, const KgpPass *pass, uint32_t number, KgpStage stage);
void kgp_check_trained(const KgpMatrix *vectors); /* fails unless they are sane */

#endif
