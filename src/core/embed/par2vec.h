/*
 * Paragraph vectors (Le and Mikolov, 2014) with negative sampling. In PV-DBOW a document's vector predicts its words.
 * In PV-DM it does so together with the words nearby. The words are stems, without stop words.
 */
#ifndef KGP_PAR2VEC_H
#define KGP_PAR2VEC_H

#include "core/embed/epoch.h"
#include "core/numeric/matrix.h"
#include "core/text/lexicon.h"

#define KGP_USUAL_WORD_NEGATIVES 5

/* A slot of Walker's alias table: it yields itself with probability keep / 2³², and otherwise its alias. */
typedef struct KgpAlias {
    uint32_t keep, alias;
} KgpAlias;

typedef struct KgpPar2vec {
    KgpTextSettings settings;
    const KgpLexicon *lexicon;
    KgpIds terms, counts;      /* by word, commonest first */
    KgpMatrix inputs, outputs; /* by word; only PV-DM has inputs */
    KgpMatrix centre;          /* one row: the mean document, where embedding starts */
    /* Derived from the above. */
    uint32_t *word_of;    /* by term, or KGP_NONE */
    uint32_t known_terms; /* its length; updates add to the lexicon */
    float *keep;          /* by word: the chance that an occurrence is used, below 1 for very common words */
    KgpAlias *sampler;
} KgpPar2vec;

static inline uint32_t kgp_par2vec_word(const KgpPar2vec *model, uint32_t term)
{
    return term < model->known_terms ? model->word_of[term] : KGP_NONE;
}

/* Adds a row with the text's known words. */
void kgp_par2vec_add_words(const KgpPar2vec *model, KgpSparseRow tokens, KgpSparse *words);

KgpTextSettings kgp_par2vec_defaults(void);

KgpPar2vec kgp_par2vec_start(KgpPool *pool, const KgpSettings *settings, const KgpLexicon *lexicon,
                             const KgpSparse *corpus);
/* A pass that improves the model and the documents' vectors each time it is run. The pool holds its working memory. */
KgpPass kgp_par2vec_pass(KgpPool *pool, const KgpSettings *settings, KgpPar2vec *model, const KgpSparse *corpus,
                         KgpMatrix *documents);
void kgp_archive_par2vec(const KgpArchive *archive, KgpPar2vec *model, const KgpSettings *settings,
                         const KgpLexicon *lexicon);

/*
 * Fits a padded vector to the text with the words' vectors frozen. Its randomness is seeded by the words, so the same
 * text gives the same vector. Returns false if the model knows none of them. The pool lends scratch space.
 */
bool kgp_par2vec_embed(KgpPool *pool, const KgpPar2vec *model, KgpSparseRow tokens, float *vector);

#endif
