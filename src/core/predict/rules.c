#include "core/predict/rules.h"

/* The rules are counted on a sample of the entities, and of a hub's facts, so their cost has a bound. */
#define SAMPLED_ENTITIES 20000
#define SAMPLED_PER_ROLE 3
#define SAMPLED_MENTIONS 12
#define MAX_ROLES 100

typedef struct Counting {
    const KgpGraph *graph;
    KgpRates rules;
    uint32_t subject;
    uint32_t *first_link; /* by entity: where the subject's facts about it start in links, plus one */
    KgpKeys links;        /* the subject's facts as sorted pairs of other end and role */
} Counting;

static void mark_links(KgpPool *pool, Counting *counting, uint32_t subject)
{
    KgpKeys *links = &counting->links;
    for (size_t i = 0; i < links->count; i++)
        counting->first_link[kgp_first(links->items[i])] = 0;
    links->count = 0;
    for (uint32_t i = 0; i < kgp_group_count(counting->graph, subject); i++) {
        KgpGroup group = kgp_group(counting->graph, subject, i);
        for (size_t j = 0; j < group.others.count; j++)
            KGP_PUSH(pool, *links, kgp_pair(group.others.ids[j], group.role));
    }
    kgp_sort_keys(pool, links->items, links->count);
    for (uint32_t i = (uint32_t)links->count; i > 0; i--)
        counting->first_link[kgp_first(links->items[i - 1])] = i;
    counting->subject = subject;
}

static void count_links(Counting *counting, uint32_t rule, uint32_t other, uint32_t but_role)
{
    const KgpKeys *links = &counting->links;
    for (uint32_t i = counting->first_link[other] - 1; i < links->count && kgp_first(links->items[i]) == other; i++)
        if (kgp_second(links->items[i]) != but_role)
            kgp_rates_add_outcome(&counting->rules, rule, kgp_second(links->items[i]));
}

static void count_paths(Counting *counting, uint32_t first, uint32_t middle)
{
    for (uint32_t i = 0; i < KGP_MIN(kgp_group_count(counting->graph, middle), MAX_ROLES); i++) {
        KgpGroup group = kgp_group(counting->graph, middle, i);
        if (group.others.count > KGP_MAX_PATH_FANOUT)
            continue;
        /* A new entity will not find itself at the end of a path. */
        size_t ends = group.others.count - kgp_contains(group.others.ids, group.others.count, counting->subject);
        uint32_t rule = kgp_rates_add_trials(&counting->rules, kgp_path_rule(first, group.role), (float)ends);
        for (size_t j = 0; j < group.others.count; j++)
            if (group.others.ids[j] != counting->subject)
                count_links(counting, rule, group.others.ids[j], KGP_NONE);
    }
}

static void count_facts(Counting *counting, KgpRandom *random)
{
    const uint32_t groups = KGP_MIN(kgp_group_count(counting->graph, counting->subject), MAX_ROLES);
    for (uint32_t i = 0; i < groups; i++) {
        KgpGroup group = kgp_group(counting->graph, counting->subject, i);
        uint32_t offset = kgp_random_below(random, (uint32_t)group.others.count);
        for (size_t j = 0; j < KGP_MIN(group.others.count, SAMPLED_PER_ROLE); j++) {
            uint32_t middle = group.others.ids[(offset + j) % group.others.count];
            count_links(counting, kgp_rates_add_trials(&counting->rules, kgp_echo_rule(group.role), 1), middle,
                        group.role);
            count_paths(counting, group.role, middle);
        }
        uint32_t kind = kgp_rates_add_trials(&counting->rules, kgp_kind_rule(kgp_role_reversed(group.role)), 1);
        for (uint32_t j = 0; j < groups; j++)
            if (j != i || group.others.count > 1)
                kgp_rates_add_outcome(&counting->rules, kind,
                                      kgp_role_reversed(kgp_group(counting->graph, counting->subject, j).role));
    }
}

KgpRates kgp_learn_rules(KgpPool *pool, const KgpMentionModel *names)
{
    const KgpGraph *graph = names->graph;
    const KgpInputs *inputs = names->inputs;
    KgpPool *work = kgp_pool_create(pool);
    Counting counting = {graph, {.contexts.pool = pool}, .first_link = KGP_NEW(work, uint32_t, graph->entities)};
    KgpMentions mentions = {0};
    KgpRandom random = kgp_random(0, 0);
    for (uint32_t subject = 0; subject < graph->entities; subject++) {
        if (kgp_degree(graph, subject) == 0 || kgp_random_below(&random, graph->entities) >= SAMPLED_ENTITIES)
            continue;
        mark_links(work, &counting, subject);
        count_facts(&counting, &random);
        KgpRange documents = kgp_owned_by(&inputs->documents.owners, subject);
        mentions.count = 0;
        if (documents.first < documents.end)
            kgp_find_mentions(work, names, (KgpDescription){kgp_sparse_row(&inputs->corpus, documents.first)},
                              &mentions);
        for (size_t i = 0, used = 0; i < mentions.count && used < SAMPLED_MENTIONS; i++)
            if (mentions.items[i].entity != subject && !mentions.items[i].nested) {
                count_paths(&counting, KGP_MENTIONED, mentions.items[i].entity);
                used++;
            }
        kgp_poll();
    }
    kgp_pool_destroy(work);
    kgp_rates_finish(&counting.rules);
    return counting.rules;
}
