#include "pg/base/server.h"

#include "core/recall/documents.h"
#include "pg/base/cache.h"
#include "pg/review/annotations.h"
#include "pg/review/arrays.h"
#include "pg/review/corpus.h"
#include "pg/review/head_start.h"

#define DOCUMENTS_BETWEEN_REPORTS 256

typedef struct Loader {
    const KgpSession *session;
    KgpStemmer stemmer;
    KgpItems *items;
    KgpStack *stack;             /* for documents */
    KgpAnnotations *annotations; /* for pairs */
    int64 done;
} Loader;

static void replace_hint(void *argument)
{
    const KgpSession *session = argument;
    if (geterrcode() == ERRCODE_CONFIGURATION_LIMIT_EXCEEDED)
        errhint("Use fewer documents%s or the strategy keyword_pool, or have a superuser raise kgpredict.max_memory.",
                session->of_pairs ? ", a head_type and tail_type, the option max_sentence_gap" : "");
    if (geterrcode() == ERRCODE_DATA_CORRUPTED)
        errhint("Restore the workspace from a backup, or start a new session and import cal_judgements into it.");
}

void kgp_push_hints(ErrorContextCallback *callback, const KgpSession *session)
{
    *callback = (ErrorContextCallback){error_context_stack, replace_hint, (void *)session};
    error_context_stack = callback;
}

void kgp_pop_hints(const ErrorContextCallback *callback)
{
    error_context_stack = callback->previous;
}

static void read_document(void *context, const KgpValue *row)
{
    Loader *loader = context;
    KgpLinkedDocument document = {.key = kgp_value_text(row[1]), .body = kgp_value_text(row[2])};
    if (loader->annotations) {
        kgp_annotate(loader->annotations, DatumGetInt32(row[0].datum), &document);
        kgp_pairs_add(loader->items, loader->stemmer, &document);
    } else {
        kgp_documents_add(loader->stack, document.key, document.body);
    }
    if (++loader->done % DOCUMENTS_BETWEEN_REPORTS == 0)
        kgp_progress("indexing", (double)loader->done / Max(loader->session->documents, 1));
}

static void prepare_pairs(Loader *loader, KgpCorpus *corpus, KgpPool *scratch)
{
    const KgpSession *session = loader->session;
    kgp_pairs_start(loader->items, kgp_load_background(session, scratch), session->threads);
    for (int role = 0; role < KGP_ROLES; role++) {
        KgpValues types = kgp_array_elements(session->types[role]);
        for (int i = 0; i < types.count; i++)
            kgp_pairs_allow_type(loader->items, role, kgp_value_text(types.items[i]));
    }
    loader->annotations = kgp_annotations_load(session, scratch);
    KgpPairCounts counts = kgp_count_pairs(loader->annotations, loader->items->pairs->types);
    if (session->recipe.max_sentence_gap == KGP_NONE && session->recipe.strategy != KGP_KEYWORD_POOL)
        kgp_pairs_expect(loader->items, (double)counts.allowed);
    corpus->passages_outside = counts.all;
}

static void read_range(Loader *loader, uint32_t first, uint32_t end)
{
    const char *sql = "SELECT position, doc_id, body FROM @.review_documents "
                      "WHERE session_id = $1 AND position >= $2 AND position < $3 ORDER BY position";
    kgp_query_without(
        "enable_sort",
        kgp_session_query(loader->session, sql, KGP_VALUES(kgp_int_value(first), kgp_int_value(end)), "itT"),
        read_document, loader);
    kgp_require(loader->done == end - first, "documents");
}

static uint32_t count_settled(const KgpSession *session)
{
    const uint32_t documents = (uint32_t)session->documents;
    return session->of_pairs ? documents : kgp_settled_documents(&session->recipe, documents);
}

static void read_latecomers(KgpCorpus *corpus, const KgpKeywords *keywords)
{
    const KgpSession *session = keywords->session;
    KgpItems *items = corpus->items;
    if (count_settled(session) == (uint32_t)session->documents)
        return;
    Loader loader = {session, keywords->stemmer, items,
                     kgp_documents_start(items, keywords->stemmer, session->threads)};
    read_range(&loader, items->count, (uint32_t)session->documents);
    kgp_documents_finish(loader.stack);
    corpus->passages = items->count;
    corpus->passages_outside = 0;
}

static void read_documents(KgpCorpus *corpus, const KgpKeywords *keywords)
{
    const KgpSession *session = keywords->session;
    KgpPool *scratch = kgp_pool_create(corpus->items->pool);
    Loader loader = {session, keywords->stemmer, corpus->items};
    if (session->recipe.strategy == KGP_KEYWORD_POOL) {
        KgpStrings in_force = {scratch};
        for (uint32_t i = 0; i < keywords->list.count; i++)
            if (!keywords->list.items[i].removed)
                kgp_strings_add(&in_force, kgp_strings_at(&keywords->texts, i));
        kgp_items_set_pool(corpus->items, loader.stemmer, &in_force);
    }
    corpus->passages_outside = session->documents;
    if (session->of_pairs)
        prepare_pairs(&loader, corpus, scratch);
    else
        loader.stack = kgp_documents_start(corpus->items, loader.stemmer, session->threads);

    read_range(&loader, 0, count_settled(session));
    kgp_pool_destroy(scratch);
    if (session->of_pairs)
        kgp_pairs_finish(corpus->items);
    else
        kgp_documents_finish(loader.stack);
    corpus->passages = (int64)(session->of_pairs ? corpus->items->pairs->occurrences.count : corpus->items->count);
    corpus->passages_outside -= corpus->passages;
}

/* Under a keyword pool the items depend on the keywords too. */
static pg_uuid_t version_of(const KgpKeywords *keywords)
{
    pg_uuid_t version = keywords->session->corpus;
    uint64_t hash;
    memcpy(&hash, version.data, sizeof hash);
    for (uint32_t i = 0; i < keywords->list.count && keywords->session->recipe.strategy == KGP_KEYWORD_POOL; i++)
        if (!keywords->list.items[i].removed)
            hash = kgp_join(hash, kgp_text_hash(kgp_strings_at(&keywords->texts, i)));
    memcpy(version.data, &hash, sizeof hash);
    return version;
}

static void make_items(KgpCorpus *corpus, const KgpKeywords *keywords, bool is_renewed)
{
    const KgpSession *session = keywords->session;
    const uint32_t settled = count_settled(session), documents = (uint32_t)session->documents;
    const uint32_t items = (uint32_t)session->items + (uint32_t)session->known;
    const bool has_latecomers = settled < documents;
    const bool may_load = !is_renewed || (has_latecomers && kgp_count_stored_rows(session) >= settled);
    const bool loaded = may_load && kgp_load_items(session, corpus->items, has_latecomers ? settled : items,
                                                   has_latecomers ? documents : items);
    ErrorContextCallback hint;
    kgp_push_hints(&hint, session);
    if (!loaded)
        read_documents(corpus, keywords);
    if (!loaded && is_renewed)
        kgp_store_items(session, corpus->items);
    read_latecomers(corpus, keywords);
    kgp_pop_hints(&hint);
}

static KgpCorpus *find_or_make(KgpKeywords *keywords, bool is_renewed)
{
    const KgpSession *session = keywords->session;
    pg_uuid_t version = version_of(keywords);
    KgpCached *cached = kgp_cache_get(session->table, session->name.name, &version);
    if (!cached->value) {
        cached->changing = true;
        KgpCorpus *corpus = KGP_NEW(cached->pool, KgpCorpus, 1);
        *corpus = (KgpCorpus){version, (session->of_pairs ? kgp_pairs : kgp_documents)(cached->pool, &session->recipe),
                              session->passages, session->passages_outside, .cached = cached};
        make_items(corpus, keywords, is_renewed);
        cached->value = corpus;
        cached->changing = false;
    }
    KgpCorpus *corpus = cached->value;
    kgp_require((corpus->items->pairs != NULL) == session->of_pairs, "sessions");
    return corpus;
}

KgpCorpus *kgp_corpus_get(KgpKeywords *keywords)
{
    return find_or_make(keywords, false);
}

KgpCorpus *kgp_corpus_renew(KgpKeywords *keywords)
{
    return find_or_make(keywords, true);
}

/* The last one is kept, since keywords seldom change. */
const KgpRetrieval *kgp_corpus_retrieval(KgpCorpus *corpus, KgpKeywords *keywords, KgpPool *scratch)
{
    KgpText seed = kgp_keywords_seed(keywords, scratch);
    if (corpus->retrieval && kgp_text_compare(corpus->retrieval->text, seed) == 0)
        return corpus->retrieval;
    corpus->cached->changing = true;
    if (corpus->retrieval)
        kgp_pool_destroy(corpus->retrieval->pool);
    corpus->retrieval =
        kgp_retrieve(corpus->cached->pool, corpus->items, keywords->stemmer, seed, keywords->session->threads);
    corpus->cached->changing = false;
    return corpus->retrieval;
}
