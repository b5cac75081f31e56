/* The text and binary forms of a kgvector, and its typmod. */
#include "pg/base/server.h"

#include "common/shortest_dec.h"
#include "libpq/pqformat.h"
#include "parser/scansup.h"
#include "port/pg_bswap.h"
#include "utils/array.h"

#include "core/text/decimal.h"
#include "pg/vector/vector.h"

static const char *skip_spaces(const char *at)
{
    while (scanner_isspace(*at))
        at++;
    return at;
}

/* Returns what is wrong, or NULL. The vector has one element for each comma in the text, and one more. */
static const char *parse_elements(const char *at, KgpVector *vector)
{
    at = skip_spaces(at);
    if (*at++ != '[')
        return "It must start with \"[\".";
    for (int i = 0; i < vector->dimensions; i++) {
        char *end;
        vector->values[i] = kgp_read_float(at, &end);
        if (end == at)
            return psprintf("Element %d is not a number.", i + 1);
        at = skip_spaces(end);
        char expected = i + 1 < vector->dimensions ? ',' : ']';
        if (*at++ != expected)
            return psprintf("Element %d must be followed by \"%c\".", i + 1, expected);
    }
    return *skip_spaces(at) ? "There is text after the closing \"]\"." : NULL;
}

KGP_FUNCTION(kgp_vector_in)
{
    const char *text = PG_GETARG_CSTRING(0);
    int64 dimensions = 1;
    for (const char *comma = text; dimensions <= KGP_MAX_DIMENSIONS && (comma = strchr(comma, ',')); comma++)
        dimensions++;
    if (!kgp_vector_check_size(dimensions, -1, fcinfo->context))
        PG_RETURN_NULL();

    KgpVector *vector = kgp_vector_new((int)dimensions);
    const char *problem = parse_elements(text, vector);
    if (problem) {
        errsave(fcinfo->context, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
                errmsg("invalid input syntax for type kgvector: \"%s\"", text), errdetail("%s", problem));
        PG_RETURN_NULL();
    }
    if (!kgp_vector_check_size(dimensions, PG_GETARG_INT32(2), fcinfo->context) ||
        !kgp_vector_check_finite(vector, fcinfo->context))
        PG_RETURN_NULL();
    PG_RETURN_POINTER(vector);
}

KGP_FUNCTION(kgp_vector_out)
{
    const KgpVector *vector = KGP_SCANNED_VECTOR(0);
    char *text = palloc((size_t)FLOAT_SHORTEST_DECIMAL_LEN * vector->dimensions + KGP_FLOAT_ROOM), *at = text;
    for (int i = 0; i < vector->dimensions; i++) {
        *at++ = i ? ',' : '[';
        size_t length = kgp_write_float(vector->values[i], at);
        at += length ? length : (size_t)float_to_shortest_decimal_bufn(vector->values[i], at);
    }
    *at++ = ']';
    *at = '\0';
    PG_RETURN_CSTRING(text);
}

/* Between network order and the machine's, either way. */
static void copy_swapped(void *to, const void *from, int count)
{
    for (size_t at = 0; at < count * sizeof(uint32); at += sizeof(uint32)) {
        uint32 word;
        memcpy(&word, (const char *)from + at, sizeof word);
        word = pg_hton32(word);
        memcpy((char *)to + at, &word, sizeof word);
    }
}

KGP_FUNCTION(kgp_vector_receive)
{
    StringInfo message = (StringInfo)PG_GETARG_POINTER(0);
    int dimensions = (int)pq_getmsgint(message, sizeof(int16));
    kgp_vector_check_size(dimensions, PG_GETARG_INT32(2), NULL);
    if (pq_getmsgint(message, sizeof(int16)) != 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
                errmsg("the reserved field of a kgvector must be 0"));
    KgpVector *vector = kgp_vector_new(dimensions);
    copy_swapped(vector->values, pq_getmsgbytes(message, dimensions * (int)sizeof(float)), dimensions);
    kgp_vector_check_finite(vector, NULL);
    PG_RETURN_POINTER(vector);
}

KGP_FUNCTION(kgp_vector_send)
{
    const KgpVector *vector = KGP_SCANNED_VECTOR(0);
    /* The binary form is the stored one in network order. */
    KgpVector *sent = kgp_vector_new(vector->dimensions);
    sent->dimensions = (int16)pg_hton16(vector->dimensions);
    copy_swapped(sent->values, vector->values, vector->dimensions);
    PG_RETURN_BYTEA_P(sent);
}

KGP_FUNCTION(kgp_vector_typmod_in)
{
    int count;
    const int32 *modifiers = ArrayGetIntegerTypmods(PG_GETARG_ARRAYTYPE_P(0), &count);
    if (count != 1)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("type kgvector takes one modifier"),
                errhint("It is the number of dimensions, as in kgvector(100)."));
    kgp_vector_check_size(modifiers[0], -1, NULL);
    PG_RETURN_INT32(modifiers[0]);
}
