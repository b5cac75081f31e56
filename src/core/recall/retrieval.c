#include "core/recall/retrieval.h"

#include <math.h>

#include "core/recall/pair_items.h"

static KgpSparse weigh_text(KgpPool *pool, const KgpItems *items, KgpStemmer stemmer, KgpText text, bool as_query)
{
    KgpPool *scratch = kgp_pool_create(pool);
    KgpVocabulary vocabulary = kgp_vocabulary(scratch);
    KgpSparseRow tokens = kgp_vocabulary_read(&vocabulary, stemmer, text);
    KgpFeatureDraft draft = {.pool = scratch, .blocks = items->features.blocks};
    if (as_query && items->kind->draft_query)
        items->kind->draft_query(&draft, &vocabulary, tokens);
    else
        for (size_t i = 0; i < tokens.count; i++)
            if (!kgp_vocabulary_word(&vocabulary, tokens.ids[i])->stop)
                items->kind->draft_keyword(&draft, kgp_vocabulary_word(&vocabulary, tokens.ids[i]));
    KgpSparse row = kgp_sparse(pool);
    kgp_features_weigh(&items->features, &draft, &row);
    kgp_sparse_end_row(&row);
    kgp_pool_destroy(scratch);
    return row;
}

float *kgp_find_words(KgpPool *pool, const KgpItems *items, KgpStemmer stemmer, KgpText text, int threads)
{
    KgpPool *scratch = kgp_pool_create(pool);
    KgpSparse row = weigh_text(scratch, items, stemmer, text, false);
    float *weights = KGP_NEW(scratch, float, kgp_features_columns(&items->features));
    float *hits = KGP_NEW(pool, float, items->count);
    kgp_sparse_add_to(weights, 1, kgp_sparse_row(&row, 0));
    items->kind->score(items, weights, scratch, threads, hits);
    kgp_pool_destroy(scratch);
    return hits;
}

/* Among equal hits, and where there is none, the pairs whose ends stand closest come first. */
static void grade_hits(const KgpItems *items, float *hits)
{
    float best = 0;
    for (uint32_t item = 0; item < items->count; item++)
        best = KGP_MAX(best, hits[item]);
    for (uint32_t item = 0; item < items->count; item++) {
        hits[item] = (best > 0 ? sqrtf(hits[item] / best) : 0) + kgp_pair_closeness(items->pairs, item);
        kgp_poll_at(item);
    }
}

KgpRetrieval *kgp_retrieve(KgpPool *parent, const KgpItems *items, KgpStemmer stemmer, KgpText text, int threads)
{
    KgpPool *pool = kgp_pool_create(parent);
    KgpRetrieval *retrieval = KGP_NEW(pool, KgpRetrieval, 1);
    *retrieval = (KgpRetrieval){pool,
                                {kgp_duplicate(pool, text.bytes, text.length, 1), text.length},
                                weigh_text(pool, items, stemmer, text, true)};
    if (!kgp_training(items->recipe.strategy, items->pairs)->query_is_relevant) {
        retrieval->hits = kgp_find_words(pool, items, stemmer, text, threads);
        grade_hits(items, retrieval->hits);
    }
    return retrieval;
}
