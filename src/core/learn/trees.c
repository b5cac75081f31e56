/*
 * Each tree takes a Newton step. Its splits are chosen from histograms of a sample of the rows, drawn by the size of
 * their gradients, and of half the features. Its leaves are then fitted on all rows.
 */
#include "core/learn/trees.h"

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/sort.h"
#include "core/numeric/kernels.h"
#include "core/numeric/matrix.h"

#define BINS 64
#define QUANTILE_SAMPLE 30000
#define SPLIT_SAMPLE 60000
#define ROW_BLOCK 16384
#define PATIENCE 60 /* trees without a gain on the validation rows, before it stops */
#define MAX_LEAVES (1 << KGP_MAX_TREE_DEPTH)
#define MAX_STEP 4.0

typedef float Slope __attribute__((vector_size(2 * sizeof(float)))); /* gradient, curvature */

typedef struct Choice {
    double gain;
    uint32_t bin;
} Choice;

typedef struct BlockSums {
    double gradients[MAX_LEAVES], curvatures[MAX_LEAVES];
    double size;            /* of the gradients */
    double validation_loss; /* before the current tree */
} BlockSums;

typedef struct Fit {
    KgpPool *pool;
    const KgpExamples *examples;
    const KgpTreeSettings *settings;
    size_t rows, blocks;
    int threads;
    float (*thresholds)[BINS]; /* by feature; a value's bin is the number of them below it */
    uint8_t *bins;             /* feature by feature */
    float *logits;
    Slope *slopes;
    uint8_t *leaves;
    BlockSums *sums;

    /* The tree being grown. */
    uint32_t *features, feature_count; /* those that it may use */
    uint32_t *sample, sampled, level;
    Slope *sample_slopes;
    uint8_t *sample_bins;
    uint16_t *sample_cells; /* a row's leaf so far, times BINS */
    Choice *choices;
    uint32_t split_features[KGP_MAX_TREE_DEPTH], split_bins[KGP_MAX_TREE_DEPTH];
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
    for (int bin = 0; bin < BINS; bin++) {
        at += (count - at) / (BINS - bin);
        while (at + 1 < count && keys[at + 1] == keys[at])
            at++;
        bool last = at + 1 >= count || bin == BINS - 1;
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
            for (unsigned step = BINS / 2; step; step /= 2)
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
    float odds[ROW_BLOCK], size = 0, loss = 0;
    for (size_t i = 0; i < count; i++)
        odds[i] = fit->logits[first + i] += fit->steps[fit->leaves[first + i]];
    kgp_kernels->exponentials(odds, -1, 0, count);
    for (size_t i = 0; i < count; i++) {
        KgpExample example = fit->examples->rows.items[first + i];
        float probability = 1 / (1 + odds[i]), error = (float)example.positive - probability;
        if (example.validates) {
            loss -= example.weight * logf(1 - fabsf(error) + 1e-7F);
            continue;
        }
        fit->slopes[first + i] = (Slope){error, probability * (1 - probability)} * example.weight;
        size += fabsf(error) * example.weight;
    }
    fit->sums[block].size = size;
    fit->sums[block].validation_loss = loss;
}

static void draw_sample(Fit *fit, KgpRandom *random)
{
    double size = 0;
    for (size_t block = 0; block < fit->blocks; block++)
        size += fit->sums[block].size;
    float scale = (float)(KGP_MIN(SPLIT_SAMPLE, fit->rows) / (size + 1e-9)), due = kgp_random_unit(random);
    fit->sampled = 0;
    for (size_t row = 0; row < fit->rows; row++) {
        /* Systematic sampling: each row uses up its chance, and one is taken whenever a whole unit has gone. */
        float chance = fabsf(fit->slopes[row][0]) * scale;
        chance = KGP_MIN(chance, 1);
        due -= chance;
        fit->sample[fit->sampled] = (uint32_t)row;
        fit->sampled += due < 0;
        due += due < 0;
    }
    for (uint32_t i = 0; i < fit->sampled; i++) {
        Slope slope = fit->slopes[fit->sample[i]];
        fit->sample_slopes[i] = slope / KGP_MIN(fabsf(slope[0]) * scale, 1);
        fit->sample_cells[i] = 0;
    }
    kgp_shuffle(random, fit->features, fit->examples->width);
}

static void try_feature(void *argument, size_t task, int worker)
{
    Fit *fit = argument;
    uint8_t *bins = fit->sample_bins + task * fit->sampled;
    if (fit->level == 0)
        for (uint32_t i = 0; i < fit->sampled; i++)
            bins[i] = fit->bins[fit->features[task] * fit->rows + fit->sample[i]];

    /* Two histograms, because neighbouring rows often share a cell and would wait on each other. */
    const size_t cells = (size_t)BINS << fit->level;
    Slope histogram[MAX_LEAVES / 2 * BINS][2];
    memset(histogram, 0, cells * sizeof *histogram);
    for (uint32_t i = 0; i < fit->sampled; i++)
        histogram[fit->sample_cells[i] + bins[i]][i % 2] += fit->sample_slopes[i];

    double gains[BINS] = {0};
    const float ridge = fit->settings->ridge;
    for (size_t first = 0; first < cells; first += BINS) {
        Slope below[BINS], total = {0};
        for (int bin = 0; bin < BINS; bin++)
            below[bin] = total += histogram[first + bin][0] + histogram[first + bin][1];
        for (int bin = 0; bin < BINS; bin++) {
            Slope low = below[bin], high = total - low;
            gains[bin] += low[0] * low[0] / (low[1] + ridge) + high[0] * high[0] / (fabsf(high[1]) + ridge);
        }
    }
    Choice best = {gains[BINS - 1], BINS - 1}; /* the last bin splits nothing off */
    for (uint32_t bin = 0; bin < BINS - 1; bin++)
        if (gains[bin] > best.gain)
            best = (Choice){gains[bin], bin};
    fit->choices[task] = best;
}

static void choose_splits(Fit *fit, KgpPool *pool, KgpTrees *trees)
{
    for (fit->level = 0; fit->level < trees->depth; fit->level++) {
        kgp_parallel(fit->threads, fit->feature_count, try_feature, fit);
        size_t best = 0;
        for (size_t i = 1; i < fit->feature_count; i++)
            best = fit->choices[i].gain > fit->choices[best].gain ? i : best;
        uint32_t feature = fit->split_features[fit->level] = fit->features[best];
        uint32_t bin = fit->split_bins[fit->level] = fit->choices[best].bin;
        const uint8_t *bins = fit->sample_bins + best * fit->sampled;
        for (uint32_t i = 0, count = fit->sampled; i < count; i++)
            fit->sample_cells[i] = (uint16_t)(2 * fit->sample_cells[i] + (bins[i] > bin ? BINS : 0));
        KGP_PUSH(pool, trees->splits, (KgpSplit){feature, fit->thresholds[feature][bin]});
    }
}

static void sum_leaves(void *argument, size_t block, int worker)
{
    Fit *fit = argument;
    size_t first = block * ROW_BLOCK, count = KGP_MIN(fit->rows - first, ROW_BLOCK);
    uint8_t *restrict leaves = memset(fit->leaves + first, 0, count);
    for (uint32_t level = 0; level < fit->settings->depth; level++) {
        const uint8_t *bins = fit->bins + fit->split_features[level] * fit->rows + first;
        const uint8_t bin = (uint8_t)fit->split_bins[level];
        for (size_t i = 0; i < count; i++)
            leaves[i] = (uint8_t)(2 * leaves[i] + (bins[i] > bin));
    }
    Slope sums[MAX_LEAVES][2] = {{{0}}};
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
    const size_t rows = examples->rows.count, width = examples->width,
                 most_sampled = KGP_MIN(rows, (size_t)2 * SPLIT_SAMPLE) + 1;
    Fit fit = {pool, examples, settings, rows, kgp_blocks(rows, ROW_BLOCK), rows > ROW_BLOCK ? settings->threads : 1};
    fit.thresholds = kgp_allocate(pool, width, sizeof *fit.thresholds);
    fit.bins = kgp_allocate(pool, rows, width);
    fit.logits = KGP_NEW(pool, float, rows);
    fit.slopes = KGP_NEW(pool, Slope, rows);
    fit.leaves = KGP_NEW(pool, uint8_t, rows);
    fit.sums = KGP_NEW(pool, BlockSums, fit.blocks);
    fit.features = kgp_identity(pool, width);
    fit.feature_count = (examples->width + 1) / 2;
    fit.sample = KGP_NEW(pool, uint32_t, most_sampled);
    fit.sample_slopes = KGP_NEW(pool, Slope, most_sampled);
    fit.sample_bins = kgp_allocate(pool, most_sampled, fit.feature_count);
    fit.sample_cells = KGP_NEW(pool, uint16_t, most_sampled);
    fit.choices = KGP_NEW(pool, Choice, fit.feature_count);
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
