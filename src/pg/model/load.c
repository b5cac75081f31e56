/*
 * The cache holds one copy of a trained model, which follows its updates. Say it is at revision 4:
 *
 *     the row says revision 6, and update 5 was made from our version    read updates 5 and 6, and apply them
 *     anything else, such as a rollback or a new lesson                  load it again
 *
 * A copy that a running call still uses is left as it is, and another is loaded beside it.
 */
#include "pg/base/server.h"

#include "access/xact.h"
#include "utils/datum.h"
#include "utils/snapmgr.h"

#include "core/embed/loss_matrix.h"
#include "core/embed/sieve.h"
#include "core/model/change.h"
#include "core/model/judging.h"
#include "pg/base/cache.h"
#include "pg/base/host.h"
#include "pg/base/query.h"
#include "pg/base/stemmer.h"
#include "pg/model/load.h"
#include "pg/model/rows.h"
#include "pg/model/settings.h"

#define ROWS_PER_LOOKUP 100 /* loading so many takes as long as looking up one triple */

enum { SECTIONS = __builtin_ctz(KGP_SECTIONS_END) };

typedef struct KgpLoaded {
    KgpCached *cached;
    int readers;
    KgpModel model; /* in a child pool; without one, nothing is loaded */
    const char *method, *language;
    pg_uuid_t version, trained_part;
    KgpValue parts;
    int32 revision;
    uint32_t entities, relations, documents;
    uint64 triples;
    uint32_t lookups;
    unsigned current;        /* the sections that are at that revision */
    int32 reached[SECTIONS]; /* each one's revision, or -1 */
} Loaded;

/* Everything that decides which rows a query sees, and whether the caller may see them. */
typedef struct Viewpoint {
    Oid user;
    LocalTransactionId transaction;
    SubTransactionId subtransaction;
    TimestampTz statement;
    TransactionId xmin, xmax;
    uint32 running;
    CommandId command;
} Viewpoint;

typedef struct Found {
    Oid table;
    pg_uuid_t version, trained_part;
} Found;

/* The last answer, which spares a query for each row when a function is called over a table. */
static struct {
    Viewpoint viewpoint;
    char name[512];
    Found found;
} last_found;

static bool is_last_found(const Viewpoint *now, const char *name)
{
    const Viewpoint *then = &last_found.viewpoint;
    return now->user == then->user && now->transaction == then->transaction &&
           now->subtransaction == then->subtransaction && now->statement == then->statement &&
           now->xmin == then->xmin && now->xmax == then->xmax && now->running == then->running &&
           now->command == then->command && strcmp(name, last_found.name) == 0;
}

static Found find_version(KgpName name)
{
    Snapshot snapshot = GetActiveSnapshot();
    Viewpoint viewpoint = {GetUserId(),
                           KGP_LOCAL_TRANSACTION_ID,
                           GetCurrentSubTransactionId(),
                           GetCurrentStatementStartTimestamp(),
                           snapshot->xmin,
                           snapshot->xmax,
                           snapshot->xcnt + snapshot->subxcnt,
                           snapshot->curcid};
    const char *full_name = kgp_full_name(name);
    if (!is_last_found(&viewpoint, full_name)) {
        Oid table = kgp_workspace_table(name.workspace, KGP_MODEL_TABLE);
        KgpValue row[2];
        /* The second branch returns nothing. It has the server check the privileges that cached parts were read by. */
        KgpQuery query = {
            name.workspace,
            "SELECT version, parts[1] FROM @.model_store WHERE name = $1 UNION ALL "
            "SELECT NULL, NULL FROM @.entity_store e, @.relation_store r, @.document_store d, @.array_store a "
            "WHERE false AND (e, r, d, a) IS NULL",
            KGP_VALUES(kgp_cstring_value(name.name)), "uu"};
        if (!OidIsValid(table) || !kgp_query_row(query, row))
            kgp_report_missing(name, KGP_MODEL_TABLE);
        last_found.viewpoint = viewpoint;
        last_found.found = (Found){table, *DatumGetUUIDP(row[0].datum), *DatumGetUUIDP(row[1].datum)};
        strlcpy(last_found.name, full_name, sizeof last_found.name);
    }
    return last_found.found;
}

static const char *keep_string(KgpPool *pool, const char *string)
{
    return string ? kgp_duplicate(pool, string, strlen(string) + 1, 1) : NULL;
}

static bool is_version(const Loaded *loaded, const pg_uuid_t *version)
{
    return loaded->model.pool && memcmp(&loaded->version, version, sizeof *version) == 0;
}

static bool leads_on(const char *workspace, const Loaded *loaded, KgpValue parts, int32 revision)
{
    KgpValue previous;
    return loaded->model.pool && revision > loaded->revision &&
           datumIsEqual(parts.datum, loaded->parts.datum, false, -1) &&
           kgp_query_row((KgpQuery){workspace,
                                    "SELECT previous FROM @.update_store WHERE part = $1[1] AND revision = $2",
                                    KGP_VALUES(loaded->parts, kgp_int_value(loaded->revision + 1)), "u"},
                         &previous) &&
           is_version(loaded, DatumGetUUIDP(previous.datum));
}

static void start_afresh(Loaded *loaded, const char *method, KgpValue options, KgpValue parts)
{
    if (loaded->model.pool)
        kgp_pool_destroy(loaded->model.pool);
    KgpPool *pool = kgp_pool_create(loaded->cached->pool);
    const void *array = DatumGetPointer(parts.datum);
    loaded->parts = kgp_value(UUIDARRAYOID, PointerGetDatum(kgp_duplicate(pool, array, VARSIZE(array), 1)));
    loaded->method = keep_string(pool, method);
    loaded->model = kgp_new_model(pool, method, loaded->documents > 0);
    KgpOptions given = kgp_options(options);
    loaded->language = keep_string(pool, kgp_read_settings(&given, &loaded->model));
    memset(loaded->reached, 0xFF, sizeof loaded->reached);
}

void kgp_read_version(const char *workspace, KgpKeeper keeper, KgpValue row[KGP_VERSION_COLUMNS])
{
    const char *sql =
        psprintf("SELECT method, options, parts::uuid[], version, revision, entities, relations, documents,"
                 " triples FROM @.%s WHERE name = $1",
                 keeper.table);
    kgp_require(kgp_query_row((KgpQuery){workspace, sql, KGP_VALUES(kgp_cstring_value(keeper.name)), "tjxuiiiil"}, row),
                "models");
}

static void load_header(KgpName name, KgpKeeper keeper, Loaded *loaded)
{
    enum { METHOD, OPTIONS, PARTS, VERSION, REVISION, ENTITIES, RELATIONS, DOCUMENTS, TRIPLES };
    KgpValue row[KGP_VERSION_COLUMNS];
    kgp_read_version(name.workspace, keeper, row);
    const int32 revision = DatumGetInt32(row[REVISION].datum);
    loaded->entities = DatumGetInt32(row[ENTITIES].datum);
    loaded->relations = DatumGetInt32(row[RELATIONS].datum);
    loaded->documents = DatumGetInt32(row[DOCUMENTS].datum);
    loaded->triples = DatumGetInt64(row[TRIPLES].datum);
    kgp_require(loaded->entities - 1 < KGP_MAX_ENTITIES && loaded->relations - 1 < KGP_MAX_RELATIONS &&
                    loaded->documents <= KGP_MAX_STRINGS && revision >= 0 && revision < PG_INT32_MAX,
                "counts");
    if (!leads_on(name.workspace, loaded, row[PARTS], revision))
        start_afresh(loaded, TextDatumGetCString(row[METHOD].datum), row[OPTIONS], row[PARTS]);
    loaded->version = *DatumGetUUIDP(row[VERSION].datum);
    loaded->revision = revision;
    loaded->current = 0;
}

static void load_arrays(KgpPartStore store, KgpModel *model, KgpSection section)
{
    KgpPartStore first = {store.workspace, store.parts, .revision = 0, .after = -1}, later = store;
    later.after = Max(store.after, 0);
    const KgpArchive trained = kgp_loading_archive(&first, model->pool),
                     changes = kgp_loading_archive(&later, kgp_pool_create(model->pool));
    if (store.after < 0)
        kgp_load_model(&trained, store.revision > 0 ? &changes : NULL, model, section);
    else
        kgp_load_change(&changes, model, section);
    kgp_pool_destroy(changes.pool);
}

static void mark_current(Loaded *loaded, unsigned sections)
{
    for (int bit = 0; bit < SECTIONS; bit++)
        if (sections >> bit & 1)
            loaded->reached[bit] = loaded->revision;
    loaded->current |= sections;
}

/* In the order of their bits, since each may build on those before it. */
static void load_sections(const char *workspace, Loaded *loaded, unsigned sections)
{
    KgpModel *model = &loaded->model;
    for (int bit = 0; bit < SECTIONS; bit++) {
        const KgpSection section = sections & 1U << bit;
        const KgpPartStore store = {workspace, loaded->parts, loaded->revision, loaded->reached[bit]};
        if (section == KGP_VECTORS)
            kgp_load_space(&store, model, loaded->entities, loaded->relations);
        else if (section == KGP_DOCUMENTS)
            kgp_load_documents(&store, model, loaded->documents);
        else if (section)
            load_arrays(store, model, section);
    }
    kgp_require(!(sections & KGP_GRAPH) || model->inputs.triples.count == loaded->triples, "triples");
    mark_current(loaded, sections);
}

static void stop_reading(void *loaded)
{
    ((Loaded *)loaded)->readers--;
}

static Loaded *open_version(KgpName name, KgpKeeper keeper, const char *cache_name, Found found, bool will_change)
{
    Loaded *loaded;
    for (;; loaded->cached->changing = true) { /* which hides that entry, and drops it when its readers are done */
        KgpCached *cached = kgp_cache_get(found.table, cache_name, &found.trained_part);
        loaded = cached->value = cached->value ? cached->value : KGP_NEW(cached->pool, Loaded, 1);
        loaded->cached = cached;
        if (loaded->readers == 0 || (!will_change && is_version(loaded, &found.version)))
            break;
    }
    loaded->trained_part = found.trained_part;
    kgp_at_call_end(stop_reading, loaded);
    loaded->readers++;
    if (!is_version(loaded, &found.version)) {
        loaded->cached->changing = true;
        load_header(name, keeper, loaded);
        loaded->cached->changing = false;
    }
    return loaded;
}

static Loaded *open_header(KgpName name, bool will_change)
{
    return open_version(name, (KgpKeeper){KGP_MODEL_TABLE, name.name}, name.name, find_version(name), will_change);
}

static void add_sections(const char *workspace, Loaded *loaded, unsigned sections)
{
    const bool has_predictor = loaded->model.has_predictor;
    if (sections & KGP_COMPLETER)
        sections |= has_predictor ? KGP_PREDICTOR : KGP_GRAPH;
    if (sections & KGP_CORPUS)
        sections |= has_predictor ? KGP_PREDICTOR : KGP_TEXT;
    if (sections & KGP_PREDICTOR)
        sections |= KGP_GRAPH | KGP_TEXT;
    sections &= ~(has_predictor ? KGP_CORPUS : KGP_PREDICTOR);
    unsigned missing = (sections | KGP_VECTORS) & ~loaded->current;
    if (missing) {
        loaded->cached->changing = true;
        load_sections(workspace, loaded, missing);
        loaded->cached->changing = false;
    }
}

static KgpOpenModel open_sections(KgpName name, Loaded *loaded, unsigned sections)
{
    bool needs_text = sections & ~(KGP_VECTORS | KGP_GRAPH | KGP_COMPLETER | KGP_PRODUCTS | KGP_FEW_ROWS);
    if (needs_text && !loaded->language)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("model \"%s\" cannot read text", kgp_full_name(name)),
                errdetail("It was trained on the graph alone, with method %s.", loaded->method),
                errhint("Train with documents, and the method auto, kade or starspace."));
    add_sections(name.workspace, loaded,
                 (sections & ((1U << SECTIONS) - 1)) | (sections & KGP_NOVELTY ? KGP_CLASSIFIERS : 0));
    if (sections & KGP_NOVELTY)
        add_sections(name.workspace, loaded, kgp_judging_sections(loaded->model.lessons.classifiers.detector.kind));
    /* A model without a predictor predicts from the loss matrix. */
    if (sections & KGP_FEW_ROWS)
        kgp_coarsen(loaded->model.space_pool, &loaded->model.space);
    else if (sections & (loaded->model.has_predictor ? KGP_PRODUCTS : KGP_PRODUCTS | KGP_PREDICTOR))
        kgp_tabulate_products(loaded->model.space_pool, &loaded->model.space);
    return (KgpOpenModel){name, &loaded->model, needs_text ? kgp_stemmer(loaded->language) : (KgpStemmer){NULL}};
}

KgpOpenModel kgp_open_model(KgpName name, unsigned sections)
{
    return open_sections(name, open_header(name, false), sections);
}

/* Looking up until that has cost as much as loading is never more than twice as slow as the better of the two. */
KgpOpenModel kgp_open_for_triple(KgpName name, KgpTripleKeys keys)
{
    Loaded *loaded = open_header(name, false);
    if (loaded->model.space.entities.values || loaded->lookups >= loaded->entities / ROWS_PER_LOOKUP)
        return open_sections(name, loaded, KGP_VECTORS);
    loaded->lookups++;
    KgpPool *pool = kgp_call_pool();
    KgpModel *few = KGP_NEW(pool, KgpModel, 1);
    *few = (KgpModel){pool, loaded->model.method, loaded->model.settings, kgp_inputs(pool)};
    KgpPartStore store = {name.workspace, kgp_value(UUIDOID, UUIDPGetDatum(&loaded->trained_part)), loaded->revision};
    kgp_load_triple(&store, few, keys);
    return (KgpOpenModel){name, few};
}

KgpOpenModel kgp_open_kept_model(KgpName name, KgpKeeper keeper, unsigned sections)
{
    Found found = find_version(name);
    KgpValue row[2];
    kgp_require(kgp_query_row((KgpQuery){name.workspace,
                                         psprintf("SELECT version, parts[1] FROM @.%s WHERE name = $1", keeper.table),
                                         KGP_VALUES(kgp_cstring_value(keeper.name)), "uu"},
                              row),
                "sessions");
    if (memcmp(&found.version, DatumGetUUIDP(row[0].datum), sizeof found.version) == 0)
        return kgp_open_model(name, sections);
    /* Cached under its version, so that it does not push out the current one. */
    found = (Found){kgp_workspace_table(name.workspace, keeper.table), *DatumGetUUIDP(row[0].datum),
                    *DatumGetUUIDP(row[1].datum)};
    const char *version = DatumGetCString(DirectFunctionCall1(uuid_out, row[0].datum));
    return open_sections(name, open_version(name, keeper, version, found, false), sections);
}

void kgp_push_latest_snapshot(void)
{
    CommandCounterIncrement();
    PushActiveSnapshot(GetTransactionSnapshot());
}

KgpOpenModel kgp_open_locked_model(KgpName name, const char *table, unsigned sections)
{
    Oid locked = kgp_workspace_table(name.workspace, table);
    if (OidIsValid(locked))
        kgp_lock_name(name, locked);
    kgp_push_latest_snapshot();
    KgpOpenModel open = kgp_open_model(name, sections);
    PopActiveSnapshot();
    return open;
}

KgpDraft kgp_open_draft(KgpName name)
{
    kgp_push_latest_snapshot();
    Loaded *loaded = open_header(name, true);
    KgpOpenModel open = open_sections(name, loaded, kgp_stored_sections(&loaded->model));
    PopActiveSnapshot();
    loaded->cached->changing = true;
    return (KgpDraft){&loaded->model,       open.stemmer,      loaded->trained_part,
                      loaded->revision + 1, loaded->documents, loaded};
}

void kgp_keep_draft(const KgpDraft *draft, const pg_uuid_t *version, uint32_t documents)
{
    Loaded *loaded = draft->loaded;
    if (version) {
        loaded->version = *version;
        loaded->revision = draft->revision;
        loaded->entities = kgp_model_entities(&loaded->model);
        loaded->relations = kgp_model_relations(&loaded->model);
        loaded->documents = documents;
        loaded->triples = loaded->model.inputs.triples.count;
        loaded->current = 0;
        mark_current(loaded, KGP_VECTORS | kgp_stored_sections(&loaded->model));
    }
    loaded->cached->changing = false;
}
