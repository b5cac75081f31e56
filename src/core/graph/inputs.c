#include "core/graph/inputs.h"

KgpInputs kgp_inputs(KgpPool *pool)
{
    return (KgpInputs){pool,
                       kgp_dictionary(pool),
                       kgp_dictionary(pool),
                       .labels.texts.pool = pool,
                       .documents.texts.pool = pool,
                       .bodies.pool = pool,
                       .digests.pool = pool,
                       .lexicon = kgp_lexicon(pool),
                       .corpus = kgp_sparse(pool)};
}

static uint32_t add_key(KgpDictionary *keys, KgpText key, uint32_t limit, const char *what)
{
    uint32_t id = kgp_dictionary_add(keys, key);
    if (id >= limit)
        kgp_fail(KGP_LIMIT, "There are more than %u %s.", limit, what);
    return id;
}

uint32_t kgp_inputs_add_entity(KgpInputs *inputs, KgpText key)
{
    return key.bytes ? add_key(&inputs->entities, key, KGP_MAX_ENTITIES, "entities") : KGP_NONE;
}

uint32_t kgp_inputs_add_relation(KgpInputs *inputs, KgpText key)
{
    return add_key(&inputs->relations, key, KGP_MAX_RELATIONS, "relations");
}

void kgp_add_owned(KgpOwnedTexts *list, uint32_t owner, KgpText text)
{
    kgp_strings_add(&list->texts, text);
    KGP_PUSH(list->texts.pool, list->owners, owner);
}

void kgp_inputs_add_triple(KgpInputs *inputs, KgpText head, KgpText relation, KgpText tail)
{
    KgpTriple triple = {kgp_inputs_add_entity(inputs, head), kgp_inputs_add_relation(inputs, relation),
                        kgp_inputs_add_entity(inputs, tail)};
    kgp_triples_add(inputs->pool, &inputs->triples, triple);
}

void kgp_inputs_add_label(KgpInputs *inputs, KgpText entity, KgpText label)
{
    uint32_t owner = kgp_inputs_add_entity(inputs, entity);
    if (label.length)
        kgp_add_owned(&inputs->labels, owner, label);
}

void kgp_inputs_add_document(KgpInputs *inputs, KgpText entity, KgpText body, KgpText doc_id)
{
    uint32_t owner = kgp_inputs_add_entity(inputs, entity);
    if (!body.bytes)
        return;
    kgp_check_text_size(body);
    kgp_add_owned(&inputs->documents, owner, doc_id);
    kgp_strings_add(&inputs->bodies, body);
}

static int compare_owners(const void *owners, uint32_t a, uint32_t b)
{
    uint32_t x = ((const uint32_t *)owners)[a], y = ((const uint32_t *)owners)[b];
    return (x > y) - (x < y);
}

static int compare_documents(const void *context, uint32_t a, uint32_t b)
{
    const KgpInputs *inputs = context;
    const KgpStrings *ids = &inputs->documents.texts;
    int order = compare_owners(inputs->documents.owners.items, a, b);
    order = order ? order : kgp_text_compare(kgp_strings_at(ids, a), kgp_strings_at(ids, b));
    return order ? order : kgp_text_compare(kgp_strings_at(&inputs->bodies, a), kgp_strings_at(&inputs->bodies, b));
}

/* Returns each new position's old one. */
static uint32_t *reorder(KgpOwnedTexts *list, const uint32_t *entity_ids, KgpCompare compare, const void *context)
{
    KgpPool *pool = list->texts.pool;
    for (size_t i = 0; i < list->owners.count; i++)
        if (list->owners.items[i] != KGP_NONE)
            list->owners.items[i] = entity_ids[list->owners.items[i]];
    uint32_t *order = kgp_identity(pool, list->owners.count);
    kgp_sort_ids(pool, order, list->owners.count, compare, context);
    KgpOwnedTexts sorted = {.texts.pool = pool};
    for (size_t i = 0; i < list->owners.count; i++) {
        kgp_add_owned(&sorted, list->owners.items[order[i]], kgp_strings_at(&list->texts, order[i]));
        kgp_poll_at(i);
    }
    *list = sorted;
    return order;
}

const uint32_t *kgp_inputs_sort(KgpInputs *inputs)
{
    const uint32_t *entity_ids = kgp_dictionary_sort(&inputs->entities);
    const uint32_t *relation_ids = kgp_dictionary_sort(&inputs->relations);
    for (size_t i = 0; i < inputs->triples.count; i++) {
        KgpTriple *triple = &inputs->triples.items[i];
        *triple = (KgpTriple){entity_ids[triple->head], relation_ids[triple->relation], entity_ids[triple->tail]};
        kgp_poll_at(i);
    }
    kgp_triples_sort(inputs->pool, &inputs->triples, kgp_dictionary_count(&inputs->relations));
    reorder(&inputs->labels, entity_ids, compare_owners, inputs->labels.owners.items);
    return reorder(&inputs->documents, entity_ids, compare_documents, inputs);
}

bool kgp_note_document(KgpInputs *inputs, uint32_t owner, KgpText body)
{
    size_t before = inputs->digests.keys.count;
    return kgp_numbering_add(&inputs->digests, kgp_text_hash(body) + kgp_mix(owner)) == before;
}

void kgp_inputs_finish(KgpInputs *inputs, KgpStemmer stemmer)
{
    const uint32_t *order = kgp_inputs_sort(inputs);
    for (size_t i = 0; i < inputs->documents.owners.count; i++) {
        KgpText body = kgp_strings_at(&inputs->bodies, order[i]);
        kgp_note_document(inputs, inputs->documents.owners.items[i], body);
        kgp_lexicon_learn(&inputs->lexicon, stemmer, body, &inputs->corpus);
        kgp_poll();
    }
    kgp_free(inputs->bodies.bytes.items);
    kgp_free(inputs->bodies.ends.items);
    inputs->bodies = (KgpStrings){.pool = inputs->pool};
}

static void add_name(KgpInputs *inputs, KgpStemmer stemmer, uint32_t entity, KgpText name)
{
    kgp_lexicon_learn(&inputs->lexicon, stemmer, name, &inputs->names);
    KGP_PUSH(inputs->pool, inputs->name_owners, entity);
    kgp_poll();
}

void kgp_inputs_read_names(KgpInputs *inputs, KgpStemmer stemmer)
{
    inputs->names = kgp_sparse(inputs->pool);
    for (uint32_t entity = 0; entity < kgp_dictionary_count(&inputs->entities); entity++) {
        KgpRange labels = kgp_owned_by(&inputs->labels.owners, entity);
        if (labels.first == labels.end)
            add_name(inputs, stemmer, entity, kgp_dictionary_key(&inputs->entities, entity));
        for (uint32_t i = labels.first; i < labels.end; i++)
            add_name(inputs, stemmer, entity, kgp_strings_at(&inputs->labels.texts, i));
    }
}

bool kgp_tokens_are_known(const KgpInputs *inputs, const KgpIds *tokens)
{
    uint32_t highest = 0;
    for (size_t i = 0; i < tokens->count; i++)
        highest = KGP_MAX(highest, kgp_token_word(tokens->items[i]));
    return tokens->count == 0 || highest < kgp_dictionary_count(&inputs->lexicon.words);
}

static void archive_owned(const KgpArchive *archive, const char *name, const KgpInputs *inputs, KgpSparse *texts,
                          KgpIds *owners, bool allows_surplus)
{
    KGP_ARCHIVE_LIST(archive, name, "owners", *owners);
    for (uint32_t i = 0, before = 0; i < owners->count; before = owners->items[i++])
        kgp_require(owners->items[i] >= before && (owners->items[i] < kgp_dictionary_count(&inputs->entities) ||
                                                   (allows_surplus && owners->items[i] == KGP_NONE)),
                    name);
    kgp_archive_sparse(archive, name, texts, owners->count, KGP_NONE, false);
    kgp_require(kgp_tokens_are_known(inputs, &texts->ids), name);
}

void kgp_archive_corpus(const KgpArchive *archive, KgpInputs *inputs)
{
    archive_owned(archive, "documents", inputs, &inputs->corpus, &inputs->documents.owners, true);
}

void kgp_archive_texts(const KgpArchive *archive, KgpInputs *inputs)
{
    kgp_archive_corpus(archive, inputs);
    archive_owned(archive, "names", inputs, &inputs->names, &inputs->name_owners, false);
}
