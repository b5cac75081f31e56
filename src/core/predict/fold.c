#include "core/predict/fold.h"

#include "core/base/parallel.h"

#define MOST_FLOATS_APART 16e6

static void copy_texts(const KgpFold *fold, KgpSparse *texts, KgpIds *owners, KgpDocumentEdit edit, void *context)
{
    KgpPool *pool = fold->inputs.pool;
    KgpSparse kept = kgp_sparse(pool);
    KgpIds kept_owners = {0};
    KGP_RESERVE(pool, kept.ids, texts->ids.count);
    for (uint32_t i = 0; i < owners->count; i++) {
        KgpSparseRow tokens = edit ? edit(context, i, kgp_sparse_row(texts, i)) : kgp_sparse_row(texts, i);
        if (!tokens.ids || (owners->items[i] != KGP_NONE && fold->removed[owners->items[i]]))
            continue;
        for (size_t j = 0; j < tokens.count; j++)
            kgp_sparse_add_id(&kept, tokens.ids[j]);
        kgp_sparse_end_row(&kept);
        KGP_PUSH(pool, kept_owners, owners->items[i]);
        kgp_poll();
    }
    *texts = kept;
    *owners = kept_owners;
}

KgpFold *kgp_fold(KgpPool *pool, const KgpInputs *whole, const uint32_t *entities, size_t count, KgpDocumentEdit edit,
                  void *context)
{
    KgpFold *fold = KGP_NEW(pool, KgpFold, 1);
    KgpInputs *inputs = &fold->inputs;
    fold->removed = KGP_NEW(pool, bool, kgp_dictionary_count(&whole->entities));
    for (size_t i = 0; i < count; i++)
        fold->removed[entities[i]] = true;

    *inputs = *whole;
    inputs->pool = pool;
    inputs->triples = (KgpTriples){0};
    KGP_RESERVE(pool, inputs->triples, whole->triples.count);
    for (size_t i = 0; i < whole->triples.count; i++) {
        KgpTriple triple = whole->triples.items[i];
        if (!fold->removed[triple.head] && !fold->removed[triple.tail])
            inputs->triples.items[inputs->triples.count++] = triple;
        kgp_poll_at(i);
    }
    copy_texts(fold, &inputs->corpus, &inputs->documents.owners, edit, context);
    copy_texts(fold, &inputs->names, &inputs->name_owners, NULL, NULL);
    fold->graph = kgp_graph(pool, &inputs->triples, kgp_dictionary_count(&whole->entities),
                            kgp_dictionary_count(&whole->relations));
    fold->knowledge = (KgpKnowledge){inputs, &fold->graph, &fold->space, &fold->word_model};
    return fold;
}

typedef struct Learning {
    KgpFold **folds;
    KgpLearnFold learn;
    const void *context;
    KgpSettings settings;
    KgpStage stage;
} Learning;

static void learn_alone(void *argument, size_t task, int worker)
{
    const Learning *learning = argument;
    learning->learn(learning->context, learning->folds[task], &learning->settings, learning->stage);
}

void kgp_learn_folds(KgpFold **folds, size_t count, size_t worth, KgpLearnFold learn, const void *context,
                     const KgpSettings *settings, KgpStage stage)
{
    const size_t threads = (size_t)settings->threads;
    for (size_t first = 0, wave; first < count; first += wave) {
        wave = (count - first) * worth > threads ? KGP_MIN(count - first, threads) : 1;
        Learning learning = {
            folds + first, learn, context, *settings,
            kgp_substage(stage, (double)first / (double)count, (double)(first + wave) / (double)count)};
        learning.settings.threads = wave > 1 ? 1 : settings->threads;
        kgp_parallel(settings->threads, wave, learn_alone, &learning);
    }
}

typedef struct Embedding {
    KgpTrainVectors train;
} Embedding;

static void embed_fold(const void *context, KgpFold *fold, const KgpSettings *settings, KgpStage stage)
{
    ((const Embedding *)context)
        ->train(fold->inputs.pool, &(KgpCourse){settings, &fold->inputs, &fold->graph, stage}, &fold->space,
                &fold->word_model);
}

void kgp_embed_folds(KgpFold **folds, size_t count, KgpTrainVectors train, const KgpSettings *settings, KgpStage stage)
{
    /* Threads seldom meet in a large matrix, and several folds' working memory at once would be much. */
    const bool is_large = count > 0 && (double)folds[0]->graph.entities * settings->dimensions > MOST_FLOATS_APART;
    kgp_learn_folds(folds, count, is_large ? 0 : 2, embed_fold, &(Embedding){train}, settings, stage);
}

KgpIds kgp_described_entities(KgpPool *pool, const KgpInputs *inputs, const KgpGraph *needs_triple, KgpRandom *random)
{
    const KgpIds *owners = &inputs->documents.owners;
    KgpIds entities = {0};
    for (uint32_t i = 0; i < owners->count && owners->items[i] != KGP_NONE; i++) {
        uint32_t entity = owners->items[i];
        bool listed = entities.count && entities.items[entities.count - 1] == entity;
        if (!listed && kgp_sparse_row(&inputs->corpus, i).count && (!needs_triple || kgp_degree(needs_triple, entity)))
            KGP_PUSH(pool, entities, entity);
    }
    kgp_shuffle(random, entities.items, (uint32_t)entities.count);
    return entities;
}
