/* A source is read in a read-only subtransaction, so its rows wait in a spool, on disk if need be, until it ends. */
#include "pg/base/server.h"

#include "executor/tuptable.h"
#include "port/pg_crc32c.h"
#include "utils/tuplestore.h"

#include "core/base/sort.h"
#include "pg/base/source.h"
#include "pg/review/intake.h"

/* The features of a text take about this much for each of its bytes, so a hopeless source is refused as it is read. */
#define MIN_MEMORY_PER_BYTE 1.0
#define ROWS_PER_LOOKUP 20 /* reading so many takes as long as looking up one */

typedef struct Spool {
    Tuplestorestate *rows;
    TupleDesc columns;
} Spool;

typedef struct Intake {
    const KgpSession *session;
    KgpPool *pool;
    Spool spool;
    KgpDictionary known, fresh; /* the keys of all documents, and of the new ones */
    KgpKeys hashes;             /* of the known ones' texts */
    KgpIds lengths;             /* of the new ones, in characters */
    double bytes;
    bool knows_all; /* of the stored documents */
    int lookups;
    uint64 kept, strays; /* rows of the source in hand: spooled, and of no known document */
} Intake;

static void spool_begin(Intake *intake, const Oid *types, int count)
{
    intake->spool = (Spool){tuplestore_begin_heap(false, false, maintenance_work_mem), CreateTemplateTupleDesc(count)};
    for (int i = 0; i < count; i++)
        TupleDescInitEntry(intake->spool.columns, (AttrNumber)(i + 1), NULL, types[i], -1, 0);
    intake->kept = intake->strays = 0;
}

static void spool_add(Intake *intake, KgpValues row)
{
    Datum datums[KGP_MAX_COLUMNS];
    bool nulls[KGP_MAX_COLUMNS];
    if (++intake->kept > PG_INT32_MAX - (uint64)intake->session->documents)
        kgp_fail(KGP_LIMIT, "A source has more than %d rows.", PG_INT32_MAX);
    for (int i = 0; i < row.count; i++) {
        datums[i] = row.items[i].datum;
        nulls[i] = row.items[i].is_null;
    }
    tuplestore_putvalues(intake->spool.rows, intake->spool.columns, datums, nulls);
}

static void spool_insert(Intake *intake, const char *sql)
{
    TupleDesc columns = intake->spool.columns;
    TupleTableSlot *slot = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
    MemoryContext caller = CurrentMemoryContext;
    KgpInserter inserter = kgp_insert_begin(intake->session->name.workspace, sql, KGP_VALUES(intake->session->id));
    for (;;) {
        MemoryContextSwitchTo(caller); /* the slot outlives a batch */
        bool found = tuplestore_gettupleslot(intake->spool.rows, true, false, slot);
        MemoryContextSwitchTo(inserter.batch);
        if (!found)
            break;
        slot_getallattrs(slot);
        KgpValue row[KGP_MAX_COLUMNS];
        for (int i = 0; i < columns->natts; i++)
            row[i] = (KgpValue){TupleDescAttr(columns, i)->atttypid, slot->tts_values[i], slot->tts_isnull[i]};
        kgp_insert(&inserter, (KgpValues){row, columns->natts});
    }
    kgp_insert_end(&inserter);
    ExecDropSingleTupleTableSlot(slot);
    tuplestore_end(intake->spool.rows);
}

/* Whether the key is new. */
static bool note_document(Intake *intake, KgpText key, KgpText body)
{
    uint32_t number = kgp_dictionary_add(&intake->known, key);
    pg_crc32c checksum;
    INIT_CRC32C(checksum);
    COMP_CRC32C(checksum, body.bytes, body.length);
    uint64_t hash = kgp_pair((uint32_t)body.length, checksum);
    if (number == intake->hashes.count) {
        KGP_PUSH(intake->pool, intake->hashes, hash);
        intake->bytes += (double)body.length;
        return true;
    }
    if (intake->hashes.items[number] != hash)
        ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
                errmsg("two documents have the doc_id \"%s\"", kgp_shown(key)), errdetail("Their texts differ."),
                errhint("Give each its own doc_id, or join the parts with string_agg(body, E'\\n')."));
    return false;
}

static void note_stored(void *context, const KgpValue *row)
{
    note_document(context, kgp_value_text(row[0]), kgp_value_text(row[1]));
}

static void note_all_stored(Intake *intake)
{
    kgp_query(kgp_session_query(intake->session, "SELECT doc_id, body FROM @.review_documents WHERE session_id = $1",
                                KGP_NO_VALUES, "tT"),
              note_stored, intake);
    intake->knows_all = true;
}

/* Looking up until that has cost as much as reading all is never more than twice as slow as the better of the two. */
static void look_up_stored(Intake *intake, KgpText key)
{
    if (++intake->lookups > intake->session->documents / ROWS_PER_LOOKUP)
        note_all_stored(intake);
    else
        kgp_query(kgp_session_query(intake->session, "SELECT * FROM " KGP_DOCUMENT_BY_KEY("$2") " d",
                                    KGP_VALUES(kgp_text_value(key)), "tT"),
                  note_stored, intake);
}

static int64 position_of(const Intake *intake, uint32_t fresh)
{
    return (int64)intake->session->documents + fresh;
}

static void read_document(void *context, const KgpText *row)
{
    Intake *intake = context;
    KgpText key = row[0], body = row[1];
    kgp_check_key(key, "doc_id");
    kgp_check_text_size(body);
    if (!intake->knows_all)
        look_up_stored(intake, key);
    if (!note_document(intake, key, body))
        return;
    uint32_t number = kgp_dictionary_add(&intake->fresh, key);
    if (intake->session->of_pairs)
        KGP_PUSH(intake->pool, intake->lengths, (uint32_t)kgp_count_characters(body));
    else if (intake->session->recipe.strategy == KGP_AUTO && !intake->session->recipe.without)
        kgp_pool_expect(intake->pool, intake->bytes * MIN_MEMORY_PER_BYTE);
    spool_add(intake,
              KGP_VALUES(kgp_int_value(position_of(intake, number)), kgp_text_value(key), kgp_text_value(body)));
}

static void take_documents(Intake *intake, KgpText source)
{
    static const KgpColumn columns[] = {{"doc_id", KGP_REQUIRED}, {"body", KGP_NULLABLE}, {0}};
    static const Oid types[] = {INT4OID, TEXTOID, TEXTOID};
    spool_begin(intake, types, lengthof(types));
    kgp_read_source((KgpSource){"documents", source, columns, read_document, intake});
    spool_insert(intake, "INSERT INTO @.review_documents SELECT $1, unnest($2), unnest($3), unnest($4)");
}

enum { DOC_ID, START, END, ENTITY, ENTITY_TYPE, HEAD_START = ENTITY, LEMMA, POS, DEP };

/* Fills the first four values of a row that starts with doc_id, start_char and end_char. False passes it over. */
static bool locate(Intake *intake, const KgpText *row, const char *what, KgpValue *values)
{
    uint32_t document = kgp_dictionary_find(&intake->fresh, row[DOC_ID]);
    if (document == KGP_NONE) {
        intake->strays += kgp_dictionary_find(&intake->known, row[DOC_ID]) == KGP_NONE;
        return false;
    }
    long long start = kgp_source_integer(row[START], "start_char"), end = kgp_source_integer(row[END], "end_char");
    if (start < 0 || end <= start || end > intake->lengths.items[document])
        ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
                errmsg("a %s does not fit in document \"%s\"", what, kgp_shown(row[DOC_ID])),
                errdetail("It runs from %lld to %lld, and the text has %u characters.", start, end,
                          intake->lengths.items[document]),
                errhint("Offsets count characters, not bytes. They start at 0, and the end is exclusive."));
    values[0] = kgp_int_value(position_of(intake, document));
    values[1] = kgp_int_value((int64)intake->kept);
    values[2] = kgp_int_value(start);
    values[3] = kgp_int_value(end);
    return true;
}

static void read_mention(void *context, const KgpText *row)
{
    KgpValue values[6];
    if (!locate(context, row, "mention", values))
        return;
    kgp_check_key(row[ENTITY], "entity");
    kgp_check_key(row[ENTITY_TYPE], "entity_type");
    values[4] = kgp_text_value(row[ENTITY]);
    values[5] = kgp_text_value(row[ENTITY_TYPE]);
    spool_add(context, (KgpValues){values, lengthof(values)});
}

static void read_token(void *context, const KgpText *row)
{
    KgpValue values[8];
    if (!locate(context, row, "token", values))
        return;
    /* Parsers mark a root with -1, with NULL, or with the token's own start. */
    int64 parent = row[HEAD_START].length ? kgp_source_integer(row[HEAD_START], "head_start_char") : -1;
    values[4] = parent < 0 ? kgp_null_value(INT4OID) : kgp_int_value(Min(parent, PG_INT32_MAX));
    for (int i = LEMMA; i <= DEP; i++)
        values[i + 1] = kgp_text_value(row[i]);
    spool_add(context, (KgpValues){values, lengthof(values)});
}

static void take_spans(Intake *intake, KgpSource source, const char *sql)
{
    kgp_read_source(source);
    if (intake->strays && !intake->kept)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("no row of source \"%s\" belongs to one of the documents", source.argument),
                errhint("doc_id is compared as text, exactly, so 7 is not 007 or 7.0."));
    if (intake->strays)
        ereport(NOTICE, errmsg("rows of source \"%s\" left out, since their doc_id is not among the documents: %llu",
                               source.argument, (unsigned long long)intake->strays));
    spool_insert(intake, sql);
}

static void take_mentions(Intake *intake, KgpText source)
{
    static const KgpColumn columns[] = {{"doc_id", KGP_REQUIRED},      {"start_char", KGP_REQUIRED},
                                        {"end_char", KGP_REQUIRED},    {"entity", KGP_REQUIRED},
                                        {"entity_type", KGP_OPTIONAL}, {0}};
    static const Oid types[] = {INT4OID, INT4OID, INT4OID, INT4OID, TEXTOID, TEXTOID};
    spool_begin(intake, types, lengthof(types));
    take_spans(intake, (KgpSource){"mentions", source, columns, read_mention, intake},
               "INSERT INTO @.review_mentions "
               "SELECT $1, unnest($2), unnest($3), unnest($4), unnest($5), unnest($6), unnest($7)");
}

static void take_tokens(Intake *intake, KgpText source)
{
    static const KgpColumn columns[] = {{"doc_id", KGP_REQUIRED},   {"start_char", KGP_REQUIRED},
                                        {"end_char", KGP_REQUIRED}, {"head_start_char", KGP_OPTIONAL},
                                        {"lemma", KGP_OPTIONAL},    {"pos", KGP_OPTIONAL},
                                        {"dep", KGP_OPTIONAL},      {0}};
    static const Oid types[] = {INT4OID, INT4OID, INT4OID, INT4OID, INT4OID, TEXTOID, TEXTOID, TEXTOID};
    spool_begin(intake, types, lengthof(types));
    take_spans(intake, (KgpSource){"tokens", source, columns, read_token, intake},
               "INSERT INTO @.review_tokens SELECT $1, unnest($2), unnest($3), unnest($4), unnest($5), unnest($6), "
               "unnest($7), unnest($8), unnest($9)");
}

KgpDictionary kgp_take_in(const KgpSession *session, KgpIntakeSources sources, KgpPool *pool)
{
    KgpPool *scratch = kgp_pool_create(pool);
    Intake intake = {session, scratch, .known = kgp_dictionary(scratch), .fresh = kgp_dictionary(pool)};
    intake.knows_all = session->documents == 0;
    if (session->of_pairs && !intake.knows_all) /* to tell which mentions are strays */
        note_all_stored(&intake);
    take_documents(&intake, sources.documents);
    if (session->of_pairs && intake.kept > 0) {
        take_mentions(&intake, sources.mentions);
        take_tokens(&intake, sources.tokens);
    }
    kgp_pool_destroy(scratch);
    return intake.fresh;
}
