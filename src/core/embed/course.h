/* A run of training from start to end: where the vectors begin, the epochs, and when to stop. */
#ifndef KGP_COURSE_H
#define KGP_COURSE_H

#include "core/embed/epoch.h"
#include "core/embed/space.h"
#include "core/embed/word_model.h"
#include "core/graph/graph.h"
#include "core/graph/inputs.h"

/* A trained model to go on from. Its metric, dimensions and text model are those of the new one. */
typedef struct KgpEarlier {
    const KgpInputs *inputs;
    const KgpSpace *space;
    const KgpWordModel *word_model; /* NULL if either model reads no text */
} KgpEarlier;

typedef struct KgpCourse {
    const KgpSettings *settings;
    const KgpInputs *inputs;
    const KgpGraph *graph; /* of their triples */
    KgpStage stage;
    /* These may be NULL. */
    KgpHistory *history;
    const KgpEarlier *earlier;
    const KgpTriples *validation;
} KgpCourse;

/* Fills in the space and, for a method that reads text, the text model. They and the history are in the pool. */
typedef void (*KgpTrainVectors)(KgpPool *pool, const KgpCourse *course, KgpSpace *space, KgpWordModel *word_model);

/* Random vectors, but for what the earlier model has. */
KgpSpace kgp_start_space(KgpPool *pool, const KgpCourse *course);
KgpWordModel kgp_start_words(KgpPool *pool, const KgpCourse *course);

/* What a method does in each epoch. */
typedef struct KgpRoutine {
    KgpSpace *space;
    KgpPass passes[2];     /* the graph's, then the text's if it has a phase */
    KgpMatrix *learned[3]; /* what the passes change beside the space; NULL after the last */
    /* Optional. It follows each pass, with the share of the epochs that is still to come. */
    void (*after)(void *method, int pass, float remaining);
    void *method;
} KgpRoutine;

/*
 * Runs the epochs and finishes the space. With validation triples it stops once their mean reciprocal rank has not
 * risen for settings->patience checks, and goes back to the vectors of the best check.
 */
void kgp_follow_course(KgpPool *pool, const KgpCourse *course, const KgpRoutine *routine);

/* Roughly how much of an epoch's time goes to the text, for reporting progress. */
static inline double kgp_text_share(const KgpInputs *inputs)
{
    return (double)inputs->corpus.ids.count /
           ((double)inputs->corpus.ids.count + 16 * (double)inputs->triples.count + 1);
}

#endif
