/* The entities of one linked document that can be an end of the relation. */
#ifndef KGP_CAST_H
#define KGP_CAST_H

#include "core/base/numbering.h"
#include "core/recall/reading.h"

#define KGP_MAX_NAME_WORDS 8

typedef struct KgpMember {
    uint32_t entity;
    uint32_t known_as; /* in a background, if there is one; or KGP_NONE */
    /* The earlier member whose name holds all of this one's, as "Ada Lovelace" holds "Lovelace"; or itself. */
    uint32_t leader;
    uint32_t rank[KGP_ROLES]; /* among those who can take the role, in order of appearance; KGP_NONE if it cannot */
    uint32_t part[KGP_ROLES]; /* its first row of features in the role, once made; or KGP_NONE */
    uint64_t name[KGP_MAX_NAME_WORDS];
    uint32_t name_words;
    bool opens; /* no entity of any type is mentioned before it */
} KgpMember;

/* For a zeroed one, set pool and it is ready. */
typedef struct KgpCast {
    KgpPool *pool;
    KgpPool *latest; /* what lasts for one document */
    KgpNumbering numbering;
    KGP_LIST(KgpMember) members;
    KgpIds takers[KGP_ROLES]; /* the members that can take each role */
    KgpIds member_of;         /* by mention, or KGP_NONE */
    KgpIds before[KGP_ROLES]; /* by mention: how many earlier ones can take the role */
    KgpSparse own, shared;    /* the mentions of each member, and of each leader with its followers */
} KgpCast;

/* types lists those that may take each role; an empty list lets any. New entities enter the dictionary. */
void kgp_cast_fill(KgpCast *cast, const KgpLinkedDocument *document, const KgpReading *reading,
                   const KgpVocabulary *vocabulary, const KgpDictionary types[KGP_ROLES], KgpDictionary *entities);

bool kgp_type_allowed(const KgpDictionary *types, KgpText type);
uint32_t kgp_shared_name_words(const KgpMember *a, const KgpMember *b);

/* A member's mentions with those of its namesakes. */
static inline KgpSparseRow kgp_cast_mentions(const KgpCast *cast, const KgpMember *member)
{
    return kgp_sparse_row(&cast->shared, member->leader);
}

#endif
