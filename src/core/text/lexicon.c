#include "core/text/lexicon.h"

#include "core/base/parallel.h"

/* Words, and terms after them, share the id space of a token. */
#define MAX_WORDS (KGP_UNKNOWN_WORD / 2)
#define SHORT_BYTES offsetof(KgpShortWord, id)
#define FIRST_SLOTS 64
#define LOOKAHEAD 32 /* words whose slots are fetched together */
#define TASK_BYTES ((size_t)64 << 10)

KgpLexicon kgp_lexicon(KgpPool *pool)
{
    return (KgpLexicon){.words = kgp_dictionary(pool), .terms = kgp_dictionary(pool)};
}

void kgp_archive_lexicon(const KgpArchive *archive, KgpLexicon *lexicon)
{
    if (archive->load)
        *lexicon = (KgpLexicon){0};
    kgp_archive_dictionary(archive, "words", &lexicon->words);
    kgp_archive_dictionary(archive, "terms", &lexicon->terms);
    uint32_t words = kgp_dictionary_count(&lexicon->words), terms = kgp_dictionary_count(&lexicon->terms);
    kgp_archive_ids(archive, "words", "terms", &lexicon->term_of, 2 * terms);
    kgp_require(lexicon->term_of.count == words && terms <= words && words <= MAX_WORDS, "words");
}

static inline KgpShortWord short_word(const char *padded)
{
    KgpShortWord word = {0};
    memcpy(&word.start, padded, sizeof word.start);
    memcpy(&word.rest, padded + sizeof word.start, sizeof word.rest);
    return word;
}

static inline size_t home_of(KgpShortWord word)
{
    uint64_t hash = (word.start + word.rest * 0xD6E8FEB86659FD93U) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32) * 0xBF58476D1CE4E5B9U >> 32;
}

/* The word's slot, or the free one where it belongs. */
static inline KgpShortWord *slot_of(const KgpLexicon *lexicon, KgpShortWord word, size_t home)
{
    for (;; home++) {
        KgpShortWord *slot = &lexicon->short_words[home & lexicon->slot_mask];
        if (((slot->start ^ word.start) | (slot->rest ^ word.rest)) == 0 || slot->start == 0)
            return slot;
    }
}

static bool has_short_words(const KgpLexicon *lexicon)
{
    return lexicon->short_words && lexicon->covered == kgp_dictionary_count(&lexicon->words);
}

/* In order of id. Common words are met early, so they get their home slots. */
static void cover_new_words(KgpLexicon *lexicon)
{
    const uint32_t count = kgp_dictionary_count(&lexicon->words);
    if (count > lexicon->slot_mask / 2) {
        size_t slots = KGP_MAX(2 * (lexicon->slot_mask + 1), FIRST_SLOTS);
        KgpShortWord *larger = KGP_NEW(lexicon->words.strings.pool, KgpShortWord, slots);
        kgp_free(lexicon->short_words);
        lexicon->short_words = larger;
        lexicon->slot_mask = slots - 1;
        lexicon->covered = 0;
    }
    for (; lexicon->covered < count; kgp_poll_at(lexicon->covered++)) {
        KgpText text = kgp_dictionary_key(&lexicon->words, lexicon->covered);
        if (text.length > SHORT_BYTES)
            continue;
        char padded[SHORT_BYTES] = {0};
        memcpy(padded, text.bytes, text.length);
        KgpShortWord word = short_word(padded);
        word.id = lexicon->covered;
        *slot_of(lexicon, word, home_of(word)) = word;
    }
}

/* Gives the id for a word that the lexicon lacks, whose token is the next in the corpus. It may add the word. */
typedef uint32_t (*Stranger)(void *context, KgpText word);

typedef struct Scan {
    const KgpLexicon *lexicon;
    KgpSparse *corpus;
    Stranger stranger;
    void *context;
} Scan;

typedef struct Waiting {
    KgpShortWord word; /* id holds the shape */
    size_t home;
} Waiting;

static void add_waiting(const Scan *scan, const Waiting *waiting, size_t count)
{
    KgpIds *tokens = &scan->corpus->ids;
    const size_t first = tokens->count;
    KGP_RESERVE(scan->corpus->pool, *tokens, first + count);
    for (size_t i = 0; i < count; i++) {
        const KgpShortWord *word = &waiting[i].word, *slot = slot_of(scan->lexicon, *word, waiting[i].home);
        uint32_t id = slot->id;
        if (slot->start == 0) {
            tokens->count = first + i;
            id = scan->stranger(scan->context, (KgpText){(const char *)word, strnlen((const char *)word, SHORT_BYTES)});
        }
        tokens->items[first + i] = id | word->id << KGP_WORD_BITS;
    }
    tokens->count = first + count;
}

static void add_row(const Scan *scan, KgpText text)
{
    const KgpLexicon *lexicon = scan->lexicon;
    KgpTokenizer tokenizer;
    Waiting waiting[LOOKAHEAD];
    size_t count = 0, longest = has_short_words(lexicon) ? SHORT_BYTES : 0;
    kgp_tokenizer_start(&tokenizer, text);
    for (size_t seen = 0; kgp_tokenizer_next(&tokenizer); kgp_poll_at(seen++)) {
        bool is_short = tokenizer.word.length <= longest;
        if (is_short) {
            waiting[count].word = short_word(tokenizer.word.bytes);
            waiting[count].word.id = tokenizer.shape;
            waiting[count].home = home_of(waiting[count].word);
            __builtin_prefetch(&lexicon->short_words[waiting[count].home & lexicon->slot_mask]);
            if (++count < LOOKAHEAD)
                continue;
        }
        add_waiting(scan, waiting, count);
        count = 0;
        if (is_short)
            continue;
        uint32_t id = kgp_dictionary_find(&lexicon->words, tokenizer.word);
        if (id == KGP_NONE)
            id = scan->stranger(scan->context, tokenizer.word);
        kgp_sparse_add_id(scan->corpus, id | tokenizer.shape << KGP_WORD_BITS);
        longest = has_short_words(lexicon) ? SHORT_BYTES : 0;
    }
    add_waiting(scan, waiting, count);
    kgp_sparse_end_row(scan->corpus);
}

static KgpText stem_of(KgpStemmer stemmer, KgpText word)
{
    return stemmer.stem ? stemmer.stem(stemmer.state, word) : word;
}

typedef struct Learner {
    KgpLexicon *lexicon;
    KgpStemmer stemmer;
} Learner;

static uint32_t learn_word(void *context, KgpText text)
{
    const Learner *learner = context;
    KgpLexicon *lexicon = learner->lexicon;
    uint32_t word = kgp_dictionary_add(&lexicon->words, text);
    if (word < lexicon->term_of.count)
        return word;
    if (word >= MAX_WORDS)
        kgp_fail(KGP_LIMIT, "The texts have more than %u distinct words.", MAX_WORDS);
    KgpText stem = stem_of(learner->stemmer, text);
    uint32_t term = kgp_dictionary_add(&lexicon->terms, stem.bytes ? stem : text);
    KGP_PUSH(lexicon->words.strings.pool, lexicon->term_of, 2 * term + !stem.bytes);
    if (lexicon->covered == word)
        cover_new_words(lexicon);
    return word;
}

void kgp_lexicon_learn(KgpLexicon *lexicon, KgpStemmer stemmer, KgpText text, KgpSparse *corpus)
{
    add_row(&(Scan){lexicon, corpus, learn_word, &(Learner){lexicon, stemmer}}, text);
}

typedef struct Reader {
    const KgpLexicon *lexicon;
    KgpStemmer stemmer;
} Reader;

static uint32_t find_by_stem(void *context, KgpText text)
{
    const Reader *reader = context;
    KgpText stem = stem_of(reader->stemmer, text);
    uint32_t term = stem.bytes ? kgp_dictionary_find(&reader->lexicon->terms, stem) : KGP_NONE;
    return term == KGP_NONE ? KGP_UNKNOWN_WORD : kgp_dictionary_count(&reader->lexicon->words) + term;
}

void kgp_lexicon_read(const KgpLexicon *lexicon, KgpStemmer stemmer, KgpText text, KgpSparse *corpus)
{
    add_row(&(Scan){lexicon, corpus, find_by_stem, &(Reader){lexicon, stemmer}}, text);
}

/* Some texts that one thread reads. New words wait for the host's thread, which numbers and stems them in order. */
typedef struct __attribute__((aligned(64))) Share {
    const KgpLexicon *lexicon;
    const KgpStrings *texts;
    uint32_t first, end;
    KgpSparse rows;
    KgpStrings new_words;
    KgpKeys places; /* of their tokens */
} Share;

static uint32_t put_off(void *context, KgpText word)
{
    Share *share = context;
    kgp_strings_add(&share->new_words, word);
    KGP_PUSH(share->rows.pool, share->places, share->rows.ids.count);
    return 0;
}

static void read_share(void *shares, size_t task, int worker)
{
    (void)worker;
    Share *share = (Share *)shares + task;
    for (uint32_t text = share->first; text < share->end; text++)
        add_row(&(Scan){share->lexicon, &share->rows, put_off, share}, kgp_strings_at(share->texts, text));
}

static void settle_share(Share *share, Learner *learner, KgpSparse *corpus)
{
    for (uint32_t i = 0; i < share->places.count; kgp_poll_at(i++))
        share->rows.ids.items[share->places.items[i]] |= learn_word(learner, kgp_strings_at(&share->new_words, i));
    const size_t start = corpus->ids.count;
    KGP_RESERVE(corpus->pool, corpus->ids, start + share->rows.ids.count + 1);
    memcpy(corpus->ids.items + start, share->rows.ids.items, share->rows.ids.count * sizeof(KgpToken));
    corpus->ids.count += share->rows.ids.count;
    for (size_t row = 0; row < share->rows.ends.count; row++)
        KGP_PUSH(corpus->pool, corpus->ends, start + share->rows.ends.items[row]);
}

void kgp_lexicon_learn_all(KgpLexicon *lexicon, KgpStemmer stemmer, const KgpStrings *texts, int threads,
                           KgpSparse *corpus)
{
    const uint32_t count = kgp_strings_count(texts);
    if (threads == 1 || texts->bytes.count < 2 * TASK_BYTES) {
        for (uint32_t text = 0; text < count; text++, kgp_poll())
            kgp_lexicon_learn(lexicon, stemmer, kgp_strings_at(texts, text), corpus);
        return;
    }
    KgpPool *pool = kgp_pool_create(corpus->pool);
    Share *shares = KGP_NEW(pool, Share, texts->bytes.count / TASK_BYTES + 1);
    size_t tasks = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        for (size_t bytes = 0; end < count && bytes < TASK_BYTES; end++)
            bytes += kgp_strings_at(texts, end).length;
        shares[tasks++] = (Share){lexicon, texts, first, end, kgp_sparse(pool), {pool}};
        KGP_RESERVE(pool, shares[tasks - 1].rows.ids, TASK_BYTES / 5);
    }
    kgp_parallel(threads, tasks, read_share, shares);
    for (size_t task = 0; task < tasks; task++, kgp_poll())
        settle_share(&shares[task], &(Learner){lexicon, stemmer}, corpus);
    kgp_pool_destroy(pool);
}
