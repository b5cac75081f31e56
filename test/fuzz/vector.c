/* Whatever is accepted as a vector comes back the same through both its forms, and a number reads as by strtof. */
#include "pg/base/server.h"

#include <sanitizer/asan_interface.h>

#include "lib/stringinfo.h"

#include "core/text/decimal.h"
#include "pg/vector/vector.h"
#include "targets.h"

#define RED_ZONE 32
#define MAX_ZONES 64

Datum kgp_vector_in(PG_FUNCTION_ARGS), kgp_vector_out(PG_FUNCTION_ARGS);
Datum kgp_vector_receive(PG_FUNCTION_ARGS), kgp_vector_send(PG_FUNCTION_ARGS);

/* ASan cannot see where a palloc ends. While a vector is parsed nothing is freed, so each can have a red zone. */
static struct {
    bool wanted;
    char *starts[MAX_ZONES];
    int count;
} zones;

void *__real_palloc(Size size), *__wrap_palloc(Size size); // NOLINT: the linker gives these names

void *__wrap_palloc(Size size) // NOLINT
{
    if (!zones.wanted || zones.count == MAX_ZONES)
        return __real_palloc(size);
    char *memory = __real_palloc(size + RED_ZONE);
    zones.starts[zones.count++] = memory + size;
    ASAN_POISON_MEMORY_REGION(memory + size, RED_ZONE);
    return memory;
}

static Datum from_text(const char *text, size_t length, int typmod)
{
    return DirectFunctionCall3(kgp_vector_in, CStringGetDatum(text), 0, Int32GetDatum(typmod));
}

static Datum from_binary(const char *bytes, size_t length, int typmod)
{
    StringInfoData message = {(char *)bytes, (int)length};
    return DirectFunctionCall3(kgp_vector_receive, PointerGetDatum(&message), 0, Int32GetDatum(typmod));
}

static void check_round_trips(Datum parsed)
{
    const KgpVector *vector = KGP_DATUM_VECTOR(parsed);
    const char *text = DatumGetCString(DirectFunctionCall1(kgp_vector_out, parsed));
    const bytea *sent = DatumGetByteaP(DirectFunctionCall1(kgp_vector_send, parsed));
    EXPECT(vector->dimensions >= 1 && vector->dimensions <= KGP_MAX_DIMENSIONS);
    EXPECT(memcmp(vector, DatumGetPointer(from_text(text, 0, vector->dimensions)), VARSIZE(vector)) == 0);
    EXPECT(memcmp(vector, DatumGetPointer(from_binary(VARDATA(sent), VARSIZE(sent) - VARHDRSZ, vector->dimensions)),
                  VARSIZE(vector)) == 0);
}

static void parse(Datum (*from)(const char *, size_t, int), const char *bytes, size_t length)
{
    volatile Datum parsed = 0;
    MemoryContext memory = CurrentMemoryContext;
    zones.wanted = true;
    PG_TRY();
    {
        parsed = from(bytes, length, length % 8 ? -1 : 3);
    }
    PG_CATCH();
    {
        EXPECT(geterrcode() != ERRCODE_INTERNAL_ERROR);
        MemoryContextSwitchTo(memory);
        FlushErrorState();
    }
    PG_END_TRY();
    if (parsed)
        check_round_trips(parsed);
    while (zones.count > 0)
        ASAN_UNPOISON_MEMORY_REGION(zones.starts[--zones.count], RED_ZONE);
    zones.wanted = false;
}

void fuzz_vector_text(KgpText input)
{
    char *text = strndup(input.bytes, input.length);
    char *end, *expected_end;
    float number = kgp_read_float(text, &end), expected = strtof(text, &expected_end);
    EXPECT(end == expected_end && (isnan(expected) || (number == expected && signbit(number) == signbit(expected))));
    parse(from_text, text, input.length);
    free(text);
}

void fuzz_vector_binary(KgpText input)
{
    parse(from_binary, input.bytes, input.length);
}
