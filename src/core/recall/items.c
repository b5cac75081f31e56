#include "core/recall/items.h"

KgpItems *kgp_items_create(KgpPool *pool, const KgpItemKind *kind, const KgpRecipe *recipe,
                           const KgpGroupedBlock *blocks, size_t block_count)
{
    KgpItems *items = KGP_NEW(pool, KgpItems, 1);
    *items = (KgpItems){.pool = pool,
                        .kind = kind,
                        .recipe = *recipe,
                        .vocabulary = kgp_vocabulary(pool),
                        .pool_keywords.beginnings.pool = pool,
                        .documents = kgp_dictionary(pool)};
    KgpBlock used[KGP_MAX_BLOCKS] = {0};
    for (size_t i = 0; i < block_count; i++)
        if (kgp_uses(recipe, blocks[i].group))
            used[i] = blocks[i].block;
    kgp_features_start(&items->features, pool, used, block_count);
    return items;
}

void kgp_items_admit_keyword(KgpItems *items, KgpStemmer stemmer, KgpText keyword)
{
    KgpSparseRow tokens = kgp_vocabulary_read(&items->vocabulary, stemmer, keyword);
    kgp_phrases_add(&items->pool_keywords, &items->vocabulary, tokens);
}

bool kgp_items_admit(const KgpItems *items, const KgpToken *tokens, size_t count)
{
    return items->recipe.strategy != KGP_KEYWORD_POOL ||
           kgp_phrases_occur(&items->pool_keywords, &items->vocabulary, tokens, count);
}
