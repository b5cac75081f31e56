/*
 * The feature matrix of a review. A feature is a block and a 64-bit symbol, such as (bigrams, "blood test"). Each block
 * of a row is weighted by rarity and scaled to a fixed length, so that a long block cannot drown a short one.
 *
 * Every round reads the whole matrix, so entries are packed into 32 bits (see packed.h). Rows are kept in
 * shards, which spares a growing matrix of gigabytes from being copied, and which threads share out.
 */
#ifndef KGP_FEATURES_H
#define KGP_FEATURES_H

#include "core/base/numbering.h"
#include "core/numeric/sparse.h"

#define KGP_MAX_BLOCKS 32
#define KGP_MAX_ROWS 2000000000U
#define KGP_BLOCK_SHIFT 59
#define KGP_STRENGTH_MASK 0xFFU /* the low bits of a key are free, and a draft keeps the strength there */

typedef enum KgpRarity {
    KGP_FLAT,
    KGP_PLAIN_IDF,  /* ln(N / df) */
    KGP_SMOOTH_IDF, /* 1 + ln((N + 1) / (df + 1)) */
    KGP_ROOT_IDF    /* √ln(1 + N / df) */
} KgpRarity;

typedef struct KgpBlock {
    float length; /* 0 leaves the block out */
    KgpRarity rarity;
    bool counted;   /* a feature weighs 1 + ln(repeats); otherwise as much as its strongest repeat */
    bool shared;    /* features of a single row are dropped */
    bool essential; /* even a crowded matrix keeps every feature; see features.c */
} KgpBlock;

/* A row before it is weighted. A feature may repeat. */
typedef struct KgpDraft {
    KgpPool *pool;
    const KgpBlock *blocks;
    KgpKeys keys;

} KgpDraft;

typedef struct KgpFeatureColumn {
    float rarity;
    uint32_t block;
} KgpFeatureColumn;

typedef struct KgpFeatures {
    KgpPool *pool;
    KgpBlock blocks[KGP_MAX_BLOCKS];
    size_t block_count;
    float counts[UINT8_MAX + 1]; /* 1 + ln(level) */
    KgpNumbering numbering;      /* key to column */
    KgpFeatureColumn *columns;
    KGP_LIST(KgpSparse) shards;
    float *scales; /* by row: the value of level 1 */
    uint32_t rows;
    size_t entries;
    struct KgpFeatureBuilder *builder; /* until kgp_features_finish */
} KgpFeatures;

static inline uint64_t kgp_feature_key(unsigned block, uint64_t symbol)
{
    return ((uint64_t)block << KGP_BLOCK_SHIFT | symbol >> (64 - KGP_BLOCK_SHIFT)) & ~(uint64_t)KGP_STRENGTH_MASK;
}

/* The symbol for one symbol, or small number, followed by another. */
static inline uint64_t kgp_join(uint64_t first, uint64_t second)
{
    return kgp_mix(first * 0x9E3779B97F4A7C15U + second + 1);
}

/* strength is above 0 and at most 1. */
static inline void kgp_draft_add(KgpDraft *draft, unsigned block, uint64_t symbol, float strength)
{
    if (draft->blocks[block].length > 0)
        KGP_PUSH(draft->pool, draft->keys, kgp_feature_key(block, symbol) | (uint8_t)(strength * UINT8_MAX));
}

static inline uint64_t kgp_draft_key(const KgpDraft *draft, size_t at)
{
    return draft->keys.items[at] & ~(uint64_t)KGP_STRENGTH_MASK;
}

/* Building: fill the draft, end the row, repeat, finish. */
void kgp_features_start(KgpFeatures *features, KgpPool *pool, const KgpBlock *blocks, size_t count);
KgpDraft *kgp_features_draft(KgpFeatures *features);
uint32_t kgp_features_end_row(KgpFeatures *features); /* returns its number */
void kgp_features_finish(KgpFeatures *features, int threads);

static inline uint32_t kgp_features_columns(const KgpFeatures *features)
{
    return (uint32_t)features->numbering.keys.count;
}

/* These two add entries to the open row of another matrix. A draft's unknown features are dropped. */
void kgp_features_weigh(const KgpFeatures *features, const KgpDraft *draft, KgpSparse *to);
void kgp_features_copy(const KgpFeatures *features, uint32_t row, float factor, KgpSparse *to);

void kgp_features_score(const KgpFeatures *features, const float *weights, int threads, float *scores);

#endif
