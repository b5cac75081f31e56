/* A session's stored mentions and tokens, held in memory while its documents stream by. */
#ifndef KGP_ANNOTATIONS_H
#define KGP_ANNOTATIONS_H

#include "pg/review/session.h"

typedef struct KgpAnnotations KgpAnnotations;

/* Ordered pairs of entities that share a document, counted once for each document. */
typedef struct KgpPairCounts {
    int64 all, allowed;
} KgpPairCounts;

KgpAnnotations *kgp_annotations_load(const KgpSession *session, KgpPool *pool);
KgpPairCounts kgp_count_pairs(const KgpAnnotations *annotations, const KgpDictionary types[KGP_ROLES]);
/* Gives a document its mentions and tokens, valid until the next call. Positions must ascend. */
void kgp_annotate(KgpAnnotations *annotations, int position, KgpLinkedDocument *document);

#endif
