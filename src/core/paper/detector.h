/*
 * The paper's novelty detector (section 4.1): boosted stumps on the statistics of a text's distances to the known
 * documents, and on the text's own vector. Its baseline does the same with bags of words in place of embeddings.
 */
#ifndef KGP_DETECTOR_H
#define KGP_DETECTOR_H

#include "core/embed/word_model.h"
#include "core/numeric/statistics.h"
#include "core/predict/novelty.h"

#define KGP_DISTANCE_FEATURES (KGP_STATISTICS + 1) /* and the span */

typedef enum KgpDetectorKind { KGP_NO_DETECTOR, KGP_BY_EMBEDDING, KGP_BY_WORDS } KgpDetectorKind;

typedef struct KgpDetector {
    uint32_t kind; /* a KgpDetectorKind */
    KgpTrees stumps;
} KgpDetector;

/* The known documents. Each kind of detector reads only its own half. */
typedef struct KgpLibrary {
    const KgpMatrix *vectors; /* zero for a document that has none */
    const uint32_t *vector_owners;
    const KgpWordModel *words;
    const KgpSparse *corpus;
    const uint32_t *corpus_owners;
} KgpLibrary;

typedef struct KgpSurvey {
    uint32_t match;   /* the entity of the nearest document; KGP_NONE if there is nothing to go on */
    float similarity; /* that document's cosine */
    bool is_copy;
    KgpStatistics distances;
    /* The distances' statistics and span, then as much as fits of the vector, or of the commonest words' shares. */
    float features[KGP_MAX_TREE_FEATURES];
} KgpSurvey;

/* The vector may be NULL. The pool lends scratch space. */
KgpSurvey kgp_survey_vector(KgpPool *pool, const KgpLibrary *library, const float *vector);
KgpSurvey kgp_survey_words(KgpPool *pool, const KgpLibrary *library, KgpSparseRow tokens);
KgpVerdict kgp_detect_novelty(const KgpDetector *detector, const KgpSurvey *survey);

/* Learns from the first width features. With tally, it first cross-validates in that many folds. */
KgpTrees kgp_fit_stumps(KgpPool *pool, const KgpSurvey *surveys, const bool *is_novel, uint32_t count, uint32_t width,
                        uint32_t folds, KgpTally *tally);

#endif
