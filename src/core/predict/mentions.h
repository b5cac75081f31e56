/*
 * Finds known names in a text, and learns from the training texts what a mention tends to mean. Unlike link_mentions it
 * decides nothing: it matches by stem, in any letter case, keeps overlaps and namesakes, and leaves the weighing to the
 * ranker.
 */
#ifndef KGP_MENTIONS_H
#define KGP_MENTIONS_H

#include "core/graph/graph.h"
#include "core/learn/rates.h"
#include "core/predict/text_index.h"
#include "core/text/trie.h"

/* The things about a mention that are counted, each against the roles that turned out to be true. */
typedef enum KgpCue {
    KGP_CUE_FORM,     /* how it is written; the others fall back on this one */
    KGP_CUE_BEFORE,   /* the word before */
    KGP_CUE_BEFORE_2, /* the two words before */
    KGP_CUE_AFTER,
    KGP_CUE_LEAD,   /* the last ordinary word, past any list of names: "starring" in "starring A, B and C" */
    KGP_CUE_KIND,   /* the commonest role of the named entity */
    KGP_CUE_ENTITY, /* the named entity itself */
    KGP_CUES
} KgpCue;

typedef struct KgpMention {
    uint32_t entity;
    uint32_t start, length; /* in tokens */
    uint32_t namesakes;     /* entities with that name, itself included */
    bool in_label;          /* found in the description's label, not its text */
    bool nested;            /* inside a longer mention */
    uint8_t fidelity; /* 0 only the name's first part, 1 the same stems, 2 the same words, 3 the same capitals too */
    uint64_t contexts[KGP_CUES];
} KgpMention;

typedef KGP_LIST(KgpMention) KgpMentions;

/* The outcomes of a mention. They keep their numbers when an update adds a relation. */
#define KGP_ANY_ROLE 0

static inline uint32_t kgp_role_outcome(uint32_t role)
{
    return role + 1;
}

typedef struct KgpMentionModel {
    const KgpInputs *inputs;
    const KgpGraph *graph;
    KgpTrie names; /* by term; a value is twice the name's number, plus one for its first part alone */
    KgpRates rates;
} KgpMentionModel;

KgpMentionModel kgp_index_names(KgpPool *pool, const KgpInputs *inputs,
                                const KgpGraph *graph); /* enough to find mentions */
void kgp_reindex_names(KgpMentionModel *model, uint32_t first_changed, uint32_t count_before); /* after an update */
void kgp_count_mentions(KgpMentionModel *model);
KgpRates kgp_count_mentions_of(KgpPool *pool, const KgpMentionModel *model, const KgpIds *subjects); /* their share */
void kgp_archive_mention_model(const KgpArchive *archive, KgpMentionModel *model, const KgpInputs *inputs,
                               const KgpGraph *graph);

/* Adds the mentions of the text, in order, and then those of the label. */
void kgp_find_mentions(KgpPool *pool, const KgpMentionModel *model, KgpDescription description, KgpMentions *mentions);
/* Where known texts name the label. The entity is the text's own, so its rates are for the reversed role. */
KgpMentions kgp_find_citations(KgpPool *pool, const KgpMentionModel *model, const KgpTextIndex *index,
                               KgpSparseRow label);

/* What each cue says of one mention. */
typedef struct KgpCues {
    KgpRateRow rows[KGP_CUES];
} KgpCues;

KgpCues kgp_mention_cues(const KgpMentionModel *model, const KgpMention *mention);
/* Fills in each cue's rate for the outcome, and returns a plain blend of them. */
float kgp_cue_rates(const KgpCues *cues, uint32_t outcome, float rates[KGP_CUES]);

#endif
