#include "core/model/inputs.h"

#include "core/base/sort.h"

KgpInputs kgp_inputs(KgpPool *pool)
{
    return (KgpInputs){pool,
                       kgp_dictionary(pool),
                       kgp_dictionary(pool),
                       .labels.texts.pool = pool,
                       .documents.texts.pool = pool,
                       .bodies.pool = pool,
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

static uint32_t add_entity(KgpInputs *inputs, KgpText key)
{
    return key.bytes ? add_key(&inputs->entities, key, KGP_MAX_ENTITIES, "entities") : KGP_NONE;
}

static void add_owned(KgpOwnedTexts *list, uint32_t owner, KgpText text)
{
    kgp_strings_add(&list->texts, text);
    KGP_PUSH(list->texts.pool, list->owners, owner);
}

void kgp_inputs_add_triple(KgpInputs *inputs, KgpText head, KgpText relation, KgpText tail)
{
    KgpTriple triple = {add_entity(inputs, head), add_key(&inputs->relations, relation, KGP_MAX_RELATIONS, "relations"),
                        add_entity(inputs, tail)};
    kgp_triples_add(inputs->pool, &inputs->triples, triple);
}

void kgp_inputs_add_label(KgpInputs *inputs, KgpText entity, KgpText label)
{
    uint32_t owner = add_entity(inputs, entity);
    if (label.length)
        add_owned(&inputs->labels, owner, label);
}

void kgp_inputs_add_document(KgpInputs *inputs, KgpText entity, KgpText body, KgpText doc_id)
{
    uint32_t owner = add_entity(inputs, entity);
    if (!body.bytes)
        return;
    kgp_check_text_size(body);
    add_owned(&inputs->documents, owner, doc_id);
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
        add_owned(&sorted, list->owners.items[order[i]], kgp_strings_at(&list->texts, order[i]));
        kgp_poll_at(i);
    }
    *list = sorted;
    return order;
}

void kgp_inputs_finish(KgpInputs *inputs, KgpStemmer stemmer)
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

    const uint32_t *order = reorder(&inputs->documents, entity_ids, compare_documents, inputs);
    for (size_t i = 0; i < inputs->documents.owners.count; i++) {
        kgp_lexicon_learn(&inputs->lexicon, stemmer, kgp_strings_at(&inputs->bodies, order[i]), &inputs->corpus);
        kgp_poll();
    }
    kgp_free(inputs->bodies.bytes.items);
    kgp_free(inputs->bodies.ends.items);
    inputs->bodies = (KgpStrings){.pool = inputs->pool};
}
