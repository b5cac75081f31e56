#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "core/numeric/dispatch.h"
#include "core/recall/stopping.h"

#define TARGET 0.95

static uint32_t next_entry(KgpLedger *ledger)
{
    uint32_t number = kgp_dictionary_count(&ledger->keys);
    return kgp_ledger_entry(ledger, (KgpText){(const char *)&number, sizeof number});
}

static void answer(KgpLedger *ledger, bool served, KgpVerdict verdict, uint32_t times)
{
    for (uint32_t i = 0; i < times; i++) {
        uint32_t entry = next_entry(ledger);
        if (served)
            kgp_ledger_serve(ledger, entry);
        kgp_ledger_judge(ledger, entry, verdict);
    }
}

static KgpLedger good_review(KgpPool *pool, uint32_t relevant, uint32_t irrelevant)
{
    KgpLedger ledger = kgp_ledger(pool);
    answer(&ledger, true, KGP_RELEVANT, relevant);
    answer(&ledger, true, KGP_IRRELEVANT, irrelevant);
    return ledger;
}

static double p_value(KgpLedger ledger, uint32_t items)
{
    return kgp_stopping_test(&ledger, items, TARGET).p_value;
}

TEST(p_values_match_worked_examples)
{
    CHECK_NEAR(p_value(good_review(pool, 10, 45), 100), 0.5, 1e-9);
    CHECK_NEAR(p_value(good_review(pool, 10, 86), 100), 0.044444, 1e-6);
    CHECK_NEAR(p_value(good_review(pool, 40, 300), 1000), 0.324489, 1e-6);
    CHECK(p_value(good_review(pool, 0, 0), 100) == 1);
    CHECK(p_value(good_review(pool, 10, 90), 100) == 0);
    CHECK(p_value(good_review(pool, 19, 80), 100) == 0); /* 19 of 20 would meet the target */
}

TEST(hypergeometric_tails_match_counting)
{
    enum { POPULATION = 12 };
    for (unsigned marked = 0; marked <= POPULATION; marked++) {
        double ways[POPULATION + 1][POPULATION + 1] = {{0}}, all[POPULATION + 1] = {0};
        for (unsigned drawn = 0; drawn < 1U << POPULATION; drawn++) {
            ways[__builtin_popcount(drawn)][__builtin_popcount(drawn & ((1U << marked) - 1))]++;
            all[__builtin_popcount(drawn)]++;
        }
        for (int draws = 0; draws <= POPULATION; draws++) {
            double expected = 0;
            for (int most = 0; most <= draws; most++) {
                expected += ways[draws][most] / all[draws];
                CHECK_NEAR(kgp_hypergeometric_tail(POPULATION, marked, draws, most), expected, 1e-9);
            }
        }
    }
}

TEST(only_fair_draws_are_evidence)
{
    KgpLedger imported = kgp_ledger(pool);
    answer(&imported, false, KGP_RELEVANT, 10);
    answer(&imported, false, KGP_IRRELEVANT, 89);
    CHECK(p_value(imported, 100) == 1);

    KgpLedger skipped = good_review(pool, 10, 88);
    answer(&skipped, true, KGP_SKIPPED, 1);
    CHECK(p_value(skipped, 100) == 1);
    kgp_ledger_judge(&skipped, 98, KGP_IRRELEVANT);
    CHECK_NEAR(p_value(skipped, 100), 1.0 / 90, 1e-9);

    KgpLedger extended = good_review(pool, 10, 89);
    kgp_ledger_restart(&extended);
    answer(&extended, true, KGP_IRRELEVANT, 3);
    CHECK_NEAR(p_value(extended, 103), 0.25, 1e-9);

    KgpLedger passed_over = good_review(pool, 10, 45);
    kgp_ledger_serve(&passed_over, next_entry(&passed_over));
    answer(&passed_over, true, KGP_IRRELEVANT, 43);
    CHECK_NEAR(p_value(passed_over, 100), 0.5, 1e-9);
    CHECK(kgp_stopping_test(&passed_over, 100, TARGET).waiting == 1);
}

TEST(the_knee_needs_a_long_flat_tail)
{
    KgpLedger short_of_1000 = good_review(pool, 200, 799), flat = good_review(pool, 200, 800),
              rising = kgp_ledger(pool);
    for (int i = 0; i < 300; i++) {
        answer(&rising, true, KGP_RELEVANT, 1);
        answer(&rising, true, KGP_IRRELEVANT, 4);
    }
    CHECK(!kgp_knee_reached(&short_of_1000) && kgp_knee_reached(&flat) && !kgp_knee_reached(&rising));
}

/* Reviews in which the status is read after every judgement. Each trap defeats a careless use of the test. */

typedef enum Trap { NO_TRAP, SKIPS, IMPORTS, LATE_DOCUMENTS, SLOW_ON_RELEVANT } Trap;

typedef struct Scenario {
    const char *name;
    Trap trap;
    bool good_ranker; /* it serves the relevant items first; the other is no better than chance */
    uint32_t relevant;
} Scenario;

enum { ITEMS = 300, RUNS = 300 };

typedef struct Review {
    KgpLedger ledger;
    uint32_t items, relevant;
    bool stopped, wrong, careless_wrong; /* careless: stopping at the first p-value below 0.05 */
} Review;

static void read_status(Review *review)
{
    bool short_of_target = review->ledger.counts[KGP_RELEVANT] < TARGET * review->relevant;
    KgpStopping test = kgp_stopping_test(&review->ledger, review->items, TARGET);
    review->careless_wrong |= short_of_target && test.p_value < 0.05;
    review->stopped = test.p_value < test.threshold;
    review->wrong = review->stopped && short_of_target;
}

/* Serves count items, of which some are relevant. With a trap, a fifth of those get no proper answer. */
static void read_pile(Review *review, Scenario scenario, uint32_t count, uint32_t relevant, KgpRandom *random)
{
    for (; count > 0 && !review->stopped; count--) {
        bool is_relevant = scenario.good_ranker ? relevant > 0 : kgp_random_below(random, count) < relevant;
        relevant -= is_relevant;
        KgpVerdict verdict = is_relevant ? KGP_RELEVANT : KGP_IRRELEVANT;
        if (is_relevant && relevant % 5 == 0 && (scenario.trap == SKIPS || scenario.trap == SLOW_ON_RELEVANT))
            verdict = scenario.trap == SKIPS ? KGP_SKIPPED : KGP_OPEN;
        answer(&review->ledger, true, verdict, 1);
        read_status(review);
    }
}

static Review run_review(KgpPool *pool, Scenario scenario, KgpRandom *random)
{
    Review review = {kgp_ledger(pool), ITEMS, scenario.relevant};
    uint32_t count = ITEMS, relevant = scenario.relevant;
    if (scenario.trap == IMPORTS) { /* an earlier review's, the relevant ones first */
        answer(&review.ledger, false, KGP_RELEVANT, relevant * 4 / 5);
        for (int i = 0; i < ITEMS / 2 && !review.stopped; i++) {
            answer(&review.ledger, false, KGP_IRRELEVANT, 1);
            read_status(&review);
        }
        count -= relevant * 4 / 5 + ITEMS / 2;
        relevant -= relevant * 4 / 5;
    }
    if (scenario.trap == LATE_DOCUMENTS) { /* a few, rich in relevant ones, after a long dry run */
        count = ITEMS / 10;
        relevant /= 5;
        review.ledger = good_review(pool, scenario.relevant - relevant, ITEMS - count - scenario.relevant + relevant);
        kgp_ledger_restart(&review.ledger);
        read_status(&review);
    }
    read_pile(&review, scenario, count, relevant, random);
    return review;
}

TEST(wrong_stops_stay_within_five_percent)
{
    static const Scenario scenarios[] = {
        {"chance", NO_TRAP, false, 19},  {"chance", NO_TRAP, false, 39},      {"chance", NO_TRAP, false, 99},
        {"good", NO_TRAP, true, 39},     {"skips", SKIPS, false, 39},         {"skips", SKIPS, true, 39},
        {"imports", IMPORTS, false, 39}, {"late", LATE_DOCUMENTS, false, 39}, {"slow", SLOW_ON_RELEVANT, true, 39}};
    if (kgp_instructions != KGP_PORTABLE_SET)
        return;                                  /* it is slow, and uses no kernel */
    const char *asked = getenv("STOPPING_RUNS"); /* for the figures in the documentation */
    int most_careless = 0;
    for (size_t i = 0; i < KGP_LENGTH(scenarios); i++) {
        Scenario scenario = scenarios[i];
        int runs = scenario.good_ranker ? 1 : asked ? (int)strtol(asked, NULL, 10) : RUNS, wrong = 0, careless = 0;
        for (int run = 0; run < runs; run++) {
            KgpPool *scratch = kgp_pool_create(pool);
            Review review = run_review(scratch, scenario, random);
            wrong += review.wrong;
            careless += review.careless_wrong;
            CHECK(review.stopped || scenario.trap == SKIPS || scenario.trap == SLOW_ON_RELEVANT);
            kgp_pool_destroy(scratch);
        }
        if (asked)
            printf("# %s, %u relevant: of %d runs %d stop wrongly, and %d at p < 0.05\n", scenario.name,
                   scenario.relevant, runs, wrong, careless);
        CHECK(wrong * 20 <= runs);
        most_careless = KGP_MAX(most_careless, 100 * careless / runs);
    }
    CHECK(most_careless > 5); /* so the simulation can tell a bad rule from a good one */
}
