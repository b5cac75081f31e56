#include "core/base/strings.h"

#include "core/base/random.h"
#include "core/base/sort.h"

int kgp_text_compare(KgpText a, KgpText b)
{
    size_t shared = KGP_MIN(a.length, b.length);
    int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

uint64_t kgp_text_hash(KgpText text)
{
    uint64_t hash = text.length, word = 0;
    size_t at = 0;
    for (; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.bytes + at, sizeof word);
        hash = kgp_mix(hash + word);
    }
    for (word = 1; at < text.length; at++)
        word = word << 8 | (unsigned char)text.bytes[at];
    return kgp_mix(hash ^ (word * 0x9E3779B97F4A7C15U));
}

uint32_t kgp_strings_add(KgpStrings *strings, KgpText text)
{
    if (strings->ends.count >= KGP_MAX_STRINGS)
        kgp_fail(KGP_LIMIT, "There are more than %u keys or texts.", KGP_MAX_STRINGS);
    kgp_append(strings->pool, &strings->bytes, text.bytes, text.length);
    KGP_PUSH(strings->pool, strings->ends, strings->bytes.count);
    return kgp_strings_count(strings) - 1;
}

/* The slot that holds the key, or the free one where it belongs. */
static uint64_t *find_slot(const KgpDictionary *dictionary, KgpText key, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        uint64_t *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (*slot == 0 || (kgp_first(*slot) == hash &&
                           kgp_text_compare(key, kgp_dictionary_key(dictionary, kgp_second(*slot) - 1)) == 0))
            return slot;
    }
}

static void double_slots(KgpDictionary *dictionary)
{
    size_t count = KGP_MAX(dictionary->slot_count * 2, 64);
    uint64_t *slots = KGP_NEW(dictionary->strings.pool, uint64_t, count);
    for (size_t i = 0; i < dictionary->slot_count; i++) {
        kgp_poll_at(i);
        if (dictionary->slots[i] == 0)
            continue;
        size_t at = kgp_first(dictionary->slots[i]);
        while (slots[at & (count - 1)])
            at++;
        slots[at & (count - 1)] = dictionary->slots[i];
    }
    kgp_free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = count;
}

uint32_t kgp_dictionary_add(KgpDictionary *dictionary, KgpText key)
{
    if (kgp_dictionary_count(dictionary) >= dictionary->slot_count / 2)
        double_slots(dictionary);
    uint32_t hash = (uint32_t)kgp_text_hash(key);
    uint64_t *slot = find_slot(dictionary, key, hash);
    if (*slot == 0)
        *slot = kgp_pair(hash, kgp_strings_add(&dictionary->strings, key) + 1);
    return kgp_second(*slot) - 1;
}

uint32_t kgp_dictionary_find(const KgpDictionary *dictionary, KgpText key)
{
    if (dictionary->slot_count == 0)
        return KGP_NONE;
    return kgp_second(*find_slot(dictionary, key, (uint32_t)kgp_text_hash(key))) - 1;
}

static int compare_strings(const void *strings, uint32_t a, uint32_t b)
{
    return kgp_text_compare(kgp_strings_at(strings, a), kgp_strings_at(strings, b));
}

uint32_t *kgp_dictionary_sort(KgpDictionary *dictionary)
{
    KgpStrings old = dictionary->strings, sorted = {.pool = old.pool};
    uint32_t count = kgp_strings_count(&old);
    uint32_t *order = kgp_identity(old.pool, count), *renumbered = KGP_NEW(old.pool, uint32_t, count);
    kgp_sort_ids(old.pool, order, count, compare_strings, &old);
    KGP_RESERVE(old.pool, sorted.bytes, old.bytes.count + 1);
    for (uint32_t i = 0; i < count; i++) {
        renumbered[order[i]] = kgp_strings_add(&sorted, kgp_strings_at(&old, order[i]));
        kgp_poll_at(i);
    }
    for (size_t i = 0; i < dictionary->slot_count; i++) {
        uint64_t slot = dictionary->slots[i];
        if (slot)
            dictionary->slots[i] = kgp_pair(kgp_first(slot), renumbered[kgp_second(slot) - 1] + 1);
    }
    dictionary->strings = sorted;
    kgp_free(old.bytes.items);
    kgp_free(old.ends.items);
    kgp_free(order);
    return renumbered;
}
