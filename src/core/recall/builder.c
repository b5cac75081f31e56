/*
 * Rows come in pieces, and a batch of pieces goes through three steps:
 *
 *   1. on all threads, look up the number of each key;
 *   2. on one, number the keys that are new, in order;
 *   3. on all, merge each row's repeats into a slab, and count the rows of each feature.
 *
 * When all rows are in, the counts give the columns and their rarities, and each row is weighted where it lies.
 */
#include "core/recall/builder.h"

#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/recall/census.h"

/*
 * Outside essential blocks, a large matrix loses its rare features. It takes no new ones once it has counted CROWDED,
 * and keeps the commonest KEPT. Scoring is several times faster while the weights fit in the processor's cache.
 */
#define CROWDED (4U << 20)
#define KEPT (1U << 20)
#define LOOKAHEAD 96
#define MAX_THREADS 8 /* each has a tally of all features */
#define PIECES_PER_THREAD 16
#define SLAB_ENTRIES (4U << 20)
#define TASK_ROWS 512

typedef struct __attribute__((aligned(64))) Piece {
    KgpFeatureDraft draft;
    KgpIds entries; /* by key: its number, or 0, and its strength */
    KgpIds unknown; /* places of keys to be numbered */
    size_t first_row;
} Piece;

typedef struct Tally {
    uint32_t rows;
    uint32_t written; /* the worker's count of entries when it last wrote this feature */
} Tally;

typedef struct __attribute__((aligned(64))) Worker {
    KGP_LIST(Tally) tallies; /* by number */
    uint32_t written;
    uint32_t *slab;
    size_t room, slab_size;
    /* For weighing a row. */
    KgpFloats values;
    KGP_LIST(uint8_t) blocks;
    size_t entries;
} Worker;

/* What becomes of a feature. */
typedef struct Fate {
    uint32_t column; /* packed with its block; KGP_PACKED_COLUMNS if it is dropped */
    float rarity;
} Fate;

struct KgpBuilder {
    KgpPool *pool;
    KgpFeatures *features;
    int threads;
    KgpCensus census;
    Worker workers[MAX_THREADS];
    Piece batch[MAX_THREADS * PIECES_PER_THREAD];
    size_t waiting, done; /* pieces: in the batch, and in earlier ones */
    KgpFeatureDraft draft;
    size_t drafted_rows;
    KgpDrafter drafter; /* with the next two, for the batch in hand; or NULL */
    const void *context;
    size_t first_piece;
    Fate *fates; /* by number */
};

KgpBuilder *kgp_builder(KgpFeatures *features, int threads)
{
    KgpPool *pool = kgp_pool_create(features->pool);
    KgpBuilder *builder = KGP_NEW(pool, KgpBuilder, 1);
    builder->pool = pool;
    builder->features = features;
    builder->threads = KGP_MIN(threads, MAX_THREADS);
    builder->census = kgp_census(pool);
    builder->draft = (KgpFeatureDraft){pool, features->blocks};
    for (size_t i = 0; i < KGP_LENGTH(builder->batch); i++)
        builder->batch[i].draft = builder->draft;
    return builder;
}

static bool takes_new(const KgpBuilder *builder, unsigned block)
{
    return builder->census.keys.count < (builder->features->blocks[block].essential ? KGP_PACKED_COLUMNS : CROWDED);
}

static void look_up(void *argument, size_t task, int worker)
{
    (void)worker;
    KgpBuilder *builder = argument;
    Piece *piece = &builder->batch[task];
    if (builder->drafter)
        builder->drafter(builder->context, builder->first_piece + task, &piece->draft);
    const KgpFeatureDraft draft = piece->draft;
    const KgpCensus census = builder->census;
    uint32_t growing = 0; /* a bit for each block */
    for (unsigned block = 0; block < KGP_MAX_BLOCKS; block++)
        growing |= (uint32_t)takes_new(builder, block) << block;
    KGP_RESERVE(builder->pool, piece->entries, draft.keys.count + LOOKAHEAD);
    KGP_RESERVE(builder->pool, piece->unknown, draft.keys.count + 1);
    uint32_t *entries = piece->entries.items, *unknown = piece->unknown.items;
    size_t count = 0;
    for (size_t i = 0; i < draft.keys.count; kgp_poll_at(i++)) {
        kgp_census_prefetch(&census, kgp_draft_key(&draft, KGP_MIN(i + LOOKAHEAD, draft.keys.count - 1)));
        uint32_t number = kgp_census_find(&census, kgp_draft_key(&draft, i));
        entries[i] = kgp_pack(number, kgp_draft_strength(&draft, i));
        unknown[count] = (uint32_t)i;
        count += (number == 0) & (growing >> kgp_key_block(draft.keys.items[i]));
    }
    piece->unknown.count = count;
}

static void number_new_keys(KgpBuilder *builder, Piece *piece)
{
    const KgpIds *unknown = &piece->unknown;
    for (size_t i = 0; i < unknown->count; kgp_poll_at(i++)) {
        if (i + LOOKAHEAD < unknown->count)
            kgp_census_prefetch(&builder->census, kgp_draft_key(&piece->draft, unknown->items[i + LOOKAHEAD]));
        uint64_t key = kgp_draft_key(&piece->draft, unknown->items[i]);
        uint32_t number = kgp_census_find(&builder->census, key);
        if (number == 0 && takes_new(builder, kgp_key_block(key)))
            number = kgp_census_insert(&builder->census, key);
        piece->entries.items[unknown->items[i]] |= number;
    }
}

static void prepare_worker(const KgpBuilder *builder, Worker *worker, size_t keys)
{
    KGP_RESERVE(builder->pool, worker->tallies, builder->census.keys.count);
    if (worker->room <= keys) {
        worker->slab_size = KGP_MAX(KGP_MIN(4 * worker->slab_size, SLAB_ENTRIES), keys + 1);
        worker->slab = KGP_NEW(builder->features->pool, uint32_t, worker->slab_size);
        worker->room = worker->slab_size;
    }
    if (worker->written == 0 || worker->written + keys > UINT32_MAX) {
        for (size_t number = 0; number < worker->tallies.capacity; number++)
            worker->tallies.items[number].written = 0;
        worker->written = 1;
    }
}

/* The features without a number pass as one more, the number 0, which is dropped in the end. */
static void merge_repeats(void *argument, size_t task, int worker_number)
{
    KgpBuilder *builder = argument;
    Piece *piece = &builder->batch[task];
    Worker *worker = &builder->workers[worker_number];
    prepare_worker(builder, worker, piece->draft.keys.count);
    Tally *tallies = worker->tallies.items;
    const uint32_t *drafted = piece->entries.items;
    for (size_t row = 0, i = 0; row < piece->draft.ends.count; row++) {
        uint32_t *entries = worker->slab, count = 0;
        const uint32_t start = worker->written;
        for (const size_t end = piece->draft.ends.items[row]; i < end; kgp_poll_at(i++)) {
            __builtin_prefetch(&tallies[kgp_packed_column(drafted[i + LOOKAHEAD])], 1);
            /* Whether a feature is new to the row is a coin toss, so this has no branch. A fresh entry is 0. */
            uint32_t number = kgp_packed_column(drafted[i]);
            uint32_t place = KGP_MIN(tallies[number].written - start, count), is_new = place == count;
            tallies[number] = (Tally){tallies[number].rows + is_new, start + place};
            entries[place] =
                kgp_pack(number, kgp_repeat(kgp_packed_level(entries[place]), kgp_packed_level(drafted[i])));
            count += is_new;
        }
        builder->features->rows.items[piece->first_row + row] = (KgpPackedRow){entries, count};
        worker->slab += count;
        worker->room -= count;
        worker->written += count;
    }
    piece->draft.keys.count = piece->draft.ends.count = 0;
}

static void run_batch(KgpBuilder *builder)
{
    KgpFeatures *features = builder->features;
    kgp_parallel(builder->threads, builder->waiting, look_up, builder);
    size_t rows = features->rows.count;
    for (Piece *piece = builder->batch; piece < builder->batch + builder->waiting; piece++, kgp_poll()) {
        number_new_keys(builder, piece);
        piece->first_row = rows;
        rows += piece->draft.ends.count;
    }
    if (rows > KGP_MAX_ROWS)
        kgp_fail(KGP_LIMIT, "There are more than %u rows of features.", KGP_MAX_ROWS);
    KGP_RESERVE(features->pool, features->rows, rows);
    features->rows.count = rows;
    kgp_parallel(builder->threads, builder->waiting, merge_repeats, builder);
    builder->done += builder->waiting;
    builder->waiting = 0;
}

/* Early on most keys are new, and numbering them is work for one thread. */
static size_t batch_size(const KgpBuilder *builder)
{
    return builder->threads == 1 ? 1 : KGP_MIN(1 + builder->done / 2, (size_t)builder->threads * PIECES_PER_THREAD);
}

void kgp_builder_add(KgpBuilder *builder, size_t pieces, KgpDrafter drafter, const void *context)
{
    builder->drafter = drafter;
    builder->context = context;
    for (size_t first = 0, count; first < pieces; first += count) {
        builder->first_piece = first;
        builder->waiting = count = KGP_MIN(batch_size(builder), pieces - first);
        run_batch(builder);
    }
    builder->drafter = NULL;
}

KgpFeatureDraft *kgp_builder_draft(KgpBuilder *builder)
{
    return &builder->draft;
}

static void hand_over_draft(KgpBuilder *builder)
{
    Piece *piece = &builder->batch[builder->waiting++];
    KgpFeatureDraft empty = piece->draft;
    piece->draft = builder->draft;
    builder->draft = empty;
}

uint32_t kgp_builder_end_row(KgpBuilder *builder)
{
    kgp_draft_end_row(&builder->draft);
    if (builder->draft.keys.count + builder->draft.ends.count >= KGP_PIECE_KEYS)
        hand_over_draft(builder);
    if (builder->waiting == batch_size(builder))
        run_batch(builder);
    return (uint32_t)builder->drafted_rows++;
}

/*
 * The features that may be kept, as pairs of their complemented row counts and their numbers. Columns in this order put
 * the weights that are read most side by side, where they stay in the cache.
 */
static KgpKeys commonest_first(const KgpBuilder *builder)
{
    const KgpKeys *keys = &builder->census.keys;
    KgpKeys order = {KGP_NEW(builder->pool, uint64_t, keys->count)};
    for (uint32_t number = 1; number < keys->count; kgp_poll_at(number++)) {
        uint32_t rows = 0;
        for (const Worker *worker = builder->workers; worker < builder->workers + builder->threads; worker++)
            rows += number < worker->tallies.capacity ? worker->tallies.items[number].rows : 0;
        const KgpFeatureBlock *block = &builder->features->blocks[kgp_key_block(keys->items[number])];
        order.items[order.count] = kgp_pair(~rows, number);
        order.count += kgp_keeps_feature(block, rows);
    }
    kgp_sort_keys(builder->pool, order.items, order.count);
    return order;
}

static void choose_columns(KgpBuilder *builder)
{
    KgpFeatures *features = builder->features;
    const KgpKeys order = commonest_first(builder), *keys = &builder->census.keys;
    builder->fates = KGP_NEW(builder->pool, Fate, keys->count);
    for (size_t number = 0; number < keys->count; number++)
        builder->fates[number].column = KGP_PACKED_COLUMNS;
    for (size_t at = 0; at < order.count; kgp_poll_at(at++)) {
        uint32_t number = kgp_second(order.items[at]), rows = ~kgp_first(order.items[at]);
        unsigned block = kgp_key_block(keys->items[number]);
        if (at >= KEPT && !features->blocks[block].essential)
            continue;
        Fate fate = {kgp_pack(kgp_features_columns(features), block),
                     kgp_rarity(&features->blocks[block], (double)features->rows.count, rows)};
        KGP_PUSH(features->pool, features->numbering.keys, keys->items[number]);
        KGP_PUSH(features->pool, features->rarities, fate.rarity);
        builder->fates[number] = fate;
    }
    kgp_numbering_expand(&features->numbering);
}

/* Turns numbers into columns and levels into shares of the largest value. The row moves down to a place given. */
static void weigh_row(const KgpBuilder *builder, Worker *worker, KgpPackedRow *row, uint32_t *to)
{
    KGP_RESERVE(builder->pool, worker->values, row->count + 1);
    KGP_RESERVE(builder->pool, worker->blocks, row->count + 1);
    const KgpFeatures *features = builder->features;
    const Fate *fates = builder->fates;
    const uint32_t *from = row->entries;
    float *values = worker->values.items;
    uint8_t *blocks = worker->blocks.items;
    uint32_t count = 0;
    for (uint32_t i = 0, end = row->count; i < end; i++) {
        __builtin_prefetch(&fates[kgp_packed_column(from[KGP_MIN(i + LOOKAHEAD, end - 1)])]);
        Fate fate = fates[kgp_packed_column(from[i])];
        values[count] =
            fate.rarity * kgp_features_level(features, kgp_packed_level(fate.column), kgp_packed_level(from[i]));
        blocks[count] = (uint8_t)kgp_packed_level(fate.column);
        to[count] = kgp_packed_column(fate.column);
        count += fate.column != KGP_PACKED_COLUMNS;
    }
    *row = kgp_pack_row(to, values, count, kgp_features_normalize(features, blocks, values, count));
    worker->entries += count;
}

static void weigh_rows(void *argument, size_t task, int worker)
{
    KgpBuilder *builder = argument;
    uint32_t *to = NULL, *old_end = NULL;
    for (size_t i = task * TASK_ROWS; i < KGP_MIN((task + 1) * TASK_ROWS, builder->features->rows.count); i++) {
        KgpPackedRow *row = &builder->features->rows.items[i];
        if (!to || row->entries != old_end)
            to = row->entries;
        old_end = row->entries + row->count;
        weigh_row(builder, &builder->workers[worker], row, to);
        to += row->count;
        if (i % 16 == 0)
            kgp_poll();
    }
}

void kgp_builder_finish(KgpBuilder *builder)
{
    KgpFeatures *features = builder->features;
    hand_over_draft(builder);
    run_batch(builder);
    kgp_free(builder->census.buckets);
    choose_columns(builder);
    kgp_parallel(builder->threads, kgp_blocks(features->rows.count, TASK_ROWS), weigh_rows, builder);
    for (int worker = 0; worker < builder->threads; worker++)
        features->entries += builder->workers[worker].entries;
    kgp_pool_destroy(builder->pool);
}
