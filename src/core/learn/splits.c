/* Only the rows on a split's smaller side are counted. The other side's sums are what is left of the parent's. */
#include "core/learn/splits.h"

#include <math.h>
#include <string.h>

#include "core/base/parallel.h"
#include "core/learn/trees.h"

#define MAX_PARENTS (1 << KGP_MAX_TREE_DEPTH >> 2)
#define COPIES 4 /* of a histogram, because neighbouring rows often share a cell and would wait on each other */

typedef struct KgpCountedRow {
    uint32_t row, first_cell;
    KgpSlope slope;
} CountedRow;

/* Over each bin and those before it. */
typedef struct KgpLeafSums {
    float gradients[KGP_BINS], curvatures[KGP_BINS];
} LeafSums;

KgpSplitSearch kgp_split_search(KgpPool *pool, uint32_t features, uint32_t most_rows, uint32_t depth, float ridge,
                                int threads)
{
    return (KgpSplitSearch){features,
                            depth,
                            ridge,
                            threads,
                            .most_rows = most_rows,
                            KGP_NEW(pool, KgpSlope, most_rows),
                            kgp_allocate(pool, most_rows, features),
                            .leaves = KGP_NEW(pool, uint8_t, most_rows),
                            .counted_rows = KGP_NEW(pool, CountedRow, most_rows / 2 + 1),
                            KGP_NEW(pool, LeafSums, (size_t)features << (depth - 1)),
                            KGP_NEW(pool, KgpBinSplit, features)};
}

static void accumulate(KgpSlope (*cells)[COPIES], LeafSums *sums)
{
    KgpSlope total = {0};
    for (int bin = 0; bin < KGP_BINS; bin++) {
        total += (cells[bin][0] + cells[bin][1]) + (cells[bin][2] + cells[bin][3]);
        sums->gradients[bin] = total[0];
        sums->curvatures[bin] = total[1];
    }
}

static void sum_root(const KgpSplitSearch *search, const uint8_t *bins, LeafSums *sums)
{
    KgpSlope cells[KGP_BINS][COPIES] = {{{0}}};
    const KgpSlope *slopes = search->slopes;
#pragma GCC unroll 4
    for (size_t i = 0, rows = search->rows; i < rows; i++)
        cells[bins[i]][i % COPIES] += slopes[i];
    accumulate(cells, sums);
}

/* The last split is a leaf's highest bit, so the children of leaf i are i and i + parents. */
static void sum_children(const KgpSplitSearch *search, const uint8_t *bins, LeafSums *sums)
{
    const size_t parents = (size_t)1 << (search->level - 1);
    KgpSlope cells[MAX_PARENTS * KGP_BINS][COPIES];
    memset(cells, 0, parents * KGP_BINS * sizeof *cells);
    const CountedRow *rows = search->counted_rows;
#pragma GCC unroll 4
    for (size_t i = 0, count = search->counted; i < count; i++)
        cells[rows[i].first_cell + bins[rows[i].row]][i % COPIES] += rows[i].slope;
    for (size_t leaf = 0; leaf < parents; leaf++) {
        LeafSums counted, rest = sums[leaf];
        accumulate(cells + leaf * KGP_BINS, &counted);
        for (int bin = 0; bin < KGP_BINS; bin++) {
            rest.gradients[bin] -= counted.gradients[bin];
            rest.curvatures[bin] -= counted.curvatures[bin];
        }
        sums[leaf + (search->counts_high_side ? parents : 0)] = counted;
        sums[leaf + (search->counts_high_side ? 0 : parents)] = rest;
    }
}

static void try_feature(void *argument, size_t feature, int worker)
{
    const KgpSplitSearch *search = argument;
    LeafSums *sums = search->sums + (feature << (search->depth - 1));
    (search->level == 0 ? sum_root : sum_children)(search, search->bins + feature * search->most_rows, sums);

    double gains[KGP_BINS] = {0};
    const float ridge = search->ridge;
    for (const LeafSums *leaf = sums; leaf < sums + ((size_t)1 << search->level); leaf++)
        for (int bin = 0; bin < KGP_BINS; bin++) {
            const float low = leaf->gradients[bin], high = leaf->gradients[KGP_BINS - 1] - low;
            gains[bin] += low * low / (fabsf(leaf->curvatures[bin]) + ridge) +
                          high * high / (fabsf(leaf->curvatures[KGP_BINS - 1] - leaf->curvatures[bin]) + ridge);
        }
    KgpBinSplit best = {(uint32_t)feature, KGP_BINS - 1, gains[KGP_BINS - 1]}; /* the last bin splits nothing off */
    for (uint32_t bin = 0; bin < KGP_BINS - 1; bin++)
        if (gains[bin] > best.gain)
            best = (KgpBinSplit){(uint32_t)feature, bin, gains[bin]};
    search->best[feature] = best;
}

static void apply_split(KgpSplitSearch *search, KgpBinSplit split)
{
    const uint8_t *restrict bins = search->bins + (size_t)split.feature * search->most_rows;
    uint8_t *restrict leaves = search->leaves;
    const uint8_t bin = (uint8_t)split.bin, bit = (uint8_t)(1 << search->level);
    const uint32_t rows = search->rows;
    uint32_t high = 0, count = 0;
    for (size_t i = 0; i < rows; i++)
        high += bins[i] > bin;
    const bool side = search->counts_high_side = high <= rows / 2;
    CountedRow *counted = search->counted_rows;
    for (uint32_t i = 0; i < rows; i++) {
        counted[count].row = i;
        count += (bins[i] > bin) == side;
    }
    for (uint32_t i = 0; i < count; i++)
        counted[i] = (CountedRow){counted[i].row, leaves[counted[i].row] * KGP_BINS, search->slopes[counted[i].row]};
    search->counted = count;
    for (size_t i = 0; i < rows; i++)
        leaves[i] |= bins[i] > bin ? bit : 0;
}

void kgp_choose_splits(KgpSplitSearch *search, KgpBinSplit *by_level)
{
    memset(search->leaves, 0, search->rows);
    for (search->level = 0; search->level < search->depth; search->level++) {
        kgp_parallel(search->threads, search->features, try_feature, search);
        KgpBinSplit best = search->best[0];
        for (size_t i = 1; i < search->features; i++)
            best = search->best[i].gain > best.gain ? search->best[i] : best;
        by_level[search->level] = best;
        if (search->level + 1 < search->depth)
            apply_split(search, best);
    }
}
