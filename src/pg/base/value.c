#include "pg/base/server.h"

#include "catalog/pg_conversion.h"
#include "catalog/pg_namespace.h"
#include "mb/pg_wchar.h"
#include "utils/array.h"
#include "utils/fmgrprotos.h"

#include "pg/base/value.h"

#define SHOWN_BYTES 200

/* Stored text is untrusted, and pg_any_to_server verifies it even where there is nothing to convert. */
static text *to_server(KgpText utf8)
{
    const char *converted = pg_any_to_server(utf8.bytes, (int)utf8.length, PG_UTF8);
    return cstring_to_text_with_len(converted, (int)(converted == utf8.bytes ? utf8.length : strlen(converted)));
}

KgpValue kgp_text_value(KgpText utf8)
{
    return utf8.bytes ? kgp_value(TEXTOID, PointerGetDatum(to_server(utf8))) : kgp_null_value(TEXTOID);
}

KgpValue kgp_optional_text_value(KgpText utf8)
{
    return utf8.length ? kgp_text_value(utf8) : kgp_null_value(TEXTOID);
}

KgpValue kgp_cstring_value(const char *string)
{
    return string ? kgp_value(TEXTOID, CStringGetTextDatum(string)) : kgp_null_value(TEXTOID);
}

KgpValue kgp_bytea_value(const void *bytes, size_t length)
{
    return kgp_value(BYTEAOID, PointerGetDatum(cstring_to_text_with_len(bytes, (int)length)));
}

KgpValue kgp_real_array_value(const float *values, int count)
{
    Datum *elements = palloc(count * sizeof *elements);
    for (int i = 0; i < count; i++)
        elements[i] = Float4GetDatum(values[i]);
    return kgp_value(FLOAT4ARRAYOID,
                     PointerGetDatum(construct_array(elements, count, FLOAT4OID, sizeof(float), true, TYPALIGN_INT)));
}

KgpValue kgp_uuid_value(void)
{
    return kgp_value(UUIDOID, DirectFunctionCall1(gen_random_uuid, 0));
}

KgpText kgp_to_utf8(const char *bytes, size_t length)
{
    const char *converted = pg_server_to_any(bytes, (int)length, PG_UTF8);
    return (KgpText){converted, converted == bytes ? length : strlen(converted)};
}

KgpText kgp_value_bytes(KgpValue bytea)
{
    if (bytea.is_null)
        return (KgpText){NULL, 0};
    struct varlena *value = PG_DETOAST_DATUM_PACKED(bytea.datum);
    return (KgpText){VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

Oid kgp_conversion_from_utf8(void)
{
    return FindDefaultConversion(PG_CATALOG_NAMESPACE, PG_UTF8, GetDatabaseEncoding());
}

KgpText kgp_try_conversion(Oid from_utf8, KgpText utf8)
{
    char *bytes = pnstrdup(utf8.bytes, utf8.length);
    if (!OidIsValid(from_utf8))
        return (KgpText){bytes, utf8.length};
    int room = (int)utf8.length * MAX_CONVERSION_GROWTH + 1;
    unsigned char *converted = palloc(room);
    int read = pg_do_encoding_conversion_buf(from_utf8, PG_UTF8, GetDatabaseEncoding(), (unsigned char *)bytes,
                                             (int)utf8.length, converted, room, true);
    return read == (int)utf8.length ? kgp_text((char *)converted) : (KgpText){NULL, 0};
}

KgpText kgp_value_text(KgpValue text)
{
    KgpText raw = kgp_value_bytes(text);
    return raw.bytes ? kgp_to_utf8(raw.bytes, raw.length) : raw;
}

char *kgp_shown(KgpText utf8)
{
    size_t length = utf8.length;
    if (length > SHOWN_BYTES)
        utf8.length = pg_encoding_mbcliplen(PG_UTF8, utf8.bytes, (int)length, SHOWN_BYTES);
    return psprintf("%s%s", text_to_cstring(to_server(utf8)), utf8.length < length ? "..." : "");
}

KgpValue kgp_argument(FunctionCallInfo fcinfo, int number, Oid type)
{
    return (KgpValue){type, PG_GETARG_DATUM(number), PG_ARGISNULL(number)};
}

KgpText kgp_text_argument(FunctionCallInfo fcinfo, int number)
{
    return kgp_value_text(kgp_argument(fcinfo, number, TEXTOID));
}

void kgp_require_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
    if (PG_ARGISNULL(number))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("argument \"%s\" must not be NULL", name));
}

size_t kgp_limit_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
    if (PG_ARGISNULL(number))
        return SIZE_MAX;
    if (PG_GETARG_INT32(number) < 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("argument \"%s\" must not be negative", name),
                errhint("Pass NULL for no limit."));
    return PG_GETARG_INT32(number);
}
