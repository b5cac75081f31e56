/*
 * Regularities of the graph, as rates whose outcomes are roles:
 *
 *     path   an entity has (first, m), and m has (second, x). With which roles does the entity have x?
 *     echo   an entity has (first, m). With which other roles does it have m?
 *     kind   an entity is the other end of the role first. Of which other roles is it the other end?
 *
 * In paths, the first role may also be "mentioned": the entity's text names m.
 */
#ifndef KGP_RULES_H
#define KGP_RULES_H

#include "core/predict/mentions.h"

#define KGP_MENTIONED (KGP_NONE - 1)
#define KGP_MAX_PATH_FANOUT 60 /* a step to more entities than this is not followed */

KgpRates kgp_learn_rules(KgpPool *pool, const KgpMentionModel *names);

static inline uint64_t kgp_path_rule(uint32_t first, uint32_t second)
{
    return kgp_pair(first, second);
}

static inline uint64_t kgp_echo_rule(uint32_t first)
{
    return kgp_pair(first, KGP_NONE);
}

static inline uint64_t kgp_kind_rule(uint32_t first)
{
    return kgp_pair(KGP_NONE, first);
}

#endif
