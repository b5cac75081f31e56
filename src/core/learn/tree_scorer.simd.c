#include "core/learn/trees.h"
#include "core/numeric/simd.h"

#define GROUPS 2 /* of LANES rows each, so that one read of a split serves several comparisons */
#define ROWS ((size_t)GROUPS * LANES)

/* A gather takes about a cycle a lane, and a permutation picks from 32 values at once. */
INLINE Lanes leaf_values(const float *leaves, uint32_t depth, IntLanes leaf)
{
#if LANES == 16
    if (depth >= 5) {
        __m512 values = _mm512_permutex2var_ps(load(leaves), (__m512i)leaf, load(leaves + LANES));
        for (int first = 2 * LANES; first < 1 << depth; first += 2 * LANES)
            values = _mm512_mask_mov_ps(
                values, _mm512_cmpge_epi32_mask((__m512i)leaf, _mm512_set1_epi32(first)),
                _mm512_permutex2var_ps(load(leaves + first), (__m512i)leaf, load(leaves + first + LANES)));
        return values;
    }
#endif
    return gather(leaves, leaf);
}

static void add(const KgpTrees *trees, const float *features, uint32_t width, size_t rows, float *logits)
{
    _Alignas(64) float columns[KGP_MAX_TREE_FEATURES][ROWS];
    for (size_t first = 0; first < rows; first += ROWS) {
        const size_t count = KGP_MIN(ROWS, rows - first);
        for (size_t row = 0; row < ROWS; row++)
            for (uint32_t feature = 0; feature < width; feature++)
                columns[feature][row] = features[(first + KGP_MIN(row, count - 1)) * width + feature];

        Lanes sums[GROUPS] = {{0}};
        const float *leaves = trees->leaves.items;
        for (size_t at = 0; at < trees->splits.count; leaves += (size_t)1 << trees->depth) {
            IntLanes leaf[GROUPS] = {{0}};
            for (uint32_t level = 0; level < trees->depth; level++, at++) {
                KgpSplit split = trees->splits.items[at];
                for (size_t group = 0; group < GROUPS; group++)
                    leaf[group] += leaf[group] - (load(columns[split.feature] + group * LANES) > split.threshold);
            }
            for (size_t group = 0; group < GROUPS; group++)
                sums[group] += leaf_values(leaves, trees->depth, leaf[group]);
        }
        for (size_t row = 0; row < count; row++)
            logits[first + row] += sums[row / LANES][row % LANES];
        kgp_poll();
    }
}

const KgpTreeScorer KGP_VARIANT(kgp_tree_scorer) = {add};
