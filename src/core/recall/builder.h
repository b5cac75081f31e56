/* Turns drafts into a feature matrix. The result does not depend on the number of threads. */
#ifndef KGP_BUILDER_H
#define KGP_BUILDER_H

#include "core/recall/features.h"

#define KGP_PIECE_KEYS (48U << 10) /* a good size for a piece: it stays in the processor's cache */

typedef struct KgpBuilder KgpBuilder;

KgpBuilder *kgp_builder(KgpFeatures *features, int threads);

/* One way to add rows: fill the draft, end the row, repeat. */
KgpFeatureDraft *kgp_builder_draft(KgpBuilder *builder);
uint32_t kgp_builder_end_row(KgpBuilder *builder); /* returns its number */

/* The other way: the drafter adds a piece's rows to an empty draft, on any thread. */
typedef void (*KgpDrafter)(const void *context, size_t piece, KgpFeatureDraft *draft);
void kgp_builder_add(KgpBuilder *builder, size_t pieces, KgpDrafter drafter, const void *context);

void kgp_builder_finish(KgpBuilder *builder); /* and frees it */

#endif
