/* The words that a method knows, and their vectors. The words are stems, without stop words. */
#ifndef KGP_WORD_MODEL_H
#define KGP_WORD_MODEL_H

#include <math.h>

#include "core/embed/settings.h"
#include "core/numeric/matrix.h"
#include "core/text/lexicon.h"

/* A slot of Walker's alias table: it yields itself with probability keep / 2³², and otherwise its alias. */
typedef struct KgpAlias {
    uint32_t keep, alias;
} KgpAlias;

typedef struct KgpWordModel {
    KgpTextSettings settings;
    const KgpLexicon *lexicon;
    KgpIds terms, counts;      /* by word, commonest first */
    KgpMatrix inputs, outputs; /* by word; PV-DBOW has no inputs, and StarSpace no outputs */
    KgpMatrix centre;          /* one row: the mean document, where embedding starts */
    /* Derived from the above. */
    uint32_t *word_of;    /* by term, or KGP_NONE */
    uint32_t known_terms; /* its length; updates add to the lexicon */
    float *keep;          /* by word: the chance that an occurrence is used, below 1 for very common words */
    KgpAlias *sampler;
} KgpWordModel;

static inline uint32_t kgp_word_of(const KgpWordModel *model, uint32_t term)
{
    return term < model->known_terms ? model->word_of[term] : KGP_NONE;
}

/* A word is drawn as a negative in proportion to this. */
static inline double kgp_negative_mass(uint32_t count)
{
    return pow(count, 0.75);
}

/* Adds a row with the text's known words. */
void kgp_add_known_words(const KgpWordModel *model, KgpSparseRow tokens, KgpSparse *words);

KgpWordModel kgp_word_model(KgpPool *pool, const KgpSettings *settings, const KgpLexicon *lexicon,
                            const KgpSparse *corpus);
void kgp_archive_word_model(const KgpArchive *archive, KgpWordModel *model, const KgpSettings *settings,
                            const KgpLexicon *lexicon);

#endif
