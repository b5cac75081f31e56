#include "core/recall/features.h"

#include <math.h>
#include <stdio.h>

#include "core/base/parallel.h"

#define TASK_ROWS 1024
#define THREADED_ENTRIES (4U << 20) /* with fewer, starting a thread costs more than it saves */
#define STORED_SLAB_ENTRIES (4U << 20)
#define CHAINS 4 /* sums for each block, so that an addition need not wait for the one before */

void kgp_features_start(KgpFeatures *features, KgpPool *pool, const KgpFeatureBlock *blocks, size_t count)
{
    *features = (KgpFeatures){.pool = pool, .block_count = count, .numbering.pool = pool};
    memcpy(features->blocks, blocks, count * sizeof *blocks);
    for (int level = 1; level <= UINT8_MAX; level++) {
        features->levels[false][level] = (float)level;
        features->levels[true][level] = 1 + logf((float)level);
    }
}

float kgp_rarity(const KgpFeatureBlock *block, double rows, double with_feature)
{
    switch (block->rarity) {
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

KgpPackedRow kgp_pack_row(uint32_t *columns, const float *values, uint32_t count, float largest)
{
    const float scale = largest / UINT8_MAX, inverse = scale > 0 ? 1 / scale : 0;
    for (uint32_t i = 0; i < count; i++)
        columns[i] = kgp_pack(columns[i], (uint32_t)(int32_t)(values[i] * inverse + 0.499F));
    return (KgpPackedRow){columns, count, scale};
}

float kgp_features_normalize(const KgpFeatures *features, const uint8_t *blocks, float *values, size_t count)
{
    float squares[KGP_MAX_BLOCKS][CHAINS] = {0}, factors[KGP_MAX_BLOCKS] = {0};
    for (size_t i = 0; i < count; i++)
        squares[blocks[i]][i % CHAINS] += values[i] * values[i];
    for (size_t block = 0; block < features->block_count; block++) {
        float square = (squares[block][0] + squares[block][1]) + (squares[block][2] + squares[block][3]);
        factors[block] = square > 0 ? features->blocks[block].length / sqrtf(square) : 0;
    }
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] *= factors[blocks[i]];
        largest = KGP_MAX(largest, values[i]);
    }
    return largest;
}

static void make_room(KgpSparse *matrix, size_t count)
{
    KGP_RESERVE(matrix->pool, matrix->ids, matrix->ids.count + count + 1);
    KGP_RESERVE(matrix->pool, matrix->values, matrix->values.count + count + 1);
}

float kgp_features_weigh(const KgpFeatures *features, const KgpFeatureDraft *draft, KgpSparse *to)
{
    KgpNumbering seen = {.pool = draft->pool};
    uint8_t *levels = KGP_NEW(draft->pool, uint8_t, draft->keys.count);
    uint8_t *blocks = KGP_NEW(draft->pool, uint8_t, draft->keys.count);
    for (size_t i = 0; i < draft->keys.count; kgp_poll_at(i++)) {
        uint32_t column = kgp_numbering_find(&features->numbering, kgp_draft_key(draft, i));
        if (column == KGP_NONE)
            continue;
        uint32_t at = kgp_numbering_add(&seen, column);
        levels[at] = (uint8_t)kgp_repeat(levels[at], kgp_draft_strength(draft, i));
        blocks[at] = (uint8_t)kgp_key_block(kgp_draft_key(draft, i));
    }
    make_room(to, seen.keys.count);
    float *values = to->values.items + to->values.count;
    for (size_t i = 0; i < seen.keys.count; i++) {
        uint32_t column = (uint32_t)seen.keys.items[i];
        kgp_sparse_add(to, column,
                       features->rarities.items[column] * kgp_features_level(features, blocks[i], levels[i]));
    }
    return kgp_features_normalize(features, blocks, values, seen.keys.count);
}

void kgp_features_copy(const KgpFeatures *features, uint32_t row, float factor, KgpSparse *to)
{
    KgpPackedRow packed = features->rows.items[row];
    make_room(to, packed.count);
    kgp_packed_kernels->unpack(packed.entries, packed.count, factor * packed.scale, to->ids.items + to->ids.count,
                               to->values.items + to->values.count);
    to->values.count = to->ids.count += packed.count;
}

typedef struct Scoring {
    const KgpFeatures *features;
    const float *weights;
    float *scores;
} Scoring;

static void score_rows(void *argument, size_t task, int worker)
{
    (void)worker;
    const Scoring *scoring = argument;
    const KgpPackedKernels *kernels = kgp_packed_kernels;
    for (size_t row = task * TASK_ROWS; row < KGP_MIN((task + 1) * TASK_ROWS, scoring->features->rows.count); row++) {
        KgpPackedRow packed = scoring->features->rows.items[row];
        scoring->scores[row] = packed.scale * kernels->dot(packed.entries, packed.count, scoring->weights);
    }
}

void kgp_features_score(const KgpFeatures *features, const float *weights, int threads, float *scores)
{
    Scoring scoring = {.features = features, .weights = weights};
    scoring.scores = scores;
    kgp_parallel(features->entries < THREADED_ENTRIES ? 1 : threads, kgp_blocks(features->rows.count, TASK_ROWS),
                 score_rows, &scoring);
}

/* The entries of some rows as one array. */
static void archive_slab(const KgpArchive *archive, const KgpFeatures *features, size_t first, size_t end, size_t count,
                         KgpBytes *buffer)
{
    KgpPackedRow *rows = features->rows.items;
    char name[32];
    snprintf(name, sizeof name, "%zu", first);
    if (archive->save) {
        buffer->count = 0;
        for (size_t row = first; row < end; row++)
            kgp_append(features->pool, buffer, rows[row].entries, rows[row].count * sizeof(uint32_t));
    }
    uint32_t *entries = kgp_archive_exactly(archive, "features", name, buffer->items, count, sizeof *entries);
    if (archive->save)
        return;
    int32_t last = -1;
    for (size_t i = 0; i < count; i++)
        last = KGP_MAX(last, (int32_t)kgp_packed_column(entries[i]));
    kgp_require(last < (int64_t)kgp_features_columns(features), "features");
    for (size_t row = first; row < end; entries += rows[row++].count)
        rows[row].entries = entries;
}

void kgp_archive_features(const KgpArchive *archive, KgpFeatures *features)
{
    kgp_archive_numbering(archive, "columns", &features->numbering);
    kgp_archive_weights(archive, "columns", "rarities", &features->rarities, kgp_features_columns(features));
    KgpIds counts = {0};
    KgpBytes buffer = {0};
    KgpFloats scales = {0};
    for (size_t row = 0; row < features->rows.count; kgp_poll_at(row++)) {
        KGP_PUSH(features->pool, counts, features->rows.items[row].count);
        KGP_PUSH(features->pool, scales, features->rows.items[row].scale);
    }
    kgp_archive_ids(archive, "rows", "counts", &counts, KGP_PACKED_COLUMNS + 1);
    kgp_archive_weights(archive, "rows", "scales", &scales, counts.count);
    kgp_require(counts.count <= KGP_MAX_ROWS && kgp_features_columns(features) <= KGP_PACKED_COLUMNS, "features");
    KGP_RESERVE(features->pool, features->rows, counts.count);
    for (size_t row = features->rows.count; row < counts.count; kgp_poll_at(row++)) {
        KGP_PUSH(features->pool, features->rows, (KgpPackedRow){NULL, counts.items[row], scales.items[row]});
        features->entries += counts.items[row];
    }
    for (size_t first = 0, end = 0; first < counts.count; first = end) {
        size_t count = 0;
        while (end < counts.count && count < STORED_SLAB_ENTRIES)
            count += counts.items[end++];
        archive_slab(archive, features, first, end, count, &buffer);
        kgp_progress(archive->save ? "storing" : "loading", (double)end / (double)counts.count);
    }
    kgp_free(counts.items);
    kgp_free(scales.items);
    kgp_free(buffer.items);
}
