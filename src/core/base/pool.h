/*
 * Memory. A pool owns blocks and child pools, and frees them together. A root pool and its children may hold at most
 * the host's memory limit. Blocks are zeroed, aligned for vector loads, and may be larger than 1 GB. Any thread may
 * allocate, and nothing here returns NULL.
 */
#ifndef KGP_POOL_H
#define KGP_POOL_H

#include "core/base/host.h"

typedef struct KgpPool KgpPool;

KgpPool *kgp_pool_create(KgpPool *parent); /* NULL makes a root */
void kgp_pool_destroy(KgpPool *pool);
/* Held by its root, give or take 64 kB for each child; for NULL, by all pools. */
size_t kgp_pool_bytes(const KgpPool *pool);
/* Refuses now, rather than after long work, if that many more bytes would not fit. */
void kgp_pool_expect(const KgpPool *pool, double bytes);

void *kgp_allocate(KgpPool *pool, size_t count, size_t size);
/* For a large block that is freed and wanted again many times a second. It spares the system mapping it each time. */
void *kgp_allocate_briefly(KgpPool *pool, size_t count, size_t size);
void *kgp_duplicate(KgpPool *pool, const void *from, size_t count, size_t size);
/* Replaces a block, or NULL, by one of more items that starts with the used ones. */
void *kgp_enlarge(KgpPool *pool, void *block, size_t used, size_t count, size_t size);
void kgp_free(void *block); /* optional, and NULL is fine */

#define KGP_NEW(pool, type, count) ((type *)kgp_allocate(pool, count, sizeof(type)))

/* An array that grows. A zeroed one is empty. Always pass it the same pool. */
#define KGP_LIST(type)   \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

void *kgp_grow(KgpPool *pool, void *block, size_t *capacity, size_t needed, size_t size);

/* Makes room for that many items in all. */
#define KGP_RESERVE(pool, list, needed)           \
    ((void)((size_t)(needed) > (list).capacity && \
            ((list).items = kgp_grow(pool, (list).items, &(list).capacity, needed, sizeof *(list).items))))

#define KGP_PUSH(pool, list, ...)                   \
    do {                                            \
        KGP_RESERVE(pool, list, (list).count + 1);  \
        (list).items[(list).count] = (__VA_ARGS__); \
        (list).count++;                             \
    } while (0)

typedef KGP_LIST(uint32_t) KgpIds;
typedef KGP_LIST(uint64_t) KgpKeys;
typedef KGP_LIST(float) KgpFloats;
typedef KGP_LIST(char) KgpBytes;

void kgp_append(KgpPool *pool, KgpBytes *bytes, const void *from, size_t length);

#endif
