/* Opens a stored model for one call: finds the version that the statement's snapshot sees, and loads what is missing.
 */
#ifndef KGP_LOAD_H
#define KGP_LOAD_H

#include "utils/uuid.h"

#include "core/model/model.h"
#include "pg/base/workspace.h"

typedef struct KgpOpenModel {
    KgpName name;
    const KgpModel *model; /* valid until the call ends */
    KgpStemmer stemmer;    /* with KGP_TEXT */
} KgpOpenModel;

/* These may be asked for beside sections. */
#define KGP_NOVELTY (1U << 16)  /* those that kgp_model_judge needs */
#define KGP_PRODUCTS (1U << 17) /* the table that speeds up a whole loss matrix */
#define KGP_FEW_ROWS (1U << 18) /* the sieve, for a call that ranks a role or two */

/* The vectors are always loaded. Asking for text or documents is an error if the model has none. */
KgpOpenModel kgp_open_model(KgpName name, unsigned sections);

typedef struct KgpTripleKeys {
    KgpText head, relation, tail; /* each may be missing */
} KgpTripleKeys;

/* For a call that needs a few vectors. Until there have been many such calls, the model has no keys but these. */
KgpOpenModel kgp_open_for_triple(KgpName name, KgpTripleKeys keys);

/* For a writer: locks the name for one of the tables in store.h, and opens the version that is current after the wait.
 */
KgpOpenModel kgp_open_locked_model(KgpName name, const char *table, unsigned sections);

/* What a writer reads must be what is current after its wait for a lock. End it with PopActiveSnapshot. */
void kgp_push_latest_snapshot(void);

/* A row that names a version by these columns: the model's own, or that of a session which keeps one. */
typedef struct KgpKeeper {
    const char *table, *name;
} KgpKeeper;

#define KGP_VERSION_NAMES "method, options, parts, version, revision, entities, relations, documents, triples"
#define KGP_VERSION_COLUMNS 9

void kgp_read_version(const char *workspace, KgpKeeper keeper, KgpValue row[KGP_VERSION_COLUMNS]);
KgpOpenModel kgp_open_kept_model(KgpName name, KgpKeeper keeper, unsigned sections);

/* The connection's copy of a model, handed over to be changed into the next revision. */
typedef struct KgpDraft {
    KgpModel *model; /* with the vectors and all of kgp_stored_sections */
    KgpStemmer stemmer;
    pg_uuid_t trained_part;
    int32 revision;     /* the next */
    uint32_t documents; /* so far */
    struct KgpLoaded *loaded;
} KgpDraft;

/* The name is locked. Unless the draft is kept, the copy is dropped when the call ends. */
KgpDraft kgp_open_draft(KgpName name);
/* Once it is stored as that version, with that many documents. The version is NULL if nothing changed. */
void kgp_keep_draft(const KgpDraft *draft, const pg_uuid_t *version, uint32_t documents);

/* For a function whose first argument names the model. */
static inline KgpOpenModel kgp_model_argument(FunctionCallInfo fcinfo, unsigned sections)
{
    return kgp_open_model(kgp_name_argument(fcinfo, 0, "model"), sections);
}

#endif
