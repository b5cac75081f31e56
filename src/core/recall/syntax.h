/* Features from a parser's tokens. Without tokens these functions add nothing. */
#ifndef KGP_SYNTAX_H
#define KGP_SYNTAX_H

#include "core/recall/draft.h"
#include "core/recall/reading.h"

typedef struct KgpNode {
    uint64_t lemma, tag, dependency; /* 0 where the parser gave none */
    uint32_t parent;                 /* or KGP_NONE */
} KgpNode;

typedef struct KgpAnchor {
    KgpSpan nodes;
    uint32_t top; /* the node that the rest of the mention hangs from, or KGP_NONE */
} KgpAnchor;

/* For a zeroed one, set pool and it is ready. */
typedef struct KgpSyntax {
    KgpPool *pool;
    KgpIds starts; /* by node */
    KGP_LIST(KgpNode) nodes;
    KGP_LIST(KgpAnchor) anchors; /* by mention */
} KgpSyntax;

void kgp_syntax_fill(KgpSyntax *syntax, const KgpLinkedDocument *document);
/* For two mentions in one sentence: the lemmas and tags between them, and the dependency path. */
void kgp_draft_syntax(KgpFeatureDraft *draft, const KgpSyntax *syntax, uint32_t head, uint32_t tail);
/* For one mention: the words that it hangs from. */
void kgp_draft_governors(KgpFeatureDraft *draft, const KgpSyntax *syntax, uint32_t mention, uint64_t tag);

#endif
