/*
 * Saves and loads structures as named arrays of bytes. One function describes a structure for both directions, so the
 * two cannot drift apart. Loaded bytes are untrusted: each helper checks what it can, and its caller checks the rest
 * with kgp_require.
 */
#ifndef KGP_ARCHIVE_H
#define KGP_ARCHIVE_H

#include "core/base/numbering.h"
#include "core/base/strings.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "stored arrays are little-endian"
#endif

typedef struct KgpArchive {
    KgpPool *pool; /* for what is loaded */
    /* Exactly one of these is set. An array that was never saved loads as empty. */
    void (*save)(void *store, const char *name, KgpText bytes);
    KgpBytes (*load)(void *store, const char *name, KgpPool *pool);
    void *store;
} KgpArchive;

/* The array is stored under the name "name.part". Returns the items, old or loaded. */
void *kgp_archive_array(const KgpArchive *archive, const char *name, const char *part, void *items, size_t *count,
                        size_t size);
/* The same, where the count is known beforehand. */
void *kgp_archive_exactly(const KgpArchive *archive, const char *name, const char *part, void *items, size_t count,
                          size_t size);

#define KGP_ARCHIVE_LIST(archive, name, part, list)                                                            \
    ((list).items = kgp_archive_array(archive, name, part, (list).items, &(list).count, sizeof *(list).items), \
     (list).capacity = KGP_MAX((list).capacity, (list).count))

/* Each id is below the bound, unless that is KGP_NONE. */
void kgp_archive_ids(const KgpArchive *archive, const char *name, const char *part, KgpIds *ids, uint32_t bound);
/* That many counts or weights: none negative, none huge. */
void kgp_archive_weights(const KgpArchive *archive, const char *name, const char *part, KgpFloats *weights,
                         size_t count);
void kgp_archive_numbering(const KgpArchive *archive, const char *name, KgpNumbering *numbering);
/* The ends of consecutive slices that cover total items. */
void kgp_archive_ends(const KgpArchive *archive, const char *name, KgpKeys *ends, size_t total);
void kgp_archive_strings(const KgpArchive *archive, const char *name, KgpStrings *strings);
void kgp_archive_dictionary(const KgpArchive *archive, const char *name, KgpDictionary *dictionary);

#endif
