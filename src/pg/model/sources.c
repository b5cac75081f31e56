#include "pg/base/server.h"

#include "pg/model/arguments.h"
#include "pg/model/sources.h"

static void read_triple(void *inputs, const KgpText *row)
{
    kgp_inputs_add_triple(inputs, row[0], row[1], row[2]);
}

static void read_document(void *inputs, const KgpText *row)
{
    kgp_inputs_add_document(inputs, row[0], row[1], row[2]);
}

static void read_label(void *inputs, const KgpText *row)
{
    kgp_inputs_add_label(inputs, row[0], row[1]);
}

uint64 kgp_read_triples(KgpInputs *inputs, const char *argument, KgpText source)
{
    return kgp_read_source((KgpSource){argument, source, kgp_triple_columns, read_triple, inputs});
}

void kgp_read_texts(KgpInputs *inputs, KgpText documents, KgpText labels)
{
    static const KgpColumn document_columns[] = {
        {"entity", KGP_NULLABLE}, {"body", KGP_NULLABLE}, {"doc_id", KGP_OPTIONAL}, {NULL}};
    static const KgpColumn label_columns[] = {{"entity", KGP_REQUIRED}, {"label", KGP_NULLABLE}, {NULL}};
    kgp_read_source((KgpSource){"labels", labels, label_columns, read_label, inputs});
    kgp_read_source((KgpSource){"documents", documents, document_columns, read_document, inputs});
}
