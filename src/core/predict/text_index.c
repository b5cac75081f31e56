#include "core/predict/text_index.h"

#include <math.h>

#include "core/numeric/topk.h"

#define MAX_NAME_WORDS 32
#define MAX_FEATURES 1500     /* of one vector; the heaviest are kept */
#define MAX_POSTINGS 1500000U /* read for one search */

/*
 * A feature's key is its kind and one or two terms. Stop words are kept, since "she" and "was" say much about a person.
 * A magnitude is a number without its last digit, so that 1962 is like 1967.
 */
typedef enum Kind { WORD, PAIR, OPENING, STOP_WORD, MAGNITUDE, LABEL_WORD, LABEL_PAIR } Kind;

static const float kind_weights[] = {
    [WORD] = 1, [PAIR] = 0.6F, [OPENING] = 1, [STOP_WORD] = 2.2F, [MAGNITUDE] = 1, [LABEL_WORD] = 1, [LABEL_PAIR] = 1};
#define LABEL_LENGTH 0.6F /* of the label's block; the text's has length 1 */

static uint64_t feature_key(Kind kind, uint32_t term, uint32_t next)
{
    return (uint64_t)kind << (2 * KGP_WORD_BITS) | (uint64_t)term << KGP_WORD_BITS | next;
}

static Kind kind_of(uint64_t key)
{
    return (Kind)KGP_MIN(key >> (2 * KGP_WORD_BITS), LABEL_PAIR);
}

uint32_t kgp_feature_word(const KgpTextIndex *index, uint32_t feature)
{
    uint64_t key = index->features.keys.items[feature];
    return kind_of(key) == WORD ? (uint32_t)(key >> KGP_WORD_BITS) : KGP_NONE;
}

/* Those that came since the last call. */
static void mark_label_features(KgpTextIndex *index)
{
    const KgpKeys *keys = &index->features.keys;
    KgpKeys *bits = &index->label_bits;
    const size_t from = bits->count ? (bits->count - 1) * 64 : 0;
    KGP_EXTEND(index->features.pool, *bits, NULL, keys->count / 64 + 1 - bits->count);
    for (size_t feature = from; feature < keys->count; feature++)
        bits->items[feature / 64] |= (uint64_t)(kind_of(keys->items[feature]) >= LABEL_WORD) << feature % 64;
}

/* An unknown word gets a term that no feature has. */
static void add_keys(KgpPool *pool, const KgpLexicon *lexicon, KgpSparseRow tokens, bool is_label, KgpKeys *keys)
{
    uint32_t before = KGP_NONE;
    for (size_t i = 0; i < tokens.count; i++) {
        if (kgp_token_shape(tokens.ids[i]) & KGP_AFTER_SENTENCE)
            before = KGP_NONE;
        uint32_t term = KGP_MIN(kgp_token_term(lexicon, tokens.ids[i]), KGP_UNKNOWN_WORD);
        if (kgp_token_is_stop(lexicon, tokens.ids[i])) {
            if (!is_label)
                KGP_PUSH(pool, *keys, feature_key(STOP_WORD, term, 0));
            continue;
        }
        KgpText digits =
            is_label || term == KGP_UNKNOWN_WORD ? kgp_text("") : kgp_dictionary_key(&lexicon->terms, term);
        if (digits.length >= 3 && digits.bytes[0] >= '0' && digits.bytes[0] <= '9') {
            digits.length--;
            KGP_PUSH(pool, *keys,
                     feature_key(MAGNITUDE, (uint32_t)kgp_text_hash(digits) & KGP_UNKNOWN_WORD, i < KGP_OPENING_WORDS));
        }
        KGP_PUSH(pool, *keys, feature_key(is_label ? LABEL_WORD : WORD, term, 0));
        if (before != KGP_NONE)
            KGP_PUSH(pool, *keys, feature_key(is_label ? LABEL_PAIR : PAIR, before, term));
        if (i < KGP_OPENING_WORDS && !is_label)
            KGP_PUSH(pool, *keys, feature_key(OPENING, term, 0));
        before = term;
        kgp_poll_at(i);
    }
}

/* Adds a row with the count of each distinct feature. */
static void add_counts(KgpSparse *rows, KgpKeys *features)
{
    kgp_sort_keys(rows->pool, features->items, features->count);
    for (size_t i = 0, run; i < features->count; i += run) {
        for (run = 1; i + run < features->count && features->items[i + run] == features->items[i];)
            run++;
        kgp_sparse_add(rows, (uint32_t)features->items[i], (float)run);
    }
    kgp_sparse_end_row(rows);
    kgp_poll();
}

static float rarity_of(const KgpTextIndex *index, float frequency)
{
    return logf(((float)index->inputs->documents.owners.count + 1) / (frequency + 1)) + 1;
}

/* Adds a row of weights for a row of counts. squares starts with what unknown features add to each block's length. */
static void add_weighted(const KgpTextIndex *index, KgpSparseRow counts, float squares[2], KgpTopK *top,
                         KgpSparse *rows)
{
    size_t start = rows->ids.count;
    for (size_t i = 0; i < counts.count; i++) {
        Kind kind = kind_of(index->features.keys.items[counts.ids[i]]);
        float weight = (counts.values[i] > 1 ? 1 + logf(counts.values[i]) : 1) * index->rarity.items[counts.ids[i]] *
                       kind_weights[kind];
        squares[kind >= LABEL_WORD] += weight * weight;
        kgp_sparse_add(rows, counts.ids[i], weight);
    }
    const float scales[] = {1 / sqrtf(squares[0] + 1e-9F), LABEL_LENGTH / sqrtf(squares[1] + 1e-9F)};
    for (size_t i = start; i < rows->ids.count; i++)
        rows->values.items[i] *= scales[kgp_is_label_feature(index, rows->ids.items[i])];
    if (counts.count > MAX_FEATURES) {
        kgp_topk_reset(top, MAX_FEATURES);
        for (size_t i = start; i < rows->ids.count; i++)
            kgp_topk_offer(top, rows->ids.items[i], rows->values.items[i]);
        rows->ids.count = rows->values.count = start;
        for (size_t i = 0; i < top->best.count; i++)
            kgp_sparse_add(rows, (uint32_t)top->best.items[i].id, top->best.items[i].score);
    }
    kgp_sparse_end_row(rows);
    kgp_poll();
}

static void count_features(KgpTextIndex *index, KgpRange documents, KgpSparseRow label, KgpKeys *keys,
                           KgpSparse *counts)
{
    const KgpInputs *inputs = index->inputs;
    keys->count = 0;
    for (uint32_t i = documents.first; i < documents.end; i++)
        add_keys(counts->pool, &inputs->lexicon, kgp_sparse_row(&inputs->corpus, i), false, keys);
    add_keys(counts->pool, &inputs->lexicon, label, true, keys);
    for (size_t i = 0; i < keys->count; i++) {
        keys->items[i] = kgp_numbering_add(&index->features, keys->items[i]);
        kgp_poll_at(i);
    }
    add_counts(counts, keys);
}

static uint64_t fingerprint(KgpSparseRow tokens)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < tokens.count; i++)
        hash = kgp_mix(hash + kgp_token_word(tokens.ids[i]) + 1);
    return hash;
}

void kgp_index_copies(KgpTextIndex *index, const KgpSparse *documents, const KgpIds *owners)
{
    KgpPool *pool = index->copies.pool;
    KgpKeys pairs = {0};
    for (uint32_t i = 0; i < owners->count && owners->items[i] != KGP_NONE; i++) {
        uint32_t number = kgp_numbering_add(&index->fingerprints, fingerprint(kgp_sparse_row(documents, i)));
        KGP_PUSH(pool, pairs, kgp_pair(number, owners->items[i]));
        kgp_poll();
    }
    kgp_sort_keys(pool, pairs.items, pairs.count);
    kgp_add_empty_rows(&index->copies, (uint32_t)index->fingerprints.keys.count);
    kgp_insert_entries(&index->copies, &pairs, NULL);
    kgp_free(pairs.items);
}

KgpSparseRow kgp_text_owners(const KgpTextIndex *index, KgpSparseRow tokens)
{
    uint32_t number = kgp_numbering_find(&index->fingerprints, fingerprint(tokens));
    return number == KGP_NONE ? (KgpSparseRow){0} : kgp_sparse_row(&index->copies, number);
}

/* A feature keeps the rarity that it came with, so that new texts leave the vectors of the others as they are. */
static void set_new_rarities(KgpTextIndex *index, const KgpSparse *counts)
{
    const size_t before = index->rarity.count;
    mark_label_features(index);
    KGP_EXTEND(index->features.pool, index->rarity, NULL, index->features.keys.count - before);
    for (size_t i = 0; i < counts->ids.count; i++) {
        if (counts->ids.items[i] >= before)
            index->rarity.items[counts->ids.items[i]]++;
        kgp_poll_at(i);
    }
    for (size_t feature = before; feature < index->rarity.count; feature++) {
        index->rarity.items[feature] = fmaxf(rarity_of(index, index->rarity.items[feature]), 1);
        kgp_poll_at(feature);
    }
}

KgpSparse kgp_vectorize_entities(KgpPool *pool, KgpTextIndex *index, const uint32_t *entities, uint32_t count,
                                 uint32_t first_surplus)
{
    const KgpInputs *inputs = index->inputs;
    const KgpIds *owners = &inputs->documents.owners;
    KgpPool *work = kgp_pool_create(pool);
    KgpSparse counts = kgp_sparse(work), vectors = kgp_sparse(pool);
    KgpKeys keys = {0};
    for (uint32_t i = 0; i < count; i++)
        count_features(index, kgp_owned_by(owners, entities[i]), kgp_main_name(inputs, entities[i]), &keys, &counts);
    /* Surplus documents say how common a word is. */
    for (uint32_t i = first_surplus; i < owners->count; i++)
        count_features(index, (KgpRange){i, i + 1}, (KgpSparseRow){0}, &keys, &counts);
    set_new_rarities(index, &counts);

    KgpTopK top = kgp_topk(work, MAX_FEATURES);
    KGP_RESERVE(pool, vectors.ids, counts.ids.count);
    KGP_RESERVE(pool, vectors.values, counts.ids.count);
    for (uint32_t i = 0; i < count; i++)
        add_weighted(index, kgp_sparse_row(&counts, i), (float[2]){0}, &top, &vectors);
    kgp_pool_destroy(work);
    return vectors;
}

void kgp_index_postings(KgpTextIndex *index)
{
    index->postings = kgp_sparse_transpose(index->vectors.pool, &index->vectors, (uint32_t)index->features.keys.count);
}

static void index_all_copies(KgpPool *pool, KgpTextIndex *index)
{
    index->fingerprints = (KgpNumbering){.pool = pool};
    index->copies = kgp_sparse(pool);
    kgp_index_copies(index, &index->inputs->corpus, &index->inputs->documents.owners);
}

KgpTextIndex kgp_text_index(KgpPool *pool, const KgpInputs *inputs)
{
    KgpTextIndex index = {inputs, {.pool = pool}};
    const KgpIds *owners = &inputs->documents.owners;
    uint32_t count = kgp_dictionary_count(&inputs->entities), *entities = kgp_identity(pool, count);
    index.vectors = kgp_vectorize_entities(pool, &index, entities, count,
                                           (uint32_t)kgp_lower_bound(owners->items, owners->count, KGP_NONE));
    kgp_free(entities);
    kgp_index_postings(&index);
    index_all_copies(pool, &index);
    return index;
}

void kgp_archive_text_index(const KgpArchive *archive, KgpTextIndex *index, const KgpInputs *inputs)
{
    kgp_archive_numbering(archive, "text_index", &index->features);
    uint32_t features = (uint32_t)index->features.keys.count, rows = kgp_sparse_rows(&index->vectors);
    rows = *(uint32_t *)kgp_archive_exactly(archive, "text_index", "entities", &rows, 1, sizeof rows);
    kgp_require(rows <= kgp_dictionary_count(&inputs->entities), "text_index");
    kgp_archive_weights(archive, "text_index", "rarity", &index->rarity, features);
    kgp_archive_sparse(archive, "text_index", &index->vectors, rows, features, true);
    if (archive->load) {
        index->inputs = inputs;
        mark_label_features(index);
        kgp_add_empty_rows(&index->vectors, kgp_dictionary_count(&inputs->entities)); /* for those of updates */
        index_all_copies(archive->pool, index);
    }
}

static void replace_postings(KgpPool *work, KgpTextIndex *index, const KgpPatch *patch)
{
    const KgpSparse *rows = &patch->rows;
    if (rows->ids.count >= KGP_NONE)
        kgp_fail(KGP_LIMIT, "The updates have more than %u features in all. Train the model again.", KGP_NONE);
    kgp_add_empty_rows(&index->postings, (uint32_t)index->features.keys.count);
    KgpKeys old = {0}, entries = {KGP_NEW(work, uint64_t, rows->ids.count), rows->ids.count};
    uint32_t *owners = KGP_NEW(work, uint32_t, entries.count);
    for (uint32_t i = 0, at = 0; i < patch->owners.count; i++) {
        KgpSparseRow before = kgp_sparse_row(&index->vectors, patch->owners.items[i]);
        for (size_t j = 0; j < before.count; j++)
            KGP_PUSH(work, old, kgp_pair(before.ids[j], patch->owners.items[i]));
        for (; at < rows->ends.items[i]; at++) {
            entries.items[at] = kgp_pair(rows->ids.items[at], at);
            owners[at] = patch->owners.items[i];
        }
        kgp_poll();
    }
    kgp_sort_keys(work, old.items, old.count);
    kgp_sort_keys(work, entries.items, entries.count);
    float *values = KGP_NEW(work, float, entries.count);
    for (size_t i = 0; i < entries.count; i++) {
        uint32_t at = kgp_second(entries.items[i]);
        entries.items[i] = kgp_pair(kgp_first(entries.items[i]), owners[at]);
        values[i] = rows->values.items[at];
        kgp_poll_at(i);
    }
    kgp_remove_entries(&index->postings, &old);
    kgp_insert_entries(&index->postings, &entries, values);
}

void kgp_replace_vectors(KgpTextIndex *index, const KgpRowLog *vectors)
{
    KgpPool *work = kgp_pool_create(index->vectors.pool);
    kgp_add_empty_rows(&index->vectors, kgp_dictionary_count(&index->inputs->entities));
    mark_label_features(index);
    KgpPatch patch = kgp_row_patch(work, vectors, NULL);
    if (index->postings.pool)
        replace_postings(work, index, &patch);
    kgp_splice_rows(&index->vectors, &patch.cuts, &patch.rows);
    kgp_pool_destroy(work);
}

KgpSparseRow kgp_text_vector(KgpPool *pool, const KgpTextIndex *index, KgpDescription description)
{
    KgpKeys keys = {0};
    add_keys(pool, &index->inputs->lexicon, description.text, false, &keys);
    add_keys(pool, &index->inputs->lexicon, description.label, true, &keys);
    float squares[2] = {0}, unseen = rarity_of(index, 0);
    size_t known = 0;
    for (size_t i = 0; i < keys.count; i++) {
        Kind kind = kind_of(keys.items[i]);
        uint32_t feature = kgp_numbering_find(&index->features, keys.items[i]);
        if (feature == KGP_NONE)
            squares[kind >= LABEL_WORD] += unseen * unseen * kind_weights[kind] * kind_weights[kind];
        else
            keys.items[known++] = feature;
        kgp_poll_at(i);
    }
    keys.count = known;
    KgpSparse counts = kgp_sparse(pool), vector = kgp_sparse(pool);
    KgpTopK top = kgp_topk(pool, MAX_FEATURES);
    add_counts(&counts, &keys);
    add_weighted(index, kgp_sparse_row(&counts, 0), squares, &top, &vector);
    return kgp_sparse_row(&vector, 0);
}

float *kgp_text_similarities(KgpPool *pool, const KgpTextIndex *index, KgpSparseRow vector)
{
    float *similarities = kgp_allocate_briefly(pool, kgp_sparse_rows(&index->vectors), sizeof(float));
    uint64_t *order = KGP_NEW(pool, uint64_t, vector.count);
    for (uint32_t i = 0; i < vector.count; i++)
        order[i] = kgp_pair((uint32_t)kgp_sparse_row(&index->postings, vector.ids[i]).count, i);
    kgp_sort_keys(pool, order, vector.count);
    /* Rare features come first. Each may take a third of what is left, so the next ones still reach the same entities.
     */
    size_t budget = MAX_POSTINGS;
    for (size_t i = 0; i < vector.count; i++) {
        uint32_t at = kgp_second(order[i]);
        KgpSparseRow postings = kgp_sparse_row(&index->postings, vector.ids[at]);
        postings.count = KGP_MIN(postings.count, budget / 3);
        budget -= postings.count;
        kgp_sparse_add_to(similarities, vector.values[at], postings);
    }
    return similarities;
}

float kgp_term_rarity(const KgpTextIndex *index, uint32_t term)
{
    uint32_t feature = kgp_numbering_find(&index->features, feature_key(WORD, KGP_MIN(term, KGP_UNKNOWN_WORD), 0));
    return feature == KGP_NONE ? rarity_of(index, 0) : index->rarity.items[feature];
}

KgpNumbering kgp_term_set(KgpPool *pool, const KgpTextIndex *index, KgpSparseRow tokens)
{
    KgpNumbering terms = {.pool = pool};
    for (size_t i = 0; i < tokens.count; i++) {
        uint32_t term = kgp_token_content(&index->inputs->lexicon, tokens.ids[i]);
        if (term != KGP_NONE)
            kgp_numbering_add(&terms, term);
        kgp_poll_at(i);
    }
    return terms;
}

float kgp_coverage(const KgpTextIndex *index, KgpSparseRow name, const KgpNumbering *terms)
{
    const KgpLexicon *lexicon = &index->inputs->lexicon;
    bool held[MAX_NAME_WORDS], any = false;
    name.count = KGP_MIN(name.count, MAX_NAME_WORDS);
    for (size_t i = 0; i < name.count; i++)
        any |= held[i] = kgp_numbering_find(terms, kgp_token_content(lexicon, name.ids[i])) != KGP_NONE;
    float covered = 0, total = 1e-9F;
    for (size_t i = 0; any && i < name.count; i++) {
        float rarity =
            kgp_token_is_stop(lexicon, name.ids[i]) ? 0 : kgp_term_rarity(index, kgp_token_term(lexicon, name.ids[i]));
        covered += held[i] ? rarity : 0;
        total += rarity;
    }
    return covered / total;
}

KgpSparseRow kgp_phrase_postings(KgpPool *pool, const KgpTextIndex *index, KgpSparseRow phrase)
{
    KgpKeys keys = {0};
    add_keys(pool, &index->inputs->lexicon, phrase, false, &keys);
    KgpSparseRow rarest = {0};
    for (size_t i = 0; i < keys.count; i++) {
        if (kind_of(keys.items[i]) > PAIR)
            continue;
        uint32_t feature = kgp_numbering_find(&index->features, keys.items[i]);
        if (feature == KGP_NONE)
            return (KgpSparseRow){0};
        KgpSparseRow postings = kgp_sparse_row(&index->postings, feature);
        if (!rarest.ids || postings.count < rarest.count)
            rarest = postings;
    }
    return rarest;
}

KgpSparseRow kgp_label_postings(const KgpTextIndex *index, uint32_t term)
{
    uint32_t feature = kgp_numbering_find(&index->features, feature_key(LABEL_WORD, term, 0));
    return feature == KGP_NONE ? (KgpSparseRow){0} : kgp_sparse_row(&index->postings, feature);
}
