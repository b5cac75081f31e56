#include "check.h"
#include "core/learn/calibration.h"
#include "core/learn/network.h"
#include "core/learn/rates.h"
#include "core/learn/splits.h"

/* The label is the exclusive or of two features, which no sum of stumps can fit. The third is noise. */
static KgpExamples parity_examples(KgpPool *pool, KgpRandom *random, size_t count, bool is_random)
{
    KgpExamples examples = {pool, 4};
    for (size_t i = 0; i < count; i++) {
        float row[] = {kgp_random_unit(random), kgp_random_unit(random), kgp_random_unit(random), 1};
        bool positive = is_random ? kgp_random_below(random, 2) : (row[0] > 0.3F) != (row[1] > 0.6F);
        kgp_examples_add(&examples, row, (KgpExample){0, 1, positive, i % 5 == 0});
    }
    return examples;
}

TEST(trees_learn_an_interaction_alike_on_any_threads)
{
    KgpExamples examples = parity_examples(pool, random, 20000, false),
                fresh = parity_examples(pool, random, 333, false);
    KgpTrees one = kgp_trees_fit(pool, &examples, &(KgpTreeSettings){40, 3, 0.5F, 1, 7, 1});
    KgpTrees three = kgp_trees_fit(pool, &examples, &(KgpTreeSettings){40, 3, 0.5F, 1, 7, 3});
    CHECK(one.leaves.count == three.leaves.count);
    for (size_t i = 0; i < one.leaves.count; i++)
        CHECK(one.leaves.items[i] == three.leaves.items[i]);
    float logits[333] = {0};
    size_t right = 0;
    kgp_tree_scorer->add(&one, fresh.features.items, fresh.width, fresh.rows.count, logits);
    for (size_t i = 0; i < fresh.rows.count; i++)
        right += (logits[i] > 0) == fresh.rows.items[i].positive;
    CHECK(right > 315);
}

TEST(trees_stop_when_there_is_nothing_to_learn)
{
    KgpExamples examples = parity_examples(pool, random, 2000, true);
    CHECK(kgp_trees_fit(pool, &examples, &(KgpTreeSettings){500, 4, 0.5F, 1, 7, 1}).splits.count < 40);
}

TEST(calibration_recovers_a_stretch_and_a_shift)
{
    KgpExamples examples = {pool, 1};
    float line[2];
    kgp_calibrate(&examples, line);
    CHECK(line[0] == 1 && line[1] == 0);
    for (int i = 0; i < 20000; i++) {
        float logit = 8 * kgp_random_unit(random) - 4;
        kgp_examples_add(&examples, &logit,
                         (KgpExample){logit, 1, kgp_random_unit(random) < kgp_sigmoid(logit / 2 - 1)});
    }
    kgp_calibrate(&examples, line);
    CHECK_NEAR(line[0], 0.5, 0.04);
    CHECK_NEAR(line[1], -1, 0.08);
}

TEST(the_network_ties_inputs_to_labels)
{
    KgpSparse rows = kgp_sparse(pool), labels = kgp_sparse(pool);
    for (uint32_t i = 0; i < 100; i++) {
        kgp_sparse_add(&rows, i % 5, 0.7F);
        kgp_sparse_add(&rows, 5 + kgp_random_below(random, 10), 0.7F);
        kgp_sparse_end_row(&rows);
        kgp_sparse_add_id(&labels, i % 5);
        kgp_sparse_end_row(&labels);
    }
    KgpNetwork network = kgp_network_fit(pool, &(KgpNetworkProblem){&rows, &labels, 15, 5, 1, 1}, (KgpStage){0, 1});
    for (uint32_t i = 0; i < 5; i++) {
        const float *logits = kgp_network_logits(pool, &network, kgp_sparse_row(&rows, i));
        for (uint32_t label = 0; label < 5; label++)
            CHECK((logits[label] > 0) == (label == i));
    }
}

TEST(rates_count_outcomes_and_fall_back_on_the_prior)
{
    KgpRates rates = {.contexts.pool = pool};
    for (int i = 0; i < 8; i++)
        kgp_rates_add_outcome(&rates, kgp_rates_add_trials(&rates, 99, 1), i < 6 ? 4 : 1);
    kgp_rates_finish(&rates);
    CHECK_NEAR(kgp_rate(kgp_rates_row(&rates, 99), 4, 0.5F, 2), 0.7, 1e-6);
    CHECK_NEAR(kgp_rate(kgp_rates_row(&rates, 99), 3, 0, 2), 0, 1e-6);
    CHECK_NEAR(kgp_rate(kgp_rates_row(&rates, 98), 4, 0.5F, 2), 0.5, 1e-6);
}

/* Of the true examples, four in ten are marked. The others remain, with the false ones, as what is left to find. */
TEST(calibration_sees_through_unmarked_examples)
{
    KgpExamples examples = {pool, 1};
    double left[2] = {0}, true_and_left[2] = {0};
    const float chances[] = {0.2F, 0.6F, 0.995F};
    for (int i = 0; i < 60000; i++) {
        const bool is_true = kgp_random_unit(random) < chances[i % 3];
        const bool marked = is_true && kgp_random_unit(random) < 0.4F;
        const float logit = kgp_logit(0.4F * chances[i % 3], 0);
        kgp_examples_add(&examples, &logit, (KgpExample){logit, 1, marked});
        if (i % 3 < 2 && !marked) {
            left[i % 3]++;
            true_and_left[i % 3] += is_true;
        }
    }
    KgpCalibration calibration = {.ceiling = kgp_find_ceiling(pool, &examples, 0.47F)};
    kgp_calibrate(&examples, calibration.line);
    CHECK_NEAR(calibration.ceiling, 0.4, 0.06);
    for (int i = 0; i < 2; i++)
        CHECK_NEAR(kgp_calibrated(&calibration, kgp_logit(0.4F * chances[i], 0)), true_and_left[i] / left[i], 0.1);
    CHECK_NEAR(kgp_calibrated(&(KgpCalibration){{1, 0}, 1}, 0.7F), kgp_sigmoid(0.7F), 1e-6);
}

static double gain_of(const KgpSplitSearch *search, const uint8_t *leaves, uint32_t feature, uint32_t bin)
{
    double sums[32][2] = {{0}}, gain = 0;
    for (uint32_t row = 0; row < search->rows; row++)
        for (int i = 0; i < 2; i++)
            sums[2 * leaves[row] + (search->bins[feature * search->most_rows + row] > bin)][i] +=
                search->slopes[row][i];
    for (size_t leaf = 0; leaf < KGP_LENGTH(sums); leaf++)
        gain += sums[leaf][0] * sums[leaf][0] / (sums[leaf][1] + search->ridge);
    return gain;
}

TEST(each_split_is_the_best_that_plain_counting_finds)
{
    enum { FEATURES = 4, ROWS = 501, DEPTH = 5 };
    KgpSplitSearch search = kgp_split_search(pool, FEATURES, ROWS, DEPTH, 1, 2);
    for (search.rows = 0; search.rows < ROWS; search.rows++) {
        search.slopes[search.rows] = (KgpSlope){kgp_random_unit(random) - 0.5F, kgp_random_unit(random)};
        for (uint32_t feature = 0; feature < FEATURES; feature++)
            search.bins[feature * ROWS + search.rows] = (uint8_t)kgp_random_below(random, KGP_BINS >> feature);
    }
    KgpBinSplit splits[DEPTH];
    uint8_t leaves[ROWS] = {0};
    kgp_choose_splits(&search, splits);
    for (const KgpBinSplit *split = splits; split < splits + DEPTH; split++) {
        CHECK_NEAR(split->gain, gain_of(&search, leaves, split->feature, split->bin), 1e-3);
        for (uint32_t other = 0; other < FEATURES * KGP_BINS; other++)
            CHECK(gain_of(&search, leaves, other / KGP_BINS, other % KGP_BINS) < split->gain + 1e-3);
        for (uint32_t row = 0; row < ROWS; row++)
            leaves[row] = (uint8_t)(2 * leaves[row] + (search.bins[split->feature * ROWS + row] > split->bin));
    }
}
