/* Documents as the items of a review. An item's key is the document's. */
#ifndef KGP_DOCUMENTS_H
#define KGP_DOCUMENTS_H

#include "core/recall/items.h"

/* Empty. Load them with kgp_archive_items, or add documents through a stack. */
KgpItems *kgp_documents(KgpPool *pool, const KgpRecipe *recipe);

/*
 * How many of the first documents decide the columns and their rarities. In a large review it grows in steps, so that
 * most additions leave the earlier features as they are. It follows from the count alone, so it does not matter in
 * which portions the documents came.
 */
uint32_t kgp_settled_documents(const KgpRecipe *recipe, uint32_t documents);

/* Documents that wait until there are enough to share out among threads. A second stack adds latecomers. */
typedef struct KgpStack KgpStack;

KgpStack *kgp_documents_start(KgpItems *items, KgpStemmer stemmer, int threads);
void kgp_documents_add(KgpStack *stack, KgpText key, KgpText body);
void kgp_documents_finish(KgpStack *stack); /* and frees it */

#endif
