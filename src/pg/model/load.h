/* Opens a stored model for one call: finds the version that the statement's snapshot sees, and loads what is missing.
 */
#ifndef KGP_LOAD_H
#define KGP_LOAD_H

#include "core/model/model.h"
#include "pg/base/workspace.h"

typedef struct KgpOpenModel {
    KgpName name;
    const KgpModel *model; /* valid until the call ends */
    KgpStemmer stemmer;    /* with KGP_TEXT */
} KgpOpenModel;

/* The vectors are always loaded. Asking for text or documents is an error if the model has none. */
KgpOpenModel kgp_open_model(KgpName name, unsigned sections);

/* For a writer: locks the name for one of the tables in store.h, and opens the version that is current after the wait.
 */
KgpOpenModel kgp_open_locked_model(KgpName name, const char *table, unsigned sections);

/* For a function whose first argument names the model. */
static inline KgpOpenModel kgp_model_argument(FunctionCallInfo fcinfo, unsigned sections)
{
    return kgp_open_model(kgp_name_argument(fcinfo, 0, "model"), sections);
}

#endif
