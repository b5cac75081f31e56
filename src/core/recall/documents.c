#include "core/recall/documents.h"

#define MAX_TITLE_WORDS 40
#define OPENING_WORDS 20
#define FRAGMENT_CHARACTERS 5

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
static void draft_fragments(KgpDraft *draft, KgpText word)
{
    size_t end = kgp_skip_characters(word, 0, FRAGMENT_CHARACTERS - 1);
    kgp_draft_add(draft, FRAGMENTS, kgp_join(kgp_text_hash((KgpText){word.bytes, end}), 0), 1);
    if (end == word.length)
        return;
    size_t start = 0;
    for (; end < word.length; start = kgp_skip_characters(word, start, 1)) {
        end = kgp_skip_characters(word, end, 1);
        kgp_draft_add(draft, FRAGMENTS, kgp_text_hash((KgpText){word.bytes + start, end - start}), 1);
    }
    kgp_draft_add(draft, FRAGMENTS, kgp_join(kgp_text_hash((KgpText){word.bytes + start, end - start}), 1), 1);
}

static void draft_word(KgpDraft *draft, const KgpWord *word)
{
    kgp_draft_add(draft, STOP_WORDS_TOO, word->stem, 1);
    if (!word->stop)
        kgp_draft_add(draft, CONTENT_WORDS, word->stem, 1);
}

/* The title is the first sentence. */
static void draft_text(KgpDraft *draft, const KgpVocabulary *vocabulary, KgpSparseRow tokens)
{
    bool in_title = true;
    uint64_t previous = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        kgp_poll_at(i);
        const KgpWord *word = kgp_vocabulary_word(vocabulary, tokens.ids[i]);
        draft_word(draft, word);
        if (i > 0) {
            kgp_draft_add(draft, BIGRAMS, kgp_join(previous, kgp_word_pattern(word)), 1);
            in_title &= i < MAX_TITLE_WORDS && !(kgp_token_shape(tokens.ids[i]) & KGP_AFTER_SENTENCE);
        }
        previous = kgp_word_pattern(word);
        if (word->stop)
            continue;
        kgp_draft_add(draft, PREFIXES, word->prefix, 1);
        if (in_title)
            kgp_draft_add(draft, TITLE, word->stem, 1);
        if (i < OPENING_WORDS && draft->blocks[FRAGMENTS].length > 0)
            draft_fragments(draft, kgp_vocabulary_spelling(vocabulary, tokens.ids[i]));
    }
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

KgpItems *kgp_documents_start(KgpPool *pool, const KgpRecipe *recipe)
{
    static const KgpItemKind kind = {write_key, find, score, copy, draft_text, draft_word};
    if (kgp_is_published(recipe->strategy))
        return kgp_items_create(pool, &kind, recipe, published_blocks, KGP_LENGTH(published_blocks));
    return kgp_items_create(pool, &kind, recipe, default_blocks, BLOCKS);
}

void kgp_documents_add(KgpItems *items, KgpStemmer stemmer, KgpText key, KgpText body)
{
    KgpSparseRow tokens = kgp_vocabulary_read(&items->vocabulary, stemmer, body);
    if (!kgp_items_admit(items, tokens.ids, tokens.count))
        return;
    kgp_require(kgp_dictionary_add(&items->documents, key) == items->count++, "document keys");
    draft_text(kgp_features_draft(&items->features), &items->vocabulary, tokens);
    kgp_features_end_row(&items->features);
}

void kgp_documents_finish(KgpItems *items, int threads)
{
    kgp_features_finish(&items->features, threads);
}
