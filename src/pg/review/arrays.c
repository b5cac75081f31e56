#include "pg/base/server.h"

#include "pg/review/arrays.h"

#define CHUNK_BYTES 8064         /* a row fills a page, which is read and written faster than TOAST's four */
#define MANY_ENTRIES (16U << 20) /* some 35,000 abstracts, whose features take most of a second to make */

static void save_array(void *argument, const char *name, KgpText bytes)
{
    const KgpSession *session = argument;
    KgpInserter rows = kgp_insert_begin(
        session->name.workspace, "INSERT INTO @.review_arrays SELECT $1, $2, $3, unnest($4), unnest($5)",
        KGP_VALUES(session->id, kgp_cstring_value(name), kgp_bigint_value((int64)bytes.length)));
    for (size_t at = 0; at < bytes.length; at += CHUNK_BYTES)
        kgp_insert(&rows, KGP_VALUES(kgp_bigint_value((int64)at),
                                     kgp_bytea_value(bytes.bytes + at, Min(CHUNK_BYTES, bytes.length - at))));
    kgp_insert_end(&rows);
}

/* A keyword pool changes with each new keyword, and reviewers, who find those, may not write the arrays. */
static bool wants_arrays(const KgpSession *session, const KgpItems *items)
{
    return session->recipe.strategy != KGP_KEYWORD_POOL &&
           (session->storing == KGP_STORE_ALWAYS ||
            (session->storing == KGP_STORE_IF_LARGE && items->features.entries >= MANY_ENTRIES));
}

void kgp_store_items(const KgpSession *session, KgpItems *items)
{
    kgp_session_execute(session, "DELETE FROM @.review_arrays WHERE session_id = $1", KGP_NO_VALUES);
    if (wants_arrays(session, items))
        kgp_archive_items(&(KgpArchive){.save = save_array, .store = (void *)session}, items);
}

typedef struct Loading {
    KgpPool *pool;
    KgpBytes bytes;
    int64 total;
} Loading;

static void load_chunk(void *argument, const KgpValue *row)
{
    Loading *loading = argument;
    KgpText chunk = kgp_value_bytes(row[2]);
    loading->total = DatumGetInt64(row[0].datum);
    kgp_require(loading->total > 0 && DatumGetInt64(row[1].datum) == (int64)loading->bytes.count, "features");
    KGP_RESERVE(loading->pool, loading->bytes, (size_t)loading->total + 1);
    kgp_append(loading->pool, &loading->bytes, chunk.bytes, chunk.length);
}

static KgpBytes load_array(void *session, const char *name, KgpPool *pool)
{
    const char *sql =
        "SELECT total, start, bytes FROM @.review_arrays WHERE session_id = $1 AND name = $2 ORDER BY start";
    Loading loading = {pool};
    kgp_query_without("enable_sort", kgp_session_query(session, sql, KGP_VALUES(kgp_cstring_value(name)), "lly"),
                      load_chunk, &loading);
    kgp_require((int64)loading.bytes.count == loading.total, "features");
    return loading.bytes;
}

static void hint_at_deleting(void *argument)
{
    const KgpSession *session = argument;
    if (geterrcode() == ERRCODE_DATA_CORRUPTED)
        errhint(
            "These features can be made again from the documents: DELETE FROM %s.review_arrays WHERE session_id = %d.",
            quote_identifier(session->name.workspace), DatumGetInt32(session->id.datum));
}

int64 kgp_count_stored_rows(const KgpSession *session)
{
    const char *sql = "SELECT total FROM @.review_arrays WHERE session_id = $1 AND name = 'rows.counts' AND start = 0";
    KgpValue total;
    return kgp_query_row(kgp_session_query(session, sql, KGP_NO_VALUES, "l"), &total)
               ? DatumGetInt64(total.datum) / (int64)sizeof(uint32_t)
               : 0;
}

bool kgp_load_items(const KgpSession *session, KgpItems *empty, uint32_t least, uint32_t most)
{
    const char *sql = "SELECT FROM @.review_arrays WHERE session_id = $1 ORDER BY name LIMIT 1";
    if (kgp_query(kgp_session_query(session, sql, KGP_NO_VALUES, NULL), NULL, NULL) == 0)
        return false;
    ErrorContextCallback hint = {error_context_stack, hint_at_deleting, (void *)session};
    error_context_stack = &hint;
    kgp_archive_items(&(KgpArchive){.pool = empty->pool, .load = load_array, .store = (void *)session}, empty);
    kgp_require(empty->count >= least && empty->count <= most, "features");
    error_context_stack = hint.previous;
    return true;
}
