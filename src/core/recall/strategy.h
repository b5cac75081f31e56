/* The choices that a review is started with. */
#ifndef KGP_STRATEGY_H
#define KGP_STRATEGY_H

#include "core/base/strings.h"
#include "core/learn/linear.h"

typedef enum KgpStrategy { KGP_AUTO, KGP_KEYWORD_POOL, KGP_AUTOTAR, KGP_BMI, KGP_STRATEGIES } KgpStrategy;

/* Groups of features, which can be switched off. The first four describe documents, and the rest pairs. */
typedef enum KgpFeatureGroup {
    KGP_WORDS,
    KGP_BIGRAMS,
    KGP_PREFIXES,
    KGP_OPENING,
    KGP_SHAPE,
    KGP_BETWEEN,
    KGP_CONTEXT,
    KGP_NAMES,
    KGP_RELATED,
    KGP_BACKGROUND,
    KGP_LEMMAS,
    KGP_PARTS_OF_SPEECH,
    KGP_DEPENDENCIES,
    KGP_GROUPS
} KgpFeatureGroup;

extern const char *const kgp_strategy_names[KGP_STRATEGIES + 1]; /* each list ends with NULL */
extern const char *const kgp_group_names[KGP_GROUPS + 1];

typedef struct KgpRecipe {
    KgpStrategy strategy;
    uint32_t without; /* a bit for each group that is off */
    uint64_t seed;
    uint32_t max_sentence_gap; /* between the two ends of a pair, or KGP_NONE */
} KgpRecipe;

/* How the training set of a round is made up and weighted. */
typedef struct KgpTraining {
    KgpLoss loss;
    float cost, cost_growth;         /* the mean cost of n rows is cost × (n / 300) ^ cost_growth */
    float balance;                   /* the positives' total weight over the negatives'; 0 weighs rows alike */
    bool favours_recent;             /* late finds resemble what is still missing */
    bool query_is_relevant;          /* otherwise the best keyword hits stand in, until something relevant is found */
    uint32_t min_random, max_random; /* unread items taken as irrelevant; more as the review goes on */
    uint32_t pile_per_guess; /* unread items for each that is given a verdict; more guesses would rank a small pile */
} KgpTraining;

const KgpTraining *kgp_training(KgpStrategy strategy, bool pairs);
/* How many items to serve before the next fit. */
uint32_t kgp_batch_size(KgpStrategy strategy, uint32_t judged);

static inline bool kgp_is_published(KgpStrategy strategy)
{
    return strategy == KGP_AUTOTAR || strategy == KGP_BMI;
}

static inline bool kgp_uses(const KgpRecipe *recipe, KgpFeatureGroup group)
{
    return !(recipe->without >> group & 1);
}

#endif
