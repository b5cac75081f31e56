#include "pg/base/server.h"

#include "pg/model/arguments.h"
#include "pg/model/documents.h"

#define BATCH 512

enum { DOC_ID, BODY, LABEL, ENTITY };

static void read_document(void *argument, const KgpText *row)
{
    KgpDocuments *documents = argument;
    if (!row[DOC_ID].bytes && !row[ENTITY].bytes)
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("a row of source \"documents\" has no key"),
                errdetail("Each row needs a value in column \"doc_id\" or in column \"entity\"."));
    kgp_check_text_size(row[BODY]);
    kgp_strings_add(&documents->ids, row[row[DOC_ID].bytes ? DOC_ID : ENTITY]);
    kgp_strings_add(&documents->entities, row[row[ENTITY].bytes ? ENTITY : DOC_ID]);
    kgp_strings_add(&documents->bodies, row[BODY]);
    kgp_strings_add(&documents->labels, row[LABEL]);
    KGP_PUSH(documents->ids.pool, documents->has_entity, row[ENTITY].bytes != NULL);
    documents->count++;
}

KgpDocuments kgp_read_documents(KgpPool *pool, KgpText source)
{
    static const KgpColumn columns[] = {
        {"doc_id", KGP_OPTIONAL}, {"body", KGP_NULLABLE}, {"label", KGP_OPTIONAL}, {"entity", KGP_OPTIONAL}, {NULL}};
    KgpDocuments documents = {{pool}, {pool}, {pool}, {pool}};
    kgp_read_source((KgpSource){"documents", source, columns, read_document, &documents});
    return documents;
}

uint32_t kgp_find_new_entities(const KgpDocuments *documents, const KgpModel *model, KgpDictionary *entities)
{
    uint32_t known = 0;
    for (uint32_t i = 0; i < documents->count; i++) {
        KgpText key = kgp_strings_at(&documents->entities, i);
        if (kgp_dictionary_find(&model->inputs.entities, key) == KGP_NONE)
            kgp_dictionary_add(entities, key);
        else
            known++;
        CHECK_FOR_INTERRUPTS();
    }
    return known;
}

void kgp_predict_documents(KgpPool *pool, const KgpOpenModel *open, const KgpDocuments *documents, KgpBatchWork work)
{
    for (uint32_t first = 0; first < documents->count; first += BATCH) {
        uint32_t count = Min(BATCH, documents->count - first);
        kgp_progress("predicting", (double)first / documents->count);
        KgpPool *batch = kgp_pool_create(pool);
        KgpCase *cases = KGP_NEW(batch, KgpCase, count);
        for (uint32_t i = 0; i < count; i++) {
            KgpText label = kgp_strings_at(&documents->labels, first + i);
            cases[i].body = kgp_strings_at(&documents->bodies, first + i);
            work.prepare(work.context, first + i, &cases[i], &label, batch);
            cases[i].description = kgp_describe(batch, open, cases[i].body, label);
            if (!work.wants_evidence)
                cases[i].body = (KgpText){NULL, 0};
            CHECK_FOR_INTERRUPTS();
        }
        kgp_model_predict(batch, open->model, cases, count, work.threads);
        if (work.follow_up) {
            for (uint32_t i = 0; i < count; i++)
                work.follow_up(work.context, first + i, &cases[i]);
            kgp_model_predict(batch, open->model, cases, count, work.threads);
        }
        work.finish(work.context, first, cases, count);
        kgp_pool_destroy(batch);
    }
}
