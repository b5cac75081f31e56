/* A small made-up graph with texts, for the tests that need a model. */
#ifndef KGP_WORLD_H
#define KGP_WORLD_H

#include "core/model/prediction.h"

#define NO_STEMMER ((KgpStemmer){NULL})
#define WORLD_GROUPS 6

/*
 * Item i belongs to group i % WORLD_GROUPS, whose own words fill its text, and is made by maker i % 7, whom its text
 * names. The model is ready to train.
 */
KgpModel *world_model(KgpPool *pool, KgpRandom *random, const KgpMethod *method, uint32_t items);
void world_train(void *model);
KgpText world_key(KgpPool *pool, const char *kind, uint32_t number);
KgpText world_text(KgpPool *pool, KgpRandom *random, uint32_t item);
uint32_t world_entity(const KgpModel *model, const char *kind, uint32_t number);
/* With the text's first word as the label. */
KgpCase world_predict(KgpPool *pool, const KgpModel *model, KgpText text, size_t k, KgpRoleFilter filter);

#endif
