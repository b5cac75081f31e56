#include "core/embed/method.h"

#include "core/base/parallel.h"
#include "core/embed/graph_training.h"
#include "core/embed/kade.h"
#include "core/embed/starspace.h"

#define DOCUMENTS_AT_ONCE 64

const KgpMethod kgp_graph_method = {kgp_graph_train};
const KgpMethod kgp_kade_method = {kgp_kade_train, kgp_par2vec_embed};
const KgpMethod kgp_starspace_method = {kgp_starspace_train, kgp_starspace_embed};

typedef struct Embedding {
    KgpPool *pool;
    const KgpMethod *method;
    const KgpWordModel *model;
    const KgpSparse *corpus;
    KgpStage stage;
    KgpMatrix vectors;
} Embedding;

static void embed_some(void *argument, size_t task, int worker)
{
    const Embedding *embedding = argument;
    uint32_t first = (uint32_t)task * DOCUMENTS_AT_ONCE, count = embedding->vectors.rows;
    kgp_stage_progress(embedding->stage, "embedding", first, count);
    for (uint32_t i = first; i < KGP_MIN(first + DOCUMENTS_AT_ONCE, count); i++)
        embedding->method->embed(embedding->pool, embedding->model, kgp_sparse_row(embedding->corpus, i),
                                 kgp_row(&embedding->vectors, i));
}

KgpMatrix kgp_embed_corpus(KgpPool *pool, const KgpMethod *method, const KgpWordModel *model, const KgpSparse *corpus,
                           int threads, KgpStage stage)
{
    Embedding embedding = {pool,   method, model,
                           corpus, stage,  kgp_matrix(pool, kgp_sparse_rows(corpus), model->centre.columns)};
    kgp_parallel(threads, kgp_blocks(embedding.vectors.rows, DOCUMENTS_AT_ONCE), embed_some, &embedding);
    return embedding.vectors;
}
