/*
 * What one description suggests, gathered by fact, by role and by other end. A fact's key is kgp_pair(role, other),
 * since the graph need not have the fact yet. Whatever nothing points to has clues of zero.
 */
#ifndef KGP_CLUES_H
#define KGP_CLUES_H

#include "core/predict/knowledge.h"
#include "core/predict/neighbours.h"

/* Each is a weighted share of some known entities. */
typedef enum KgpVote {
    KGP_VOTE_RIDGE,    /* text neighbours, by their ridge weights */
    KGP_VOTE_BROAD,    /* by similarity squared */
    KGP_VOTE_NARROW,   /* by a high power of it */
    KGP_VOTE_SIBLINGS, /* entities that share the anchors (see anchors.h) */
    KGP_VOTES
} KgpVote;

typedef struct KgpFactClues {
    float votes[KGP_VOTES];
    float nearest; /* the similarity of the nearest neighbour that has it */
    float voters;
    uint32_t naming;             /* into KgpClues.namings, plus one */
    bool is_candidate, is_known; /* the second if the subject has it */
    /* From the anchors. */
    float first_pass, role_rank; /* its probability in the first pass, and how many of its role came before it */
    float echo, path_sum, path_best, mention_path;
    uint32_t path_middle, path_roles[2]; /* the best path's middle entity, and the roles to it and from it */
    uint32_t echo_role;
    float vector_rank; /* for a subject: among the role's other ends that it lacks, from 1; 0 if far down */
} KgpFactClues;

/* A fact whose other end is named. */
typedef struct KgpNaming {
    float rates[KGP_CUES], blend; /* the highest over its mentions */
    uint32_t mention;             /* the one with that blend */
    float citation_blend;
} KgpNaming;

typedef struct KgpRoleClues {
    float votes[KGP_VOTES]; /* for having the role at all */
    float expected;         /* how many facts of it the neighbours have */
    float best_vote, best_blend, blend_sum;
    float least_loss[2];                       /* among the first candidates, by KgpClues.vectors */
    float first_sum, first_best, first_second; /* of the first pass's probabilities */
    float first_count;
} KgpRoleClues;

typedef struct KgpOtherClues {
    float vote;  /* the ridge votes of all facts about it */
    float ridge; /* its own weight as a neighbour */
    uint32_t mentions, first_mention;
    float link_rate; /* how often such a mention was any fact */
    float name_part; /* how much of its label the text has, and how rare that is among labels */
    bool in_label, is_citing;
    float first_sum;
} KgpOtherClues;

typedef struct KgpClues {
    KgpPool *pool;
    const KgpKnowledge *knowledge;
    uint32_t subject; /* the known entity that is described, or KGP_NONE for a new one */
    KgpDescription description;
    size_t report_tokens; /* how many of a subject's come from a new text; its own texts follow */
    KgpNeighbours neighbours;
    const KgpNeighbour *weighed; /* optional: the nearest of an earlier gathering for the same description */
    KgpMentions mentions, citations;
    KgpNumbering text_terms, label_terms;
    const float *profile; /* by the profiler's label */
    float ridge_sum;
    float *vectors[2]; /* the text's embedding, and where the anchors put the entity */

    KgpNumbering fact_keys, other_keys;
    KGP_LIST(KgpFactClues) facts;
    KGP_LIST(KgpOtherClues) others;
    KGP_LIST(KgpNaming) namings;
    KgpRoleClues *roles;
    KgpIds siblings;    /* those that voted, the closest first */
    KgpKeys candidates; /* the facts worth scoring */
} KgpClues;

KgpClues kgp_start_clues(KgpPool *pool, const KgpKnowledge *knowledge, uint32_t subject); /* with none yet */
/* Returns false if the description gives nothing to go on. Needs OpenBLAS. */
bool kgp_gather_clues(KgpClues *clues, KgpDescription description);

static inline float kgp_similarity_to(const KgpClues *clues, uint32_t entity)
{
    return clues->neighbours.similarities ? clues->neighbours.similarities[entity] : 0;
}

/* These add an entry if there is none. The next addition may move it. */
KgpFactClues *kgp_fact_clues(KgpClues *clues, uint64_t key);
KgpOtherClues *kgp_other_clues(KgpClues *clues, uint32_t entity);
/* These add nothing. */
const KgpFactClues *kgp_read_fact_clues(const KgpClues *clues, uint64_t key);
const KgpOtherClues *kgp_read_other_clues(const KgpClues *clues, uint32_t entity);
const KgpNaming *kgp_read_naming(const KgpClues *clues, const KgpFactClues *fact);

void kgp_add_candidate(KgpClues *clues, uint64_t key); /* once */
/* Adds an entity's weights, one for each kind of vote, to all its facts and roles. */
void kgp_cast_votes(KgpClues *clues, uint32_t voter, const float weights[KGP_VOTES], float similarity);

#endif
