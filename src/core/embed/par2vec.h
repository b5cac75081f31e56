/*
 * Paragraph vectors (Le and Mikolov, 2014) with negative sampling. In PV-DBOW a document's vector predicts its words.
 * In PV-DM it does so together with the words nearby.
 */
#ifndef KGP_PAR2VEC_H
#define KGP_PAR2VEC_H

#include "core/embed/epoch.h"
#include "core/embed/word_model.h"

#define KGP_USUAL_WORD_NEGATIVES 5

KgpTextSettings kgp_par2vec_defaults(void);

/* A pass that improves the model and the documents' vectors each time it is run. The pool holds its working memory. */
KgpPass kgp_par2vec_pass(KgpPool *pool, const KgpSettings *settings, KgpWordModel *model, const KgpSparse *corpus,
                         KgpMatrix *documents);

/*
 * Fits a padded vector to the text with the words' vectors frozen. Its randomness is seeded by the words, so the same
 * text gives the same vector. Returns false if the model knows none of them. The pool lends scratch space.
 */
bool kgp_par2vec_embed(KgpPool *pool, const KgpWordModel *model, KgpSparseRow tokens, float *vector);

#endif
