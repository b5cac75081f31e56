/* Gives vectors to what an update brought, without training the rest. */
#ifndef KGP_PLACEMENT_H
#define KGP_PLACEMENT_H

#include "core/model/update.h"

/*
 * The model has the update's keys, words and triples. This places the new entities, relations and words, moves the
 * known entities whose facts changed much, and fills in the documents' vectors. Returns the entities that it set.
 */
KgpIds kgp_place_update(KgpPool *pool, KgpModel *model, KgpUpdate *update, int threads);

#endif
