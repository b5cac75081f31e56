/*
 * Many small named arrays as one. An update's are small, and a model may have had thousands of updates, so a stored row
 * for each array would be most of the cost of loading them. Bundles joined end to end read as the joined arrays.
 */
#ifndef KGP_BUNDLE_H
#define KGP_BUNDLE_H

#include "core/base/archive.h"

/* Returns an archive for the arrays inside. The outer one has a pool, also when it saves. */
const KgpArchive *kgp_open_bundle(const KgpArchive *outer, const char *name);
void kgp_close_bundle(const KgpArchive *inner);

#endif
