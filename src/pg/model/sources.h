/* The triples, labels and documents that train, update_model and evaluate_links read. */
#ifndef KGP_MODEL_SOURCES_H
#define KGP_MODEL_SOURCES_H

#include "core/graph/inputs.h"
#include "pg/base/value.h"

/* Each source may be missing. */
uint64 kgp_read_triples(KgpInputs *inputs, const char *argument, KgpText source); /* returns the number of rows */
void kgp_read_texts(KgpInputs *inputs, KgpText documents, KgpText labels);

typedef struct KgpKnownTriples {
    KgpTriples triples; /* sorted and distinct */
    uint32_t skipped;   /* the distinct triples that have an unknown key */
} KgpKnownTriples;

KgpKnownTriples kgp_read_known_triples(KgpPool *pool, const KgpInputs *known, const char *argument, KgpText source);

#endif
