#include "core/recall/documents.h"

#include "core/recall/builder.h"
#include "core/recall/latecomers.h"

#define MAX_TITLE_WORDS 40
#define OPENING_WORDS 20
#define FRAGMENT_CHARACTERS 5
#define PREFETCHED_WORDS 2048
#define KEYS_PER_TOKEN 3
#define LEAST_WITH_LATECOMERS 32768
#define STEPS_PER_DOUBLING 128
#define LEAST_STACK_BYTES ((size_t)64 << 10)
#define STACK_BYTES_PER_THREAD ((size_t)3 << 19)

enum { CONTENT_WORDS, STOP_WORDS_TOO, BIGRAMS, PREFIXES, TITLE, FRAGMENTS, BLOCKS };

/* The squares of the lengths add up to 1. */
static const KgpGroupedBlock default_blocks[BLOCKS] = {
    [STOP_WORDS_TOO] = {KGP_WORDS, {0.52F, KGP_SMOOTH_IDF, .counted = true, .essential = true}},
    [BIGRAMS] = {KGP_BIGRAMS, {0.68F, KGP_SMOOTH_IDF, .counted = true, .shared = true}},
    [PREFIXES] = {KGP_PREFIXES, {0.36F, KGP_SMOOTH_IDF, .counted = true, .shared = true}},
    [TITLE] = {KGP_OPENING, {0.21F, KGP_SMOOTH_IDF, .counted = true, .shared = true}},
    [FRAGMENTS] = {KGP_OPENING, {0.31F, KGP_SMOOTH_IDF, .counted = true, .shared = true}},
};

static const KgpGroupedBlock published_blocks[] = {
    [CONTENT_WORDS] = {KGP_WORDS, {1, KGP_PLAIN_IDF, .counted = true, .shared = true}},
};

/* Overlapping runs of characters, with the word's two edges counted as characters: "_anti", "antig", ... "igen_". */
static void draft_fragments(KgpFeatureDraft *draft, KgpText word)
{
    /* A run is a polynomial in its characters, so the next one follows from it. An edge is 0. */
    const uint64_t base = 0x9E3779B97F4A7C15U, leaving = base * base * base * base * base;
    uint64_t run = 0, characters[FRAGMENT_CHARACTERS] = {0};
    size_t count = 0;
    for (size_t at = 0; at < word.length || (at == word.length && count >= FRAGMENT_CHARACTERS);) {
        uint64_t character = at < word.length ? (uint8_t)word.bytes[at] : 0;
        while (++at < word.length && (word.bytes[at] & 0xC0) == 0x80)
            character = character << 8 | (uint8_t)word.bytes[at];
        uint64_t *oldest = &characters[count++ % FRAGMENT_CHARACTERS];
        run = run * base + character - *oldest * leaving;
        *oldest = character;
        if (count >= FRAGMENT_CHARACTERS - 1 || at == word.length)
            kgp_draft_add(draft, FRAGMENTS, kgp_mix(run), 1);
    }
}

static void draft_word(KgpFeatureDraft *draft, const KgpWord *word)
{
    kgp_draft_add(draft, STOP_WORDS_TOO, word->stem, 1);
    if (!word->stop)
        kgp_draft_add(draft, CONTENT_WORDS, word->stem, 1);
}

/* The title is the first sentence. */
static void draft_opening(KgpFeatureDraft *draft, const KgpVocabulary *vocabulary, KgpSparseRow tokens)
{
    bool in_title = true;
    for (size_t i = 0; i < KGP_MIN(tokens.count, MAX_TITLE_WORDS) && (in_title || i < OPENING_WORDS); i++) {
        const KgpWord *word = kgp_vocabulary_word(vocabulary, tokens.ids[i]);
        in_title &= i == 0 || !(kgp_token_shape(tokens.ids[i]) & KGP_AFTER_SENTENCE);
        if (in_title && !word->stop)
            kgp_draft_add(draft, TITLE, word->stem, 1);
        if (i < OPENING_WORDS && !word->stop)
            draft_fragments(draft, kgp_vocabulary_spelling(vocabulary, tokens.ids[i]));
    }
}

/* Whether a word is a stop word cannot be foreseen, so every key is written, and those that count are stepped over. */
static void draft_text(KgpFeatureDraft *draft, const KgpVocabulary *vocabulary, KgpSparseRow tokens)
{
    bool wanted[BLOCKS];
    for (int block = 0; block < BLOCKS; block++)
        wanted[block] = draft->blocks[block].length > 0;
    KGP_RESERVE(draft->pool, draft->keys, draft->keys.count + KEYS_PER_TOKEN * tokens.count + 1);
    uint64_t *key = draft->keys.items + draft->keys.count, previous = 0;
    for (size_t i = 0; i < tokens.count; kgp_poll_at(i++)) {
        const KgpWord word = *kgp_vocabulary_word(vocabulary, tokens.ids[i]);
        *key = kgp_feature_key(wanted[CONTENT_WORDS] ? CONTENT_WORDS : STOP_WORDS_TOO, word.stem);
        key += wanted[STOP_WORDS_TOO] | (wanted[CONTENT_WORDS] & !word.stop);
        if (!wanted[BIGRAMS] && !wanted[PREFIXES])
            continue;
        *key = kgp_feature_key(BIGRAMS, kgp_join(previous, kgp_word_pattern(&word)));
        key += wanted[BIGRAMS] & (i > 0);
        *key = kgp_feature_key(PREFIXES, word.prefix);
        key += wanted[PREFIXES] & !word.stop;
        previous = kgp_word_pattern(&word);
    }
    draft->keys.count = (size_t)(key - draft->keys.items);
    if (wanted[TITLE])
        draft_opening(draft, vocabulary, tokens);
}

static void write_key(const KgpItems *items, uint32_t item, KgpPool *pool, KgpBytes *key)
{
    KgpText text = kgp_dictionary_key(&items->documents, item);
    kgp_append(pool, key, text.bytes, text.length);
}

static uint32_t find(const KgpItems *items, KgpText key)
{
    return kgp_dictionary_find(&items->documents, key);
}

static void score(const KgpItems *items, const float *weights, KgpPool *scratch, int threads, float *scores)
{
    (void)scratch;
    kgp_features_score(&items->features, weights, threads, scores);
}

static void copy(const KgpItems *items, uint32_t item, KgpSparse *to)
{
    kgp_features_copy(&items->features, item, 1, to);
}

static void archive_count(const KgpArchive *archive, KgpItems *items)
{
    (void)archive;
    items->count = kgp_dictionary_count(&items->documents);
    kgp_require(items->features.rows.count == items->count, "features");
}

KgpItems *kgp_documents(KgpPool *pool, const KgpRecipe *recipe)
{
    static const KgpItemKind kind = {write_key, find, score, copy, draft_text, draft_word, archive_count};
    if (kgp_is_published(recipe->strategy))
        return kgp_items_create(pool, &kind, recipe, published_blocks, KGP_LENGTH(published_blocks));
    return kgp_items_create(pool, &kind, recipe, default_blocks, BLOCKS);
}

uint32_t kgp_settled_documents(const KgpRecipe *recipe, uint32_t documents)
{
    if (documents < LEAST_WITH_LATECOMERS || recipe->strategy == KGP_KEYWORD_POOL)
        return documents;
    const uint32_t step = (1U << (31 - __builtin_clz(documents))) / STEPS_PER_DOUBLING;
    return documents / step * step;
}

struct KgpStack {
    KgpPool *pool;
    KgpItems *items;
    KgpStemmer stemmer;
    int threads;
    KgpBuilder *builder; /* NULL if the items are finished already */
    KgpFeatureDraft late;
    KgpStrings keys, bodies;
    size_t bytes_done;
    const KgpSparse *tokens;
    KgpSparse pieces; /* the documents of each that become items */
};

KgpStack *kgp_documents_start(KgpItems *items, KgpStemmer stemmer, int threads)
{
    KgpPool *pool = kgp_pool_create(items->pool);
    KgpStack *stack = KGP_NEW(pool, KgpStack, 1);
    *stack = (KgpStack){pool,
                        items,
                        stemmer,
                        threads,
                        items->count ? NULL : kgp_builder(&items->features, threads),
                        {pool, items->features.blocks},
                        {pool},
                        {pool},
                        .pieces = kgp_sparse(pool)};
    return stack;
}

/* A rare word misses the cache. Fetching many at once costs little more than one. GCC drops a call of it. */
static inline __attribute__((always_inline)) void prefetch_words(const KgpVocabulary *vocabulary, KgpSparseRow tokens)
{
    for (size_t i = 0; i < KGP_MIN(tokens.count, PREFETCHED_WORDS); i++)
        __builtin_prefetch(kgp_vocabulary_word(vocabulary, tokens.ids[i]));
    for (size_t i = 0; i < KGP_MIN(tokens.count, OPENING_WORDS); i++)
        __builtin_prefetch(kgp_vocabulary_spelling(vocabulary, tokens.ids[i]).bytes);
}

static void draft_piece(const void *context, size_t piece, KgpFeatureDraft *draft)
{
    const KgpStack *stack = context;
    KgpSparseRow documents = kgp_sparse_row(&stack->pieces, (uint32_t)piece);
    for (size_t i = 0; i < documents.count; i++) {
        KgpSparseRow tokens = kgp_sparse_row(stack->tokens, documents.ids[i]);
        prefetch_words(&stack->items->vocabulary, tokens);
        draft_text(draft, &stack->items->vocabulary, tokens);
        kgp_draft_end_row(draft);
    }
}

static void work_off(KgpStack *stack)
{
    KgpItems *items = stack->items;
    stack->tokens = kgp_vocabulary_read_all(&items->vocabulary, stack->stemmer, &stack->bodies, stack->threads);
    kgp_sparse_clear(&stack->pieces);
    size_t keys = 0;
    for (uint32_t i = 0; i < kgp_strings_count(&stack->keys); kgp_poll_at(i++)) {
        KgpSparseRow tokens = kgp_sparse_row(stack->tokens, i);
        if (!kgp_items_admit(items, tokens.ids, tokens.count))
            continue;
        kgp_require(kgp_dictionary_add(&items->documents, kgp_strings_at(&stack->keys, i)) == items->count++,
                    "document keys");
        if (keys >= KGP_PIECE_KEYS) {
            kgp_sparse_end_row(&stack->pieces);
            keys = 0;
        }
        kgp_sparse_add_id(&stack->pieces, i);
        keys += KEYS_PER_TOKEN * tokens.count + 1;
    }
    kgp_sparse_end_row(&stack->pieces);
    if (stack->builder)
        kgp_builder_add(stack->builder, kgp_sparse_rows(&stack->pieces), draft_piece, stack);
    for (size_t piece = 0; !stack->builder && piece < kgp_sparse_rows(&stack->pieces); piece++, kgp_poll())
        draft_piece(stack, piece, &stack->late);
    stack->bytes_done += stack->bodies.bytes.count;
    stack->keys.bytes.count = stack->keys.ends.count = stack->bodies.bytes.count = stack->bodies.ends.count = 0;
}

void kgp_documents_add(KgpStack *stack, KgpText key, KgpText body)
{
    kgp_strings_add(&stack->keys, key);
    kgp_strings_add(&stack->bodies, body);
    /* Early on many words are new, and stemming them is work for one thread. */
    size_t more = stack->threads == 1 ? 0 : KGP_MIN(stack->bytes_done / 2, stack->threads * STACK_BYTES_PER_THREAD);
    if (stack->keys.bytes.count + stack->bodies.bytes.count >= LEAST_STACK_BYTES + more)
        work_off(stack);
}

void kgp_documents_finish(KgpStack *stack)
{
    work_off(stack);
    if (stack->builder)
        kgp_builder_finish(stack->builder);
    else
        kgp_add_latecomers(&stack->items->features, &stack->late);
    kgp_pool_destroy(stack->pool);
}
