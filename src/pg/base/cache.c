#include "pg/base/server.h"

#include "lib/ilist.h"

#include "pg/base/cache.h"
#include "pg/base/host.h"
#include "pg/base/result.h"
#include "pg/base/settings.h"

#define MAX_ENTRIES 256

typedef struct Entry {
    KgpCached cached;
    dlist_node node;
    Oid table, user;
    pg_uuid_t version;
    int pins;
    char name[FLEXIBLE_ARRAY_MEMBER];
} Entry;

static dlist_head entries = DLIST_STATIC_INIT(entries); /* the most recently used first */

static void drop(Entry *entry)
{
    dlist_delete(&entry->node);
    kgp_pool_destroy(entry->cached.pool);
    pfree(entry);
}

static void unpin(void *argument)
{
    Entry *entry = argument;
    if (--entry->pins == 0 && (entry->cached.changing || !entry->cached.value))
        drop(entry);
}

static bool has_name(const Entry *entry, Oid table, const char *name)
{
    return entry->table == table && strcmp(entry->name, name) == 0;
}

/* Drops the name's entries, but for other users' copies of a version to keep, then all that passes the cache's size. */
static void make_room(Oid table, const char *name, const pg_uuid_t *keep)
{
    size_t bytes = 0, count = 0;
    dlist_mutable_iter iterator;
    dlist_foreach_modify (iterator, &entries) {
        Entry *entry = dlist_container(Entry, node, iterator.cur);
        size_t size = kgp_pool_bytes(entry->cached.pool);
        bool outdated = has_name(entry, table, name) && (!keep || memcmp(keep, &entry->version, sizeof *keep) != 0);
        if (!entry->pins && (outdated || bytes + size > (size_t)kgp_cache_size_kb * 1024 || count >= MAX_ENTRIES)) {
            drop(entry);
        } else {
            bytes += size;
            count++;
        }
    }
}

void kgp_cache_forget(Oid table, const char *name)
{
    make_room(table, name, NULL);
}

static Entry *find(Oid table, const char *name, const pg_uuid_t *version)
{
    dlist_iter iterator;
    dlist_foreach (iterator, &entries) {
        Entry *entry = dlist_container(Entry, node, iterator.cur);
        if (has_name(entry, table, name) && entry->user == GetUserId() && !entry->cached.changing &&
            memcmp(version, &entry->version, sizeof *version) == 0)
            return entry;
    }
    return NULL;
}

KgpCached *kgp_cache_get(Oid table, const char *name, const pg_uuid_t *version)
{
    Entry *entry = find(table, name, version);
    if (entry) {
        dlist_move_head(&entries, &entry->node);
    } else {
        make_room(table, name, version);
        size_t length = strlen(name) + 1;
        entry = MemoryContextAllocZero(TopMemoryContext, offsetof(Entry, name) + length);
        entry->cached.pool = kgp_pool_create(NULL);
        entry->table = table;
        entry->user = GetUserId();
        entry->version = *version;
        memcpy(entry->name, name, length);
        dlist_push_head(&entries, &entry->node);
    }
    kgp_at_call_end(unpin, entry);
    entry->pins++;
    return &entry->cached;
}

KGP_FUNCTION(kgp_memory_use)
{
    int64 count = 0, bytes = 0;
    dlist_iter iterator;
    dlist_foreach (iterator, &entries) {
        count++;
        bytes += (int64)kgp_pool_bytes(dlist_container(Entry, node, iterator.cur)->cached.pool);
    }
    return kgp_result_row(fcinfo, KGP_VALUES(kgp_int_value(count), kgp_bigint_value(bytes),
                                             kgp_bigint_value((int64)kgp_pool_bytes(NULL) - bytes)));
}
