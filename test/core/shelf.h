/* An archive in memory. */
#ifndef KGP_SHELF_H
#define KGP_SHELF_H

#include "core/base/archive.h"

typedef struct Shelf {
    KgpDictionary names;
    KgpStrings arrays;
} Shelf;

Shelf empty_shelf(KgpPool *pool);
KgpArchive saving_to(Shelf *shelf);
KgpArchive loading_from(Shelf *shelf, KgpPool *pool);

/*
 * Changes one byte at a time and runs reload, which must succeed or report damage. It is given a pool for that one run.
 * Returns how often it reported damage.
 */
int count_refusals(Shelf *shelf, KgpRandom *random, uint32_t rounds, void (*reload)(void *context, KgpPool *pool),
                   void *context);

#endif
