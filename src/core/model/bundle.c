#include "core/model/bundle.h"

typedef struct Bundle {
    const KgpArchive *outer;
    const char *name;
    KgpPool *pool;
    KgpBytes bytes;
    KgpArchive inner;
} Bundle;

/* Stands before each array's bytes, at any alignment. */
typedef struct Tag {
    uint64_t name_hash, length;
} Tag;

static void pack(void *store, const char *name, KgpText bytes)
{
    Bundle *bundle = store;
    if (bytes.length == 0)
        return;
    kgp_append(bundle->pool, &bundle->bytes, &(Tag){kgp_text_hash(kgp_text(name)), bytes.length}, sizeof(Tag));
    kgp_append(bundle->pool, &bundle->bytes, bytes.bytes, bytes.length);
}

/* Returns the array's length, and appends its pieces if there is room for them. */
static size_t gather(const Bundle *bundle, const char *name, KgpBytes *array)
{
    const uint64_t wanted = kgp_text_hash(kgp_text(name));
    size_t total = 0;
    Tag tag;
    for (size_t at = 0, step = 0; at < bundle->bytes.count; at += tag.length, step++) {
        kgp_require(bundle->bytes.count - at >= sizeof tag, "updates");
        memcpy(&tag, bundle->bytes.items + at, sizeof tag);
        at += sizeof tag;
        kgp_require(tag.length <= bundle->bytes.count - at, "updates");
        total += tag.name_hash == wanted ? tag.length : 0;
        if (tag.name_hash == wanted && array->capacity)
            kgp_append(bundle->pool, array, bundle->bytes.items + at, tag.length);
        kgp_poll_at(step);
    }
    return total;
}

static KgpBytes unpack(void *store, const char *name, KgpPool *pool)
{
    KgpBytes array = {0};
    const size_t length = gather(store, name, &array);
    KGP_RESERVE(pool, array, length + 1);
    gather(store, name, &array);
    return array;
}

const KgpArchive *kgp_open_bundle(const KgpArchive *outer, const char *name)
{
    Bundle *bundle = KGP_NEW(outer->pool, Bundle, 1);
    *bundle = (Bundle){outer, name, outer->pool,
                       .inner = {outer->pool, outer->save ? pack : NULL, outer->load ? unpack : NULL, bundle}};
    if (outer->load)
        KGP_ARCHIVE_LIST(outer, name, "bundle", bundle->bytes);
    return &bundle->inner;
}

void kgp_close_bundle(const KgpArchive *inner)
{
    Bundle *bundle = inner->store;
    if (inner->save)
        KGP_ARCHIVE_LIST(bundle->outer, bundle->name, "bundle", bundle->bytes);
    kgp_free(bundle->bytes.items);
}
