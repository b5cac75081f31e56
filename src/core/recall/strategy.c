#include "core/recall/strategy.h"

#define JUDGED_PER_BATCH_ITEM 50

const char *const kgp_strategy_names[] = {"auto", "keyword_pool", "autotar", "bmi", NULL};
const char *const kgp_group_names[] = {"words", "bigrams", "prefixes", "opening", "shape", "between",      "context",
                                       "names", "related", "graph",    "lemmas",  "pos",   "dependencies", NULL};

const KgpTraining *kgp_training(KgpStrategy strategy, bool pairs)
{
    static const KgpTraining for_documents = {.loss = KGP_SQUARED_HINGE,
                                              .cost = 0.25F,
                                              .cost_growth = 0.5F,
                                              .balance = 20,
                                              .favours_recent = true,
                                              .query_is_relevant = true,
                                              .min_random = 50,
                                              .max_random = 50,
                                              .pile_per_guess = 10};
    static const KgpTraining for_pairs = {.loss = KGP_LOGISTIC,
                                          .cost = 4,
                                          .cost_growth = -0.2F,
                                          .min_random = 100,
                                          .max_random = 500,
                                          .pile_per_guess = 10};
    /* SVMlight's defaults, for rows of unit length. */
    static const KgpTraining autotar = {.loss = KGP_HINGE,
                                        .cost = 1,
                                        .query_is_relevant = true,
                                        .min_random = 100,
                                        .max_random = 100,
                                        .pile_per_guess = 1};
    /* sofia-ml's λ of 0.0001 on the mean loss, with both classes drawn equally often. */
    static const KgpTraining bmi = {.loss = KGP_LOGISTIC,
                                    .cost = 10000.0F / 300,
                                    .cost_growth = -1,
                                    .balance = 1,
                                    .query_is_relevant = true,
                                    .min_random = 100,
                                    .max_random = 100,
                                    .pile_per_guess = 1};
    if (kgp_is_published(strategy))
        return strategy == KGP_BMI ? &bmi : &autotar;
    return pairs ? &for_pairs : &for_documents;
}

uint32_t kgp_batch_size(KgpStrategy strategy, uint32_t judged)
{
    if (!kgp_is_published(strategy))
        return KGP_MAX(1, judged / JUDGED_PER_BATCH_ITEM);
    uint32_t size = 1;
    for (; judged >= size; size += (size + 9) / 10)
        judged -= size;
    return size - judged; /* what is left of the batch */
}
