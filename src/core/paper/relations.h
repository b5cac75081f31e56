/*
 * The paper's relation classifier (section 4.2): one logistic regression for all roles, from the statistics of a role's
 * loss row to whether the entity has any triple with that role.
 */
#ifndef KGP_RELATIONS_H
#define KGP_RELATIONS_H

#include "core/embed/space.h"
#include "core/numeric/sparse.h"
#include "core/numeric/statistics.h"

/* A zeroed one gives every role even odds. */
typedef struct KgpRelationClassifier {
    float weights[KGP_STATISTICS + 1]; /* the last is the intercept */
} KgpRelationClassifier;

/* Entities that the space has not seen. */
typedef struct KgpRelationExamples {
    KgpMatrix vectors;
    KgpSparse roles; /* each one's true roles, ascending */
} KgpRelationExamples;

/* The pool lends scratch space. */
KgpRelationClassifier kgp_fit_relations(KgpPool *pool, const KgpSpace *space, const KgpRelationExamples *examples,
                                        int threads, KgpStage stage);
/* By role. */
float *kgp_relation_likelihoods(KgpPool *pool, const KgpRelationClassifier *classifier, const KgpSpace *space,
                                const float *vector, int threads);

#endif
