#include <stdatomic.h>
#include <stdio.h>

#include "check.h"
#include "core/base/numbering.h"
#include "core/base/parallel.h"
#include "core/base/sort.h"
#include "core/base/strings.h"

static void allocate_two_megabytes(void *pool)
{
    kgp_allocate(pool, 2, 1 << 20);
}

static void allocate_wrapping_size(void *pool)
{
    kgp_allocate(pool, SIZE_MAX / 2 + 2, 2);
}

TEST(pools_keep_to_the_limit_and_give_memory_back)
{
    memory_limit = 3 << 20;
    KgpPool *child = kgp_pool_create(pool);
    CHECK(outcome_of(allocate_two_megabytes, child) == NO_FAILURE);
    CHECK(outcome_of(allocate_two_megabytes, pool) == KGP_OVER_BUDGET);
    kgp_pool_destroy(child);
    CHECK(kgp_pool_bytes(pool) == 0);
    CHECK(outcome_of(allocate_wrapping_size, pool) == KGP_OVER_BUDGET);
    CHECK((uintptr_t)kgp_allocate(pool, 3, 1) % 64 == 0);
}

typedef struct Tally {
    atomic_int runs[1000];
    bool endless, failing;
} Tally;

static void count_run(void *argument, size_t task, int worker)
{
    Tally *tally = argument;
    tally->runs[task]++;
    if (tally->failing && worker > 0)
        kgp_fail(KGP_DIVERGED, "on a worker");
    while (tally->endless)
        kgp_poll();
}

static void run_tally(void *tally)
{
    kgp_parallel(4, 1000, count_run, tally);
}

TEST(every_task_runs_once)
{
    Tally tally = {0};
    run_tally(&tally);
    for (size_t i = 0; i < KGP_LENGTH(tally.runs); i++)
        CHECK(tally.runs[i] == 1);
}

TEST(a_failing_worker_or_a_cancel_stops_the_others)
{
    CHECK(outcome_of(run_tally, &(Tally){.endless = true, .failing = true}) == KGP_DIVERGED);
    polls_until_cancel = 1000;
    CHECK(outcome_of(run_tally, &(Tally){.endless = true}) == CANCELLED);
}

static void run_tally_often(void *tally)
{
    for (int round = 0; round < 50; round++)
        kgp_parallel(1 + round % 5, 1000, count_run, tally);
}

static void keep_threads(void *tally)
{
    kgp_keep_threads(run_tally_often, tally);
}

TEST(kept_threads_run_every_task_once_also_after_a_cancel)
{
    Tally tally = {0};
    polls_until_cancel = 1100; /* in a job that has threads */
    CHECK(outcome_of(keep_threads, &(Tally){0}) == CANCELLED);
    keep_threads(&tally);
    for (size_t i = 0; i < KGP_LENGTH(tally.runs); i++)
        CHECK(tally.runs[i] == 50);
}

static int compare_by_key(const void *keys, uint32_t a, uint32_t b)
{
    uint64_t x = ((const uint64_t *)keys)[a], y = ((const uint64_t *)keys)[b];
    return (x > y) - (x < y);
}

TEST(both_sorts_agree_and_ids_stay_stable)
{
    for (size_t count = 0; count < 3000; count = count * 2 + 1) {
        uint64_t *keys = KGP_NEW(pool, uint64_t, count);
        for (size_t i = 0; i < count; i++)
            keys[i] = kgp_random_bits(random) & 0xF0000300000000F1U;
        uint32_t *ids = kgp_identity(pool, count);
        uint64_t *sorted = kgp_duplicate(pool, keys, count, sizeof *keys);
        kgp_sort_ids(pool, ids, count, compare_by_key, keys);
        kgp_sort_keys(pool, sorted, count);
        for (size_t i = 0; i < count; i++) {
            CHECK(sorted[i] == keys[ids[i]]);
            CHECK(i == 0 || sorted[i - 1] < sorted[i] || (sorted[i - 1] == sorted[i] && ids[i - 1] < ids[i]));
        }
    }
}

TEST(lower_bound_counts_the_smaller_ids)
{
    const uint32_t ids[] = {1, 3, 3, 4, 8, 9, 9};
    for (size_t count = 0; count <= KGP_LENGTH(ids); count++)
        for (uint32_t id = 0; id < 11; id++) {
            size_t smaller = 0;
            for (size_t i = 0; i < count; i++)
                smaller += ids[i] < id;
            CHECK(kgp_lower_bound(ids, count, id) == smaller);
        }
}

TEST(dictionary_and_numbering_number_alike)
{
    KgpDictionary dictionary = kgp_dictionary(pool);
    KgpNumbering numbering = {.pool = pool};
    char key[32];
    for (int i = 0; i < 5000; i++) {
        uint32_t value = kgp_random_below(random, 2000);
        snprintf(key, sizeof key, "a shared prefix %u", value);
        CHECK(kgp_dictionary_add(&dictionary, kgp_text(key)) == kgp_numbering_add(&numbering, value));
    }
    CHECK(kgp_dictionary_find(&dictionary, kgp_text("")) == KGP_NONE);
    CHECK(kgp_numbering_find(&numbering, 2000) == KGP_NONE);

    const uint32_t *renumbered = kgp_dictionary_sort(&dictionary);
    for (uint32_t id = 0; id < kgp_dictionary_count(&dictionary); id++) {
        snprintf(key, sizeof key, "a shared prefix %u", (unsigned)numbering.keys.items[id]);
        CHECK(kgp_dictionary_find(&dictionary, kgp_text(key)) == renumbered[id]);
        CHECK(id == 0 ||
              kgp_text_compare(kgp_dictionary_key(&dictionary, id - 1), kgp_dictionary_key(&dictionary, id)) < 0);
    }
}
