/* The paper's two classifiers as a model holds them, and how training fits them without examples from the user. */
#ifndef KGP_CLASSIFIERS_H
#define KGP_CLASSIFIERS_H

#include "core/embed/method.h"
#include "core/paper/detector.h"
#include "core/paper/relations.h"
#include "core/predict/fold.h"

typedef struct KgpClassifiers {
    KgpRelationClassifier relations;
    KgpDetector detector; /* of no kind where the predictor judges novelty */
} KgpClassifiers;

/* From the entities that a fold with trained vectors has taken out of the whole. */
KgpRelationClassifier kgp_fit_fold_relations(KgpPool *pool, const KgpMethod *method, const KgpFold *fold,
                                             const KgpInputs *whole, const KgpGraph *graph, int threads,
                                             KgpStage stage);
/* Trains a fold of its own, since both classifiers must learn from texts that the vectors have not seen. */
KgpClassifiers kgp_fit_classifiers(KgpPool *pool, const KgpMethod *method, const KgpCourse *course);

/* Loading leaves them as they are if nothing is stored under the name. */
void kgp_archive_classifiers(const KgpArchive *archive, const char *name, KgpClassifiers *classifiers);

#endif
