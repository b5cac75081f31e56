/* A dictionary linker over labels and aliases. docs/linking.md states its rules for case, overlap and ambiguity. */
#ifndef KGP_LINKER_H
#define KGP_LINKER_H

#include "core/text/lexicon.h"

typedef enum KgpCaseRule { KGP_CASE_SMART, KGP_CASE_EXACT, KGP_CASE_IGNORE } KgpCaseRule;

typedef struct KgpLinkProblem {
    const KgpStrings *documents, *labels;
    const KgpIds *entities; /* by label */
    KgpStemmer stemmer;     /* only for its stop words */
    KgpCaseRule case_rule;
    bool keeps_overlaps, keeps_ambiguous;
} KgpLinkProblem;

typedef struct KgpLink {
    uint32_t document, label;
    uint32_t start, end; /* in bytes */
} KgpLink;

typedef KGP_LIST(KgpLink) KgpLinks;

/* In order of document and start, the longer first. */
KgpLinks kgp_link_mentions(KgpPool *pool, const KgpLinkProblem *problem);

#endif
