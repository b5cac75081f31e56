#include "core/embed/course.h"

#include <math.h>

#include "core/embed/links.h"
#include "core/numeric/kernels.h"

#define MOST_VALIDATED 2000 /* triples */
#define MARGIN_EPOCHS_PER_CHECK 10

static void inherit_row(KgpMatrix *to, uint32_t row, const KgpMatrix *from, uint32_t earlier_row)
{
    if (earlier_row != KGP_NONE && row < to->rows)
        memcpy(kgp_row(to, row), kgp_row(from, earlier_row), to->stride * sizeof(float));
    kgp_poll_at(row);
}

static void inherit(KgpMatrix *to, const KgpDictionary *keys, const KgpMatrix *from, const KgpDictionary *earlier_keys)
{
    for (uint32_t id = 0; id < to->rows; id++)
        inherit_row(to, id, from, kgp_dictionary_find(earlier_keys, kgp_dictionary_key(keys, id)));
}

KgpSpace kgp_start_space(KgpPool *pool, const KgpCourse *course)
{
    const KgpSettings *settings = course->settings;
    const KgpInputs *inputs = course->inputs;
    KgpSpace space = {settings->graph.metric,
                      kgp_matrix(pool, kgp_dictionary_count(&inputs->entities), settings->dimensions),
                      kgp_matrix(pool, kgp_dictionary_count(&inputs->relations), kgp_relation_columns(settings))};
    KgpRandom random = kgp_random(settings->seed, 0);
    float radius = 0.3F / sqrtf((float)settings->dimensions);
    kgp_matrix_randomize(&space.entities, &random, radius);
    kgp_matrix_randomize(&space.relations, &random, radius);
    for (uint32_t entity = 0; space.metric == KGP_COSINE && entity < space.entities.rows; entity++) {
        kgp_set_length(kgp_row(&space.entities, entity), space.entities.columns, 1);
        kgp_poll_at(entity);
    }
    if (course->earlier) {
        const KgpEarlier *earlier = course->earlier;
        inherit(&space.entities, &inputs->entities, &earlier->space->entities, &earlier->inputs->entities);
        inherit(&space.relations, &inputs->relations, &earlier->space->relations, &earlier->inputs->relations);
    }
    return space;
}

KgpWordModel kgp_start_words(KgpPool *pool, const KgpCourse *course)
{
    const KgpLexicon *lexicon = &course->inputs->lexicon;
    KgpWordModel model = kgp_word_model(pool, course->settings, lexicon, &course->inputs->corpus);
    const KgpWordModel *earlier = course->earlier ? course->earlier->word_model : NULL;
    for (uint32_t word = 0; earlier && word < model.terms.count; word++) {
        KgpText stem = kgp_dictionary_key(&lexicon->terms, model.terms.items[word]);
        uint32_t same = kgp_word_of(earlier, kgp_dictionary_find(&earlier->lexicon->terms, stem));
        inherit_row(&model.inputs, word, &earlier->inputs, same);
        inherit_row(&model.outputs, word, &earlier->outputs, same);
    }
    return model;
}

typedef struct Validation {
    KgpPool *pool;
    KgpTriples sample;
    KgpGraph known;
    KgpMatrix *learned[6], best[6]; /* NULL after the last */
    double best_rank;
    uint32_t checks_since_best;
} Validation;

static void prepare_validation(Validation *validation, const KgpCourse *course)
{
    const KgpTriples *given = course->validation;
    KgpPool *pool = validation->pool;
    KgpTriples all = {0};
    for (size_t i = 0, count = KGP_MIN(given->count, MOST_VALIDATED); i < count; i++)
        kgp_triples_add(pool, &validation->sample, given->items[i * given->count / count]);
    kgp_triples_add_all(pool, &all, given);
    validation->known = kgp_known_graph(pool, course->inputs, &all);
    kgp_free(all.items);
    for (int i = 0; validation->learned[i]; i++)
        validation->best[i] = kgp_matrix(pool, validation->learned[i]->rows, validation->learned[i]->columns);
}

static void copy_matrix(KgpMatrix *to, const KgpMatrix *from)
{
    for (uint32_t row = 0; row < to->rows; row++)
        inherit_row(to, row, from, row);
}

static KgpEpoch validate(Validation *validation, KgpSpace space, uint32_t epoch, int threads, double progress)
{
    double started = kgp_seconds();
    KgpPool *work = kgp_pool_create(validation->pool);
    kgp_check_trained(&space.entities);
    kgp_check_trained(&space.relations);
    kgp_space_finish(work, &space);
    double rank = kgp_evaluate_links(work, &space, &validation->sample, &validation->known, threads,
                                     (KgpStage){progress, progress})
                      .reciprocal_rank;
    kgp_pool_destroy(work);
    validation->checks_since_best++;
    if (rank > validation->best_rank) {
        validation->best_rank = rank;
        validation->checks_since_best = 0;
        for (int i = 0; validation->learned[i]; i++)
            copy_matrix(&validation->best[i], validation->learned[i]);
    }
    return (KgpEpoch){"validation", epoch, 1 - rank, validation->sample.count, kgp_seconds() - started};
}

static void record(KgpPool *pool, const KgpCourse *course, KgpEpoch epoch)
{
    if (course->history)
        KGP_PUSH(pool, *course->history, epoch);
}

static void run_passes(KgpPool *pool, const KgpCourse *course, const KgpRoutine *routine, uint32_t epoch,
                       KgpStage stage)
{
    const int passes = routine->passes[1].phase ? 2 : 1;
    const double ends[] = {0, passes == 2 ? 1 - kgp_text_share(course->inputs) : 1, 1};
    for (int i = 0; i < passes; i++) {
        KgpPass pass = routine->passes[i];
        pass.resumes = course->earlier != NULL;
        record(pool, course, kgp_run_epoch(pool, &pass, epoch, kgp_substage(stage, ends[i], ends[i + 1])));
        if (routine->after)
            routine->after(routine->method, i, 1 - (float)epoch / (float)course->settings->epochs);
    }
}

void kgp_follow_course(KgpPool *pool, const KgpCourse *course, const KgpRoutine *routine)
{
    const KgpSettings *settings = course->settings;
    KgpSpace *space = routine->space;
    Validation validation = {kgp_pool_create(pool), .learned = {&space->entities, &space->relations}};
    memcpy(validation.learned + 2, routine->learned, sizeof routine->learned);
    if (course->validation)
        prepare_validation(&validation, course);
    /* These epochs are so short that a check after each would take most of the time. */
    const uint32_t interval =
        kgp_is_distance(space->metric) && settings->graph.loss == KGP_MARGIN ? MARGIN_EPOCHS_PER_CHECK : 1;

    for (uint32_t epoch = 1; epoch <= settings->epochs; epoch++) {
        KgpStage now = kgp_substage(course->stage, (epoch - 1.0) / settings->epochs, (double)epoch / settings->epochs);
        run_passes(pool, course, routine, epoch, now);
        if (!course->validation || (epoch % interval && epoch < settings->epochs))
            continue;
        record(pool, course, validate(&validation, *space, epoch, settings->threads, now.to));
        if (validation.checks_since_best >= settings->patience)
            break;
    }
    for (int i = 0; validation.learned[i]; i++) {
        if (course->validation)
            copy_matrix(validation.learned[i], &validation.best[i]);
        kgp_check_trained(validation.learned[i]);
    }
    kgp_pool_destroy(validation.pool);
    kgp_space_finish(pool, space);
}
