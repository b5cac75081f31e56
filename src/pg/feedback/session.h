/* A feedback session for one call: its row, the model version that it keeps, and its answers played again. */
#ifndef KGP_FEEDBACK_SESSION_H
#define KGP_FEEDBACK_SESSION_H

#include "core/model/feedback.h"
#include "pg/base/options.h"
#include "pg/model/load.h"

#define KGP_FEEDBACK_TABLE "feedback_store"

typedef struct KgpFeedback {
    KgpName name;
    KgpOpenModel open;
    KgpValue entity, label;
    KgpDialogue *dialogue;
    int steps, decisions, chosen; /* so far */
    const KgpNumbering *rejected; /* for a writer: facts that must not be proposed; may be NULL */
} KgpFeedback;

extern const char *const kgp_variant_names[];
KgpFeedbackSettings kgp_feedback_settings(KgpOptions *options, const KgpOpenModel *open);

/* The first argument names it. A writer waits for other writers, and holds the session until its transaction ends. */
KgpFeedback kgp_open_feedback(FunctionCallInfo fcinfo, bool writing);
/* The role is one that is not yet chosen, or KGP_NONE. Stores the answer, and returns the triples that it proposed. */
KgpPredictions kgp_answer_feedback(KgpFeedback *session, uint32_t role, bool simulated);

#endif
