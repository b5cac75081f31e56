/* Documents to predict from: reads the source, and runs the model over them a batch at a time. */
#ifndef KGP_MODEL_DOCUMENTS_H
#define KGP_MODEL_DOCUMENTS_H

#include "core/model/prediction.h"
#include "pg/model/load.h"

typedef struct KgpDocuments {
    KgpStrings ids, bodies, labels; /* NULL bodies and labels are empty */
    KgpStrings entities;            /* the key for what each describes: its entity, or else its doc_id */
    KGP_LIST(bool) has_entity;
    uint32_t count;
} KgpDocuments;

KgpDocuments kgp_read_documents(KgpPool *pool, KgpText source);
/* Adds the keys that the model lacks, and returns how many documents have one that it knows. */
uint32_t kgp_find_new_entities(const KgpDocuments *documents, const KgpModel *model, KgpDictionary *entities);

typedef struct KgpBatchWork {
    /* Fills in the case, but for its description. It may change the text and the label, with memory from the pool. */
    void (*prepare)(void *context, uint32_t document, KgpCase *item, KgpText *label, KgpPool *pool);
    void (*finish)(void *context, uint32_t first, const KgpCase *cases, uint32_t count);
    void *context;
    int threads;
    bool wants_evidence;
    /* Optional. Each case is then solved twice, and this changes what it asks in between. */
    void (*follow_up)(void *context, uint32_t document, KgpCase *item);
} KgpBatchWork;

void kgp_predict_documents(KgpPool *pool, const KgpOpenModel *open, const KgpDocuments *documents, KgpBatchWork work);

#endif
