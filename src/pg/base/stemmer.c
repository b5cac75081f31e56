#include "pg/base/server.h"

#include "catalog/namespace.h"
#include "catalog/pg_namespace.h"
#include "nodes/value.h"
#include "tsearch/ts_cache.h"
#include "tsearch/ts_public.h"
#include "utils/formatting.h"

#include "pg/base/stemmer.h"
#include "pg/base/value.h"

typedef struct Stemming {
    Oid dictionary;
    Oid from_utf8; /* a conversion function, if the database needs one */
    MemoryContext memory;
} Stemming;

static KgpText stem(void *state, KgpText word)
{
    Stemming *stemming = state;
    MemoryContextReset(stemming->memory);
    MemoryContext before = MemoryContextSwitchTo(stemming->memory);
    KgpText local = kgp_try_conversion(stemming->from_utf8, word);
    if (local.bytes) {
        TSDictionaryCacheEntry *dictionary = lookup_ts_dictionary_cache(stemming->dictionary);
        TSLexeme *lexemes = (TSLexeme *)DatumGetPointer(
            FunctionCall4(&dictionary->lexize, PointerGetDatum(dictionary->dictData), PointerGetDatum(local.bytes),
                          Int32GetDatum((int32)local.length), PointerGetDatum(NULL)));
        if (lexemes)
            word = lexemes->lexeme ? kgp_to_utf8(lexemes->lexeme, strlen(lexemes->lexeme)) : (KgpText){NULL, 0};
    }
    MemoryContextSwitchTo(before);
    return word;
}

KgpStemmer kgp_stemmer(const char *language)
{
    if (pg_strcasecmp(language, "simple") == 0)
        return (KgpStemmer){NULL, NULL};
    char *name = psprintf("%s_stem", asc_tolower(language, strlen(language)));
    Oid dictionary = strlen(name) < NAMEDATALEN
                         ? get_ts_dict_oid(list_make2(makeString("pg_catalog"), makeString(name)), true)
                         : InvalidOid;
    if (!OidIsValid(dictionary))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown language \"%s\"", language),
                errhint("Use one that \\dFd *_stem lists, such as german, or simple for no stemming."));
    Stemming *stemming = palloc(sizeof *stemming);
    *stemming = (Stemming){dictionary, kgp_conversion_from_utf8(),
                           AllocSetContextCreate(CurrentMemoryContext, "kgpredict stem", ALLOCSET_SMALL_SIZES)};
    return (KgpStemmer){stem, stemming};
}
