/* What users' examples taught a model. The examples are kept with its name, so a model that replaces it learns them
 * again. */
#ifndef KGP_LESSONS_H
#define KGP_LESSONS_H

#include "core/model/judging.h"
#include "pg/model/load.h"

#define KGP_NOVELTY_FOLDS 5

/* Each fits the stored examples of its kind into the lessons, and returns how many it could use. */
uint32_t kgp_teach_relations(const KgpOpenModel *open, KgpLessons *lessons, int threads);
uint32_t kgp_teach_novelty(const KgpOpenModel *open, KgpLessons *lessons, int threads, uint32_t folds,
                           KgpLessonScores *scores);

#endif
