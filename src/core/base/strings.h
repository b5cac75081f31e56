/* Byte strings: a list of them, and a dictionary that numbers distinct ones in order of first sight. */
#ifndef KGP_STRINGS_H
#define KGP_STRINGS_H

#include <string.h>

#include "core/base/pool.h"

#define KGP_MAX_STRINGS 2000000000U

/* Borrowed, and not terminated. Text is UTF-8 throughout the core. bytes is NULL for a missing value. */
typedef struct KgpText {
    const char *bytes;
    size_t length;
} KgpText;

static inline KgpText kgp_text(const char *terminated)
{
    return (KgpText){terminated, strlen(terminated)};
}

int kgp_text_compare(KgpText a, KgpText b);
uint64_t kgp_text_hash(KgpText text);

/* For a zeroed list or dictionary, set pool and it is ready. Adding moves the bytes of earlier entries. */
typedef struct KgpStrings {
    KgpPool *pool;
    KgpBytes bytes;
    KgpKeys ends;
} KgpStrings;

uint32_t kgp_strings_add(KgpStrings *strings, KgpText text);

static inline uint32_t kgp_strings_count(const KgpStrings *strings)
{
    return (uint32_t)strings->ends.count;
}

static inline KgpText kgp_strings_at(const KgpStrings *strings, uint32_t id)
{
    size_t start = id ? strings->ends.items[id - 1] : 0;
    return (KgpText){strings->bytes.items + start, strings->ends.items[id] - start};
}

typedef struct KgpDictionary {
    KgpStrings strings;
    uint64_t *slots; /* hash in the high half, id + 1 in the low half; 0 is free */
    size_t slot_count;
} KgpDictionary;

static inline KgpDictionary kgp_dictionary(KgpPool *pool)
{
    return (KgpDictionary){.strings.pool = pool};
}

uint32_t kgp_dictionary_add(KgpDictionary *dictionary, KgpText key);        /* the key's id, old or new */
uint32_t kgp_dictionary_find(const KgpDictionary *dictionary, KgpText key); /* or KGP_NONE */
/* Renumbers the keys in byte order, so that ids do not depend on the order of the input. Returns each old id's new. */
uint32_t *kgp_dictionary_sort(KgpDictionary *dictionary);

static inline uint32_t kgp_dictionary_count(const KgpDictionary *dictionary)
{
    return kgp_strings_count(&dictionary->strings);
}

static inline KgpText kgp_dictionary_key(const KgpDictionary *dictionary, uint32_t id)
{
    return kgp_strings_at(&dictionary->strings, id);
}

#endif
