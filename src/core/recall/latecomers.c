#include "core/recall/latecomers.h"

typedef struct Newcomer {
    uint32_t rows, last_row;
} Newcomer;

/* New documents may be about something that no old one names, so their own features get columns too. */
static void add_columns(KgpPool *work, KgpFeatures *features, const KgpFeatureDraft *rows)
{
    KgpNumbering keys = {.pool = work};
    KGP_LIST(Newcomer) newcomers = {0};
    for (size_t row = 0, i = 0; row < rows->ends.count; row++)
        for (; i < rows->ends.items[row]; kgp_poll_at(i++)) {
            if (kgp_numbering_find(&features->numbering, kgp_draft_key(rows, i)) != KGP_NONE)
                continue;
            const uint32_t number = kgp_numbering_add(&keys, kgp_draft_key(rows, i));
            if (number >= newcomers.count)
                KGP_PUSH(work, newcomers, (Newcomer){0, KGP_NONE});
            Newcomer *newcomer = &newcomers.items[number];
            *newcomer = (Newcomer){newcomer->rows + (newcomer->last_row != row), (uint32_t)row};
        }
    for (size_t i = 0; i < newcomers.count && kgp_features_columns(features) < KGP_PACKED_COLUMNS; kgp_poll_at(i++)) {
        const KgpFeatureBlock *block = &features->blocks[kgp_key_block(keys.keys.items[i])];
        if (!kgp_keeps_feature(block, newcomers.items[i].rows))
            continue;
        kgp_numbering_add(&features->numbering, keys.keys.items[i]);
        KGP_PUSH(features->pool, features->rarities,
                 kgp_rarity(block, (double)(features->rows.count + rows->ends.count), newcomers.items[i].rows));
    }
}

void kgp_add_latecomers(KgpFeatures *features, const KgpFeatureDraft *rows)
{
    KgpPool *work = kgp_pool_create(features->pool);
    add_columns(work, features, rows);
    for (size_t row = 0, first = 0; row < rows->ends.count; first = rows->ends.items[row++]) {
        KgpPool *scratch = kgp_pool_create(work);
        KgpSparse weighed = kgp_sparse(scratch);
        const float largest = kgp_features_weigh(
            features,
            &(KgpFeatureDraft){scratch, rows->blocks, {rows->keys.items + first, rows->ends.items[row] - first}},
            &weighed);
        uint32_t *entries = kgp_duplicate(features->pool, weighed.ids.items, weighed.ids.count, sizeof *entries);
        KGP_PUSH(features->pool, features->rows,
                 kgp_pack_row(entries, weighed.values.items, (uint32_t)weighed.ids.count, largest));
        features->entries += weighed.ids.count;
        kgp_pool_destroy(scratch);
        kgp_poll();
    }
    kgp_pool_destroy(work);
}
