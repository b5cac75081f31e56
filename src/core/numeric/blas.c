/*
 * OpenBLAS is opened on first need instead of being linked, because it reads its settings from the environment as it
 * loads. Linked plainly, it would start a pool of threads in every backend.
 */
#include "core/numeric/blas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/base/parallel.h"
#include "core/numeric/dispatch.h"

#define BUFFER_BYTES ((size_t)129 << 20) /* what OpenBLAS maps for each caller on x86-64; others need less */

enum { ROW_MAJOR = 101, AS_IS = 111, TRANSPOSED = 112 }; /* from the CBLAS standard */

static struct {
    void (*sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int, float, float *, int);
    void (*sposv)(const char *, const int *, const int *, float *, const int *, float *, const int *, int *, size_t);
    const char *(*config)(void);
    int (*parallel)(void);
    void *(*take_buffer)(int);
    void (*return_buffer)(void *);
    int buffers;
    bool ready, needs_lock;
} blas;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Alignas(64) atomic_uint_least64_t operations;

static void *open_library(void)
{
    /* Older releases fall back to slow kernels on processors newer than they are, so name the kernel ourselves. */
    const char *const cores[] = {NULL, "Haswell", "SkylakeX"};
    const char *const names[] = {"OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_CORETYPE"};
    const char *const values[] = {"1", "1", getenv(names[2]) ? NULL : cores[kgp_instructions]};
    char *before[KGP_LENGTH(names)];

    for (size_t i = 0; i < KGP_LENGTH(names); i++) {
        const char *value = getenv(names[i]);
        before[i] = value ? strdup(value) : NULL;
        if (values[i])
            setenv(names[i], values[i], 1);
    }
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    void *library = dlopen(KGP_OPENBLAS, RTLD_NOW | RTLD_LOCAL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    for (size_t i = 0; i < KGP_LENGTH(names); i++) {
        if (before[i])
            setenv(names[i], before[i], 1);
        else
            unsetenv(names[i]);
        free(before[i]);
    }
    return library;
}

static void bind(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (!address)
        kgp_fail(KGP_NO_BLAS, "%s has no %s.", KGP_OPENBLAS, name);
    memcpy(function, &address, sizeof address);
}

static bool has_room(size_t bytes)
{
    void *probe = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

/*
 * OpenBLAS maps a buffer for each thread that is in it at once, keeps them, and retries for ever if the system refuses
 * one. So they are mapped here, once there is known to be room, and no more threads run than have one. They take at
 * most half of what room there is.
 */
static int reserve_buffers(int threads)
{
    const int wanted = blas.needs_lock ? 1 : threads;
    void *held[KGP_MAX_THREADS];
    int count = 0;
    for (; count < wanted && (count < blas.buffers || has_room((count + 1) * BUFFER_BYTES)); count++)
        held[count] = blas.take_buffer(0);
    blas.buffers = KGP_MAX(blas.buffers, count);
    for (int i = 0; i < count; i++)
        blas.return_buffer(held[i]);
    return count == wanted ? threads : count;
}

void kgp_blas_load(void)
{
    if (blas.ready)
        return;
    void *library = open_library();
    if (!library)
        kgp_fail(KGP_NO_BLAS, "%s.", dlerror());
    bind(library, "cblas_sgemm", &blas.sgemm);
    bind(library, "sposv_", &blas.sposv);
    bind(library, "openblas_get_config", &blas.config);
    bind(library, "openblas_get_parallel", &blas.parallel);
    bind(library, "blas_memory_alloc", &blas.take_buffer);
    bind(library, "blas_memory_free", &blas.return_buffer);
    blas.needs_lock = blas.parallel() == 0; /* the serial build shares its buffers without a lock */
    if (reserve_buffers(1) == 0)
        kgp_fail(KGP_NO_MEMORY, "The system refused the %zu MB that OpenBLAS needs.", BUFFER_BYTES >> 20);
    kgp_admit_threads = reserve_buffers;
    blas.ready = true;
}

const char *kgp_blas_description(void)
{
    return blas.config();
}

static void enter(void)
{
    if (blas.needs_lock)
        pthread_mutex_lock(&lock);
}

static void leave(void)
{
    if (blas.needs_lock)
        pthread_mutex_unlock(&lock);
}

void kgp_multiply(KgpProduct product, float factor, KgpMatrix a, KgpMatrix b, float keep, KgpMatrix c)
{
    bool flip_a = product == KGP_AT_B, flip_b = product == KGP_A_BT;
    int rows = (int)(flip_a ? a.columns : a.rows), inner = (int)(flip_a ? a.rows : a.columns);
    int columns = (int)(flip_b ? b.rows : b.columns);
    if (rows == 0 || columns == 0)
        return;
    operations += (uint64_t)2 * rows * columns * inner;
    enter();
    blas.sgemm(ROW_MAJOR, flip_a ? TRANSPOSED : AS_IS, flip_b ? TRANSPOSED : AS_IS, rows, columns, inner, factor,
               a.values, (int)a.stride, b.values, (int)b.stride, keep, c.values, (int)c.stride);
    leave();
}

uint64_t kgp_multiplied(void)
{
    return operations;
}

bool kgp_solve_symmetric(KgpMatrix a, KgpMatrix b)
{
    int order = (int)a.rows, sides = (int)b.rows, a_stride = (int)a.stride, b_stride = (int)b.stride, problem = 0;
    if (order == 0)
        return true;
    enter();
    /* LAPACK reads by column, so our lower triangle is its upper one. */
    blas.sposv("U", &order, &sides, a.values, &a_stride, b.values, &b_stride, &problem, 1);
    leave();
    return problem == 0;
}
