/*
 * Runs libFuzzer inside a backend, so that the code under test meets the real server and no imitation of it. The
 * procedure never returns: the backend exits when its time is up.
 */
#include "pg/base/server.h"

#include <signal.h>
#include <time.h>

#include "executor/spi.h"

#include "pg/base/cache.h"
#include "pg/base/value.h"
#include "targets.h"

#define MAX_ARGUMENTS 32

int LLVMFuzzerRunDriver(int *count, char ***arguments, int (*callback)(const uint8_t *, size_t));

static struct {
    void (*target)(KgpText input);
    double seconds;
    MemoryContext memory;
    uint64 runs;
} fuzzing;

void fuzz_abort(const char *expectation)
{
    fprintf(stderr, "expected: %s\n", expectation);
    abort();
}

/* See stored.sql. With a cache of size 0, forgetting anything empties it. */
static void fuzz_stored(KgpText input)
{
    ParamListInfo parameters = makeParamList(1);
    parameters->params[0] = (ParamExternData){kgp_bytea_value(input.bytes, input.length).datum, .ptype = BYTEAOID};
    SPI_execute_extended("CALL fuzz.try($1)", &(SPIExecuteOptions){.params = parameters, .allow_nonatomic = true});
    kgp_cache_forget(InvalidOid, "");
}

/* It counts the processor's time, so that a busy machine does not cut the search short. */
static int run_one(const uint8_t *bytes, size_t length)
{
    if (++fuzzing.runs % 64 == 0 && (double)clock() / CLOCKS_PER_SEC > fuzzing.seconds) {
        fprintf(stderr, "finished: %llu runs in %.0f s of processor time\n", (unsigned long long)fuzzing.runs,
                (double)clock() / CLOCKS_PER_SEC);
        _Exit(0); /* libFuzzer takes exit for a fault */
    }
    MemoryContextSwitchTo(fuzzing.memory);
    PG_TRY();
    {
        fuzzing.target((KgpText){(const char *)bytes, length});
    }
    PG_CATCH();
    {
        EmitErrorReport();
        fuzz_abort("no error but those that the target catches");
    }
    PG_END_TRY();
    MemoryContextReset(fuzzing.memory);
    return 0;
}

KGP_FUNCTION(kgp_fuzz)
{
    const char *name = text_to_cstring(PG_GETARG_TEXT_PP(0));
    fuzzing.target = strcmp(name, "vector_text") == 0     ? fuzz_vector_text
                     : strcmp(name, "vector_binary") == 0 ? fuzz_vector_binary
                     : strcmp(name, "tokenizer") == 0     ? fuzz_tokenizer
                     : strcmp(name, "csv") == 0           ? fuzz_csv
                                                          : fuzz_stored;
    fuzzing.seconds = PG_GETARG_INT32(1);
    fuzzing.memory = AllocSetContextCreate(TopMemoryContext, "fuzzing", ALLOCSET_DEFAULT_SIZES);

    char *words[MAX_ARGUMENTS + 1] = {"fuzz"}, **arguments = words, *rest = text_to_cstring(PG_GETARG_TEXT_PP(2));
    int count = 1;
    while (rest && count < MAX_ARGUMENTS)
        words[count++] = strsep(&rest, " ");
    signal(SIGALRM, SIG_DFL); /* libFuzzer finds hangs by it, and takes over no signal that has a handler */
    SPI_connect_ext(SPI_OPT_NONATOMIC);
    exit(LLVMFuzzerRunDriver(&count, &arguments, run_one));
}
