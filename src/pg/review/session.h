/*
 * A review session's row. All of a session's state is rows: its copy of the documents, which only cal_add_documents
 * changes, and a log that is only added to. A connection caches the features of the documents (corpus.h) and reads the
 * log afresh in every call (log.h), so a rollback, a restart or another connection's commit needs no care.
 *
 * A writer first updates the session's token. That queues writers behind one another, and under REPEATABLE READ fails
 * the one whose snapshot is out of date.
 */
#ifndef KGP_SESSION_H
#define KGP_SESSION_H

#include "utils/uuid.h"

#include "core/recall/pairs.h"
#include "pg/base/elements.h"
#include "pg/base/options.h"
#include "pg/base/query.h"
#include "pg/base/workspace.h"

#define KGP_REVIEW_TABLE "review_store"
#define KGP_MAX_KEY_BYTES 1000 /* two of them must fit in an index entry */

/* A FROM item. The limit makes it one index probe for each key, whatever the planner believes about the table. */
#define KGP_DOCUMENT_BY_KEY(key) \
    "LATERAL (SELECT doc_id, body FROM @.review_documents WHERE session_id = $1 AND doc_id = " key " LIMIT 1)"

typedef enum KgpStoring { KGP_STORE_IF_LARGE, KGP_STORE_ALWAYS, KGP_STORE_NEVER } KgpStoring;

typedef struct KgpSession {
    KgpName name;
    Oid table;
    bool writing; /* it holds the row's lock, and each of its queries sees what is committed by then */
    KgpValue id;
    pg_uuid_t corpus;
    int edition; /* how many times documents were added */
    bool of_pairs;
    KgpText topic;                 /* the query, or the relation */
    KgpValue types[KGP_ROLES];     /* text[] */
    int items, known;              /* pairs that a model had are known, and do not count as items */
    int documents, total_relevant; /* the last is -1 before a simulation */
    int64 passages, passages_outside;

    KgpRecipe recipe;
    const char *language;
    const char *model_relation; /* or NULL for the topic */
    KgpStoring storing;
    int lease_seconds, threads;
} KgpSession;

/* Both take the name from the first argument. */
KgpSession *kgp_session_read(FunctionCallInfo fcinfo);
KgpSession *kgp_session_write(FunctionCallInfo fcinfo);
KgpSession *kgp_session_find(KgpName name, bool writing); /* or NULL */

/* Sets the recipe and what follows it. */
void kgp_session_read_options(KgpSession *session, KgpOptions *options);

/* For these, $1 is the session's id, and the arguments follow. */
KgpQuery kgp_session_query(const KgpSession *session, const char *sql, KgpValues arguments, const char *columns);
uint64 kgp_session_execute(const KgpSession *session, const char *sql, KgpValues arguments);
/* Switches off one of the planner's methods. A table that has just been filled has no statistics to go by. */
void kgp_query_without(const char *method, KgpQuery query, KgpRowReader reader, void *context);

KgpValue kgp_current_reviewer(void); /* the current role's name */
/* A name, or the current role's for NULL. */
KgpValue kgp_reviewer_argument(FunctionCallInfo fcinfo, int number);
void kgp_check_key(KgpText key, const char *what);

#endif
