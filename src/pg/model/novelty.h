/* A user's examples of novelty. They are kept with the model's name, so a model that replaces it learns them again. */
#ifndef KGP_PG_NOVELTY_H
#define KGP_PG_NOVELTY_H

#include "pg/model/load.h"

/* Fits the stored examples, if there are any, and makes the result part of a new version. The name is locked. */
KgpLessonScores kgp_teach_novelty(const KgpOpenModel *open, int threads);

#endif
