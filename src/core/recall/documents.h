/* Documents as the items of a review. An item's key is the document's. */
#ifndef KGP_DOCUMENTS_H
#define KGP_DOCUMENTS_H

#include "core/recall/items.h"

KgpItems *kgp_documents_start(KgpPool *pool, const KgpRecipe *recipe);
void kgp_documents_add(KgpItems *items, KgpStemmer stemmer, KgpText key, KgpText body);
void kgp_documents_finish(KgpItems *items, int threads);

#endif
