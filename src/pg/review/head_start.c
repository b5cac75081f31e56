#include "pg/base/server.h"

#include "core/recall/pair_items.h"
#include "pg/model/load.h"
#include "pg/review/head_start.h"

static uint32_t find_relation(const KgpSession *session, const KgpOpenModel *open)
{
    KgpText name =
        session->model_relation ? kgp_value_text(kgp_cstring_value(session->model_relation)) : session->topic;
    uint32_t relation = kgp_dictionary_find(&open->model->inputs.relations, name);
    if (relation == KGP_NONE)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
                errmsg("model \"%s\" has no relation \"%s\"", kgp_full_name(open->name), kgp_shown(name)),
                errhint("If the model has another name for it, give that to trr_start as the option model_relation. "
                        "The view %s.relation_stats lists them.",
                        quote_identifier(open->name.workspace)));
    return relation;
}

void kgp_check_head_start(const KgpSession *session, KgpName model)
{
    KgpOpenModel open = kgp_open_model(model, KGP_GRAPH);
    find_relation(session, &open);
}

typedef struct Mentioned {
    const KgpModel *model;
    bool *entities;
} Mentioned;

static void mark_entity(void *context, const KgpValue *row)
{
    const Mentioned *mentioned = context;
    uint32_t entity = kgp_dictionary_find(&mentioned->model->inputs.entities, kgp_value_text(row[0]));
    if (entity != KGP_NONE)
        mentioned->entities[entity] = true;
}

void kgp_copy_head_start(const KgpSession *session, KgpName model, KgpPool *pool)
{
    const KgpOpenModel open = kgp_open_model(model, KGP_GRAPH);
    const KgpInputs *inputs = &open.model->inputs;
    const uint32_t reviewed = find_relation(session, &open);
    Mentioned mentioned = {open.model, KGP_NEW(pool, bool, kgp_model_entities(open.model))};
    kgp_query(
        kgp_session_query(session, "SELECT entity FROM @.review_mentions WHERE session_id = $1", KGP_NO_VALUES, "t"),
        mark_entity, &mentioned);

    kgp_session_execute(session, "DELETE FROM @.review_triples WHERE session_id = $1", KGP_NO_VALUES);
    KgpInserter rows =
        kgp_insert_begin(session->name.workspace,
                         "INSERT INTO @.review_triples SELECT $1, unnest($2), unnest($3), unnest($4), unnest($5)",
                         KGP_VALUES(session->id));
    int64 copied = 0;
    for (size_t i = 0; i < inputs->triples.count; kgp_poll_at(i++)) {
        KgpTriple triple = inputs->triples.items[i];
        if (!mentioned.entities[triple.head] && !mentioned.entities[triple.tail])
            continue;
        KgpText relation =
            triple.relation == reviewed ? (KgpText){0} : kgp_dictionary_key(&inputs->relations, triple.relation);
        kgp_insert(&rows,
                   KGP_VALUES(kgp_int_value(copied), kgp_text_value(kgp_dictionary_key(&inputs->entities, triple.head)),
                              kgp_text_value(relation),
                              kgp_text_value(kgp_dictionary_key(&inputs->entities, triple.tail))));
        copied++;
    }
    kgp_insert_end(&rows);
    if (copied == 0)
        ereport(WARNING, errmsg("model \"%s\" has no triple about any entity of the mentions", kgp_full_name(model)),
                errdetail("The review gets no head start."),
                errhint("The mentions' entity column must hold the model's keys, which are compared exactly."));
}

static void read_triple(void *background, const KgpValue *row)
{
    kgp_background_add(background, kgp_value_text(row[0]), kgp_value_text(row[1]), kgp_value_text(row[2]));
}

KgpBackground *kgp_load_background(const KgpSession *session, KgpPool *pool)
{
    const char *sql = "SELECT head, relation, tail FROM @.review_triples WHERE session_id = $1 ORDER BY number";
    KgpBackground *background = kgp_background(pool);
    kgp_query_without("enable_sort", kgp_session_query(session, sql, KGP_NO_VALUES, "tTt"), read_triple, background);
    if (background->triples.count == 0)
        return NULL;
    kgp_background_finish(background);
    return background;
}

typedef struct Known {
    KgpDictionary keys;
    KgpBytes buffer;
} Known;

static void read_pair(void *context, const KgpValue *row)
{
    Known *known = context;
    known->buffer.count = 0;
    kgp_write_pair_key(known->keys.strings.pool, &known->buffer, kgp_value_text(row[0]), kgp_value_text(row[1]));
    kgp_dictionary_add(&known->keys, (KgpText){known->buffer.items, known->buffer.count});
}

KgpDictionary kgp_load_known_pairs(const KgpSession *session, KgpPool *pool)
{
    const char *sql = "SELECT head, tail FROM @.review_triples WHERE session_id = $1 AND relation IS NULL";
    Known known = {kgp_dictionary(pool)};
    if (session->of_pairs)
        kgp_query(kgp_session_query(session, sql, KGP_NO_VALUES, "tt"), read_pair, &known);
    return known.keys;
}
