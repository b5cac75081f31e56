/*
 * A session's items as stored arrays, which a new connection loads instead of reading the documents again. They follow
 * from the documents, so a session ranks the same with or without them.
 */
#ifndef KGP_ARRAYS_H
#define KGP_ARRAYS_H

#include "pg/review/session.h"

/* Replaces the stored ones: by these, or by none if the session's option store_features says so. */
void kgp_store_items(const KgpSession *session, KgpItems *items);
int64 kgp_count_stored_rows(const KgpSession *session);
/* False if none are stored. Their number must lie within the bounds. */
bool kgp_load_items(const KgpSession *session, KgpItems *empty, uint32_t least, uint32_t most);

#endif
