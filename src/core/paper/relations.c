#include "core/paper/relations.h"

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/embed/loss_statistics.h"
#include "core/learn/linear.h"
#include "core/learn/trees.h"
#include "core/numeric/blas.h"

#define FALSE_CELLS 1e8 /* of loss rows of absent roles; past it those roles are sampled */
#define LEAST_FALSE_ROWS 300
#define MAX_TRUE_ROLES 200 /* of one entity */

typedef struct Fitting {
    KgpPool *pool;
    const KgpSpace *space;
    const KgpRelationExamples *examples;
    KgpStage stage;
    KgpSparse asked;           /* by entity: the roles whose rows become examples */
    KgpStatistics *statistics; /* in the same order */
} Fitting;

static void summarize_entity(void *argument, size_t entity, int worker)
{
    const Fitting *fitting = argument;
    KgpSparseRow roles = kgp_sparse_row(&fitting->asked, (uint32_t)entity);
    KgpPool *work = kgp_pool_create(fitting->pool);
    kgp_stage_progress(fitting->stage, "relations", (double)entity, fitting->examples->vectors.rows);
    memcpy(fitting->statistics + kgp_sparse_start(&fitting->asked, (uint32_t)entity),
           kgp_loss_statistics(work, fitting->space, kgp_row(&fitting->examples->vectors, entity), roles, 1),
           roles.count * sizeof(KgpStatistics));
    kgp_pool_destroy(work);
}

/* Returns whether each row is of a true role. */
static bool *choose_rows(Fitting *fitting, float false_share)
{
    KGP_LIST(bool) positive = {0};
    KgpRandom random = kgp_random(0, 8);
    for (uint32_t entity = 0; entity < fitting->examples->vectors.rows; entity++) {
        KgpSparseRow own = kgp_sparse_row(&fitting->examples->roles, entity);
        for (uint32_t role = 0; role < 2 * fitting->space->relations.rows; role++) {
            bool has = kgp_contains(own.ids, own.count, role);
            if (kgp_random_unit(&random) < (has ? MAX_TRUE_ROLES / (float)own.count : false_share)) {
                kgp_sparse_add_id(&fitting->asked, role);
                KGP_PUSH(fitting->pool, positive, has);
            }
            kgp_poll_at(role);
        }
        kgp_sparse_end_row(&fitting->asked);
        kgp_poll();
    }
    return positive.items;
}

/* The statistics differ in scale by orders of magnitude, so the fit sees them standardised. */
static KgpRelationClassifier fit_rows(KgpPool *pool, const KgpStatistics *statistics, const bool *positive,
                                      size_t count)
{
    double means[KGP_STATISTICS] = {0}, spreads[KGP_STATISTICS] = {0};
    KgpSparse rows = kgp_sparse(pool);
    float *costs = KGP_NEW(pool, float, count), values[KGP_STATISTICS];
    for (size_t i = 0; i < count; i++) {
        kgp_list_statistics(&statistics[i], values);
        for (uint32_t j = 0; j < KGP_STATISTICS; j++) {
            kgp_sparse_add(&rows, j, values[j]);
            means[j] += values[j] / (double)count;
        }
        kgp_sparse_end_row(&rows);
        costs[i] = 1;
        kgp_poll_at(i);
    }
    float *all = rows.values.items;
    for (size_t i = 0; i < rows.values.count; i++)
        spreads[i % KGP_STATISTICS] += pow(all[i] - means[i % KGP_STATISTICS], 2) / (double)count;
    for (uint32_t j = 0; j < KGP_STATISTICS; j++)
        spreads[j] = spreads[j] > 1e-12 ? sqrt(spreads[j]) : INFINITY;
    for (size_t i = 0; i < rows.values.count; i++)
        all[i] = (float)((all[i] - means[i % KGP_STATISTICS]) / spreads[i % KGP_STATISTICS]);

    const float *weights = kgp_linear_fit(pool, &(KgpLinearProblem){&rows, positive, costs, KGP_STATISTICS, 1},
                                          (KgpLinearSettings){KGP_LOGISTIC, 0.01F, 100});
    KgpRelationClassifier classifier = {.weights[KGP_STATISTICS] = weights[KGP_STATISTICS]};
    for (uint32_t j = 0; j < KGP_STATISTICS; j++) {
        classifier.weights[j] = (float)(weights[j] / spreads[j]);
        classifier.weights[KGP_STATISTICS] -= (float)(weights[j] * means[j] / spreads[j]);
    }
    return classifier;
}

KgpRelationClassifier kgp_fit_relations(KgpPool *pool, const KgpSpace *space, const KgpRelationExamples *examples,
                                        int threads, KgpStage stage)
{
    if (examples->roles.ids.count == 0)
        return (KgpRelationClassifier){{0}};
    KgpPool *work = kgp_pool_create(pool);
    Fitting fitting = {work, space, examples, stage, kgp_sparse(work)};
    const double rows = 2.0 * space->relations.rows * examples->vectors.rows;
    const double false_share = fmin(fmax(FALSE_CELLS / space->entities.rows, LEAST_FALSE_ROWS) / rows, 1);
    const bool *positive = choose_rows(&fitting, (float)false_share);
    fitting.statistics = KGP_NEW(work, KgpStatistics, fitting.asked.ids.count);
    kgp_blas_load();
    kgp_parallel(threads, examples->vectors.rows, summarize_entity, &fitting);

    KgpRelationClassifier classifier = fit_rows(work, fitting.statistics, positive, fitting.asked.ids.count);
    classifier.weights[KGP_STATISTICS] += (float)log(false_share); /* sampling raised every row's odds by this much */
    kgp_pool_destroy(work);
    return classifier;
}

float *kgp_relation_likelihoods(KgpPool *pool, const KgpRelationClassifier *classifier, const KgpSpace *space,
                                const float *vector, int threads)
{
    const uint32_t roles = 2 * space->relations.rows;
    const KgpStatistics *rows =
        kgp_loss_statistics(pool, space, vector, (KgpSparseRow){kgp_identity(pool, roles), .count = roles}, threads);
    float *likelihoods = KGP_NEW(pool, float, roles), values[KGP_STATISTICS];
    for (uint32_t role = 0; role < roles; role++) {
        double logit = classifier->weights[KGP_STATISTICS];
        kgp_list_statistics(&rows[role], values);
        for (int j = 0; j < KGP_STATISTICS; j++)
            logit += (double)classifier->weights[j] * values[j];
        likelihoods[role] = kgp_sigmoid((float)logit);
    }
    return likelihoods;
}
