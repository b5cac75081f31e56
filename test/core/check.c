/* Runs the tests, as the core's host. An argument runs only the tests whose names contain it. */
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/blas.h"
#include "core/numeric/dispatch.h"

#define MAX_TESTS 512

static struct {
    const char *name;
    Test run;
} tests[MAX_TESTS];
static size_t test_count;

static jmp_buf *handler;
static int outcome;
static char last_message[600];

size_t memory_limit;
long polls_until_cancel;

static _Noreturn void leave(int why)
{
    outcome = why;
    longjmp(*handler, 1);
}

int outcome_of(void (*body)(void *), void *argument)
{
    jmp_buf here, *outer = handler;
    handler = &here;
    if (!setjmp(here)) {
        body(argument);
        outcome = NO_FAILURE;
    }
    handler = outer;
    return outcome;
}

static void host_fail(KgpFailure failure, const char *message)
{
    snprintf(last_message, sizeof last_message, "%s", message);
    leave((int)failure);
}

static void host_poll(void)
{
    if (polls_until_cancel >= 0 && polls_until_cancel-- == 0)
        leave(CANCELLED);
}

static void host_progress(const char *phase, double fraction)
{
    CHECK(phase && fraction >= 0 && fraction <= 1.000001);
}

static void host_guard(void (*body)(void *), void (*cleanup)(void *), void *argument)
{
    int result = outcome_of(body, argument);
    if (result != NO_FAILURE) {
        cleanup(argument);
        leave(result);
    }
}

static size_t host_memory_limit(void)
{
    return memory_limit;
}

const KgpHost kgp_host = {host_fail, host_poll, host_progress, host_guard, host_memory_limit};

void register_test(const char *name, Test test)
{
    if (test_count == MAX_TESTS)
        abort();
    tests[test_count].name = name;
    tests[test_count++].run = test;
}

void fail_test(const char *file, int line, const char *condition)
{
    kgp_fail(KGP_BAD_INPUT, "%s:%d: %s", file, line, condition);
}

typedef struct Run {
    Test test;
    KgpPool *pool;
    KgpRandom random;
} Run;

static void run_test(void *argument)
{
    Run *run = argument;
    kgp_blas_load();
    run->test(run->pool, &run->random);
}

int main(int count, char **arguments)
{
    const int best = (int)kgp_instructions;
    int passed = 0, failed = 0;
    for (size_t i = 0; i < test_count; i++) {
        for (int set = best; set >= 0 && (count < 2 || strstr(tests[i].name, arguments[1])); set--) {
            kgp_instructions = (KgpInstructions)set;
            memory_limit = (size_t)4 << 30;
            polls_until_cancel = -1;
            Run run = {tests[i].run, kgp_pool_create(NULL), kgp_random(1, (uint64_t)set)};
            if (outcome_of(run_test, &run) == NO_FAILURE) {
                passed++;
            } else {
                failed++;
                printf("FAILED %s (%s): %s\n", tests[i].name, kgp_instructions_name(), last_message);
            }
            kgp_pool_destroy(run.pool);
        }
    }
    printf("core: %d passed, %d failed\n", passed, failed);
    return failed > 0;
}
