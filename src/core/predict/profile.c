#include "core/predict/profile.h"

#include <math.h>

#include "core/numeric/topk.h"
#include "core/predict/fold.h"

#define MAX_INPUTS 40000
#define MAX_LABELS 2500
#define LEAST_COUNT 3    /* of an input or a label */
#define LABEL_SHARE 2500 /* a label is worth its cost if one in so many entities has it */
#define MAX_EXAMPLES 400000

static KgpNumbering number_best(KgpPool *pool, KgpTopK *top)
{
    KgpNumbering numbering = {.pool = pool};
    for (size_t i = 0, count = kgp_topk_sort(top); i < count; i++)
        kgp_numbering_add(&numbering, top->best.items[i].id);
    return numbering;
}

static void offer_count(KgpTopK *top, uint64_t key, size_t count, size_t least)
{
    if (count >= KGP_MAX(least, LEAST_COUNT))
        kgp_topk_offer(top, key, (float)count);
}

static KgpNumbering choose_inputs(KgpPool *pool, KgpPool *work, const KgpTextIndex *texts)
{
    KgpTopK top = kgp_topk(work, MAX_INPUTS);
    for (uint32_t feature = 0; feature < kgp_sparse_rows(&texts->postings); feature++) {
        if (!kgp_is_label_feature(texts, feature))
            offer_count(&top, feature, kgp_sparse_row(&texts->postings, feature).count, 0);
        kgp_poll_at(feature);
    }
    return number_best(pool, &top);
}

static KgpNumbering choose_labels(KgpPool *pool, KgpPool *work, const KgpGraph *graph)
{
    KgpTopK top = kgp_topk(work, MAX_LABELS);
    for (uint32_t role = 0; role < graph->roles; role++)
        offer_count(&top, kgp_pair(role, KGP_NONE), kgp_role_holders(graph, role), 0);
    for (uint32_t fact = 0; fact < graph->facts; fact++) {
        offer_count(&top, kgp_pair(kgp_fact_role(graph, fact), graph->fact_other[fact]), kgp_fact_count(graph, fact),
                    graph->entities / LABEL_SHARE);
        kgp_poll_at(fact);
    }
    return number_best(pool, &top);
}

/* The network learns for itself which words matter, and "she" may matter most, so rarity counts for less here. */
static void add_inputs(const KgpProfiler *profiler, const KgpTextIndex *texts, KgpSparseRow vector, KgpSparse *rows)
{
    size_t start = rows->values.count;
    float squares = 1e-9F;
    for (size_t i = 0; i < vector.count; i++) {
        uint32_t input = kgp_numbering_find(&profiler->inputs, vector.ids[i]);
        if (input == KGP_NONE)
            continue;
        float value = vector.values[i] / sqrtf(texts->rarity.items[vector.ids[i]] + 1e-9F);
        kgp_sparse_add(rows, input, value);
        squares += value * value;
    }
    float scale = 1 / sqrtf(squares);
    for (size_t i = start; i < rows->values.count; i++)
        rows->values.items[i] *= scale;
    kgp_sparse_end_row(rows);
}

static void add_labels(const KgpProfiler *profiler, const KgpGraph *graph, uint32_t entity, KgpSparse *labels)
{
    for (uint32_t i = 0; i < kgp_group_count(graph, entity); i++) {
        KgpGroup group = kgp_group(graph, entity, i);
        for (size_t j = 0; j <= group.others.count; j++) {
            uint32_t other = j < group.others.count ? group.others.ids[j] : KGP_NONE;
            uint32_t label = kgp_numbering_find(&profiler->labels, kgp_pair(group.role, other));
            if (label != KGP_NONE)
                kgp_sparse_add_id(labels, label);
        }
    }
    kgp_sparse_end_row(labels);
}

KgpProfiler kgp_profiler_fit(KgpPool *pool, const KgpTextIndex *texts, const KgpGraph *graph, uint64_t seed,
                             int threads, KgpStage stage)
{
    KgpPool *work = kgp_pool_create(pool);
    KgpProfiler profiler = {choose_inputs(pool, work, texts), choose_labels(pool, work, graph)};
    KgpRandom random = kgp_random(seed, 6);
    KgpIds described = kgp_described_entities(work, texts->inputs, graph, &random);
    KgpSparse rows = kgp_sparse(work), labels = kgp_sparse(work);
    for (size_t i = 0; i < KGP_MIN(described.count, MAX_EXAMPLES); i++) {
        add_inputs(&profiler, texts, kgp_sparse_row(&texts->vectors, described.items[i]), &rows);
        add_labels(&profiler, graph, described.items[i], &labels);
        kgp_poll();
    }
    KgpNetworkProblem problem = {
        &rows, &labels, (uint32_t)profiler.inputs.keys.count, (uint32_t)profiler.labels.keys.count, seed, threads};
    profiler.network = kgp_network_fit(pool, &problem, stage);
    kgp_pool_destroy(work);
    return profiler;
}

void kgp_archive_profiler(const KgpArchive *archive, KgpProfiler *profiler, const KgpGraph *graph)
{
    kgp_archive_numbering(archive, "network_inputs", &profiler->inputs);
    kgp_archive_numbering(archive, "network_outputs", &profiler->labels);
    for (size_t i = 0; i < profiler->labels.keys.count; i++) {
        uint64_t key = profiler->labels.keys.items[i];
        kgp_require(kgp_first(key) < graph->roles && (kgp_second(key) < graph->entities || kgp_second(key) == KGP_NONE),
                    "facts");
    }
    kgp_archive_network(archive, &profiler->network, (uint32_t)profiler->inputs.keys.count,
                        (uint32_t)profiler->labels.keys.count);
}

float *kgp_profile(KgpPool *pool, const KgpProfiler *profiler, const KgpTextIndex *texts, KgpSparseRow vector)
{
    KgpSparse row = kgp_sparse(pool);
    add_inputs(profiler, texts, vector, &row);
    return kgp_network_logits(pool, &profiler->network, kgp_sparse_row(&row, 0));
}
