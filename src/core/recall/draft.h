/*
 * Rows of features before they are weighted. A feature is a block and a 64-bit symbol, such as (bigrams, "blood test"),
 * and may repeat in a row.
 */
#ifndef KGP_DRAFT_H
#define KGP_DRAFT_H

#include "core/base/pool.h"
#include "core/base/random.h"

#define KGP_MAX_BLOCKS 32
#define KGP_BLOCK_SHIFT 59
#define KGP_STRENGTH_MASK 0xFFU /* the low bits of a key are free, and a draft keeps the strength there */

typedef enum KgpRarity {
    KGP_FLAT,
    KGP_PLAIN_IDF,  /* ln(N / df) */
    KGP_SMOOTH_IDF, /* 1 + ln((N + 1) / (df + 1)) */
    KGP_ROOT_IDF    /* √ln(1 + N / df) */
} KgpRarity;

typedef struct KgpFeatureBlock {
    float length; /* 0 leaves the block out */
    KgpRarity rarity;
    bool counted;   /* a feature weighs 1 + ln(repeats); otherwise as much as its strongest repeat */
    bool shared;    /* features of a single row are dropped */
    bool essential; /* even a crowded matrix keeps every feature; see builder.c */
} KgpFeatureBlock;

typedef struct KgpFeatureDraft {
    KgpPool *pool;
    const KgpFeatureBlock *blocks;
    KgpKeys keys; /* a key of a counted block has the strength 0 */
    KgpKeys ends; /* of the rows that are complete */
} KgpFeatureDraft;

static inline uint64_t kgp_feature_key(unsigned block, uint64_t symbol)
{
    return ((uint64_t)block << KGP_BLOCK_SHIFT | symbol >> (64 - KGP_BLOCK_SHIFT)) & ~(uint64_t)KGP_STRENGTH_MASK;
}

static inline unsigned kgp_key_block(uint64_t key)
{
    return (unsigned)(key >> KGP_BLOCK_SHIFT);
}

/* The symbol for one symbol, or small number, followed by another. */
static inline uint64_t kgp_join(uint64_t first, uint64_t second)
{
    return kgp_mix(first * 0x9E3779B97F4A7C15U + second + 1);
}

/* strength is from 0.01 to 1. */
static inline void kgp_draft_add(KgpFeatureDraft *draft, unsigned block, uint64_t symbol, float strength)
{
    if (draft->blocks[block].length > 0)
        KGP_PUSH(draft->pool, draft->keys,
                 kgp_feature_key(block, symbol) | (draft->blocks[block].counted ? 0 : (uint8_t)(strength * UINT8_MAX)));
}

static inline void kgp_draft_end_row(KgpFeatureDraft *draft)
{
    KGP_PUSH(draft->pool, draft->ends, draft->keys.count);
}

static inline bool kgp_draft_row_is_empty(const KgpFeatureDraft *draft)
{
    return draft->keys.count == (draft->ends.count ? draft->ends.items[draft->ends.count - 1] : 0);
}

static inline uint64_t kgp_draft_key(const KgpFeatureDraft *draft, size_t at)
{
    return draft->keys.items[at] & ~(uint64_t)KGP_STRENGTH_MASK;
}

static inline uint32_t kgp_draft_strength(const KgpFeatureDraft *draft, size_t at)
{
    return draft->keys.items[at] & KGP_STRENGTH_MASK;
}

/* A feature's level in a row after one more occurrence: its repeats, or its greatest strength. */
static inline uint32_t kgp_repeat(uint32_t level, uint32_t strength)
{
    return KGP_MAX(level + ((strength == 0) & (level < UINT8_MAX)), strength);
}

#endif
