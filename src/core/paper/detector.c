#include "core/paper/detector.h"

#include "core/numeric/kernels.h"

#define OWN_FEATURES (KGP_MAX_TREE_FEATURES - KGP_DISTANCE_FEATURES)
#define SAME_DISTANCE 1e-3F
#define STUMPS 100

typedef struct Distances {
    KgpFloats all;
    uint32_t nearest; /* document, among those of an entity */
    float least;
} Distances;

static void add_distance(KgpPool *pool, Distances *distances, uint32_t document, uint32_t owner, float distance)
{
    KGP_PUSH(pool, distances->all, distance);
    if (owner != KGP_NONE && distance < distances->least)
        *distances = (Distances){distances->all, document, distance};
    kgp_poll_at(document);
}

static KgpSurvey summarize(KgpPool *pool, const Distances *distances, const uint32_t *owners)
{
    KgpSurvey survey = {KGP_NONE};
    if (distances->nearest != KGP_NONE) {
        survey = (KgpSurvey){owners[distances->nearest], .is_copy = distances->least < SAME_DISTANCE,
                             kgp_statistics(pool, distances->all.items, distances->all.count)};
        kgp_list_statistics(&survey.distances, survey.features);
        survey.features[KGP_STATISTICS] = survey.distances.max - survey.distances.min;
    }
    kgp_free(distances->all.items);
    return survey;
}

KgpSurvey kgp_survey_vector(KgpPool *pool, const KgpLibrary *library, const float *vector)
{
    const KgpMatrix *known = library->vectors;
    Distances distances = {.nearest = KGP_NONE, INFINITY};
    for (uint32_t i = 0; vector && i < known->rows; i++)
        if (kgp_row(known, i)[0] != 0 || kgp_length(kgp_row(known, i), known->columns) > 0)
            add_distance(pool, &distances, i, library->vector_owners[i],
                         sqrtf(kgp_kernels->squared_distance(vector, kgp_row(known, i), known->columns)));
    KgpSurvey survey = summarize(pool, &distances, library->vector_owners);
    if (survey.match == KGP_NONE)
        return survey;
    survey.similarity = kgp_cosine(vector, kgp_row(known, distances.nearest), known->columns);
    memcpy(survey.features + KGP_DISTANCE_FEATURES, vector, KGP_MIN(known->columns, OWN_FEATURES) * sizeof *vector);
    return survey;
}

/* Adds the words to the counts, and returns the squared length of the counts, which were zero. */
static float count_words(const KgpWordModel *model, KgpSparseRow tokens, KgpSparse *words, float *counts)
{
    float squares = 0;
    kgp_sparse_clear(words);
    kgp_add_known_words(model, tokens, words);
    for (size_t i = 0; i < words->ids.count; i++)
        squares += 2 * counts[words->ids.items[i]]++ + 1;
    return squares;
}

/* A bag is its words' counts at unit length, so that a distance does not merely tell long texts from short ones. */
KgpSurvey kgp_survey_words(KgpPool *pool, const KgpLibrary *library, KgpSparseRow tokens)
{
    KgpPool *work = kgp_pool_create(pool);
    const size_t vocabulary = library->words->terms.count;
    float *own = KGP_NEW(work, float, vocabulary), *counts = KGP_NEW(work, float, vocabulary);
    KgpSparse words = kgp_sparse(work);
    const double own_squares = count_words(library->words, tokens, &words, own);
    Distances distances = {.nearest = KGP_NONE, INFINITY};
    for (uint32_t i = 0; own_squares > 0 && i < kgp_sparse_rows(library->corpus); i++) {
        double squares = count_words(library->words, kgp_sparse_row(library->corpus, i), &words, counts), shared = 0;
        for (size_t j = 0; j < words.ids.count; j++) {
            shared += own[words.ids.items[j]];
            counts[words.ids.items[j]] = 0;
        }
        if (squares > 0)
            add_distance(work, &distances, i, library->corpus_owners[i],
                         (float)sqrt(fmax(2 - 2 * shared / sqrt(own_squares * squares), 0)));
    }
    KgpSurvey survey = summarize(work, &distances, library->corpus_owners);
    survey.similarity = 1 - distances.least * distances.least / 2;
    for (size_t word = 0; survey.match != KGP_NONE && word < KGP_MIN(vocabulary, OWN_FEATURES); word++)
        survey.features[KGP_DISTANCE_FEATURES + word] = (float)(own[word] / sqrt(own_squares));
    kgp_pool_destroy(work);
    return survey;
}

KgpVerdict kgp_detect_novelty(const KgpDetector *detector, const KgpSurvey *survey)
{
    if (survey->match == KGP_NONE)
        return (KgpVerdict){KGP_NONE, NAN, NAN};
    float logit = 0;
    kgp_tree_scorer->add(&detector->stumps, survey->features, KGP_MAX_TREE_FEATURES, 1, &logit);
    return (KgpVerdict){survey->match, survey->similarity, survey->is_copy ? 0 : kgp_sigmoid(logit), survey->is_copy};
}

/* On all but one fold; a fold that does not exist leaves none out. */
static KgpTrees fit(KgpPool *pool, const KgpSurvey *surveys, const bool *is_novel, uint32_t count, uint32_t width,
                    uint32_t folds, uint32_t left_out)
{
    KgpExamples examples = {kgp_pool_create(pool), width};
    for (uint32_t i = 0; i < count; i++)
        if ((left_out == folds || i % folds != left_out) && surveys[i].match != KGP_NONE && !surveys[i].is_copy)
            kgp_examples_add(&examples, surveys[i].features, (KgpExample){0, 1, is_novel[i]});
    KgpTreeSettings settings = {STUMPS, .depth = 1, .learning_rate = 0.1F, .ridge = 5, .threads = 1, .stage = {1, 1}};
    KgpTrees stumps = kgp_trees_fit(pool, &examples, &settings);
    kgp_pool_destroy(examples.pool);
    return stumps;
}

KgpTrees kgp_fit_stumps(KgpPool *pool, const KgpSurvey *surveys, const bool *is_novel, uint32_t count, uint32_t width,
                        uint32_t folds, KgpTally *tally)
{
    for (uint32_t fold = 0; tally && fold < KGP_MIN(folds, count); fold++) {
        KgpPool *work = kgp_pool_create(pool);
        KgpDetector detector = {.stumps = fit(work, surveys, is_novel, count, width, folds, fold)};
        for (uint32_t i = fold; i < count; i += folds) {
            KgpVerdict verdict = kgp_detect_novelty(&detector, &surveys[i]);
            kgp_tally_verdict(tally, &verdict, is_novel[i]);
        }
        kgp_pool_destroy(work);
    }
    return fit(pool, surveys, is_novel, count, width, folds, folds);
}
