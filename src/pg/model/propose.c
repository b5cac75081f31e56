/* propose. Its tables are in sql/proposal_tables.sql. */
#include "pg/base/server.h"

#include "pg/base/host.h"
#include "pg/base/options.h"
#include "pg/base/progress.h"
#include "pg/base/query.h"
#include "pg/model/arguments.h"
#include "pg/model/documents.h"
#include "pg/model/proposals.h"
#include "pg/model/rejections.h"
#include "pg/model/store.h"

/* Most known entities lack nothing, and their best guesses would bury the proposals that are worth reading. */
#define LEAST_FOR_KNOWN 0.05F

typedef enum Outcome { IS_NEW, IS_KNOWN, TOO_LITTLE_TEXT, OUTCOMES } Outcome;

typedef struct Proposing {
    KgpOpenModel open;
    KgpDocuments documents;
    KgpRequest request;
    float threshold;
    bool *is_repeat;  /* by document */
    Outcome *decided; /* likewise */
    KgpRejections rejections;
    int64 outcomes[OUTCOMES], triples;
} Proposing;

static bool same_text(const KgpStrings *texts, uint32_t a, uint32_t b)
{
    return kgp_text_compare(kgp_strings_at(texts, a), kgp_strings_at(texts, b)) == 0;
}

static void find_repeats(KgpPool *pool, Proposing *proposing)
{
    const KgpDocuments *documents = &proposing->documents;
    KgpDictionary ids = kgp_dictionary(pool);
    uint32_t *firsts = KGP_NEW(pool, uint32_t, documents->count), distinct = 0;
    proposing->is_repeat = KGP_NEW(pool, bool, documents->count);
    for (uint32_t i = 0; i < documents->count; i++) {
        uint32_t number = kgp_dictionary_add(&ids, kgp_strings_at(&documents->ids, i));
        if (number == distinct)
            firsts[distinct++] = i;
        uint32_t first = firsts[number];
        proposing->is_repeat[i] = first != i;
        if (!same_text(&documents->bodies, i, first) || !same_text(&documents->labels, i, first) ||
            !same_text(&documents->entities, i, first))
            ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
                    errmsg("source \"documents\" has different rows with doc_id \"%s\"",
                           kgp_shown(kgp_strings_at(&documents->ids, i))),
                    errhint("Give each document its own doc_id. Several may share an entity."));
        CHECK_FOR_INTERRUPTS();
    }
}

/* The known entity that has the document's key, or KGP_NONE. */
static uint32_t namesake(const Proposing *proposing, uint32_t document)
{
    return kgp_dictionary_find(&proposing->open.model->inputs.entities,
                               kgp_strings_at(&proposing->documents.entities, document));
}

static void prepare(void *argument, uint32_t document, KgpCase *item, KgpText *label, KgpPool *pool)
{
    item->novelty_threshold = ((const Proposing *)argument)->threshold;
}

static Outcome decide(const Proposing *proposing, uint32_t document, KgpVerdict *verdict)
{
    uint32_t known = namesake(proposing, document);
    if (known != KGP_NONE && proposing->documents.has_entity.items[document]) {
        *verdict = (KgpVerdict){known, verdict->match == known ? verdict->similarity : NAN, 0};
        return IS_KNOWN;
    }
    if (!kgp_is_new(verdict, proposing->threshold))
        return verdict->match == KGP_NONE ? TOO_LITTLE_TEXT : IS_KNOWN;
    if (known != KGP_NONE)
        ereport(ERROR, errcode(ERRCODE_AMBIGUOUS_PARAMETER),
                errmsg("document \"%s\" seems to describe a new entity, but its doc_id is a known entity's key",
                       kgp_shown(kgp_strings_at(&proposing->documents.ids, document))),
                errdetail("Its triples would be added to that entity."),
                errhint("Add a column entity to the source, with a new key or the known entity's."));
    return IS_NEW;
}

/* The key of the entity that the document describes, once it has a verdict. */
static KgpText subject_key(const Proposing *proposing, uint32_t document, const KgpCase *item)
{
    return item->completes ? kgp_dictionary_key(&proposing->open.model->inputs.entities, item->subject)
                           : kgp_strings_at(&proposing->documents.entities, document);
}

/* A known entity's triples are only as sure as it is that the document is about that entity. */
static float confidence(const KgpCase *item)
{
    return item->completes ? 1 - item->verdict.probability : 1;
}

static void ask_for_triples(void *argument, uint32_t document, KgpCase *item)
{
    Proposing *proposing = argument;
    const Outcome outcome = proposing->decided[document] = decide(proposing, document, &item->verdict);
    item->novelty_threshold = NAN;
    if (outcome == TOO_LITTLE_TEXT || proposing->is_repeat[document])
        return;
    item->completes = outcome == IS_KNOWN;
    item->subject = item->verdict.match;
    item->request = proposing->request;
    if (item->request.min_probability < 0)
        item->request.min_probability = item->completes ? LEAST_FOR_KNOWN : 0;
    item->request.min_probability /= confidence(item);
    item->request.rejected = kgp_rejected_facts(&proposing->rejections, subject_key(proposing, document, item));
}

static void store_verdicts(Proposing *proposing, uint32_t first, const KgpCase *cases, uint32_t count)
{
    static const char *const words[OUTCOMES] = {"new", "known", "too little text"};
    const KgpDocuments *documents = &proposing->documents;
    /* A document's earlier proposals go with its earlier verdict, unless someone has judged them. */
    KgpInserter rows = kgp_insert_begin(
        proposing->open.name.workspace,
        "WITH given AS (SELECT kgpredict._key(doc_id) AS doc_key, * FROM unnest($2, $3, $4, $5, $6, $7, $8, $9) AS g "
        "(doc_id)), "
        "outdated AS (DELETE FROM @.proposal_store p WHERE model = $1 AND doc_key = ANY (ARRAY(SELECT doc_key FROM "
        "given)) "
        "  AND (SELECT j.accepted FROM @.triple_judgement_store j WHERE j.model = $1 AND j.triple_key = p.triple_key"
        "       ORDER BY j.id DESC LIMIT 1) IS NULL) "
        "INSERT INTO @.verdict_store SELECT $1, * FROM given ON CONFLICT (model, doc_key) DO UPDATE "
        "SET (entity, label, verdict, probability, best_match, similarity, match_label, proposed_at) = "
        "(excluded.entity, excluded.label, excluded.verdict, excluded.probability, excluded.best_match, "
        "excluded.similarity,"
        " excluded.match_label, excluded.proposed_at)",
        KGP_VALUES(kgp_cstring_value(proposing->open.name.name)));
    for (uint32_t i = first; i < first + count; i++) {
        if (proposing->is_repeat[i])
            continue;
        KgpVerdict verdict = cases[i - first].verdict;
        Outcome outcome = proposing->decided[i];
        KgpValue entity = outcome == IS_NEW ? kgp_text_value(kgp_strings_at(&documents->entities, i))
                                            : kgp_entity_value(proposing->open.model, verdict.match);
        proposing->outcomes[outcome]++;
        kgp_insert(&rows,
                   KGP_VALUES(kgp_text_value(kgp_strings_at(&documents->ids, i)), entity,
                              kgp_optional_text_value(kgp_strings_at(&documents->labels, i)),
                              kgp_cstring_value(words[outcome]), KGP_VERDICT_VALUES(proposing->open.model, verdict)));
    }
    kgp_insert_end(&rows);
}

static void store_triples(Proposing *proposing, KgpInserter *rows, uint32_t document, const KgpCase *item)
{
    const KgpModel *model = proposing->open.model;
    const KgpDocuments *documents = &proposing->documents;
    KgpProposer proposer = {kgp_strings_at(&documents->ids, document), subject_key(proposing, document, item),
                            item->completes ? kgp_model_label(model, item->subject)
                                            : kgp_strings_at(&documents->labels, document),
                            confidence(item)};
    kgp_add_proposals(rows, model, proposer, item->facts);
    proposing->triples += (int64)item->facts.count;
}

static void finish(void *argument, uint32_t first, const KgpCase *cases, uint32_t count)
{
    Proposing *proposing = argument;
    store_verdicts(proposing, first, cases, count);
    KgpInserter rows = kgp_begin_proposals(&proposing->open, "kgpredict._key");
    for (uint32_t i = 0; i < count; i++)
        store_triples(proposing, &rows, first + i, &cases[i]);
    kgp_insert_end(&rows);
}

KGP_FUNCTION(kgp_propose)
{
    double started = kgp_seconds();
    KgpName name = kgp_name_argument(fcinfo, 0, "model");
    kgp_require_argument(fcinfo, 1, "documents");
    KgpPool *pool = kgp_call_pool();
    Proposing proposing = {.request.filter = KGP_ALL_ROLES};
    KgpOptions options = kgp_options(kgp_argument(fcinfo, 2, JSONBOID));
    proposing.request.k = kgp_option_integer(&options, "k", 10, 0, 100000);
    proposing.request.min_probability = (float)kgp_option_real(&options, "min_probability", -1, 0, 1);
    proposing.threshold = (float)kgp_option_real(&options, "novelty_threshold", KGP_EVEN_ODDS, 0, 1);
    int threads = kgp_option_threads(&options);
    kgp_options_finish(&options);
    proposing.open = kgp_open_locked_model(name, KGP_PROPOSAL_TABLE, KGP_PREDICTOR | KGP_COMPLETER | KGP_NOVELTY);
    if (proposing.request.min_probability > 0)
        kgp_require_predictor(&proposing.open, "min_probability");

    kgp_progress_begin("propose", false);
    proposing.documents = kgp_read_documents(pool, kgp_text_argument(fcinfo, 1));
    find_repeats(pool, &proposing);
    proposing.decided = KGP_NEW(pool, Outcome, proposing.documents.count);
    proposing.rejections = kgp_all_rejections(pool, &proposing.open);
    kgp_predict_documents(pool, &proposing.open, &proposing.documents,
                          (KgpBatchWork){prepare, finish, &proposing, threads, true, ask_for_triples});
    kgp_progress_end();
    const int64 *outcomes = proposing.outcomes;
    return kgp_result_row(
        fcinfo, KGP_VALUES(kgp_bigint_value(outcomes[IS_NEW] + outcomes[IS_KNOWN] + outcomes[TOO_LITTLE_TEXT]),
                           kgp_bigint_value(outcomes[IS_NEW]), kgp_bigint_value(outcomes[IS_KNOWN]),
                           kgp_bigint_value(outcomes[TOO_LITTLE_TEXT]), kgp_bigint_value(proposing.triples),
                           kgp_real_value(kgp_seconds() - started)));
}
