/* The training data as it would be without some entities, so that they can be tried as new ones. */
#ifndef KGP_FOLD_H
#define KGP_FOLD_H

#include "core/embed/course.h"
#include "core/predict/knowledge.h"

/* It points into itself, so it stays where it was made. Ids are the same as in the whole. */
typedef struct KgpFold {
    bool *removed; /* by entity */
    KgpInputs inputs;
    KgpGraph graph;
    KgpSpace space;
    KgpWordModel word_model;
    KgpKnowledge knowledge;
} KgpFold;

/* Returns a document's tokens as the fold should have them, or no ids to leave it out. */
typedef KgpSparseRow (*KgpDocumentEdit)(void *context, uint32_t document, KgpSparseRow tokens);

/* Takes out the entities with their triples, texts and names. The caller builds the knowledge. edit may be NULL. */
KgpFold *kgp_fold(KgpPool *pool, const KgpInputs *whole, const uint32_t *entities, size_t count, KgpDocumentEdit edit,
                  void *context);

typedef void (*KgpLearnFold)(const void *context, KgpFold *fold, const KgpSettings *settings, KgpStage stage);

/*
 * Gives each fold a thread of its own, which spares the threads all sharing and waiting, or else all threads to one
 * fold after another. worth says for how many threads that share a fold one such thread counts.
 */
void kgp_learn_folds(KgpFold **folds, size_t count, size_t worth, KgpLearnFold learn, const void *context,
                     const KgpSettings *settings, KgpStage stage);
void kgp_embed_folds(KgpFold **folds, size_t count, KgpTrainVectors train, const KgpSettings *settings, KgpStage stage);

#define KGP_MOST_FOLD_EPOCHS 100 /* by then the scale of the vectors has settled */

/* The entities that have a text with words in it and, if asked, a triple. In random order. */
KgpIds kgp_described_entities(KgpPool *pool, const KgpInputs *inputs, const KgpGraph *needs_triple, KgpRandom *random);

#endif
