#include "core/recall/items.h"

KgpItems *kgp_items_create(KgpPool *pool, const KgpItemKind *kind, const KgpRecipe *recipe,
                           const KgpGroupedBlock *blocks, size_t block_count)
{
    KgpItems *items = KGP_NEW(pool, KgpItems, 1);
    *items = (KgpItems){.pool = pool,
                        .kind = kind,
                        .recipe = *recipe,
                        .vocabulary = kgp_vocabulary(pool),
                        .pool_keywords.nodes.pool = pool,
                        .documents = kgp_dictionary(pool)};
    KgpFeatureBlock used[KGP_MAX_BLOCKS] = {0};
    for (size_t i = 0; i < block_count; i++)
        if (kgp_uses(recipe, blocks[i].group))
            used[i] = blocks[i].block;
    kgp_features_start(&items->features, pool, used, block_count);
    return items;
}

void kgp_archive_items(const KgpArchive *archive, KgpItems *items)
{
    kgp_archive_vocabulary(archive, &items->vocabulary);
    kgp_archive_dictionary(archive, "documents", &items->documents);
    kgp_archive_features(archive, &items->features);
    items->kind->archive(archive, items);
}

void kgp_items_set_pool(KgpItems *items, KgpStemmer stemmer, const KgpStrings *keywords)
{
    for (uint32_t keyword = 0; keyword < kgp_strings_count(keywords); keyword++) {
        KgpSparseRow tokens = kgp_vocabulary_read(&items->vocabulary, stemmer, kgp_strings_at(keywords, keyword));
        uint32_t node = KGP_TRIE_ROOT;
        for (size_t i = 0; i < tokens.count; i++)
            node =
                kgp_trie_extend(&items->pool_keywords, node, kgp_token_term(&items->vocabulary.lexicon, tokens.ids[i]));
        if (node != KGP_TRIE_ROOT)
            kgp_trie_mark(&items->pool_keywords, node, keyword);
    }
    kgp_trie_finish(&items->pool_keywords);
}

bool kgp_items_admit(const KgpItems *items, const KgpToken *tokens, size_t count)
{
    if (items->recipe.strategy != KGP_KEYWORD_POOL)
        return true;
    for (size_t start = 0; start < count; start++) {
        uint32_t node = KGP_TRIE_ROOT;
        for (size_t i = start; i < count; i++) {
            node = kgp_trie_follow(&items->pool_keywords, node, kgp_token_term(&items->vocabulary.lexicon, tokens[i]));
            if (node == KGP_NONE)
                break;
            if (kgp_sparse_row(&items->pool_keywords.values, node).count > 0)
                return true;
        }
        kgp_poll_at(start);
    }
    return false;
}
