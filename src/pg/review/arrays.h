/*
 * A session's items as stored arrays, which a new connection loads instead of reading the documents again. They follow
 * from the documents, so a session ranks the same with or without them.
 */
#ifndef KGP_ARRAYS_H
#define KGP_ARRAYS_H

#include "pg/review/session.h"

/* Replaces the stored ones: by these, or by none if the session's option store_features says so. */
void kgp_store_items(const KgpSession *session, KgpItems *items);
bool kgp_load_items(const KgpSession *session, KgpItems *empty); /* false if none are stored */

#endif
