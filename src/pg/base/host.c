#include "pg/base/server.h"

#include "storage/ipc.h"

#include "core/numeric/blas.h"
#include "core/numeric/dispatch.h"
#include "pg/base/host.h"
#include "pg/base/progress.h"
#include "pg/base/result.h"
#include "pg/base/settings.h"

static void fail(KgpFailure failure, const char *detail)
{
    static const struct {
        int code;
        const char *message, *hint;
    } errors[] = {
        [KGP_OVER_BUDGET] = {ERRCODE_CONFIGURATION_LIMIT_EXCEEDED, "this needs more memory than is allowed",
                             "Use less data or a lower dim, or have a superuser raise kgpredict.max_memory."},
        [KGP_NO_MEMORY] = {ERRCODE_OUT_OF_MEMORY, "out of memory",
                           "Use less data or fewer threads, or give the server more memory."},
        [KGP_LIMIT] = {ERRCODE_PROGRAM_LIMIT_EXCEEDED, "the input is too large",
                       "Split it or leave some out. The manual's page on operations lists the limits."},
        [KGP_BAD_INPUT] = {ERRCODE_INVALID_PARAMETER_VALUE, "the input cannot be used", NULL},
        [KGP_DIVERGED] = {ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE, "training diverged", "Lower the learning rate."},
        [KGP_DAMAGED] = {ERRCODE_DATA_CORRUPTED, "stored data is damaged",
                         "Restore the workspace from a backup, or train again with replace => true."},
        [KGP_NO_BLAS] = {ERRCODE_UNDEFINED_FILE, "could not load OpenBLAS",
                         "Install it on the server. On Debian and Ubuntu the package is libopenblas0-pthread."},
    };
    ereport(ERROR, errcode(errors[failure].code), errmsg("%s", errors[failure].message), errdetail("%s", detail),
            errors[failure].hint ? errhint("%s", errors[failure].hint) : 0);
}

static void check_for_interrupts(void)
{
    CHECK_FOR_INTERRUPTS();
}

typedef struct Cleanup {
    void (*action)(void *);
    void *argument;
} Cleanup;

static void run_cleanup(int code, Datum pointer)
{
    Cleanup *cleanup = (Cleanup *)DatumGetPointer(pointer);
    cleanup->action(cleanup->argument);
}

/* PG_FINALLY would miss pg_terminate_backend, which exits without unwinding. */
static void guard(void (*body)(void *), void (*action)(void *), void *argument)
{
    Cleanup cleanup = {action, argument};
    PG_ENSURE_ERROR_CLEANUP(run_cleanup, PointerGetDatum(&cleanup));
    body(argument);
    PG_END_ENSURE_ERROR_CLEANUP(run_cleanup, PointerGetDatum(&cleanup));
}

static size_t memory_limit(void)
{
    return (size_t)kgp_max_memory_kb * 1024;
}

const KgpHost kgp_host = {fail, check_for_interrupts, kgp_progress_report, guard, memory_limit};

void kgp_at_call_end(void (*action)(void *), void *argument)
{
    MemoryContextCallback *callback = palloc(sizeof *callback);
    *callback = (MemoryContextCallback){.func = action, .arg = argument};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, callback);
}

static void destroy_pool(void *pool)
{
    kgp_pool_destroy(pool);
}

KgpPool *kgp_call_pool(void)
{
    KgpPool *pool = kgp_pool_create(NULL);
    kgp_at_call_end(destroy_pool, pool);
    return pool;
}

KGP_FUNCTION(kgp_build_info)
{
    kgp_blas_load();
    return kgp_result_row(fcinfo, KGP_VALUES(kgp_cstring_value(KGP_VERSION), kgp_cstring_value(kgp_instructions_name()),
                                             kgp_cstring_value(kgp_blas_description())));
}

KGP_FUNCTION(kgp_operations_multiplied)
{
    PG_RETURN_INT64((int64)kgp_multiplied());
}
