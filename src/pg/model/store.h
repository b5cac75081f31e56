/* Writes models to a workspace's tables and removes them. docs/storage.md describes the format. */
#ifndef KGP_STORE_H
#define KGP_STORE_H

#include "core/model/model.h"
#include "pg/base/workspace.h"

/* A model's name is locked apart for each of these, so that training holds up neither proposing nor judging. */
#define KGP_MODEL_TABLE "model_store"
#define KGP_PROPOSAL_TABLE "proposal_store"
#define KGP_JUDGEMENT_TABLE "triple_judgement_store"

/* Where one part of a model goes, or all its parts come from. */
typedef struct KgpPartStore {
    const char *workspace;
    KgpValue parts; /* a uuid for saving, an array of them for loading */
} KgpPartStore;

KgpArchive kgp_saving_archive(KgpPartStore *store);
KgpArchive kgp_loading_archive(KgpPartStore *store, KgpPool *pool);

/* Locks the name, and says whether the latest committed state has such a model. The workspace exists. */
bool kgp_lock_model(KgpName name);
/* These need that lock. */
void kgp_store_model(KgpName name, KgpModel *model, const char *method, KgpValue options, double started);
void kgp_store_lesson(KgpName name, KgpLesson *lesson); /* in a new version, as a part after the first */
void kgp_delete_model(KgpName name);

#endif
