/* Adds a few rows to a finished feature matrix. The old rows, columns and rarities stay as they are. */
#ifndef KGP_LATECOMERS_H
#define KGP_LATECOMERS_H

#include "core/recall/features.h"

void kgp_add_latecomers(KgpFeatures *features, const KgpFeatureDraft *rows);

#endif
