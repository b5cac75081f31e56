/* Trains the guide by playing a user who knows each trial's facts. */
#include "core/base/parallel.h"
#include "core/predict/guide.h"

#define MOST_CHOICES 30
#define REHEARSED_STATES 3     /* of one trial, on average */
#define REHEARSED_FACT_ROLES 3 /* likewise */

typedef struct Examples {
    KgpExamples roles, facts;
} Examples;

typedef struct Rehearsal {
    KgpGuide *guide;
    const KgpGraph *whole;
    uint32_t entity;
    bool validates;
    Examples *examples;
    KgpRandom random;
    bool *is_chosen; /* by role */
} Rehearsal;

/* Most roles are plainly absent. A sample of those, weighted up, teaches as much as all of them. */
static void teach_roles(Rehearsal *rehearsal)
{
    float features[KGP_ROLE_FEATURES];
    for (uint32_t role = 0; role < rehearsal->whole->roles; role++) {
        float rough = kgp_describe_role(rehearsal->guide, role, features);
        bool positive = kgp_others(rehearsal->whole, rehearsal->entity, role).count > 0;
        float chance = positive ? 1 : fminf(5.0F / (float)rehearsal->whole->roles + 8 * rough, 1);
        if (!rehearsal->is_chosen[role] && kgp_random_unit(&rehearsal->random) < chance)
            kgp_examples_add(&rehearsal->examples->roles, features,
                             (KgpExample){kgp_logit(rough, 1e-5F), 1 / chance, positive, rehearsal->validates});
        kgp_poll_at(role);
    }
}

static void teach_facts(Rehearsal *rehearsal, uint32_t role)
{
    KgpRoleFacts facts;
    kgp_describe_role_facts(rehearsal->guide, role, &facts);
    for (size_t i = 0; i < facts.top.best.count; i++) {
        bool positive = kgp_has_fact(rehearsal->whole, rehearsal->entity, role, kgp_second(facts.top.best.items[i].id));
        kgp_examples_add(&rehearsal->examples->facts, facts.features[i],
                         (KgpExample){facts.logits[i], 1, positive, rehearsal->validates});
    }
}

static void rehearse(KgpPool *pool, KgpGuide *guide, const KgpGraph *whole, uint32_t entity, bool validates,
                     Examples *examples)
{
    Rehearsal rehearsal = {
        guide, whole, entity, validates, examples, kgp_random(entity, 11), KGP_NEW(pool, bool, whole->roles)};
    /* Users are offered the likelier roles first. */
    KgpTopK order = kgp_topk(pool, MOST_CHOICES);
    float features[KGP_ROLE_FEATURES];
    for (uint32_t i = 0; i < kgp_group_count(whole, entity); i++) {
        uint32_t role = kgp_group(whole, entity, i).role;
        kgp_topk_offer(&order, role,
                       kgp_describe_role(guide, role, features) + 0.2F * kgp_random_unit(&rehearsal.random));
    }
    const uint32_t count = (uint32_t)kgp_topk_sort(&order);
    for (uint32_t i = 0; i <= count; i++) {
        if (kgp_random_below(&rehearsal.random, count + 1) < REHEARSED_STATES)
            teach_roles(&rehearsal);
        if (i == count)
            break;
        const uint32_t role = (uint32_t)order.best.items[i].id;
        if (kgp_random_below(&rehearsal.random, count) < REHEARSED_FACT_ROLES)
            teach_facts(&rehearsal, role);
        kgp_guide_choose(guide, role);
        rehearsal.is_chosen[role] = true;
    }
}

typedef struct Fitting {
    KgpPool *pool;
    const KgpTrials *trials;
    const KgpRankers *rankers;
    KgpStage stage;
    Examples *examples; /* by trial */
} Fitting;

static void run_trial(void *argument, size_t task, int worker)
{
    const Fitting *fitting = argument;
    KgpTrial *trial = &fitting->trials->list.items[task];
    if (trial->use == KGP_TEACHES)
        return;
    kgp_stage_progress(fitting->stage, "trials", (double)task, (double)fitting->trials->list.count);
    fitting->examples[task] = (Examples){{fitting->pool, KGP_ROLE_FEATURES}, {fitting->pool, KGP_FACT_FEATURES}};
    KgpPool *scratch = kgp_pool_create(fitting->pool);
    KgpClues clues;
    if (kgp_gather_for_trial(fitting->trials, trial, scratch, &clues))
        rehearse(scratch, kgp_guide(&clues, fitting->rankers, NULL), fitting->trials->graph, trial->entity,
                 kgp_mix(trial->entity) % 6 == 0, &fitting->examples[task]);
    kgp_pool_destroy(scratch);
}

KgpGuideModel kgp_fit_guide(KgpPool *pool, const KgpTrials *trials, const KgpRankers *rankers, KgpStage stage)
{
    KgpPool *work = kgp_pool_create(pool);
    const KgpSettings *settings = trials->settings;
    Fitting fitting = {work, trials, rankers, kgp_substage(stage, 0, 0.8), KGP_NEW(work, Examples, trials->list.count)};
    kgp_parallel(settings->threads, trials->list.count, run_trial, &fitting);
    Examples all = {{work, KGP_ROLE_FEATURES}, {work, KGP_FACT_FEATURES}};
    for (size_t i = 0; i < trials->list.count; i++) {
        kgp_examples_add_all(&all.roles, &fitting.examples[i].roles);
        kgp_examples_add_all(&all.facts, &fitting.examples[i].facts);
    }
    KgpTreeSettings trees = {120,
                             .depth = 5,
                             .learning_rate = 0.12F,
                             .ridge = 20,
                             settings->seed,
                             settings->threads,
                             kgp_substage(stage, 0.8, 0.9)};
    KgpGuideModel model = {kgp_trees_fit(pool, &all.roles, &trees)};
    trees.stage = kgp_substage(stage, 0.9, 1);
    model.facts = kgp_trees_fit(pool, &all.facts, &trees);
    kgp_pool_destroy(work);
    return model;
}
