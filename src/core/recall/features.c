#include "core/recall/features.h"

#include <math.h>
#include <string.h>

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/recall/census.h"
#include "core/recall/packed.h"

#define SHARD_ROWS 4096
/*
 * Outside essential blocks, a large matrix loses its rare features. It takes no new ones once it has counted CROWDED,
 * and keeps the commonest KEPT. Scoring is several times faster while the weights fit in the processor's cache.
 */
#define CROWDED (4U << 20)
#define KEPT (1U << 20)
#define LOOKAHEAD 16
#define THREADED_ENTRIES (4U << 20) /* with fewer, starting a thread costs more than it saves */

typedef struct KgpFeatureBuilder {
    KgpPool *pool;
    KgpDraft draft;
    KgpCensus census;
    KgpSparse open; /* the shard being filled; its levels are repeats or strengths */
    uint32_t *column_of;
} Builder;

static uint32_t pack(uint32_t column, uint32_t level)
{
    return column | level << KGP_PACKED_BITS;
}

static unsigned block_of(uint64_t key)
{
    return (unsigned)(key >> KGP_BLOCK_SHIFT);
}

/* The level of a feature after one more occurrence. */
static uint32_t repeat(const KgpBlock *block, uint32_t level, uint64_t drafted)
{
    return block->counted ? KGP_MIN(level + 1, UINT8_MAX) : KGP_MAX(level, (uint32_t)(drafted & KGP_STRENGTH_MASK));
}

void kgp_features_start(KgpFeatures *features, KgpPool *pool, const KgpBlock *blocks, size_t count)
{
    KgpPool *scratch = kgp_pool_create(pool);
    *features = (KgpFeatures){
        .pool = pool, .block_count = count, .numbering.pool = pool, .builder = KGP_NEW(scratch, Builder, 1)};
    memcpy(features->blocks, blocks, count * sizeof *blocks);
    for (int level = 1; level <= UINT8_MAX; level++)
        features->counts[level] = 1 + logf((float)level);
    *features->builder = (Builder){.pool = scratch,
                                   .draft = {.pool = scratch, .blocks = features->blocks},

                                   .census = kgp_census(scratch),
                                   .open = kgp_sparse(scratch)};
}

KgpDraft *kgp_features_draft(KgpFeatures *features)
{
    return &features->builder->draft;
}

static void close_shard(KgpFeatures *features)
{
    KgpSparse *open = &features->builder->open, shard = *open;
    shard.pool = features->pool;
    shard.ends.items = kgp_duplicate(shard.pool, open->ends.items, open->ends.count, sizeof(uint64_t));
    shard.ids.items = kgp_duplicate(shard.pool, open->ids.items, open->ids.count, sizeof(uint32_t));
    KGP_PUSH(features->pool, features->shards, shard);
    kgp_sparse_clear(open);
}

uint32_t kgp_features_end_row(KgpFeatures *features)
{
    Builder *builder = features->builder;
    KgpDraft *draft = &builder->draft;
    KgpIds *ids = &builder->open.ids;
    if (features->rows == KGP_MAX_ROWS)
        kgp_fail(KGP_LIMIT, "There are more than %u rows of features.", KGP_MAX_ROWS);
    KGP_RESERVE(builder->pool, *ids, ids->count + draft->keys.count + 1);
    uint32_t *entries = ids->items + ids->count, count = 0;
    for (size_t i = 0; i < draft->keys.count; i++) {
        kgp_poll_at(i);
        if (i + LOOKAHEAD < draft->keys.count)
            kgp_census_prefetch(&builder->census, kgp_draft_key(draft, i + LOOKAHEAD));
        uint64_t key = kgp_draft_key(draft, i);
        const KgpBlock *block = &features->blocks[block_of(key)];
        KgpSighting *sighting =
            kgp_census_admit(&builder->census, key, block->essential ? KGP_PACKED_COLUMNS : CROWDED);
        if (!sighting)
            continue;
        /* Whether a feature is new to the row is a coin toss, so this has no branch. The free entry is a sentinel. */
        uint32_t number = sighting->number, place = KGP_MIN((uint32_t)sighting->place, count);
        entries[count] = number;
        place += (count - place) * ((entries[place] & KGP_PACKED_COLUMNS) != number);
        sighting->place = place;
        sighting->rows += (place == count) & (sighting->rows < KGP_CENSUS_MAX);
        count += place == count;
        entries[place] = pack(number, repeat(block, entries[place] >> KGP_PACKED_BITS, draft->keys.items[i]));
    }
    ids->count += count;
    features->entries += count;
    draft->keys.count = 0;
    kgp_sparse_end_row(&builder->open);
    if (kgp_sparse_rows(&builder->open) == SHARD_ROWS)
        close_shard(features);
    return features->rows++;
}

static float rarity(KgpRarity kind, double rows, double with_feature)
{
    switch (kind) {
    case KGP_PLAIN_IDF:
        return (float)log(rows / with_feature);
    case KGP_SMOOTH_IDF:
        return (float)(1 + log((rows + 1) / (with_feature + 1)));
    case KGP_ROOT_IDF:
        return (float)sqrt(log(1 + rows / with_feature));
    default:
        return 1;
    }
}

/* Turns a row's levels into its final values, and returns the largest. */
static float weigh(const KgpFeatures *features, const uint32_t *entries, size_t count, float *values)
{
    float factors[KGP_MAX_BLOCKS] = {0}, largest = 0;
    for (size_t i = 0; i < count; i++) {
        KgpFeatureColumn column = features->columns[entries[i] & KGP_PACKED_COLUMNS];
        uint32_t level = entries[i] >> KGP_PACKED_BITS;
        values[i] = column.rarity * (features->blocks[column.block].counted ? features->counts[level] : (float)level);
        factors[column.block] += values[i] * values[i];
    }
    for (size_t block = 0; block < features->block_count; block++)
        if (factors[block] > 0)
            factors[block] = features->blocks[block].length / sqrtf(factors[block]);
    for (size_t i = 0; i < count; i++) {
        values[i] *= factors[features->columns[entries[i] & KGP_PACKED_COLUMNS].block];
        largest = KGP_MAX(largest, values[i]);
    }
    return largest;
}

static void finish_shard(void *argument, size_t task, int worker)
{
    (void)worker;
    KgpFeatures *features = argument;
    KgpSparse *shard = &features->shards.items[task];
    KgpFloats values = {0};
    size_t from = 0, to = 0;
    for (uint32_t row = 0; row < kgp_sparse_rows(shard); row++) {
        uint32_t *entries = shard->ids.items + to;
        size_t count = 0;
        for (; from < shard->ends.items[row]; from++) {
            uint32_t entry = shard->ids.items[from], column = features->builder->column_of[entry & KGP_PACKED_COLUMNS];
            entries[count] = pack(column, entry >> KGP_PACKED_BITS);
            count += column != KGP_NONE;
            kgp_poll_at(from);
        }
        KGP_RESERVE(features->builder->pool, values, count + 1);
        float scale = weigh(features, entries, count, values.items) / UINT8_MAX, inverse = scale > 0 ? 1 / scale : 0;
        for (size_t i = 0; i < count; i++)
            entries[i] = pack(entries[i] & KGP_PACKED_COLUMNS, (uint32_t)lrintf(values.items[i] * inverse));
        features->scales[task * SHARD_ROWS + row] = scale;
        shard->ends.items[row] = to += count;
    }
    shard->ids.count = to;
    kgp_free(values.items);
}

/* Columns in this order put the weights that are read most side by side, where they stay in the cache. */
static uint64_t *commonest_first(KgpPool *pool, const KgpSighting *sightings, uint32_t count)
{
    uint64_t *order = KGP_NEW(pool, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = kgp_pair(KGP_CENSUS_MAX - sightings[i].rows, i);
    kgp_sort_keys(pool, order, count);
    return order;
}

void kgp_features_finish(KgpFeatures *features, int threads)
{
    Builder *builder = features->builder;
    close_shard(features);
    uint32_t count = builder->census.count;
    const KgpSighting *sightings = kgp_census_close(&builder->census);
    builder->column_of = KGP_NEW(builder->pool, uint32_t, count);
    KGP_LIST(KgpFeatureColumn) columns = {0};
    const uint64_t *order = commonest_first(builder->pool, sightings, count);
    for (uint32_t at = 0; at < count; at++) {
        uint32_t i = kgp_second(order[at]);
        uint64_t key = kgp_sighting_key(&sightings[i]);
        const KgpBlock *block = &features->blocks[block_of(key)];
        uint32_t rows = sightings[i].rows;
        bool kept = block->essential || (at < KEPT && (rows > 1 || !block->shared));
        builder->column_of[i] = kept ? kgp_numbering_add(&features->numbering, key) : KGP_NONE;
        if (kept)
            KGP_PUSH(features->pool, columns,
                     (KgpFeatureColumn){rarity(block->rarity, features->rows, rows), block_of(key)});
        kgp_poll_at(at);
    }
    features->columns = columns.items;
    features->scales = KGP_NEW(features->pool, float, features->rows);
    kgp_parallel(threads, features->shards.count, finish_shard, features);
    kgp_pool_destroy(builder->pool);
    features->builder = NULL;
}

static void make_room(KgpSparse *matrix, size_t count)
{
    KGP_RESERVE(matrix->pool, matrix->ids, matrix->ids.count + count + 1);
    KGP_RESERVE(matrix->pool, matrix->values, matrix->values.count + count + 1);
}

void kgp_features_weigh(const KgpFeatures *features, const KgpDraft *draft, KgpSparse *to)
{
    make_room(to, draft->keys.count);
    uint32_t *entries = to->ids.items + to->ids.count;
    KgpNumbering seen = {.pool = draft->pool};
    for (size_t i = 0; i < draft->keys.count; i++) {
        uint32_t column = kgp_numbering_find(&features->numbering, kgp_draft_key(draft, i));
        if (column == KGP_NONE)
            continue;
        size_t known = seen.keys.count, at = kgp_numbering_add(&seen, column);
        uint32_t level = at < known ? entries[at] >> KGP_PACKED_BITS : 0;
        const KgpBlock *block = &features->blocks[features->columns[column].block];
        entries[at] = pack(column, repeat(block, level, draft->keys.items[i]));
        kgp_poll_at(i);
    }
    weigh(features, entries, seen.keys.count, to->values.items + to->values.count);
    for (size_t i = 0; i < seen.keys.count; i++)
        entries[i] &= KGP_PACKED_COLUMNS;
    to->values.count = to->ids.count += seen.keys.count;
}

void kgp_features_copy(const KgpFeatures *features, uint32_t row, float factor, KgpSparse *to)
{
    KgpSparseRow packed = kgp_sparse_row(&features->shards.items[row / SHARD_ROWS], row % SHARD_ROWS);
    make_room(to, packed.count);
    kgp_packed_kernels->unpack(packed.ids, packed.count, factor * features->scales[row], to->ids.items + to->ids.count,
                               to->values.items + to->values.count);
    to->values.count = to->ids.count += packed.count;
}

typedef struct Scoring {
    const KgpFeatures *features;
    const float *weights;
    float *scores;
} Scoring;

static void score_shard(void *argument, size_t task, int worker)
{
    (void)worker;
    const Scoring *scoring = argument;
    const KgpSparse *shard = &scoring->features->shards.items[task];
    const KgpPackedKernels *kernels = kgp_packed_kernels;
    for (uint32_t row = 0; row < kgp_sparse_rows(shard); row++) {
        KgpSparseRow packed = kgp_sparse_row(shard, row);
        size_t at = task * SHARD_ROWS + row;
        scoring->scores[at] = scoring->features->scales[at] * kernels->dot(packed.ids, packed.count, scoring->weights);
        if (row % 256 == 255)
            kgp_poll();
    }
}

void kgp_features_score(const KgpFeatures *features, const float *weights, int threads, float *scores)
{
    Scoring scoring = {.features = features, .weights = weights};
    scoring.scores = scores;
    kgp_parallel(features->entries < THREADED_ENTRIES ? 1 : threads, features->shards.count, score_shard, &scoring);
}
