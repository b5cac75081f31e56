/* The options of train. A stored model keeps them resolved, and the same code reads them back. */
#ifndef KGP_MODEL_SETTINGS_H
#define KGP_MODEL_SETTINGS_H

#include "core/graph/weights.h"
#include "core/model/model.h"
#include "pg/base/options.h"

KgpModel kgp_new_model(KgpPool *pool, const char *method, bool has_documents);
/* Sets the model's settings for its method, and returns its language, or NULL if the method reads no text. */
const char *kgp_read_settings(KgpOptions *options, KgpModel *model);

/* The options bm25, with k1 and b, and log_frequency, whose default is given. */
KgpWeighting kgp_read_weighting(KgpOptions *options, bool by_frequency);

#endif
