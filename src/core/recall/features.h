/*
 * The feature matrix of a review; builder.h makes it. Each block of a row is weighted by rarity and scaled to a fixed
 * length, so that a long block cannot drown a short one.
 *
 * Every round reads the whole matrix, so entries are packed into 32 bits (see packed.h). A row points into one of many
 * slabs, which spares a growing matrix of gigabytes from being copied, and lets threads add rows side by side.
 */
#ifndef KGP_FEATURES_H
#define KGP_FEATURES_H

#include "core/numeric/sparse.h"
#include "core/recall/draft.h"
#include "core/recall/packed.h"

#define KGP_MAX_ROWS 2000000000U

typedef struct KgpPackedRow {
    uint32_t *entries;
    uint32_t count;
    float scale; /* the value of level 1 */
} KgpPackedRow;

typedef struct KgpFeatures {
    KgpPool *pool;
    KgpFeatureBlock blocks[KGP_MAX_BLOCKS];
    size_t block_count;
    float levels[2][UINT8_MAX + 1]; /* what a level weighs: itself, or in a counted block 1 + ln(level) */
    KgpNumbering numbering;         /* key to column */
    KgpFloats rarities;             /* by column */
    KGP_LIST(KgpPackedRow) rows;
    size_t entries;
} KgpFeatures;

void kgp_features_start(KgpFeatures *features, KgpPool *pool, const KgpFeatureBlock *blocks, size_t count);
/* To load, start it first with the blocks that it was made with. */
void kgp_archive_features(const KgpArchive *archive, KgpFeatures *features);

static inline uint32_t kgp_features_columns(const KgpFeatures *features)
{
    return (uint32_t)features->numbering.keys.count;
}

static inline float kgp_features_level(const KgpFeatures *features, unsigned block, uint32_t level)
{
    return features->levels[features->blocks[block].counted][level];
}

static inline bool kgp_keeps_feature(const KgpFeatureBlock *block, uint32_t rows_with_it)
{
    return rows_with_it > 1 || !block->shared || block->essential;
}

float kgp_rarity(const KgpFeatureBlock *block, double rows, double with_feature);
/* Turns the columns into entries, where they lie. */
KgpPackedRow kgp_pack_row(uint32_t *columns, const float *values, uint32_t count, float largest);

/* Scales each block of a row to its length, and returns the largest value. */
float kgp_features_normalize(const KgpFeatures *features, const uint8_t *blocks, float *values, size_t count);

/* These two add entries to the open row of another matrix. The first drops a draft's unknown features, and returns the
 * largest value. */
float kgp_features_weigh(const KgpFeatures *features, const KgpFeatureDraft *draft, KgpSparse *to);
void kgp_features_copy(const KgpFeatures *features, uint32_t row, float factor, KgpSparse *to);

void kgp_features_score(const KgpFeatures *features, const float *weights, int threads, float *scores);

#endif
