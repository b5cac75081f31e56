#include "pg/base/server.h"

#include <sched.h>
#include <unistd.h>

#include "storage/fd.h"
#include "utils/guc.h"

#include "core/base/parallel.h"
#include "pg/base/settings.h"

#define DEFAULT_THREAD_CAP 16
#define KB_IN_MB 1024

PG_MODULE_MAGIC;

int kgp_max_threads;
int kgp_max_memory_kb;
int kgp_cache_size_kb;

static int available_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)Max(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

/* In a container, the kernel kills at the container's limit and not at the machine's. */
static double available_kb(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    FILE *file = AllocateFile("/sys/fs/cgroup/memory.max", "r");
    if (file) {
        char line[32];
        double limit = fgets(line, sizeof line, file) ? strtod(line, NULL) : 0;
        if (limit > 0)
            bytes = Min(bytes, limit);
        FreeFile(file);
    }
    return bytes / 1024;
}

PGDLLEXPORT void _PG_init(void);

void _PG_init(void)
{
    int half_mb = (int)(Min(available_kb() / 2, INT_MAX) / KB_IN_MB);

    DefineCustomIntVariable("kgpredict.max_threads", "The most threads that one call may use.",
                            "They do not count toward max_parallel_workers.", &kgp_max_threads,
                            Min(available_cores(), DEFAULT_THREAD_CAP), 1, KGP_MAX_THREADS, PGC_SUSET, 0, NULL, NULL,
                            NULL);
    DefineCustomIntVariable("kgpredict.max_memory", "The most memory that one call, or one loaded model, may hold.",
                            NULL, &kgp_max_memory_kb, Max(half_mb, 1) * KB_IN_MB, KB_IN_MB, INT_MAX, PGC_SUSET,
                            GUC_UNIT_KB, NULL, NULL, NULL);
    DefineCustomIntVariable("kgpredict.cache_size", "The memory that a connection keeps for loaded models.",
                            "The one loaded last stays, whatever its size.", &kgp_cache_size_kb, 512 * KB_IN_MB, 0,
                            INT_MAX, PGC_SUSET, GUC_UNIT_KB, NULL, NULL, NULL);
    MarkGUCPrefixReserved("kgpredict");
}
