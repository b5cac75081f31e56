/* The table of functions behind which each way of training vectors stands. */
#ifndef KGP_METHOD_H
#define KGP_METHOD_H

#include "core/embed/course.h"

typedef struct KgpMethod {
    /* Fills in the space and, if it reads text, the text model. They and the course's history are in the pool. */
    void (*train)(KgpPool *pool, const KgpCourse *course, KgpSpace *space, KgpWordModel *word_model);
    /*
     * Fills a padded vector, or returns false if the text gives nothing to go on. The pool lends scratch space. NULL
     * for a method that reads no text.
     */
    bool (*embed)(KgpPool *pool, const KgpWordModel *model, KgpSparseRow tokens, float *vector);
} KgpMethod;

extern const KgpMethod kgp_graph_method, kgp_kade_method, kgp_starspace_method;

/* A row for each text; zero where it gives nothing to go on. */
KgpMatrix kgp_embed_corpus(KgpPool *pool, const KgpMethod *method, const KgpWordModel *model, const KgpSparse *corpus,
                           int threads, KgpStage stage);

#endif
