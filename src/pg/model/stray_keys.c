#include "pg/base/server.h"

#include <utf8proc.h>

#include "pg/base/value.h"
#include "pg/model/stray_keys.h"

#define EXAMPLES 3
#define MAX_FOLDED 512 /* characters; a longer key is only compared exactly */

typedef struct Findings {
    uint32_t count;
    StringInfoData examples;
} Findings;

/* A space of any width, a control character, or an invisible one such as a byte order mark. */
static bool is_blank(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF;
}

/* Reads the character at *at, and steps over it. */
static int32_t next_character(KgpText text, size_t *at)
{
    int32_t character;
    ssize_t width = utf8proc_iterate((const uint8_t *)text.bytes + *at, (ssize_t)(text.length - *at), &character);
    *at += Max(width, 1);
    return width > 0 ? character : '?';
}

static bool is_padded(KgpText key)
{
    if (key.length == 0)
        return false;
    size_t first = 0, last = key.length - 1;
    while (last > 0 && (key.bytes[last] & 0xC0) == 0x80)
        last--;
    return is_blank(next_character(key, &first)) || is_blank(next_character(key, &last));
}

/* The key without its blanks and its case, as bytes of the buffer. */
static KgpText fold(KgpText key, int32_t buffer[MAX_FOLDED])
{
    ssize_t count = utf8proc_decompose((const uint8_t *)key.bytes, (ssize_t)key.length, buffer, MAX_FOLDED,
                                       UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    if (count < 0 || count > MAX_FOLDED)
        return key;
    size_t kept = 0;
    for (ssize_t i = 0; i < count; i++)
        if (!is_blank(buffer[i]))
            buffer[kept++] = buffer[i];
    return (KgpText){(const char *)buffer, kept * sizeof *buffer};
}

/* In quotes, with the characters that cannot be seen, and accents that stand apart from their letter, spelled out. */
static char *spelled(KgpText key)
{
    StringInfoData text;
    initStringInfo(&text);
    for (size_t at = 0, start = 0; at < key.length && text.len < MAX_FOLDED; start = at) {
        int32_t character = next_character(key, &at);
        bool is_accent = character >= 0x300 && character <= 0x36F;
        if (is_accent || (character != ' ' && is_blank(character)))
            appendStringInfo(&text, "\\u%04X", character);
        else
            appendBinaryStringInfo(&text, key.bytes + start, (int)(at - start));
    }
    return psprintf("\"%s\"", kgp_shown((KgpText){text.data, text.len}));
}

/* meant is missing where the key has no counterpart. */
static void note(Findings *findings, KgpText key, KgpText meant)
{
    if (findings->count == 0)
        initStringInfo(&findings->examples);
    if (findings->count++ >= EXAMPLES)
        return;
    appendStringInfo(&findings->examples, "%s%s", findings->count > 1 ? ", " : "", spelled(key));
    if (meant.bytes)
        appendStringInfo(&findings->examples, " for %s", spelled(meant));
}

/* With wanted, only the keys that it marks. */
static void find_padded(Findings *findings, const KgpDictionary *keys, const bool *wanted)
{
    for (uint32_t id = 0; id < kgp_dictionary_count(keys); id++) {
        if ((!wanted || wanted[id]) && is_padded(kgp_dictionary_key(keys, id)))
            note(findings, kgp_dictionary_key(keys, id), (KgpText){NULL, 0});
        kgp_poll_at(id);
    }
}

static void check_triples(const KgpInputs *inputs, const bool *in_graph, const bool *relations)
{
    Findings padded = {0};
    find_padded(&padded, &inputs->entities, in_graph);
    find_padded(&padded, &inputs->relations, relations);
    if (padded.count)
        ereport(
            WARNING, errmsg("source \"triples\" has keys that start or end with a space or an invisible character"),
            errdetail("Such keys: %u, as in %s.", padded.count, padded.examples.data),
            errhint("Keys are compared exactly. If that is not meant, trim them, or load the file with import_csv."));
}

/* For each of the strays, an entity of the graph whose key folds to the same, or KGP_NONE. */
static uint32_t *find_counterparts(KgpPool *pool, const KgpDictionary *entities, const bool *in_graph, KgpIds strays)
{
    int32_t buffer[MAX_FOLDED];
    KgpDictionary folded = kgp_dictionary(pool);
    uint32_t *result = KGP_NEW(pool, uint32_t, strays.count), *by_folded = KGP_NEW(pool, uint32_t, strays.count);
    for (size_t i = 0; i < strays.count; i++) {
        result[i] = kgp_dictionary_add(&folded, fold(kgp_dictionary_key(entities, strays.items[i]), buffer));
        by_folded[i] = KGP_NONE;
        CHECK_FOR_INTERRUPTS();
    }
    for (uint32_t entity = 0; strays.count && entity < kgp_dictionary_count(entities); entity++) {
        uint32_t id = kgp_dictionary_find(&folded, fold(kgp_dictionary_key(entities, entity), buffer));
        if (id != KGP_NONE && in_graph[entity])
            by_folded[id] = entity;
        CHECK_FOR_INTERRUPTS();
    }
    for (size_t i = 0; i < strays.count; i++)
        result[i] = by_folded[result[i]];
    return result;
}

static bool warn_of_near_misses(KgpPool *pool, const KgpDictionary *entities, const bool *in_graph, const char *source,
                                KgpIds strays)
{
    const uint32_t *counterparts = find_counterparts(pool, entities, in_graph, strays);
    Findings near = {0};
    for (size_t i = 0; i < strays.count; i++)
        if (counterparts[i] != KGP_NONE)
            note(&near, kgp_dictionary_key(entities, strays.items[i]), kgp_dictionary_key(entities, counterparts[i]));
    if (near.count)
        ereport(WARNING,
                errmsg("source \"%s\" has keys that differ from the graph's only in spaces or letter case", source),
                errdetail("Such keys: %u, as in %s.", near.count, near.examples.data),
                errhint("Keys are compared exactly, so these became entities without triples. "
                        "Make them agree, as with lower(trim(entity)), and train again."));
    return near.count > 0;
}

static void check_owners(KgpPool *pool, const KgpInputs *inputs, const bool *in_graph, const char *source,
                         KgpIds owners)
{
    const KgpDictionary *entities = &inputs->entities;
    bool *seen = KGP_NEW(pool, bool, kgp_dictionary_count(entities)), any_matches = false;
    KgpIds strays = {0};
    for (size_t i = 0; i < owners.count; i++) {
        uint32_t owner = owners.items[i];
        if (owner == KGP_NONE || seen[owner])
            continue;
        seen[owner] = true;
        any_matches |= in_graph[owner];
        if (!in_graph[owner])
            KGP_PUSH(pool, strays, owner);
    }
    if (!warn_of_near_misses(pool, entities, in_graph, source, strays) && strays.count && !any_matches)
        ereport(WARNING, errmsg("no entity of source \"%s\" has a triple", source),
                errdetail("Its keys are like %s, and the graph's are like %s.",
                          spelled(kgp_dictionary_key(entities, strays.items[0])),
                          spelled(kgp_dictionary_key(entities, inputs->triples.items[0].head))),
                errhint("Column \"entity\" must hold the keys that stand in \"head\" and \"tail\"."));
}

void kgp_warn_of_stray_keys(const KgpInputs *inputs)
{
    if (inputs->triples.count == 0)
        return;
    KgpPool *pool = kgp_pool_create(inputs->pool);
    bool *in_graph = KGP_NEW(pool, bool, kgp_dictionary_count(&inputs->entities));
    for (size_t i = 0; i < inputs->triples.count; i++) {
        in_graph[inputs->triples.items[i].head] = in_graph[inputs->triples.items[i].tail] = true;
        kgp_poll_at(i);
    }
    check_triples(inputs, in_graph, NULL);
    check_owners(pool, inputs, in_graph, "labels", inputs->labels.owners);
    check_owners(pool, inputs, in_graph, "documents", inputs->documents.owners);
    kgp_pool_destroy(pool);
}

void kgp_warn_of_new_strays(KgpPool *pool, const KgpModel *model, const KgpUpdate *update)
{
    const KgpExtent before = update->change.before;
    const uint32_t entities = kgp_model_entities(model), relations = kgp_model_relations(model);
    bool *in_graph = KGP_NEW(pool, bool, entities), *is_new = KGP_NEW(pool, bool, relations);
    KgpIds strays = {0};
    for (uint32_t entity = before.entities; entity < entities; entity++)
        if (!(in_graph[entity] = kgp_degree(&model->graph, entity) > 0))
            KGP_PUSH(pool, strays, entity);
    memset(is_new + before.relations, true, relations - before.relations);
    check_triples(&model->inputs, in_graph, is_new);
    for (uint32_t entity = 0; entity < before.entities; entity++)
        in_graph[entity] = kgp_degree(&model->graph, entity) > 0;
    warn_of_near_misses(pool, &model->inputs.entities, in_graph,
                        update->documents.owners.count ? "documents" : "labels", strays);
}
