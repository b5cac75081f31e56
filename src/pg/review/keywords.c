#include "pg/base/server.h"

#include "core/recall/discovery.h"
#include "pg/base/host.h"
#include "pg/base/source.h"
#include "pg/base/stemmer.h"
#include "pg/review/keywords.h"
#include "pg/review/log.h"

#define MAX_KEYWORDS 2000 /* every round reads them all */
#define MAX_TOPIC_WORDS 200
#define MAX_DISCOVERED 60
#define DISCOVERED_AT_ONCE 3
#define FRESH_FOR 10 /* judgements */
#define KEYWORD_COLUMNS "id, keyword, origin, removed, coalesce(judged_before, -1)"

static const char *const origins[] = {"query", "user", "discovered", NULL};

static void read_keyword(void *context, const KgpValue *row)
{
    KgpKeywords *keywords = context;
    kgp_strings_add(&keywords->texts, kgp_value_text(row[1]));
    KgpKeyword keyword = {DatumGetInt64(row[0].datum), kgp_choice("origin", TextDatumGetCString(row[2].datum), origins),
                          DatumGetBool(row[3].datum), DatumGetInt32(row[4].datum)};
    KGP_PUSH(keywords->pool, keywords->list, keyword);
}

KgpKeywords *kgp_keywords_load(const KgpSession *session, KgpPool *pool)
{
    KgpKeywords *keywords = KGP_NEW(pool, KgpKeywords, 1);
    *keywords = (KgpKeywords){session,
                              pool,
                              kgp_stemmer(session->language),
                              .texts.pool = pool,
                              .vocabulary = kgp_vocabulary(pool),
                              .symbols.pool = pool};
    const char *sql = "SELECT " KEYWORD_COLUMNS " FROM @.review_keywords WHERE session_id = $1 ORDER BY id";
    kgp_query_without("enable_sort", kgp_session_query(session, sql, KGP_NO_VALUES, "lttbi"), read_keyword, keywords);
    return keywords;
}

static KgpSparseRow words_of(KgpKeywords *keywords, KgpText text)
{
    return kgp_vocabulary_read(&keywords->vocabulary, keywords->stemmer, text);
}

static uint64_t symbol_of(KgpKeywords *keywords, KgpText text)
{
    KgpSparseRow tokens = words_of(keywords, text);
    return kgp_phrase_symbol(&keywords->vocabulary, tokens.ids, tokens.count);
}

static const KgpNumbering *known_symbols(KgpKeywords *keywords)
{
    for (; keywords->numbered < keywords->list.count; keywords->numbered++) {
        uint64_t symbol = symbol_of(keywords, kgp_strings_at(&keywords->texts, keywords->numbered));
        if (kgp_numbering_add(&keywords->symbols, symbol) == keywords->keyword_of.count)
            KGP_PUSH(keywords->pool, keywords->keyword_of, keywords->numbered);
    }
    return &keywords->symbols;
}

static KgpKeyword *find(KgpKeywords *keywords, KgpText text)
{
    const KgpNumbering *known = known_symbols(keywords);
    uint32_t number = kgp_numbering_find(known, symbol_of(keywords, text));
    return number == KGP_NONE ? NULL : &keywords->list.items[keywords->keyword_of.items[number]];
}

static void refuse_more(void)
{
    kgp_fail(KGP_LIMIT, "A session can have %d keywords.", MAX_KEYWORDS);
}

static void insert(KgpKeywords *keywords, KgpText text, KgpOrigin origin, int judged_before)
{
    if (keywords->list.count >= MAX_KEYWORDS && origin != KGP_DISCOVERED)
        refuse_more();
    kgp_query(kgp_session_query(
                  keywords->session,
                  "INSERT INTO @.review_keywords (session_id, keyword, origin, judged_before) "
                  "VALUES ($1, $2, $3, NULLIF($4, -1)) RETURNING " KEYWORD_COLUMNS,
                  KGP_VALUES(kgp_text_value(text), kgp_cstring_value(origins[origin]), kgp_int_value(judged_before)),
                  "lttbi"),
              read_keyword, keywords);
}

static void update(const KgpKeywords *keywords, const KgpKeyword *keyword)
{
    kgp_session_execute(keywords->session,
                        "UPDATE @.review_keywords SET (origin, removed, judged_before) = ($3, $4, NULLIF($5, -1)) "
                        "WHERE session_id = $1 AND id = $2",
                        KGP_VALUES(kgp_bigint_value(keyword->id), kgp_cstring_value(origins[keyword->origin]),
                                   kgp_bool_value(keyword->removed), kgp_int_value(keyword->judged_before)));
}

/* Without NULL and blank elements, which lists made by splitting a string often have. */
static KgpStrings given_keywords(KgpKeywords *keywords, KgpValue array)
{
    KgpValues elements = kgp_array_elements(array);
    if (elements.count > MAX_KEYWORDS)
        refuse_more();
    KgpStrings given = {keywords->pool};
    for (int i = 0; i < elements.count; i++) {
        KgpText text = kgp_trimmed(kgp_value_text(elements.items[i]));
        if (text.length == 0)
            continue;
        kgp_check_key(text, "keyword");
        if (words_of(keywords, text).count == 0)
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("keyword \"%s\" has no word", kgp_shown(text)),
                    errhint("Keywords are matched by their letters and digits."));
        kgp_strings_add(&given, text);
    }
    return given;
}

int kgp_keywords_add(KgpKeywords *keywords, KgpValue array, int judged_before)
{
    const KgpStrings given = given_keywords(keywords, array);
    int added = 0;
    for (uint32_t i = 0; i < kgp_strings_count(&given); i++) {
        KgpText text = kgp_strings_at(&given, i);
        KgpKeyword *known = find(keywords, text);
        if (known && !known->removed && known->origin != KGP_DISCOVERED)
            continue;
        if (known) {
            *known = (KgpKeyword){known->id, known->origin == KGP_DISCOVERED ? KGP_FROM_USER : known->origin, false,
                                  judged_before};
            update(keywords, known);
        } else {
            insert(keywords, text, KGP_FROM_USER, judged_before);
        }
        added++;
    }
    return added;
}

/* As it was typed: the tokenizer's form may have characters that the database's encoding lacks. */
static KgpText typed_word(const KgpTokenizer *tokenizer)
{
    return (KgpText){tokenizer->text.bytes + tokenizer->start, tokenizer->end - tokenizer->start};
}

int kgp_keywords_add_topic(KgpKeywords *keywords)
{
    KgpTokenizer tokenizer;
    int added = 0;
    kgp_tokenizer_start(&tokenizer, keywords->session->topic);
    while (added < MAX_TOPIC_WORDS && kgp_tokenizer_next(&tokenizer)) {
        CHECK_FOR_INTERRUPTS();
        KgpText word = typed_word(&tokenizer);
        KgpSparseRow tokens = words_of(keywords, word);
        if (tokens.count != 1 || kgp_vocabulary_word(&keywords->vocabulary, tokens.ids[0])->stop ||
            find(keywords, word))
            continue;
        insert(keywords, word, keywords->session->of_pairs ? KGP_FROM_USER : KGP_FROM_QUERY, -1);
        added++;
    }
    return added;
}

int kgp_keywords_discover(KgpKeywords *keywords, const KgpRound *round)
{
    size_t discovered = 0, before = keywords->list.count;
    for (size_t i = 0; i < keywords->list.count; i++)
        discovered += keywords->list.items[i].origin == KGP_DISCOVERED && !keywords->list.items[i].removed;
    if (discovered >= MAX_DISCOVERED)
        return 0;
    KgpTopK best = kgp_discover_keywords(round, known_symbols(keywords), DISCOVERED_AT_ONCE);
    for (size_t i = 0; i < best.best.count; i++) {
        KgpText word = kgp_vocabulary_spelling(&round->items->vocabulary, (KgpToken)best.best.items[i].id);
        if (kgp_try_conversion(kgp_conversion_from_utf8(), word).bytes && !find(keywords, word))
            insert(keywords, word, KGP_DISCOVERED, (int)kgp_ledger_judged(round->ledger));
    }
    return (int)(keywords->list.count - before);
}

static void append_keyword(const KgpKeywords *keywords, uint32_t number, KgpPool *pool, KgpBytes *words)
{
    KgpText text = kgp_strings_at(&keywords->texts, number);
    kgp_append(pool, words, " ", 1);
    kgp_append(pool, words, text.bytes, text.length);
}

void kgp_keywords_favour_fresh(const KgpKeywords *keywords, KgpRound *round)
{
    KgpBytes words = {0};
    for (uint32_t i = 0; i < keywords->list.count; i++) {
        const KgpKeyword *keyword = &keywords->list.items[i];
        int64 left = (int64)keyword->judged_before + FRESH_FOR - kgp_ledger_judged(round->ledger);
        if (keyword->origin == KGP_DISCOVERED || keyword->removed || keyword->judged_before < 0 || left <= 0)
            continue;
        append_keyword(keywords, i, round->pool, &words);
        round->favoured_count = Max(round->favoured_count, (size_t)Min(left, FRESH_FOR));
    }
    if (words.count > 0)
        round->favoured = kgp_find_words(round->pool, round->items, keywords->stemmer,
                                         (KgpText){words.items, words.count}, round->threads);
}

static void blank_removed_words(KgpKeywords *keywords, KgpBytes *query)
{
    KgpTokenizer tokenizer;
    kgp_tokenizer_start(&tokenizer, keywords->session->topic);
    while (kgp_tokenizer_next(&tokenizer)) {
        CHECK_FOR_INTERRUPTS();
        const KgpKeyword *keyword = find(keywords, typed_word(&tokenizer));
        if (keyword && keyword->removed)
            memset(query->items + tokenizer.start, ' ', tokenizer.end - tokenizer.start);
    }
}

KgpText kgp_keywords_seed(KgpKeywords *keywords, KgpPool *pool)
{
    KgpBytes seed = {0};
    KgpText topic = keywords->session->topic;
    kgp_append(pool, &seed, topic.bytes, keywords->session->of_pairs ? 0 : topic.length);
    bool query_changed = false;
    for (uint32_t i = 0; i < keywords->list.count; i++) {
        const KgpKeyword *keyword = &keywords->list.items[i];
        query_changed |= keyword->origin == KGP_FROM_QUERY && keyword->removed && !keywords->session->of_pairs;
        if (keyword->origin == KGP_FROM_USER && !keyword->removed)
            append_keyword(keywords, i, pool, &seed);
    }
    if (query_changed)
        blank_removed_words(keywords, &seed);
    return (KgpText){seed.items, seed.count};
}

KGP_FUNCTION(kgp_cal_add_keywords)
{
    KgpKeywords *keywords = kgp_keywords_load(kgp_session_write(fcinfo), kgp_call_pool());
    const KgpLog *log = kgp_log_load(keywords->session, kgp_current_reviewer(), keywords->pool);
    PG_RETURN_INT32(
        kgp_keywords_add(keywords, kgp_argument(fcinfo, 1, TEXTARRAYOID), (int)kgp_ledger_judged(&log->ledger)));
}

KGP_FUNCTION(kgp_cal_remove_keywords)
{
    KgpKeywords *keywords = kgp_keywords_load(kgp_session_write(fcinfo), kgp_call_pool());
    const KgpStrings given = given_keywords(keywords, kgp_argument(fcinfo, 1, TEXTARRAYOID));
    int removed = 0;
    for (uint32_t i = 0; i < kgp_strings_count(&given); i++) {
        KgpText text = kgp_strings_at(&given, i);
        KgpKeyword *known = find(keywords, text);
        if (!known)
            ereport(
                ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
                errmsg("session \"%s\" has no keyword \"%s\"", kgp_full_name(keywords->session->name), kgp_shown(text)),
                errhint("The view cal_keywords lists its keywords."));
        removed += !known->removed;
        known->removed = true;
        update(keywords, known);
    }
    PG_RETURN_INT32(removed);
}
