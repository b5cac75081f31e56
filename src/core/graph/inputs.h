/*
 * Gathers the rows that a model is trained on, and turns them into arrays of ids. Ids follow the sorted keys and
 * documents are sorted too, so the order in which rows arrive changes nothing, except which label comes first.
 */
#ifndef KGP_INPUTS_H
#define KGP_INPUTS_H

#include "core/base/sort.h"
#include "core/graph/triples.h"
#include "core/text/lexicon.h"

#define KGP_MAX_ENTITIES 100000000U
#define KGP_MAX_RELATIONS 1000000U

/* Texts that each belong to an entity, or to KGP_NONE. */
typedef struct KgpOwnedTexts {
    KgpStrings texts;
    KgpIds owners;
} KgpOwnedTexts;

void kgp_add_owned(KgpOwnedTexts *list, uint32_t owner, KgpText text);

typedef struct KgpInputs {
    KgpPool *pool;
    KgpDictionary entities, relations;
    KgpTriples triples;
    KgpOwnedTexts labels;    /* once finished: in order of entity, each one's main label first */
    KgpOwnedTexts documents; /* once finished: in order of entity, surplus ones last, and the texts are their doc_ids */
    KgpStrings bodies;       /* until finished */
    KgpNumbering digests;    /* once finished: of each document's entity and body */
    KgpLexicon lexicon;
    KgpSparse corpus; /* by document */
    /* After kgp_inputs_read_names: the tokens of each label, or of the key of an entity that has none. */
    KgpSparse names;
    KgpIds name_owners; /* ascending */
} KgpInputs;

KgpInputs kgp_inputs(KgpPool *pool);
uint32_t kgp_inputs_add_entity(KgpInputs *inputs, KgpText key); /* the id, old or new; KGP_NONE for a missing key */
uint32_t kgp_inputs_add_relation(KgpInputs *inputs, KgpText key);
void kgp_inputs_add_triple(KgpInputs *inputs, KgpText head, KgpText relation, KgpText tail);
/* A missing label or body still makes the entity known. A document without an entity is a surplus one. */
void kgp_inputs_add_label(KgpInputs *inputs, KgpText entity, KgpText label);
void kgp_inputs_add_document(KgpInputs *inputs, KgpText entity, KgpText body, KgpText doc_id);
const uint32_t *kgp_inputs_sort(KgpInputs *inputs);            /* returns each document's place among the bodies */
void kgp_inputs_finish(KgpInputs *inputs, KgpStemmer stemmer); /* sorts them, and turns the bodies into tokens */
bool kgp_note_document(KgpInputs *inputs, uint32_t owner, KgpText body); /* false if its digest is known already */
void kgp_inputs_read_names(KgpInputs *inputs, KgpStemmer stemmer);
/* The tokens and owners of the documents and names. The entities and the lexicon are loaded already. */
void kgp_archive_texts(const KgpArchive *archive, KgpInputs *inputs);
void kgp_archive_corpus(const KgpArchive *archive, KgpInputs *inputs); /* the documents' alone */
bool kgp_tokens_are_known(const KgpInputs *inputs, const KgpIds *tokens);

/* The positions of an entity's texts, in a list of ascending owners. */
typedef struct KgpRange {
    uint32_t first, end;
} KgpRange;

static inline KgpRange kgp_owned_by(const KgpIds *owners, uint32_t entity)
{
    return (KgpRange){(uint32_t)kgp_lower_bound(owners->items, owners->count, entity),
                      (uint32_t)kgp_lower_bound(owners->items, owners->count, entity + 1)};
}

/* Empty if the entity has none. */
static inline KgpSparseRow kgp_main_name(const KgpInputs *inputs, uint32_t entity)
{
    const uint32_t *owners = inputs->name_owners.items;
    /* Where no entity has an alias, each one's name is at its own number. */
    bool in_place =
        entity < inputs->name_owners.count && owners[entity] == entity && (!entity || owners[entity - 1] < entity);
    size_t at = in_place ? entity : kgp_lower_bound(owners, inputs->name_owners.count, entity);
    bool found = at < inputs->name_owners.count && owners[at] == entity;
    return found ? kgp_sparse_row(&inputs->names, (uint32_t)at) : (KgpSparseRow){0};
}

#endif
