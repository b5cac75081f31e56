/* A session's keywords. Two are the same if their words have the same stems. */
#ifndef KGP_KEYWORDS_H
#define KGP_KEYWORDS_H

#include "core/recall/round.h"
#include "pg/review/session.h"

typedef enum KgpOrigin { KGP_FROM_QUERY, KGP_FROM_USER, KGP_DISCOVERED } KgpOrigin;

typedef struct KgpKeyword {
    int64 id;
    KgpOrigin origin;
    bool removed;
    int judged_before; /* -1 for those that the session started with */
} KgpKeyword;

typedef struct KgpKeywords {
    const KgpSession *session;
    KgpPool *pool;
    KgpStemmer stemmer;
    KgpStrings texts;
    KGP_LIST(KgpKeyword) list;
    /* Filled when first needed. */
    KgpVocabulary vocabulary;
    KgpNumbering symbols;
    KgpIds keyword_of; /* by symbol */
    size_t numbered;
} KgpKeywords;

KgpKeywords *kgp_keywords_load(const KgpSession *session, KgpPool *pool);

/* Both return how many were new. The second adds each word of the session's query or relation. */
int kgp_keywords_add(KgpKeywords *keywords, KgpValue array, int judged_before);
int kgp_keywords_add_topic(KgpKeywords *keywords);
int kgp_keywords_discover(KgpKeywords *keywords, const KgpRound *round);

/* Favours the hits of keywords that a user has just added, which the classifier may know nothing about. */
void kgp_keywords_favour_fresh(const KgpKeywords *keywords, KgpRound *round);

/* What retrieval looks for: the query less its removed words, and the users' keywords. */
KgpText kgp_keywords_seed(KgpKeywords *keywords, KgpPool *pool);

#endif
