/*
 * Each tree takes a Newton step. Its splits are chosen from histograms of a sample of the rows, drawn by the size of
 * their gradients, and of half the features. Its leaves are then fitted on all rows.
 */
#include "core/learn/trees.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/sort.h"
#include "core/learn/splits.h"
#include "core/numeric/kernels.h"
#include "core/numeric/matrix.h"

#define QUANTILE_SAMPLE 30000
#define SPLIT_SAMPLE 60000
#define ROW_BLOCK 16384
#define SAMPLING_UNIT (1 << 24)
#define PATIENCE 60 /* trees without a gain on the validation rows, before it stops */
#define MAX_LEAVES (1 << KGP_MAX_TREE_DEPTH)
#define MAX_STEP 4.0

typedef struct BlockSums {
    double gradients[MAX_LEAVES], curvatures[MAX_LEAVES];
    double size;            /* of the gradients */
    double validation_loss; /* before the current tree */
    uint32_t sampled, first_sampled;
} BlockSums;

typedef struct Fit {
    KgpPool *pool;
    const KgpExamples *examples;
    const KgpTreeSettings *settings;
    size_t rows, blocks;
    int threads;
    float (*thresholds)[KGP_BINS]; /* by feature; a value's bin is the number of them below it */
    uint8_t *bins;                 /* feature by feature */
    float *logits;
    KgpSlope *slopes;
    uint8_t *leaves;
    BlockSums *sums;

    /* The tree being grown. */
    uint32_t *features; /* it may use the first ones */
    float chance_per_size;
    uint64_t seed;
    uint16_t *sample; /* ROW_BLOCK for each block: its sampled rows */
    KgpSplitSearch search;
    KgpBinSplit splits[KGP_MAX_TREE_DEPTH];
    float steps[MAX_LEAVES]; /* the last tree's, until they are added to the logits */
} Fit;

void kgp_examples_add(KgpExamples *examples, const float *features, KgpExample example)
{
    KGP_RESERVE(examples->pool, examples->features, examples->features.count + examples->width);
    memcpy(examples->features.items + examples->features.count, features, examples->width * sizeof *features);
    examples->features.count += examples->width;
    KGP_PUSH(examples->pool, examples->rows, example);
}

void kgp_examples_add_all(KgpExamples *examples, const KgpExamples *more)
{
    for (size_t row = 0; row < more->rows.count; row++)
        kgp_examples_add(examples, more->features.items + row * more->width, more->rows.items[row]);
}

static void choose_thresholds(void *argument, size_t feature, int worker)
{
    Fit *fit = argument;
    size_t count = KGP_MIN(fit->rows, QUANTILE_SAMPLE);
    uint64_t *keys = KGP_NEW(fit->pool, uint64_t, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = kgp_float_key(fit->examples->features.items[i * fit->rows / count * fit->examples->width + feature]);
    kgp_sort_keys(fit->pool, keys, count);
    /* Each bin takes an equal share of what is left, so a value that fills half the rows uses one bin. */
    size_t at = 0;
    for (int bin = 0; bin < KGP_BINS; bin++) {
        at += (count - at) / (KGP_BINS - bin);
        while (at + 1 < count && keys[at + 1] == keys[at])
            at++;
        bool last = at + 1 >= count || bin == KGP_BINS - 1;
        fit->thresholds[feature][bin] = last ? INFINITY : kgp_key_float(keys[at]) / 2 + kgp_key_float(keys[at + 1]) / 2;
        at = KGP_MIN(at + 1, count);
    }
    kgp_free(keys);
}

static void bin_rows(void *argument, size_t block, int worker)
{
    Fit *fit = argument;
    const uint32_t width = fit->examples->width;
    for (size_t row = block * ROW_BLOCK; row < KGP_MIN(fit->rows, (block + 1) * ROW_BLOCK); row++) {
        fit->logits[row] = fit->examples->rows.items[row].offset;
        for (uint32_t feature = 0; feature < width; feature++) {
            float value = fit->examples->features.items[row * width + feature];
            unsigned bin = 0;
            for (unsigned step = KGP_BINS / 2; step; step /= 2)
                bin += value > fit->thresholds[feature][bin + step - 1] ? step : 0;
            fit->bins[feature * fit->rows + row] = (uint8_t)bin;
        }
    }
}

/* Adds the last tree, and takes the slopes of the loss there. */
static void find_slopes(void *argument, size_t block, int worker)
{
    Fit *fit = argument;
    size_t first = block * ROW_BLOCK, count = KGP_MIN(fit->rows - first, ROW_BLOCK);
    float probabilities[ROW_BLOCK], size = 0, loss = 0;
    for (size_t i = 0; i < count; i++)
        probabilities[i] = fit->logits[first + i] += fit->steps[fit->leaves[first + i]];
    memset(probabilities + count, 0, (kgp_padded(count) - count) * sizeof(float));
    kgp_kernels->sigmoids(probabilities, kgp_padded(count));
    for (size_t i = 0; i < count; i++) {
        KgpExample example = fit->examples->rows.items[first + i];
        float probability = probabilities[i], error = (float)example.positive - probability;
        if (example.validates) {
            loss -= example.weight * logf(1 - fabsf(error) + 1e-7F);
            continue;
        }
        fit->slopes[first + i] = (KgpSlope){error, probability * (1 - probability)} * example.weight;
        size += fabsf(error) * example.weight;
    }
    fit->sums[block].size = size;
    fit->sums[block].validation_loss = loss;
}

static float chance_of(const Fit *fit, KgpSlope slope)
{
    const float chance = fabsf(slope[0]) * fit->chance_per_size;
    return KGP_MIN(chance, 1);
}

/* Systematic sampling: each row uses up its chance, and one is taken whenever a whole unit has gone. */
static void sample_block(void *argument, size_t block, int worker)
{
    Fit *fit = argument;
    const size_t first = block * ROW_BLOCK, count = KGP_MIN(fit->rows - first, ROW_BLOCK);
    uint16_t *sample = fit->sample + first;
    uint64_t used = kgp_random(fit->seed, block).state % SAMPLING_UNIT;
    for (size_t i = 0; i < count; i++) {
        sample[used / SAMPLING_UNIT] = (uint16_t)i;
        used += (uint32_t)(int32_t)(chance_of(fit, fit->slopes[first + i]) * SAMPLING_UNIT);
    }
    fit->sums[block].sampled = (uint32_t)(used / SAMPLING_UNIT);
}

static void copy_sample(void *argument, size_t block, int worker)
{
    const Fit *fit = argument;
    const KgpSplitSearch *search = &fit->search;
    const size_t first = block * ROW_BLOCK, count = fit->sums[block].sampled, start = fit->sums[block].first_sampled;
    const uint16_t *restrict sample = fit->sample + first;
    for (size_t i = 0; i < count; i++)
        search->slopes[start + i] = fit->slopes[first + sample[i]] / chance_of(fit, fit->slopes[first + sample[i]]);
    for (size_t feature = 0; feature < search->features; feature++) {
        const uint8_t *restrict from = fit->bins + fit->features[feature] * fit->rows + first;
        uint8_t *restrict to = search->bins + feature * search->most_rows + start;
        for (size_t i = 0; i < count; i++)
            to[i] = from[sample[i]];
    }
}

static void draw_sample(Fit *fit, KgpRandom *random)
{
    double size = 0;
    for (size_t block = 0; block < fit->blocks; block++)
        size += fit->sums[block].size;
    fit->chance_per_size = (float)(KGP_MIN(SPLIT_SAMPLE, fit->rows) / (size + 1e-9));
    fit->seed = kgp_random_bits(random);
    kgp_shuffle(random, fit->features, fit->examples->width);
    kgp_parallel(fit->threads, fit->blocks, sample_block, fit);
    fit->search.rows = 0;
    for (BlockSums *sums = fit->sums; sums < fit->sums + fit->blocks; sums++) {
        sums->first_sampled = fit->search.rows;
        sums->sampled = KGP_MIN(sums->sampled, fit->search.most_rows - fit->search.rows);
        fit->search.rows += sums->sampled;
    }
    kgp_parallel(fit->threads, fit->blocks, copy_sample, fit);
}

static void choose_splits(Fit *fit, KgpPool *pool, KgpTrees *trees)
{
    kgp_choose_splits(&fit->search, fit->splits);
    for (KgpBinSplit *split = fit->splits; split < fit->splits + trees->depth; split++) {
        split->feature = fit->features[split->feature];
        KGP_PUSH(pool, trees->splits, (KgpSplit){split->feature, fit->thresholds[split->feature][split->bin]});
    }
}

static void sum_leaves(void *argument, size_t block, int worker)
{
    Fit *fit = argument;
    size_t first = block * ROW_BLOCK, count = KGP_MIN(fit->rows - first, ROW_BLOCK);
    uint8_t *restrict leaves = memset(fit->leaves + first, 0, count);
    for (uint32_t level = 0; level < fit->settings->depth; level++) {
        const uint8_t *bins = fit->bins + fit->splits[level].feature * fit->rows + first;
        const uint8_t bin = (uint8_t)fit->splits[level].bin;
        for (size_t i = 0; i < count; i++)
            leaves[i] = (uint8_t)(2 * leaves[i] + (bins[i] > bin));
    }
    KgpSlope sums[MAX_LEAVES][2] = {{{0}}};
    for (size_t i = 0; i < count; i++)
        sums[leaves[i]][i % 2] += fit->slopes[first + i];
    for (int leaf = 0; leaf < MAX_LEAVES; leaf++) {
        fit->sums[block].gradients[leaf] = sums[leaf][0][0] + sums[leaf][1][0];
        fit->sums[block].curvatures[leaf] = sums[leaf][0][1] + sums[leaf][1][1];
    }
}

static void fit_leaves(Fit *fit, KgpPool *pool, KgpTrees *trees)
{
    kgp_parallel(fit->threads, fit->blocks, sum_leaves, fit);
    for (uint32_t leaf = 0; leaf < 1U << trees->depth; leaf++) {
        double gradient = 0, curvature = fit->settings->ridge;
        for (size_t block = 0; block < fit->blocks; block++) {
            gradient += fit->sums[block].gradients[leaf];
            curvature += fit->sums[block].curvatures[leaf];
        }
        fit->steps[leaf] = fit->settings->learning_rate * (float)fmax(-MAX_STEP, fmin(gradient / curvature, MAX_STEP));
        KGP_PUSH(pool, trees->leaves, fit->steps[leaf]);
    }
}

static Fit prepare(KgpPool *pool, const KgpExamples *examples, const KgpTreeSettings *settings)
{
    const size_t rows = examples->rows.count, width = examples->width;
    Fit fit = {pool, examples, settings, rows, kgp_blocks(rows, ROW_BLOCK), rows > ROW_BLOCK ? settings->threads : 1};
    fit.thresholds = kgp_allocate(pool, width, sizeof *fit.thresholds);
    fit.bins = kgp_allocate(pool, rows, width);
    fit.logits = KGP_NEW(pool, float, rows);
    fit.slopes = KGP_NEW(pool, KgpSlope, rows);
    fit.leaves = KGP_NEW(pool, uint8_t, rows);
    fit.sums = KGP_NEW(pool, BlockSums, fit.blocks);
    fit.features = kgp_identity(pool, width);
    fit.sample = KGP_NEW(pool, uint16_t, rows);
    fit.search = kgp_split_search(pool, (examples->width + 1) / 2, (uint32_t)KGP_MIN(rows, SPLIT_SAMPLE + fit.blocks),
                                  settings->depth, settings->ridge, fit.threads);
    kgp_parallel(fit.threads, width, choose_thresholds, &fit);
    kgp_parallel(fit.threads, fit.blocks, bin_rows, &fit);
    return fit;
}

KgpTrees kgp_trees_fit(KgpPool *pool, const KgpExamples *examples, const KgpTreeSettings *settings)
{
    KgpTrees trees = {settings->depth};
    if (examples->rows.count == 0)
        return trees;
    Fit fit = prepare(kgp_pool_create(pool), examples, settings);
    KgpRandom random = kgp_random(settings->seed, examples->width);
    double least_loss = INFINITY;
    size_t kept = 0;
    for (uint32_t tree = 0; tree <= kept + PATIENCE; tree++) {
        kgp_stage_progress(settings->stage, "ranker", tree, settings->trees);
        kgp_parallel(fit.threads, fit.blocks, find_slopes, &fit);
        double loss = 0;
        for (size_t block = 0; block < fit.blocks; block++)
            loss += fit.sums[block].validation_loss;
        if (loss <= least_loss) {
            least_loss = loss;
            kept = tree;
        }
        if (tree == settings->trees)
            break;
        draw_sample(&fit, &random);
        choose_splits(&fit, pool, &trees);
        fit_leaves(&fit, pool, &trees);
    }
    trees.splits.count = kept * trees.depth;
    trees.leaves.count = kept << trees.depth;
    kgp_pool_destroy(fit.pool);
    return trees;
}

void kgp_archive_trees(const KgpArchive *archive, const char *name, KgpTrees *trees, uint32_t width)
{
    trees->depth = *(uint32_t *)kgp_archive_exactly(archive, name, "depth", &trees->depth, 1, sizeof trees->depth);
    KGP_ARCHIVE_LIST(archive, name, "splits", trees->splits);
    KGP_ARCHIVE_LIST(archive, name, "leaves", trees->leaves);
    size_t count = trees->splits.count / KGP_MAX(trees->depth, 1);
    kgp_require(trees->depth <= KGP_MAX_TREE_DEPTH && trees->splits.count == count * trees->depth &&
                    trees->leaves.count == count << trees->depth &&
                    kgp_all_within(trees->leaves.items, trees->leaves.count, KGP_SANE_BOUND),
                "trees");
    for (size_t i = 0; i < trees->splits.count; i++)
        kgp_require(trees->splits.items[i].feature < width, "trees");
}
