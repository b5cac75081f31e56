/* The harness of the core's tests. Each test gets a pool and a seeded generator, and runs on every instruction set. */
#ifndef KGP_CHECK_H
#define KGP_CHECK_H

#include <math.h>
#include <setjmp.h>

#include "core/base/pool.h"
#include "core/base/random.h"

typedef void (*Test)(KgpPool *pool, KgpRandom *random);

void register_test(const char *name, Test test);
_Noreturn void fail_test(const char *file, int line, const char *condition);

#define TEST(name)                                                 \
    static void name(KgpPool *pool, KgpRandom *random);            \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        register_test(#name, name);                                \
    }                                                              \
    static void name(KgpPool *pool, KgpRandom *random)

#define CHECK(condition) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, #condition))
#define CHECK_NEAR(a, b, tolerance) CHECK(fabs((double)(a) - (double)(b)) <= (tolerance))

enum { NO_FAILURE = -1, CANCELLED = -2 };

/* Runs body, and returns the KgpFailure that it ended in, or one of the two above. */
int outcome_of(void (*body)(void *), void *argument);

/* The test host's knobs, reset before each test. */
extern size_t memory_limit;
extern long polls_until_cancel; /* negative for never */

#endif
