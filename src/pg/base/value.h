/* Values between SQL and the core. The core's text is UTF-8, whatever the database's encoding. */
#ifndef KGP_VALUE_H
#define KGP_VALUE_H

#include <math.h>

#include "core/base/strings.h"

typedef struct KgpValue {
    Oid type;
    Datum datum;
    bool is_null;
} KgpValue;

typedef struct KgpValues {
    const KgpValue *items;
    int count;
} KgpValues;

#define KGP_VALUES(...) ((KgpValues){(KgpValue[]){__VA_ARGS__}, sizeof((KgpValue[]){__VA_ARGS__}) / sizeof(KgpValue)})
#define KGP_NO_VALUES ((KgpValues){NULL, 0})

static inline KgpValue kgp_value(Oid type, Datum datum)
{
    return (KgpValue){type, datum, false};
}

static inline KgpValue kgp_null_value(Oid type)
{
    return (KgpValue){type, 0, true};
}

static inline KgpValue kgp_bool_value(bool value)
{
    return kgp_value(BOOLOID, BoolGetDatum(value));
}

static inline KgpValue kgp_int_value(int64 value)
{
    return kgp_value(INT4OID, Int32GetDatum((int32)value));
}

static inline KgpValue kgp_bigint_value(int64 value)
{
    return kgp_value(INT8OID, Int64GetDatum(value));
}

/* For both, NaN becomes NULL: it is how the core says that there is no figure. */
static inline KgpValue kgp_real_value(double value)
{
    return (KgpValue){FLOAT4OID, Float4GetDatum((float)value), isnan(value)};
}

static inline KgpValue kgp_double_value(double value)
{
    return (KgpValue){FLOAT8OID, Float8GetDatum(value), isnan(value)};
}

KgpValue kgp_text_value(KgpText utf8);          /* a missing text becomes NULL */
KgpValue kgp_optional_text_value(KgpText utf8); /* and here an empty one too */
KgpValue kgp_cstring_value(const char *string); /* in the database's encoding; NULL becomes NULL */
KgpValue kgp_bytea_value(const void *bytes, size_t length);
KgpValue kgp_real_array_value(const float *values, int count);
KgpValue kgp_uuid_value(void); /* a random one */

/* The results live in the current memory context, or point into the value. */
KgpText kgp_to_utf8(const char *bytes, size_t length);
/* Normalising can make characters that the database's encoding lacks. Such a text comes back missing. */
KgpText kgp_try_conversion(Oid from_utf8, KgpText utf8);
Oid kgp_conversion_from_utf8(void);    /* InvalidOid if the database needs none */
KgpText kgp_value_text(KgpValue text); /* missing for NULL */
KgpText kgp_value_bytes(KgpValue bytea);
char *kgp_shown(KgpText utf8); /* for a message: in the database's encoding, and shortened if long */

KgpValue kgp_argument(FunctionCallInfo fcinfo, int number, Oid type);
KgpText kgp_text_argument(FunctionCallInfo fcinfo, int number); /* missing for NULL */
void kgp_require_argument(FunctionCallInfo fcinfo, int number, const char *name);
size_t kgp_limit_argument(FunctionCallInfo fcinfo, int number, const char *name); /* an integer; NULL is SIZE_MAX */

#endif
