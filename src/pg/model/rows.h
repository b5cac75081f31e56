/* Reads the vectors that a model keeps in rows, with their keys and labels. */
#ifndef KGP_ROWS_H
#define KGP_ROWS_H

#include "pg/model/store.h"

/* These read the store's revisions into a model that has those before, and then has that many rows. */
void kgp_load_space(const KgpPartStore *store, KgpModel *model, uint32_t entities, uint32_t relations);
void kgp_load_documents(const KgpPartStore *store, KgpModel *model, uint32_t documents);

/* Gives an empty model those of the keys that the stored one has, with their vectors. The store names one part. */
void kgp_load_triple(const KgpPartStore *store, KgpModel *model, KgpTripleKeys keys);

#endif
