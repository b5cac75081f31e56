#include "core/paper/classifiers.h"

#include <float.h>

#include "core/base/parallel.h"
#include "core/predict/passages.h"

#define MAX_PASSAGES 600
#define FOLD_SHARE 4       /* at most one in so many described entities gives a passage */
#define RELATION_CELLS 3e6 /* entities in the graph times entities that teach the relation classifier */
#define LEAST_TEACHERS 30
#define MAX_TEACHERS 300
#define SURVEYED_CELLS 2e8 /* documents times passages */

KgpRelationClassifier kgp_fit_fold_relations(KgpPool *pool, const KgpMethod *method, const KgpFold *fold,
                                             const KgpInputs *whole, const KgpGraph *graph, int threads, KgpStage stage)
{
    KgpPool *work = kgp_pool_create(pool);
    const uint32_t most = (uint32_t)fmin(fmax(RELATION_CELLS / graph->entities, LEAST_TEACHERS), MAX_TEACHERS);
    KgpRelationExamples examples = {kgp_matrix(work, most, fold->space.entities.columns), kgp_sparse(work)};
    KgpIds removed = {0};
    for (uint32_t entity = 0; entity < graph->entities; entity++)
        if (fold->removed[entity])
            KGP_PUSH(work, removed, entity);
    KgpRandom random = kgp_random(0, 9);
    kgp_shuffle(&random, removed.items, (uint32_t)removed.count);

    examples.vectors.rows = 0;
    for (size_t i = 0; i < removed.count && examples.vectors.rows < most; i++) {
        const uint32_t entity = removed.items[i];
        KgpSparseRow text = kgp_sparse_row(&whole->corpus, kgp_owned_by(&whole->documents.owners, entity).first);
        if (!method->embed(work, &fold->word_model, text, kgp_row(&examples.vectors, examples.vectors.rows)))
            continue;
        examples.vectors.rows++;
        for (uint32_t role = 0; role < graph->roles; role++)
            if (kgp_others(graph, entity, role).count)
                kgp_sparse_add_id(&examples.roles, role);
        kgp_sparse_end_row(&examples.roles);
    }
    KgpRelationClassifier classifier = kgp_fit_relations(work, &fold->space, &examples, threads, stage);
    kgp_pool_destroy(work);
    return classifier;
}

typedef struct Surveying {
    KgpPool *pool;
    const KgpMethod *method;
    const KgpFold *fold;
    KgpLibrary library;
    const KgpDescription *passages;
    KgpSurvey *surveys;
} Surveying;

static void survey_passage(void *argument, size_t task, int worker)
{
    const Surveying *surveying = argument;
    float vector[KGP_MAX_MODEL_DIMENSIONS];
    bool has_vector =
        surveying->method->embed(surveying->pool, &surveying->fold->word_model, surveying->passages[task].text, vector);
    surveying->surveys[task] = kgp_survey_vector(surveying->pool, &surveying->library, has_vector ? vector : NULL);
}

KgpClassifiers kgp_fit_classifiers(KgpPool *pool, const KgpMethod *method, const KgpCourse *course)
{
    KgpPool *work = kgp_pool_create(pool);
    const KgpInputs *inputs = course->inputs;
    KgpSettings settings = *course->settings;
    KgpRandom random = kgp_random(settings.seed, 10);
    KgpIds described = kgp_retellable_entities(work, inputs, &random);
    const size_t most = (size_t)fmin(fmax(SURVEYED_CELLS / (double)inputs->documents.owners.count, 100), MAX_PASSAGES);
    const uint32_t count = (uint32_t)KGP_MIN(described.count / FOLD_SHARE, most), leaving = (count + 1) / 2;
    KgpClassifiers classifiers = {.detector.kind = KGP_BY_EMBEDDING};
    if (count > 0) {
        KgpDescription *passages = KGP_NEW(work, KgpDescription, count);
        KgpFold *fold =
            kgp_take_passages(work, work, inputs, (KgpIds){described.items, count}, leaving, &random, passages);
        settings.epochs = KGP_MIN((settings.epochs + 1) / 2, KGP_MOST_FOLD_EPOCHS);
        kgp_embed_folds(&fold, 1, method->train, &settings, kgp_substage(course->stage, 0, 0.6));
        KgpMatrix vectors = kgp_embed_corpus(work, method, &fold->word_model, &fold->inputs.corpus, settings.threads,
                                             kgp_substage(course->stage, 0.6, 0.8));
        Surveying surveying = {work,     method,
                               fold,     {&vectors, fold->inputs.documents.owners.items},
                               passages, KGP_NEW(work, KgpSurvey, count)};
        kgp_parallel(settings.threads, count, survey_passage, &surveying);
        bool *is_novel = memset(KGP_NEW(work, bool, count), true, leaving);
        /* The fold's axes are not the final model's, so only the distances carry over. */
        classifiers.detector.stumps =
            kgp_fit_stumps(pool, surveying.surveys, is_novel, count, KGP_DISTANCE_FEATURES, 1, NULL);
        classifiers.relations = kgp_fit_fold_relations(work, method, fold, inputs, course->graph, settings.threads,
                                                       kgp_substage(course->stage, 0.8, 1));
    }
    kgp_pool_destroy(work);
    return classifiers;
}

void kgp_archive_classifiers(const KgpArchive *archive, const char *name, KgpClassifiers *classifiers)
{
    size_t count = 1;
    const uint32_t *kind =
        kgp_archive_array(archive, name, "detector", &classifiers->detector.kind, &count, sizeof *kind);
    if (count == 0)
        return;
    kgp_require(count == 1 && *kind <= KGP_BY_WORDS, name);
    classifiers->detector = archive->load ? (KgpDetector){*kind} : classifiers->detector;
    kgp_archive_trees(archive, name, &classifiers->detector.stumps, KGP_MAX_TREE_FEATURES);
    float *weights = classifiers->relations.weights;
    memmove(weights, kgp_archive_exactly(archive, name, "relations", weights, KGP_STATISTICS + 1, sizeof *weights),
            sizeof classifiers->relations.weights);
    kgp_require(kgp_all_within(weights, KGP_STATISTICS + 1, FLT_MAX), name);
}
