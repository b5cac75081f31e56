/*
 * What the core needs from the program that it runs in, and how it fails.
 *
 * The core has no status codes. All its memory belongs to pools that the caller owns, so a failure can leave through
 * kgp_fail() from any depth and leak nothing. On the host's thread that is the host's own error. On a worker thread
 * it stops the other workers, and is raised on the host's thread after the join (see parallel.h).
 */
#ifndef KGP_HOST_H
#define KGP_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KGP_NONE UINT32_MAX /* no such id */
#define KGP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KGP_MAX(a, b) ((a) > (b) ? (a) : (b))
#define KGP_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

typedef enum KgpFailure {
    KGP_OVER_BUDGET, /* a pool would pass the host's memory limit */
    KGP_NO_MEMORY,   /* the system refused */
    KGP_LIMIT,       /* an input is past a stated limit */
    KGP_BAD_INPUT,
    KGP_DIVERGED, /* training left the range of finite numbers */
    KGP_DAMAGED,  /* stored data is not what we wrote */
    KGP_NO_BLAS
} KgpFailure;

/* Every member but memory_limit is called on the host's thread only. */
typedef struct KgpHost {
    void (*fail)(KgpFailure failure, const char *message); /* does not return */
    void (*poll)(void);                                    /* does not return if the work should stop */
    void (*progress)(const char *phase, double fraction);
    /* Runs body. If body leaves without returning, cleanup runs first, while body's caller is still on the stack. */
    void (*guard)(void (*body)(void *), void (*cleanup)(void *), void *argument);
    size_t (*memory_limit)(void); /* bytes, for a root pool with its children */
} KgpHost;

/* The program defines it. */
extern const KgpHost kgp_host;

/* These three may be called on any thread. */
_Noreturn void kgp_fail(KgpFailure failure, const char *format, ...) __attribute__((format(printf, 2, 3)));
void kgp_poll(void); /* cheap; long loops call it at least every few milliseconds */
void kgp_progress(const char *phase, double fraction);

/* The part of the whole work that one step covers, so that the step can report without knowing the rest. */
typedef struct KgpStage {
    double from, to;
} KgpStage;

static inline KgpStage kgp_substage(KgpStage stage, double from, double to)
{
    return (KgpStage){stage.from + (stage.to - stage.from) * from, stage.from + (stage.to - stage.from) * to};
}

static inline void kgp_stage_progress(KgpStage stage, const char *phase, double done, double total)
{
    kgp_progress(phase, stage.from + (stage.to - stage.from) * done / total);
}

/* For tight loops: polls once in 65,536 steps. */
static inline void kgp_poll_at(size_t step)
{
    if ((step & 0xFFFF) == 0xFFFF)
        kgp_poll();
}

/* A check on stored data. */
static inline void kgp_require(bool condition, const char *what)
{
    if (!condition)
        kgp_fail(KGP_DAMAGED, "What is stored as %s is not valid.", what);
}

double kgp_seconds(void); /* a monotonic clock */

#endif
