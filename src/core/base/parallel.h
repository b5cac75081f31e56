/* The one way to use threads. No thread outlives the call that started it. */
#ifndef KGP_PARALLEL_H
#define KGP_PARALLEL_H

#include "core/base/host.h"

#define KGP_MAX_THREADS 256

/* worker is below the thread count, and no two tasks run at once with the same one: index scratch space by it. */
typedef void (*KgpTask)(void *argument, size_t task, int worker);

/*
 * Runs tasks 0 to count - 1, handing them out in order, and polls between them. The caller is worker 0, so one thread
 * means no thread is started. A call from inside a task runs on that task's thread alone.
 */
void kgp_parallel(int threads, size_t count, KgpTask task, void *argument);

/* Runs body, whose calls of kgp_parallel then share their threads. Starting one takes as long as a small task. */
void kgp_keep_threads(void (*body)(void *), void *argument);

/* If set, it is asked before threads go to work, while no other runs, and says how many of them may. */
extern int (*kgp_admit_threads)(int wanted);

/* How many blocks of a size cover a count. */
static inline size_t kgp_blocks(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

#endif
