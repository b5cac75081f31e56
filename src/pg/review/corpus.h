/* A session's items, made from its stored documents and kept in the connection's cache. */
#ifndef KGP_CORPUS_H
#define KGP_CORPUS_H

#include "pg/review/keywords.h"

typedef struct KgpCorpus {
    pg_uuid_t version;
    KgpItems *items;
    int64 passages, passages_outside; /* for pairs, one for each document that mentions both ends */
    const KgpRetrieval *retrieval;
    struct KgpCached *cached;
} KgpCorpus;

/* It lasts as long as the current memory context. */
KgpCorpus *kgp_corpus_get(KgpKeywords *keywords);
/* The same for a writer who has changed the documents and given the session a new corpus id. */
KgpCorpus *kgp_corpus_renew(KgpKeywords *keywords);
const KgpRetrieval *kgp_corpus_retrieval(KgpCorpus *corpus, KgpKeywords *keywords, KgpPool *scratch);

/* From push to pop, the core's failures get hints that fit a review. An error pops them too. */
void kgp_push_hints(ErrorContextCallback *callback, const KgpSession *session);
void kgp_pop_hints(const ErrorContextCallback *callback);

#endif
