#include "core/recall/retrieval.h"

#include <math.h>

#include "core/numeric/sparse_kernels.h"
#include "core/recall/pair_items.h"

static float *score_hits(const KgpRetrieval *retrieval, const KgpItems *items, KgpPool *scratch, int threads)
{
    float *weights = KGP_NEW(scratch, float, kgp_features_columns(&items->features));
    float *hits = KGP_NEW(retrieval->pool, float, items->count), best = 0;
    kgp_sparse_kernels->add_to(weights, 1, kgp_sparse_row(&retrieval->row, 0));
    items->kind->score(items, weights, scratch, threads, hits);
    for (uint32_t item = 0; item < items->count; item++)
        best = KGP_MAX(best, hits[item]);
    for (uint32_t item = 0; item < items->count; item++) {
        hits[item] = (best > 0 ? sqrtf(hits[item] / best) : 0) + kgp_pair_closeness(items->pairs, item);
        kgp_poll_at(item);
    }
    return hits;
}

KgpRetrieval *kgp_retrieve(KgpPool *parent, const KgpItems *items, KgpStemmer stemmer, KgpText text, int threads)
{
    KgpPool *pool = kgp_pool_create(parent), *scratch = kgp_pool_create(pool);
    KgpRetrieval *retrieval = KGP_NEW(pool, KgpRetrieval, 1);
    *retrieval =
        (KgpRetrieval){pool, {kgp_duplicate(pool, text.bytes, text.length, 1), text.length}, kgp_sparse(pool), NULL};

    KgpVocabulary vocabulary = kgp_vocabulary(scratch);
    KgpDraft draft = {.pool = scratch, .blocks = items->features.blocks};
    items->kind->draft_query(&draft, &vocabulary, kgp_vocabulary_read(&vocabulary, stemmer, text));
    kgp_features_weigh(&items->features, &draft, &retrieval->row);
    kgp_sparse_end_row(&retrieval->row);
    if (!kgp_training(items->recipe.strategy, items->pairs)->query_is_relevant)
        retrieval->hits = score_hits(retrieval, items, scratch, threads);
    kgp_pool_destroy(scratch);
    return retrieval;
}
