/*
 * Finds the entities whose texts are most like a new one, by TF-IDF cosine. An entity's vector covers all its
 * documents: their words, pairs of neighbouring stems, and the opening stems once more, since a description says first
 * what its subject is. The stems of its label make a separate block, which only another label can match.
 */
#ifndef KGP_TEXT_INDEX_H
#define KGP_TEXT_INDEX_H

#include "core/base/numbering.h"
#include "core/graph/inputs.h"
#include "core/graph/row_log.h"

#define KGP_OPENING_WORDS 25

/* What is known of a new entity, as tokens. The label may be empty. */
typedef struct KgpDescription {
    KgpSparseRow text, label;
} KgpDescription;

typedef struct KgpTextIndex {
    const KgpInputs *inputs;
    KgpNumbering features;
    KgpFloats rarity;          /* by feature: its inverse document frequency */
    KgpKeys label_bits;        /* a bit for each feature, which stays in the cache where the keys would not */
    KgpSparse vectors;         /* entity → features */
    KgpSparse postings;        /* feature → entities */
    KgpNumbering fingerprints; /* of the documents' words */
    KgpSparse copies;          /* fingerprint → entities */
} KgpTextIndex;

KgpTextIndex kgp_text_index(KgpPool *pool, const KgpInputs *inputs);
void kgp_archive_text_index(const KgpArchive *archive, KgpTextIndex *index, const KgpInputs *inputs);
void kgp_index_postings(KgpTextIndex *index); /* completes a loaded one; vectors may be replaced before */

/*
 * For updates, once the inputs have their new texts. The first adds the features of some entities, and of the surplus
 * documents from a position on, and returns a vector for each of those entities.
 */
KgpSparse kgp_vectorize_entities(KgpPool *pool, KgpTextIndex *index, const uint32_t *entities, uint32_t count,
                                 uint32_t first_surplus);
void kgp_replace_vectors(KgpTextIndex *index, const KgpRowLog *vectors);
void kgp_index_copies(KgpTextIndex *index, const KgpSparse *documents, const KgpIds *owners);

/* Empty if the index knows no word of it. Words that it does not know still count toward the length. */
KgpSparseRow kgp_text_vector(KgpPool *pool, const KgpTextIndex *index, KgpDescription description);
/* By entity. On a large index the commonest features are cut short, so a value may be too low. */
float *kgp_text_similarities(KgpPool *pool, const KgpTextIndex *index, KgpSparseRow vector);

static inline bool kgp_is_label_feature(const KgpTextIndex *index, uint32_t feature)
{
    return index->label_bits.items[feature / 64] >> feature % 64 & 1;
}

uint32_t kgp_feature_word(const KgpTextIndex *index,
                          uint32_t feature); /* its term if it is a plain word, or KGP_NONE */
float kgp_term_rarity(const KgpTextIndex *index, uint32_t term);
/* The entities that have a document of exactly these words. */
KgpSparseRow kgp_text_owners(const KgpTextIndex *index, KgpSparseRow tokens);
KgpNumbering kgp_term_set(KgpPool *pool, const KgpTextIndex *index, KgpSparseRow tokens);
/* The share of a name's words, weighted by rarity, that such a set holds. */
float kgp_coverage(const KgpTextIndex *index, KgpSparseRow name, const KgpNumbering *terms);
KgpSparseRow kgp_label_postings(const KgpTextIndex *index, uint32_t term); /* the entities whose labels have it */
/* Entities whose texts may contain the phrase: those with its rarest word or pair of words. */
KgpSparseRow kgp_phrase_postings(KgpPool *pool, const KgpTextIndex *index, KgpSparseRow phrase);

#endif
