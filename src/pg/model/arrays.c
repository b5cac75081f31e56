#include "pg/base/server.h"

#include "pg/base/query.h"
#include "pg/model/arrays.h"

#define CHUNK_BYTES ((size_t)256 << 10) /* loading copies each twice, and the second time from the cache */

static void save_array(void *argument, const char *name, KgpText bytes)
{
    const KgpPartStore *store = argument;
    for (size_t at = 0; at < bytes.length; at += CHUNK_BYTES) {
        KgpValue chunk = kgp_bytea_value(bytes.bytes + at, Min(CHUNK_BYTES, bytes.length - at));
        kgp_execute(store->workspace, "INSERT INTO @.array_store VALUES ($1, $2, $3, $4, $5)",
                    KGP_VALUES(store->parts, kgp_int_value(store->revision), kgp_cstring_value(name),
                               kgp_int_value((int64)(at / CHUNK_BYTES)), chunk));
        pfree(DatumGetPointer(chunk.datum));
    }
}

typedef struct Loading {
    KgpPool *pool;
    KgpBytes bytes;
    int32 revision, chunks; /* of the last row */
} Loading;

static void load_chunk(void *argument, const KgpValue *row)
{
    Loading *loading = argument;
    if (DatumGetInt32(row[3].datum) != loading->revision)
        *loading = (Loading){loading->pool, loading->bytes, DatumGetInt32(row[3].datum)};
    kgp_require(DatumGetInt32(row[0].datum) == loading->chunks++, "arrays");
    KGP_RESERVE(loading->pool, loading->bytes, (size_t)DatumGetInt64(row[1].datum) + 1);
    KgpText chunk = kgp_value_bytes(row[2]);
    kgp_append(loading->pool, &loading->bytes, chunk.bytes, chunk.length);
}

static KgpBytes load_array(void *argument, const char *name, KgpPool *pool)
{
    const KgpPartStore *store = argument;
    Loading loading = {pool};
    kgp_query((KgpQuery){store->workspace,
                         "SELECT chunk, sum(octet_length(bytes)) OVER (), bytes, revision FROM @.array_store "
                         "WHERE part = ANY ($1) AND name = $2 AND revision > $3 AND revision <= $4 "
                         "ORDER BY revision, chunk",
                         KGP_VALUES(store->parts, kgp_cstring_value(name), kgp_int_value(store->after),
                                    kgp_int_value(store->revision)),
                         "ilyi"},
              load_chunk, &loading);
    return loading.bytes;
}

KgpArchive kgp_saving_archive(KgpPartStore *store)
{
    return (KgpArchive){.save = save_array, .store = store};
}

KgpArchive kgp_loading_archive(KgpPartStore *store, KgpPool *pool)
{
    return (KgpArchive){.pool = pool, .load = load_array, .store = store};
}
