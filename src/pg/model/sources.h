/* The triples, labels and documents that train and update_model read. */
#ifndef KGP_MODEL_SOURCES_H
#define KGP_MODEL_SOURCES_H

#include "core/graph/inputs.h"
#include "pg/base/value.h"

/* Each source may be missing. */
uint64 kgp_read_triples(KgpInputs *inputs, const char *argument, KgpText source); /* returns the number of rows */
void kgp_read_texts(KgpInputs *inputs, KgpText documents, KgpText labels);

#endif
