#include "pg/base/server.h"

#include "core/recall/passage.h"
#include "pg/review/evidence.h"

#define PAIRS_AT_ONCE 1024

typedef struct Passage {
    uint32_t item, rank, occurrence;
    uint32_t earlier; /* the passage before it that is from the same document, or KGP_NONE */
    uint32_t text;    /* it, then the two ends as written, are these among the strings; KGP_NONE until they are made */
} Passage;

typedef struct Evidence {
    const KgpItems *items;
    KgpPool *pool;
    KGP_LIST(Passage) passages;
    KgpDictionary documents;
    KgpIds last_passage; /* by document */
    KgpStrings strings;
} Evidence;

static KgpText document_of(const Evidence *evidence, uint32_t occurrence)
{
    const KgpItems *items = evidence->items;
    return kgp_dictionary_key(&items->documents, items->pairs->occurrences.items[occurrence].document);
}

static void want_passage(Evidence *evidence, uint32_t item, uint32_t rank, uint32_t occurrence)
{
    uint32_t document = kgp_dictionary_add(&evidence->documents, document_of(evidence, occurrence));
    if (document == evidence->last_passage.count)
        KGP_PUSH(evidence->pool, evidence->last_passage, KGP_NONE);
    KGP_PUSH(evidence->pool, evidence->passages,
             (Passage){item, rank, occurrence, evidence->last_passage.items[document], KGP_NONE});
    evidence->last_passage.items[document] = (uint32_t)evidence->passages.count - 1;
}

static void quote_document(void *context, const KgpValue *row)
{
    Evidence *evidence = context;
    const KgpPairs *pairs = evidence->items->pairs;
    uint32_t document = kgp_dictionary_find(&evidence->documents, kgp_value_text(row[0]));
    kgp_require(document != KGP_NONE, "documents");
    KgpText body = kgp_value_text(row[1]);
    KgpBytes marked = {0};
    for (uint32_t at = evidence->last_passage.items[document]; at != KGP_NONE;
         at = evidence->passages.items[at].earlier) {
        const uint32_t *numbers = pairs->occurrences.items[evidence->passages.items[at].occurrence].quote;
        const KgpQuote quotes[KGP_ROLES] = {pairs->quotes.items[numbers[KGP_HEAD]],
                                            pairs->quotes.items[numbers[KGP_TAIL]]};
        marked.count = 0;
        kgp_write_passage(evidence->pool, &marked, body, quotes);
        evidence->passages.items[at].text = kgp_strings_add(&evidence->strings, (KgpText){marked.items, marked.count});
        for (int role = 0; role < KGP_ROLES; role++) {
            KgpSpan span = quotes[role].mention;
            kgp_strings_add(&evidence->strings, (KgpText){body.bytes + span.start, span.end - span.start});
        }
    }
}

static void quote_documents(Evidence *evidence, const KgpSession *session)
{
    int count = (int)evidence->last_passage.count;
    KgpValue *keys = palloc(count * sizeof *keys);
    for (int i = 0; i < count; i++)
        keys[i] = kgp_text_value(kgp_dictionary_key(&evidence->documents, i));
    kgp_query(kgp_session_query(session, "SELECT d.doc_id, d.body FROM unnest($2) k, " KGP_DOCUMENT_BY_KEY("k") " d",
                                KGP_VALUES(kgp_text_array(keys, count)), "tt"),
              quote_document, evidence);
}

static void insert_passages(const Evidence *evidence, const KgpSession *session)
{
    const KgpItems *items = evidence->items;
    KgpInserter inserter = kgp_insert_begin(
        session->name.workspace,
        "INSERT INTO @.review_passages "
        "(session_id, edition, item, rank, head, tail, doc_id, passage, head_label, tail_label) SELECT $1, $2, "
        "unnest($3), unnest($4), unnest($5), unnest($6), unnest($7), unnest($8), unnest($9), unnest($10) "
        "ON CONFLICT (session_id, item, edition, rank) DO NOTHING",
        KGP_VALUES(session->id, kgp_int_value(session->edition)));
    KgpBytes key = {0};
    for (size_t i = 0; i < evidence->passages.count; i++) {
        const Passage *passage = &evidence->passages.items[i];
        kgp_require(passage->text != KGP_NONE, "documents");
        key.count = 0;
        items->kind->write_key(items, passage->item, evidence->pool, &key);
        kgp_insert(&inserter, KGP_VALUES(kgp_text_value((KgpText){key.items, key.count}), kgp_int_value(passage->rank),
                                         kgp_text_value(kgp_pair_end(items->pairs, passage->item, KGP_HEAD)),
                                         kgp_text_value(kgp_pair_end(items->pairs, passage->item, KGP_TAIL)),
                                         kgp_text_value(document_of(evidence, passage->occurrence)),
                                         kgp_text_value(kgp_strings_at(&evidence->strings, passage->text)),
                                         kgp_text_value(kgp_strings_at(&evidence->strings, passage->text + 1)),
                                         kgp_text_value(kgp_strings_at(&evidence->strings, passage->text + 2))));
    }
    kgp_insert_end(&inserter);
}

void kgp_store_evidence(const KgpSession *session, const KgpItems *items, const KgpIds *pairs, const float *weights,
                        KgpPool *scratch)
{
    for (size_t first = 0; first < pairs->count; first += PAIRS_AT_ONCE) {
        KgpPool *pool = kgp_pool_create(scratch);
        Evidence evidence = {items, pool, .documents = kgp_dictionary(pool), .strings.pool = pool};
        for (size_t i = first; i < Min(pairs->count, first + PAIRS_AT_ONCE); i++) {
            uint32_t chosen[KGP_MAX_PASSAGES];
            size_t count = kgp_choose_occurrences(items, pairs->items[i], weights, session->edition > 0, pool, chosen);
            for (uint32_t rank = 0; rank < count; rank++)
                want_passage(&evidence, pairs->items[i], rank + 1, chosen[rank]);
        }
        quote_documents(&evidence, session);
        insert_passages(&evidence, session);
        kgp_pool_destroy(pool);
    }
}
