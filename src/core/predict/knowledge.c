#include "core/predict/knowledge.h"

#include "core/base/parallel.h"
#include "core/predict/rules.h"

#define FIT_ROLES 4
#define MAX_TABULATED_ROLES 1024

typedef struct Building {
    KgpPool *pool;
    KgpKnowledge *knowledge;
    bool counts;
} Building;

/* Every candidate asks for several of these. */
static void tabulate_kinds(KgpPool *pool, KgpKnowledge *knowledge)
{
    const uint32_t roles = KGP_MIN(knowledge->graph->roles, MAX_TABULATED_ROLES);
    knowledge->kinds = kgp_matrix(pool, roles, roles);
    for (uint32_t first = 0; first < roles; first++) {
        KgpRateRow row = kgp_rates_row(&knowledge->rules, kgp_kind_rule(first));
        for (size_t i = 0; i < row.outcomes.count; i++)
            if (row.outcomes.ids[i] < roles)
                kgp_row(&knowledge->kinds, first)[row.outcomes.ids[i]] = kgp_rate(row, row.outcomes.ids[i], 0, 1);
    }
}

float kgp_role_fit(const KgpKnowledge *knowledge, uint32_t role, uint32_t other)
{
    KgpSparseRow about = kgp_sparse_row(&knowledge->graph->about, other);
    const uint32_t count = (uint32_t)KGP_MIN(about.count, FIT_ROLES);
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = about.ids[count < FIT_ROLES ? i : i * about.count / FIT_ROLES];
        sum += KGP_MAX(first, role) < knowledge->kinds.rows
                   ? kgp_row(&knowledge->kinds, first)[role]
                   : kgp_rate(kgp_rates_row(&knowledge->rules, kgp_kind_rule(first)), role, 0, 1);
    }
    return count ? sum / (float)count : -1;
}

static void learn_rules(KgpPool *pool, KgpKnowledge *knowledge, const KgpMentionModel *names)
{
    knowledge->rules = kgp_learn_rules(pool, names);
    tabulate_kinds(pool, knowledge);
}

static void build_half(void *argument, size_t task, int worker)
{
    KgpPool *pool = ((Building *)argument)->pool;
    KgpKnowledge *knowledge = ((Building *)argument)->knowledge;
    if (task == 0) {
        knowledge->texts = kgp_text_index(pool, knowledge->inputs);
        return;
    }
    knowledge->mentions = kgp_index_names(pool, knowledge->inputs, knowledge->graph);
    if (!((Building *)argument)->counts)
        return;
    kgp_count_mentions(&knowledge->mentions);
    learn_rules(pool, knowledge, &knowledge->mentions);
}

void kgp_knowledge_index(KgpPool *pool, KgpKnowledge *knowledge, int threads)
{
    kgp_parallel(threads, 2, build_half, &(Building){pool, knowledge, false});
}

void kgp_knowledge_build(KgpPool *pool, KgpKnowledge *knowledge, const KgpSettings *settings, KgpStage stage)
{
    kgp_stage_progress(stage, "indexing", 0, 1);
    kgp_parallel(settings->threads, 2, build_half, &(Building){pool, knowledge, true});
    knowledge->profiler = kgp_profiler_fit(pool, &knowledge->texts, knowledge->graph, settings->seed, settings->threads,
                                           kgp_substage(stage, 0.2, 1));
}

void kgp_knowledge_of_graph(KgpPool *pool, KgpKnowledge *knowledge)
{
    learn_rules(pool, knowledge, &(KgpMentionModel){knowledge->inputs, knowledge->graph});
}

void kgp_archive_rules(const KgpArchive *archive, KgpKnowledge *knowledge)
{
    kgp_archive_rates(archive, "rules", &knowledge->rules, knowledge->graph->roles);
    if (archive->load)
        tabulate_kinds(archive->pool, knowledge);
}

void kgp_archive_knowledge(const KgpArchive *archive, KgpKnowledge *knowledge)
{
    kgp_archive_text_index(archive, &knowledge->texts, knowledge->inputs);
    kgp_archive_mention_model(archive, &knowledge->mentions, knowledge->inputs, knowledge->graph);
    kgp_archive_rules(archive, knowledge);
    kgp_archive_profiler(archive, &knowledge->profiler, knowledge->graph);
}

bool kgp_has_substance(const KgpKnowledge *knowledge, KgpDescription description, const KgpNeighbours *neighbours,
                       const KgpMentions *mentions)
{
    for (size_t i = 0; i < neighbours->vector.count; i++) {
        uint32_t feature = neighbours->vector.ids[i];
        if (kgp_feature_word(&knowledge->texts, feature) != KGP_NONE &&
            kgp_sparse_row(&knowledge->texts.postings, feature).count)
            return true;
    }
    for (size_t i = 0; i < mentions->count; i++) {
        const KgpMention *mention = &mentions->items[i];
        for (uint32_t j = 0; j < mention->length && !mention->in_label; j++)
            if (!kgp_token_is_stop(&knowledge->inputs->lexicon, description.text.ids[mention->start + j]))
                return true;
    }
    return false;
}
