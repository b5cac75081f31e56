#include "pg/base/server.h"

#include <math.h>
#include <sched.h>
#include <sys/resource.h>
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

/* The number that a file starts with, or infinity. */
static double limit_in(const char *path)
{
    char line[32];
    FILE *file = AllocateFile(path, "r");
    if (!file)
        return INFINITY;
    double limit = fgets(line, sizeof line, file) ? strtod(line, NULL) : 0;
    FreeFile(file);
    return limit > 0 ? limit : INFINITY;
}

/* The lowest limit on a control group or on any above it. In a container, only the top one may be visible. */
static double group_limit(const char *top, char *group, const char *file)
{
    double limit = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        limit = fmin(limit, limit_in(psprintf("%s%s/%s", top, group, file)));
    }
    return limit;
}

/* The kernel kills at a container's or a service's limit, and refuses at the process's, whatever the machine has. */
static double available_kb(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0)
        bytes = fmin(bytes, (double)space.rlim_cur);
    FILE *groups = AllocateFile("/proc/self/cgroup", "r");
    for (char line[MAXPGPATH]; groups && fgets(line, sizeof line, groups);) {
        char *group = strchr(line, '/');
        if (group && strncmp(line, "0::", 3) == 0)
            bytes = fmin(bytes, group_limit("/sys/fs/cgroup", group, "memory.max"));
        else if (group && strstr(line, ":memory:"))
            bytes = fmin(bytes, group_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
    if (groups)
        FreeFile(groups);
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
