/* Copies a user's documents, mentions and tokens into a session. */
#ifndef KGP_INTAKE_H
#define KGP_INTAKE_H

#include "pg/review/session.h"

typedef struct KgpIntakeSources {
    KgpText documents, mentions, tokens; /* the last two may be missing */
} KgpIntakeSources;

/*
 * Returns the keys of the new documents. One that the session has already, with the same text, is passed over with its
 * mentions. The session's row is left for the caller to update.
 */
KgpDictionary kgp_take_in(const KgpSession *session, KgpIntakeSources sources, KgpPool *pool);

#endif
