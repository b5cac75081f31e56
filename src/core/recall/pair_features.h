/*
 * The features of a pair in one document. A document with n entities has n² pairs but only n contexts, so a pair's
 * features are a sum of parts, and each part is one row of the matrix that many pairs share:
 *
 *   - for each end, its name and the words around its mentions;
 *   - those words again, counted as far as they seem to speak of the other end. In "Ada was a writer. She died in
 *     London", "died in" is about Ada, since she opens the document, and not about a person named later;
 *   - three parts for the shape: distance, order, prominence and the like, with all their combinations by two;
 *   - the words between the two ends, where they share a sentence. This part is the pair's own;
 *   - and so is what a background says about the two together.
 */
#ifndef KGP_PAIR_FEATURES_H
#define KGP_PAIR_FEATURES_H

#include "core/recall/background.h"
#include "core/recall/builder.h"
#include "core/recall/cast.h"
#include "core/recall/items.h"
#include "core/recall/syntax.h"

#define KGP_SHAPE_PARTS 3
#define KGP_MAX_MEETINGS 4

enum {
    KGP_SHAPE_BLOCK,
    KGP_DETAIL_BLOCK,
    KGP_BETWEEN_BLOCK,
    KGP_PATTERN_BLOCK,
    KGP_NEAR_BLOCK,
    KGP_ADJACENT_BLOCK,
    KGP_CUE_BLOCK,
    KGP_SENTENCE_BLOCK,
    KGP_NAME_BLOCK,
    KGP_IDENTITY_BLOCK,
    KGP_LEMMA_BLOCK,
    KGP_TAG_BLOCK,
    KGP_PATH_BLOCK,
    KGP_GOVERNOR_BLOCK,
    KGP_ROLE_BLOCK,
    KGP_DEGREE_BLOCK,
    KGP_LINK_BLOCK,
    KGP_TWO_STEP_BLOCK,
    KGP_HEAD_COUNT_BLOCK,
    KGP_TAIL_COUNT_BLOCK,
    KGP_PAIR_BLOCKS
};

extern const KgpGroupedBlock kgp_pair_blocks[KGP_PAIR_BLOCKS];

/* A mention of each end, with no other mention of either between them. */
typedef struct KgpMeeting {
    uint32_t mention[KGP_ROLES];
    uint32_t gap, distance; /* in sentences, and in units */
} KgpMeeting;

/* Two members of the cast, and where they come closest. */
typedef struct KgpEncounter {
    KgpMember *member[KGP_ROLES];
    KgpSparseRow mentions[KGP_ROLES];
    KgpMeeting meetings[KGP_MAX_MEETINGS]; /* closest first */
    uint32_t meeting_count, shared_sentences;
} KgpEncounter;

typedef struct KgpParts {
    uint32_t between, links; /* or KGP_NONE */
    uint32_t end[KGP_ROLES]; /* the row after it holds the words again */
    uint32_t shape[KGP_SHAPE_PARTS];
    uint8_t about[KGP_ROLES]; /* in halves: how far the end's words speak of the other end */
    uint8_t known;            /* the background has the pair in the relation */
    uint8_t gap;              /* in sentences, at most 255 */
} KgpParts;

/* The document in hand. */
typedef struct KgpScene {
    KgpBuilder *builder;
    KgpReading reading;
    KgpCast cast;
    KgpSyntax syntax;
    KgpNumbering shapes; /* all documents share them */
    KgpIds shape_rows;
    const KgpBackground *background; /* or NULL */
} KgpScene;

KgpParts kgp_describe_pair(KgpScene *scene, const KgpEncounter *encounter);
void kgp_draft_pair_keyword(KgpFeatureDraft *draft, const KgpWord *word);

#endif
