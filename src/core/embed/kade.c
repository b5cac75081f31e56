#include "core/embed/kade.h"

#include "core/embed/graph_training.h"
#include "core/numeric/kernels.h"

/* The documents of one entity are adjacent. Returns where the next entity's start. */
static uint32_t own_documents_end(const KgpIds *owners, uint32_t first)
{
    uint32_t end = first;
    while (end < owners->count && owners->items[end] == owners->items[first])
        end++;
    kgp_poll();
    return end;
}

static void approach(float *vector, const float *target, float share, size_t stride)
{
    kgp_kernels->scale(vector, 1 - share, stride);
    kgp_kernels->add_scaled(vector, share, target, stride);
}

static void pull_documents(KgpMatrix *documents, const KgpIds *owners, const KgpSpace *space, float share)
{
    for (uint32_t i = 0; i < documents->rows && owners->items[i] != KGP_NONE; i++) {
        approach(kgp_row(documents, i), kgp_row(&space->entities, owners->items[i]), share, documents->stride);
        kgp_poll_at(i);
    }
}

static void pull_entities(KgpSpace *space, const KgpMatrix *documents, const KgpIds *owners, float share)
{
    for (uint32_t first = 0, end; first < documents->rows && owners->items[first] != KGP_NONE; first = end) {
        float *entity = kgp_row(&space->entities, owners->items[first]);
        end = own_documents_end(owners, first);
        kgp_kernels->scale(entity, 1 - share, documents->stride);
        for (uint32_t i = first; i < end; i++)
            kgp_kernels->add_scaled(entity, share / (float)(end - first), kgp_row(documents, i), documents->stride);
    }
}

static void find_centre(KgpWordModel *word_model, const KgpMatrix *documents)
{
    for (uint32_t i = 0; i < documents->rows; i++) {
        kgp_kernels->add_scaled(word_model->centre.values, 1.0F / (float)documents->rows, kgp_row(documents, i),
                                documents->stride);
        kgp_poll_at(i);
    }
}

typedef struct Coupling {
    const KgpTextSettings *settings;
    const KgpIds *owners;
    KgpSpace *space;
    KgpMatrix documents;
} Coupling;

static void couple(void *argument, int pass, float remaining)
{
    Coupling *coupling = argument;
    if (pass == 0)
        pull_documents(&coupling->documents, coupling->owners, coupling->space, coupling->settings->document_pull);
    else /* This pull fades with the learning rates, or the graph could no longer answer it. */
        pull_entities(coupling->space, &coupling->documents, coupling->owners,
                      coupling->settings->entity_pull * remaining);
}

void kgp_kade_train(KgpPool *pool, const KgpCourse *course, KgpSpace *space, KgpWordModel *word_model)
{
    const KgpSettings *settings = course->settings;
    const KgpInputs *inputs = course->inputs;
    *space = kgp_start_space(pool, course);
    *word_model = kgp_start_words(pool, course);

    KgpPool *work = kgp_pool_create(pool);
    Coupling coupling = {&settings->text, &inputs->documents.owners, space,
                         kgp_matrix(work, kgp_sparse_rows(&inputs->corpus), settings->dimensions)};
    KgpRandom random = kgp_random(settings->seed, 4);
    kgp_matrix_randomize(&coupling.documents, &random, 1.0F / (float)settings->dimensions);
    KgpRoutine routine = {space,
                          {kgp_graph_pass(work, course, space),
                           kgp_par2vec_pass(work, settings, word_model, &inputs->corpus, &coupling.documents)},
                          {&word_model->outputs, &word_model->inputs, &coupling.documents},
                          couple,
                          &coupling};
    kgp_follow_course(pool, course, &routine);
    find_centre(word_model, &coupling.documents);
    kgp_pool_destroy(work);
}
