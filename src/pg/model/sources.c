#include "pg/base/server.h"

#include "pg/model/arguments.h"
#include "pg/model/sources.h"

static void read_triple(void *inputs, const KgpText *row)
{
    kgp_inputs_add_triple(inputs, row[0], row[1], row[2]);
}

static void read_document(void *inputs, const KgpText *row)
{
    kgp_inputs_add_document(inputs, row[0], row[1], row[2]);
}

static void read_label(void *inputs, const KgpText *row)
{
    kgp_inputs_add_label(inputs, row[0], row[1]);
}

uint64 kgp_read_triples(KgpInputs *inputs, const char *argument, KgpText source)
{
    return kgp_read_source((KgpSource){argument, source, kgp_triple_columns, read_triple, inputs});
}

void kgp_read_texts(KgpInputs *inputs, KgpText documents, KgpText labels)
{
    static const KgpColumn document_columns[] = {
        {"entity", KGP_NULLABLE}, {"body", KGP_NULLABLE}, {"doc_id", KGP_OPTIONAL}, {NULL}};
    static const KgpColumn label_columns[] = {{"entity", KGP_REQUIRED}, {"label", KGP_NULLABLE}, {NULL}};
    kgp_read_source((KgpSource){"labels", labels, label_columns, read_label, inputs});
    kgp_read_source((KgpSource){"documents", documents, document_columns, read_document, inputs});
}

typedef struct Collection {
    const KgpInputs *known;
    KgpPool *pool;
    KgpTriples triples;
    KgpDictionary skipped; /* the distinct triples that have an unknown key */
    KgpBytes key;
} Collection;

static void collect(void *argument, const KgpText *row)
{
    Collection *collection = argument;
    const KgpInputs *known = collection->known;
    KgpTriple triple = {kgp_dictionary_find(&known->entities, row[0]), kgp_dictionary_find(&known->relations, row[1]),
                        kgp_dictionary_find(&known->entities, row[2])};
    if (triple.head != KGP_NONE && triple.relation != KGP_NONE && triple.tail != KGP_NONE) {
        kgp_triples_add(collection->pool, &collection->triples, triple);
        return;
    }
    collection->key.count = 0;
    for (int i = 0; i < 3; i++) {
        kgp_append(collection->pool, &collection->key, row[i].bytes, row[i].length);
        kgp_append(collection->pool, &collection->key, "", 1);
    }
    kgp_dictionary_add(&collection->skipped, (KgpText){collection->key.items, collection->key.count});
}

KgpKnownTriples kgp_read_known_triples(KgpPool *pool, const KgpInputs *known, const char *argument, KgpText source)
{
    Collection collection = {known, pool, .skipped = kgp_dictionary(pool)};
    kgp_read_source((KgpSource){argument, source, kgp_triple_columns, collect, &collection});
    kgp_triples_sort(pool, &collection.triples, kgp_dictionary_count(&known->relations));
    return (KgpKnownTriples){collection.triples, kgp_dictionary_count(&collection.skipped)};
}
