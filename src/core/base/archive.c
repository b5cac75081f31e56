#include "core/base/archive.h"

#include <stdio.h>

#define MAX_WEIGHT 1e12F

void *kgp_archive_array(const KgpArchive *archive, const char *name, const char *part, void *items, size_t *count,
                        size_t size)
{
    char full[128];
    snprintf(full, sizeof full, "%s.%s", name, part);
    if (!archive->load) {
        archive->save(archive->store, full, (KgpText){items, *count * size});
        return items;
    }
    KgpBytes bytes = archive->load(archive->store, full, archive->pool);
    kgp_require(bytes.count % size == 0, name);
    *count = bytes.count / size;
    return bytes.items ? bytes.items : kgp_allocate(archive->pool, 0, size);
}

void *kgp_archive_exactly(const KgpArchive *archive, const char *name, const char *part, void *items, size_t count,
                          size_t size)
{
    size_t found = count;
    items = kgp_archive_array(archive, name, part, items, &found, size);
    kgp_require(found == count, name);
    return items;
}

void kgp_archive_ids(const KgpArchive *archive, const char *name, const char *part, KgpIds *ids, uint32_t bound)
{
    KGP_ARCHIVE_LIST(archive, name, part, *ids);
    uint32_t most = 0;
    for (size_t i = 0; i < ids->count; i++)
        most = KGP_MAX(most, ids->items[i]);
    kgp_require(ids->count == 0 || most < bound || bound == KGP_NONE, name);
}

void kgp_archive_weights(const KgpArchive *archive, const char *name, const char *part, KgpFloats *weights,
                         size_t count)
{
    KGP_ARCHIVE_LIST(archive, name, part, *weights);
    int bad = weights->count != count;
    for (size_t i = 0; i < weights->count; i++)
        bad |= !((weights->items[i] >= 0) & (weights->items[i] <= MAX_WEIGHT));
    kgp_require(!bad, name);
}

void kgp_archive_numbering(const KgpArchive *archive, const char *name, KgpNumbering *numbering)
{
    if (archive->load)
        *numbering = (KgpNumbering){.pool = archive->pool};
    KGP_ARCHIVE_LIST(archive, name, "keys", numbering->keys);
    if (archive->load)
        kgp_numbering_expand(numbering);
}

void kgp_archive_ends(const KgpArchive *archive, const char *name, KgpKeys *ends, size_t total)
{
    KGP_ARCHIVE_LIST(archive, name, "ends", *ends);
    uint64_t last = 0;
    for (size_t i = 0; i < ends->count; last = ends->items[i++])
        kgp_require(ends->items[i] >= last, name);
    kgp_require(last == total && ends->count <= KGP_MAX_STRINGS, name);
}

void kgp_archive_strings(const KgpArchive *archive, const char *name, KgpStrings *strings)
{
    if (archive->load)
        *strings = (KgpStrings){.pool = archive->pool};
    KGP_ARCHIVE_LIST(archive, name, "bytes", strings->bytes);
    kgp_archive_ends(archive, name, &strings->ends, strings->bytes.count);
}

void kgp_archive_dictionary(const KgpArchive *archive, const char *name, KgpDictionary *dictionary)
{
    KgpStrings keys = dictionary->strings;
    kgp_archive_strings(archive, name, &keys);
    if (archive->save)
        return;
    *dictionary = kgp_dictionary(archive->pool);
    for (uint32_t id = 0; id < kgp_strings_count(&keys); id++)
        kgp_require(kgp_dictionary_add(dictionary, kgp_strings_at(&keys, id)) == id, name);
    kgp_free(keys.bytes.items);
    kgp_free(keys.ends.items);
}
