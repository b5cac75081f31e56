#include "core/base/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Without these, a sanitizer would miss a read or write in the padding after a block. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

#define ALIGNMENT 64
#define MEGABYTE ((size_t)1 << 20)
/* From this size a block is mapped: it comes zeroed, can use huge pages, and goes back to the system when freed. */
#define MAPPED_SIZE (2 * MEGABYTE)
/* A child reports to its root in steps of this, or threads would queue there for each of their many small blocks. */
#define REPORT_STEP ((ptrdiff_t)64 << 10)
#define COPY_STEP (32 * MEGABYTE)

/* Stands just before the memory that the caller sees. */
typedef struct Block {
    struct Block *next, **link;
    KgpPool *pool;
    void *base;
    size_t size; /* from base */
    bool is_mapped;
} Block;

struct KgpPool {
    KgpPool *root, *parent, *next, **link;
    pthread_mutex_t lock; /* guards the next three */
    KgpPool *children;
    Block *blocks;
    ptrdiff_t unreported;   /* bytes that the root has not been told of */
    atomic_ptrdiff_t bytes; /* kept on the root */
};

static atomic_ptrdiff_t all_bytes;

#define LINK(head, node)                        \
    do {                                        \
        (node)->next = (head);                  \
        (node)->link = &(head);                 \
        if ((node)->next)                       \
            (node)->next->link = &(node)->next; \
        (head) = (node);                        \
    } while (0)

#define UNLINK(node)                           \
    do {                                       \
        *(node)->link = (node)->next;          \
        if ((node)->next)                      \
            (node)->next->link = (node)->link; \
    } while (0)

KgpPool *kgp_pool_create(KgpPool *parent)
{
    KgpPool *pool = calloc(1, sizeof *pool);
    if (!pool)
        kgp_fail(KGP_NO_MEMORY, "The system refused %zu bytes.", sizeof *pool);
    pool->root = parent ? parent->root : pool;
    pool->parent = parent;
    pthread_mutex_init(&pool->lock, NULL);
    if (parent) {
        pthread_mutex_lock(&parent->lock);
        LINK(parent->children, pool);
        pthread_mutex_unlock(&parent->lock);
    }
    return pool;
}

static void report(KgpPool *pool)
{
    pool->root->bytes += pool->unreported;
    all_bytes += pool->unreported;
    pool->unreported = 0;
}

static void count_bytes(KgpPool *pool, ptrdiff_t change)
{
    pool->unreported += change;
    if (!pool->parent || pool->unreported >= REPORT_STEP || pool->unreported <= -REPORT_STEP)
        report(pool);
}

static void enlist(KgpPool *pool, Block *block)
{
    block->pool = pool;
    pthread_mutex_lock(&pool->lock);
    LINK(pool->blocks, block);
    count_bytes(pool, (ptrdiff_t)block->size);
    pthread_mutex_unlock(&pool->lock);
}

static void delist(Block *block)
{
    pthread_mutex_lock(&block->pool->lock);
    UNLINK(block);
    count_bytes(block->pool, -(ptrdiff_t)block->size);
    pthread_mutex_unlock(&block->pool->lock);
    ASAN_UNPOISON_MEMORY_REGION((char *)block->base + block->size - ALIGNMENT, ALIGNMENT);
}

static void release(Block *block)
{
    delist(block);
    if (block->is_mapped)
        munmap(block->base, block->size);
    else
        free(block->base);
}

void kgp_pool_destroy(KgpPool *pool)
{
    for (KgpPool *child = pool->children, *next; child; child = next) {
        next = child->next;
        kgp_pool_destroy(child);
    }
    for (Block *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        release(block);
    }
    report(pool);
    if (pool->parent) {
        pthread_mutex_lock(&pool->parent->lock);
        UNLINK(pool);
        pthread_mutex_unlock(&pool->parent->lock);
    }
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t kgp_pool_bytes(const KgpPool *pool)
{
    return (size_t)(pool ? pool->root->bytes : all_bytes);
}

void kgp_pool_expect(const KgpPool *pool, double bytes)
{
    double total = (double)kgp_pool_bytes(pool) + bytes;
    size_t limit = kgp_host.memory_limit();
    if (total > (double)limit)
        kgp_fail(KGP_OVER_BUDGET, "It needs at least %.0f MB, and the limit is %zu MB.", total / MEGABYTE + 0.5,
                 limit / MEGABYTE);
}

static void *map(size_t size)
{
    void *base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(base, size, MADV_HUGEPAGE); /* training reads rows at random, and misses the TLB without them */
#endif
    return base;
}

static size_t with_header(size_t bytes)
{
    return bytes + sizeof(Block) + ALIGNMENT;
}

static void *adopt(KgpPool *pool, char *base, size_t bytes, bool is_mapped)
{
    char *memory = base + sizeof(Block);
    memory += -(uintptr_t)memory % ALIGNMENT;
    ASAN_POISON_MEMORY_REGION(memory + bytes, base + with_header(bytes) - (memory + bytes));
    Block *block = (Block *)memory - 1;
    *block = (Block){.base = base, .size = with_header(bytes), is_mapped};
    enlist(pool, block);
    return memory;
}

static void *allocate(KgpPool *pool, size_t count, size_t size, bool may_map)
{
    /* In floating point, so that a product which would wrap is refused too. */
    kgp_pool_expect(pool, (double)count * (double)size);
    const size_t whole = with_header(count * size);
    const bool is_mapped = may_map && whole >= MAPPED_SIZE;
    char *base = is_mapped ? map(whole) : calloc(1, whole);
    if (!base)
        kgp_fail(KGP_NO_MEMORY, "The system refused %zu bytes.", whole);
    return adopt(pool, base, count * size, is_mapped);
}

void *kgp_allocate(KgpPool *pool, size_t count, size_t size)
{
    return allocate(pool, count, size, true);
}

void *kgp_allocate_briefly(KgpPool *pool, size_t count, size_t size)
{
    return allocate(pool, count, size, false);
}

static void copy(char *to, const char *from, size_t size)
{
    for (size_t done = 0; done < size; done += COPY_STEP) {
        if (done)
            kgp_poll();
        memcpy(to + done, from + done, KGP_MIN(COPY_STEP, size - done));
    }
}

void *kgp_duplicate(KgpPool *pool, const void *from, size_t count, size_t size)
{
    void *to = kgp_allocate(pool, count, size);
    copy(to, from, count * size);
    return to;
}

void kgp_free(void *block)
{
    if (block)
        release((Block *)block - 1);
}

void *kgp_enlarge(KgpPool *pool, void *block, size_t used, size_t count, size_t size)
{
#ifdef MREMAP_MAYMOVE
    /* The system moves a mapped block by its page tables, so it is never held twice. */
    Block *old = block ? (Block *)block - 1 : NULL;
    if (old && old->is_mapped && (double)count * (double)size > (double)old->size) {
        kgp_pool_expect(pool, (double)count * (double)size - (double)old->size);
        delist(old);
        char *base = mremap(old->base, old->size, with_header(count * size), MREMAP_MAYMOVE);
        if (base != MAP_FAILED)
            return adopt(pool, base, count * size, true);
        enlist(pool, old);
        kgp_fail(KGP_NO_MEMORY, "The system refused %zu bytes.", with_header(count * size));
    }
#endif
    void *grown = kgp_allocate(pool, count, size);
    if (block)
        copy(grown, block, used * size);
    kgp_free(block);
    return grown;
}

void *kgp_grow(KgpPool *pool, void *block, size_t *capacity, size_t needed, size_t size)
{
    size_t count = KGP_MAX(needed, *capacity + *capacity / 2 + 16);
    void *grown = kgp_enlarge(pool, block, *capacity, count, size);
    *capacity = count;
    return grown;
}

void kgp_append(KgpPool *pool, KgpBytes *bytes, const void *from, size_t length)
{
    KGP_RESERVE(pool, *bytes, bytes->count + length + 1);
    copy(bytes->items + bytes->count, from, length);
    bytes->count += length;
}
