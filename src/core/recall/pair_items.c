#include "core/recall/pair_items.h"

#include <math.h>

#include "core/base/parallel.h"
#include "core/recall/ledger.h"

/* Between the sum of a pair's occurrences (0) and their mean (1): repeated evidence counts, but less and less. */
#define AVERAGING 0.7F
#define TASK_ITEMS ((size_t)1 << 17)
#define PARTS (2 + 2 * KGP_ROLES + KGP_SHAPE_PARTS)

static void write_field(KgpPool *pool, KgpBytes *key, KgpText field)
{
    static const char special[] = "\"\\(), \t\n\r\v\f";
    bool quoted = field.length == 0;
    for (size_t i = 0; i < field.length; i++)
        quoted |= memchr(special, field.bytes[i], sizeof special - 1) != NULL;
    kgp_append(pool, key, "\"", quoted);
    for (size_t i = 0; i < field.length; i++) {
        if (field.bytes[i] == '"' || field.bytes[i] == '\\')
            KGP_PUSH(pool, *key, field.bytes[i]);
        KGP_PUSH(pool, *key, field.bytes[i]);
    }
    kgp_append(pool, key, "\"", quoted);
}

void kgp_write_pair_key(KgpPool *pool, KgpBytes *key, KgpText head, KgpText tail)
{
    KGP_PUSH(pool, *key, '(');
    write_field(pool, key, head);
    KGP_PUSH(pool, *key, ',');
    write_field(pool, key, tail);
    KGP_PUSH(pool, *key, ')');
}

static void write_key(const KgpItems *items, uint32_t item, KgpPool *pool, KgpBytes *key)
{
    kgp_write_pair_key(pool, key, kgp_pair_end(items->pairs, item, KGP_HEAD),
                       kgp_pair_end(items->pairs, item, KGP_TAIL));
}

uint32_t kgp_find_pair(const KgpPairs *pairs, KgpText head, KgpText tail)
{
    /* An unknown entity is KGP_NONE, which is in no pair. */
    return kgp_numbering_find(&pairs->numbering, kgp_pair(kgp_dictionary_find(&pairs->entities, head),
                                                          kgp_dictionary_find(&pairs->entities, tail)));
}

/* Reads up to the closing byte and leaves at after it. The result is missing if the field is malformed. */
static KgpText read_field(KgpText key, size_t *at, char closing, char buffer[KGP_MAX_ENTITY_BYTES])
{
    size_t length = 0;
    bool quoted = false;
    while (*at < key.length) {
        char byte = key.bytes[(*at)++];
        if (byte == closing && !quoted)
            return (KgpText){buffer, length};
        if (*at < key.length && (byte == '\\' || (byte == '"' && quoted && key.bytes[*at] == '"'))) {
            byte = key.bytes[(*at)++];
        } else if (byte == '"') {
            quoted = !quoted;
            continue;
        }
        if (length == KGP_MAX_ENTITY_BYTES)
            break;
        buffer[length++] = byte;
    }
    return (KgpText){0};
}

static uint32_t find(const KgpItems *items, KgpText key)
{
    char buffers[KGP_ROLES][KGP_MAX_ENTITY_BYTES];
    size_t at = 1;
    if (key.length == 0 || key.bytes[0] != '(')
        return KGP_NONE;
    KgpText head = read_field(key, &at, ',', buffers[KGP_HEAD]), tail = read_field(key, &at, ')', buffers[KGP_TAIL]);
    return head.bytes && tail.bytes && at == key.length ? kgp_find_pair(items->pairs, head, tail) : KGP_NONE;
}

typedef struct Share {
    uint32_t row;
    float factor; /* 0 for a part that is absent */
} Share;

static inline void list_parts(const KgpParts *parts, Share shares[PARTS])
{
    *shares++ = parts->between == KGP_NONE ? (Share){0, 0} : (Share){parts->between, 1};
    *shares++ = parts->links == KGP_NONE ? (Share){0, 0} : (Share){parts->links, 1};
    for (int role = 0; role < KGP_ROLES; role++) {
        *shares++ = (Share){parts->end[role], 1};
        *shares++ = (Share){parts->end[role] + 1, 0.5F * (float)parts->about[role]};
    }
    for (int i = 0; i < KGP_SHAPE_PARTS; i++)
        *shares++ = (Share){parts->shape[i], 1};
}

static float evidence_factor(KgpSparseRow evidence)
{
    return evidence.count == 1 ? 1 : powf((float)evidence.count, -AVERAGING);
}

typedef struct Summing {
    const KgpItems *items;
    float *part_scores, *scores;
} Summing;

static void sum_parts(void *argument, size_t task, int worker)
{
    (void)worker;
    const Summing *summing = argument;
    const KgpPairs *pairs = summing->items->pairs;
    for (size_t item = task * TASK_ITEMS; item < KGP_MIN((task + 1) * TASK_ITEMS, summing->items->count); item++) {
        KgpSparseRow evidence = kgp_sparse_row(&pairs->evidence, (uint32_t)item);
        float sum = 0;
        for (size_t i = 0; i < evidence.count; i++) {
            Share shares[PARTS];
            list_parts(&pairs->occurrences.items[evidence.ids[i]].parts, shares);
            for (int part = 0; part < PARTS; part++)
                sum += shares[part].factor * summing->part_scores[shares[part].row];
        }
        summing->scores[item] = sum * evidence_factor(evidence);
    }
}

static void score(const KgpItems *items, const float *weights, KgpPool *scratch, int threads, float *scores)
{
    Summing summing = {items, KGP_NEW(scratch, float, items->features.rows.count)};
    summing.scores = scores;
    kgp_features_score(&items->features, weights, threads, summing.part_scores);
    kgp_parallel(threads, kgp_blocks(items->count, TASK_ITEMS), sum_parts, &summing);
    kgp_free(summing.part_scores);
}

void kgp_copy_occurrence(const KgpItems *items, uint32_t occurrence, float factor, KgpSparse *to)
{
    Share shares[PARTS];
    list_parts(&items->pairs->occurrences.items[occurrence].parts, shares);
    for (int part = 0; part < PARTS; part++)
        if (shares[part].factor > 0)
            kgp_features_copy(&items->features, shares[part].row, factor * shares[part].factor, to);
}

static void copy(const KgpItems *items, uint32_t item, KgpSparse *to)
{
    KgpSparseRow evidence = kgp_sparse_row(&items->pairs->evidence, item);
    for (size_t i = 0; i < evidence.count; i++)
        kgp_copy_occurrence(items, evidence.ids[i], evidence_factor(evidence), to);
}

/* kgp_write_passage checks the quotes against their text. */
static void check_occurrences(const KgpItems *items)
{
    const KgpPairs *pairs = items->pairs;
    for (size_t i = 0; i < pairs->occurrences.count; kgp_poll_at(i++)) {
        const KgpOccurrence *occurrence = &pairs->occurrences.items[i];
        Share shares[PARTS];
        list_parts(&occurrence->parts, shares);
        bool valid = occurrence->document < kgp_dictionary_count(&items->documents) &&
                     KGP_MAX(occurrence->quote[KGP_HEAD], occurrence->quote[KGP_TAIL]) < pairs->quotes.count;
        for (int part = 0; part < PARTS; part++)
            valid &= shares[part].row < items->features.rows.count;
        kgp_require(valid, "occurrences");
    }
}

static void check_pairs(const KgpItems *items)
{
    const KgpPairs *pairs = items->pairs;
    for (uint32_t item = 0; item < items->count; kgp_poll_at(item++)) {
        uint64_t ends = pairs->numbering.keys.items[item];
        uint32_t twin = pairs->next_twin[item];
        for (int steps = 1; twin != item && twin < items->count && steps < KGP_MAX_TWINS; steps++)
            twin = pairs->next_twin[twin];
        kgp_require(KGP_MAX(kgp_first(ends), kgp_second(ends)) < kgp_dictionary_count(&pairs->entities) &&
                        kgp_sparse_row(&pairs->evidence, item).count - 1 < KGP_MAX_EVIDENCE && twin == item &&
                        (pairs->reverse[item] < items->count || pairs->reverse[item] == KGP_NONE),
                    "pairs");
    }
}

static void archive_pairs(const KgpArchive *archive, KgpItems *items)
{
    KgpPairs *pairs = items->pairs;
    kgp_archive_dictionary(archive, "entities", &pairs->entities);
    kgp_archive_numbering(archive, "pairs", &pairs->numbering);
    items->count = (uint32_t)pairs->numbering.keys.count;
    KGP_ARCHIVE_LIST(archive, "pairs", "occurrences", pairs->occurrences);
    KGP_ARCHIVE_LIST(archive, "pairs", "quotes", pairs->quotes);
    kgp_require(pairs->occurrences.count < KGP_NONE, "occurrences");
    kgp_archive_sparse(archive, "evidence", &pairs->evidence, items->count, (uint32_t)pairs->occurrences.count, false);
    pairs->reverse = kgp_archive_exactly(archive, "pairs", "reverse", pairs->reverse, items->count, sizeof(uint32_t));
    pairs->next_twin = kgp_archive_exactly(archive, "pairs", "twins", pairs->next_twin, items->count, sizeof(uint32_t));
    kgp_archive_ids(archive, "pairs", "known", &pairs->known, items->count);
    if (archive->load) {
        check_occurrences(items);
        check_pairs(items);
    }
}

const KgpItemKind kgp_pair_kind = {write_key, find, score, copy, NULL, kgp_draft_pair_keyword, archive_pairs};

float kgp_pair_closeness(const KgpPairs *pairs, uint32_t item)
{
    const KgpParts *parts = &pairs->occurrences.items[kgp_sparse_row(&pairs->evidence, item).ids[0]].parts;
    return 0.05F * (float)(parts->about[KGP_HEAD] + parts->about[KGP_TAIL]) + 0.1F / (float)(1 + parts->gap);
}

void kgp_related_features(const KgpPairs *pairs, uint32_t item, const uint8_t *verdicts,
                          float values[KGP_RELATED_FEATURES])
{
    uint8_t reverse = pairs->reverse[item] == KGP_NONE ? KGP_OPEN : verdicts[pairs->reverse[item]];
    float relevant = 0, irrelevant = 0;
    for (uint32_t twin = pairs->next_twin[item]; twin != item; twin = pairs->next_twin[twin]) {
        relevant += (float)(verdicts[twin] == KGP_RELEVANT);
        irrelevant += (float)(verdicts[twin] == KGP_IRRELEVANT);
    }
    values[0] = (float)(reverse == KGP_RELEVANT);
    values[1] = (float)(reverse == KGP_IRRELEVANT);
    values[2] = relevant / (relevant + irrelevant + 1);
    values[3] = irrelevant / (relevant + irrelevant + 1);
}
