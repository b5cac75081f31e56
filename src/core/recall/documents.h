/* Documents as the items of a review. An item's key is the document's. */
#ifndef KGP_DOCUMENTS_H
#define KGP_DOCUMENTS_H

#include "core/recall/items.h"

/* Empty. Load them with kgp_archive_items, or add documents through a stack. */
KgpItems *kgp_documents(KgpPool *pool, const KgpRecipe *recipe);

/* Documents that wait until there are enough to share out among threads. */
typedef struct KgpStack KgpStack;

KgpStack *kgp_documents_start(KgpItems *items, KgpStemmer stemmer, int threads);
void kgp_documents_add(KgpStack *stack, KgpText key, KgpText body);
void kgp_documents_finish(KgpStack *stack); /* and frees it */

#endif
