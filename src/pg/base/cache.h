/*
 * The per-backend cache of loaded models and sessions.
 *
 * Nothing is ever invalidated. A caller first reads the object's row, under its own snapshot and privileges, and asks
 * for the random version id that it found there. A version never changes, so:
 *
 *     BEGIN; train(replace)     the row now says v2        the next read misses, and loads v2
 *     ROLLBACK                  the row says v1 again      the next read misses, and loads v1
 *
 * The same holds for another connection's commit, and on a standby. The key includes the user, so a role is never
 * served what was loaded under another's privileges.
 */
#ifndef KGP_CACHE_H
#define KGP_CACHE_H

#include "utils/uuid.h"

#include "core/base/pool.h"

typedef struct KgpCached {
    KgpPool *pool; /* a root, for all that the value holds */
    void *value;   /* NULL in a new entry, for the caller to fill */
    bool changing; /* set it while loading or changing the value: if an error leaves it set, the entry is dropped */
} KgpCached;

/* The entry stays until the call ends. Other versions under the same table and name go at once, unless in use. */
KgpCached *kgp_cache_get(Oid table, const char *name, const pg_uuid_t *version);
void kgp_cache_forget(Oid table, const char *name); /* only frees memory early */

#endif
