/* The paper's masking, which keeps a model from reading an entity's name in its own text. */
#ifndef KGP_MASK_H
#define KGP_MASK_H

#include "core/base/strings.h"

/* Every word of the label, in any letter case, becomes "entity". */
KgpText kgp_mask_label(KgpPool *pool, KgpText text, KgpText label);

#endif
