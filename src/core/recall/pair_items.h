/* Reading finished pairs: their keys, their scores, and what the judgements on other pairs say about them. */
#ifndef KGP_PAIR_ITEMS_H
#define KGP_PAIR_ITEMS_H

#include "core/base/sort.h"
#include "core/recall/pairs.h"

#define KGP_RELATED_FEATURES 4
#define KGP_MAX_ENTITY_BYTES 4096 /* in UTF-8; the server admits less */

extern const KgpItemKind kgp_pair_kind;

void kgp_write_pair_key(KgpPool *pool, KgpBytes *key, KgpText head, KgpText tail);
/* The item, or KGP_NONE. */
uint32_t kgp_find_pair(const KgpPairs *pairs, KgpText head, KgpText tail);

/* How many items a background has settled, and whether one is among them. Both take documents too. */
static inline uint32_t kgp_count_known(const KgpItems *items)
{
    return items->pairs ? (uint32_t)items->pairs->known.count : 0;
}

static inline bool kgp_is_known(const KgpItems *items, uint32_t item)
{
    return items->pairs && kgp_contains(items->pairs->known.items, items->pairs->known.count, item);
}

/* From 0 to 0.3: how plainly the two ends stand together, whatever the words. */
float kgp_pair_closeness(const KgpPairs *pairs, uint32_t item);
/* verdicts holds a KgpVerdict for each item. The item's own is not looked at. */
void kgp_related_features(const KgpPairs *pairs, uint32_t item, const uint8_t *verdicts,
                          float values[KGP_RELATED_FEATURES]);
/* Adds one occurrence's features to the open row. */
void kgp_copy_occurrence(const KgpItems *items, uint32_t occurrence, float factor, KgpSparse *to);

#endif
