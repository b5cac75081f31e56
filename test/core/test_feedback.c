/*
 * The paper's procedures on a graph small enough to work out on paper. Vectors have one dimension:
 *
 *     entities  a 0, b 1, c 2, d 4, e 7      p: a→b, a→c, b→c      q: a→d, b→d      r: e→a
 *     relations p 1, q 3, r -2               the new entity lies at 0.25
 *
 *     losses    a     b     c     d     e              a     b     c     d     e
 *     p out   1.25  0.25  0.75  2.75  5.75     p in  0.75  1.75  2.75  4.75  7.75
 *     q out   3.25  2.25  1.25  0.75  3.75     q in  2.75  3.75  4.75  6.75  9.75
 *     r out   1.75  2.75  3.75  5.75  8.75     r in  2.25  1.25  0.25  1.75  4.75
 *
 * The classifier is the sigmoid of minus a row's least loss. Rank 3 ends at 0.75 outward, and at 1.25 inward.
 */
#include "check.h"
#include "core/embed/loss_statistics.h"
#include "core/embed/ranking.h"
#include "core/graph/confidence.h"
#include "core/model/feedback.h"

enum { A, B, C, D, E, ENTITIES };
enum { P_OUT, P_IN, Q_OUT, Q_IN, R_OUT, R_IN, ROLES };

static bool embed_anything(KgpPool *pool, const KgpWordModel *model, KgpSparseRow tokens, float *vector)
{
    vector[0] = 0.25F;
    return true;
}

static KgpModel *tiny_model(KgpPool *pool)
{
    static const KgpMethod method = {.embed = embed_anything};
    KgpTriple triples[] = {{A, 0, B}, {A, 0, C}, {B, 0, C}, {A, 1, D}, {B, 1, D}, {E, 2, A}};
    KgpModel *model = KGP_NEW(pool, KgpModel, 1);
    *model = (KgpModel){pool,
                        &method,
                        {1},
                        .space = {KGP_L2, kgp_matrix(pool, ENTITIES, 1), kgp_matrix(pool, 3, 1)},
                        kgp_graph(pool, &(KgpTriples){triples, KGP_LENGTH(triples)}, ENTITIES, 3)};
    for (int i = 0; i < ENTITIES; i++)
        *kgp_row(&model->space.entities, i) = (float[]){0, 1, 2, 4, 7}[i];
    for (int i = 0; i < 3; i++)
        *kgp_row(&model->space.relations, i) = (float[]){1, 3, -2}[i];
    kgp_space_finish(pool, &model->space);
    model->lessons.classifiers.relations.weights[offsetof(KgpStatistics, min) / sizeof(float)] = -1;
    return model;
}

static KgpDialogue *begin(KgpPool *pool, KgpFeedbackSettings settings)
{
    const KgpModel *model = tiny_model(pool);
    return kgp_dialogue(pool, model, &settings, (KgpDescription){0}, (KgpText){0},
                        kgp_feedback_opening(pool, model, &settings, (KgpSparseRow){0}, 1));
}

/* The best role on offer, the answer, and the other ends that it yields, as letters. */
static bool step(KgpDialogue *dialogue, uint32_t offered, uint32_t answer, const char *others)
{
    const KgpTopK *offer = kgp_dialogue_offer(dialogue);
    bool right = offer->best.count > 0 && offer->best.items[0].id == offered;
    KgpPredictions triples = answer == KGP_NONE ? (KgpPredictions){0} : kgp_dialogue_triples(dialogue, answer);
    right &= triples.count == strlen(others);
    for (size_t i = 0; right && i < triples.count; i++)
        right = 'a' + triples.items[i].other == (uint32_t)others[i];
    kgp_dialogue_answer(dialogue, answer);
    return right;
}

static bool is_over(KgpDialogue *dialogue)
{
    return kgp_dialogue_offer(dialogue)->best.count == 0;
}

TEST(graph_features_and_statistics_match_the_worked_values)
{
    const KgpModel *model = tiny_model(pool);
    /* Two of five entities end p out, c has it twice, and c's degree is 2 against a mean of 2.4. */
    CHECK_NEAR(
        kgp_fact_weight(&model->graph, (KgpWeighting){KGP_BM25, 2, 0.75F}, kgp_find_fact(&model->graph, P_OUT, C)),
        1 + log(2.4) * 1.6, 1e-5);
    const float *given_p = kgp_confidences(pool, &model->graph, P_OUT, SIZE_MAX);
    const float shares[ROLES] = {1, 0.5F, 1, 0, 0, 0.5F};
    for (int role = 0; role < ROLES; role++)
        CHECK(given_p[role] == shares[role]);

    float found[KGP_STATISTICS];
    kgp_list_statistics(kgp_loss_statistics(pool, &model->space, (float[KGP_ROW_FLOATS]){0.25F},
                                            (KgpSparseRow){(uint32_t[]){P_OUT}, .count = 1}, 1),
                        found);
    const double worked[KGP_STATISTICS] = {2.15, 3.94, 0.25, 5.75, 0.45, 0.75, 1.25, 2.75, 4.55, 1.15919, 0.93445};
    for (int i = 0; i < KGP_STATISTICS; i++)
        CHECK_NEAR(found[i], worked[i], 1e-3);
}

TEST(uf_follows_the_worked_trace)
{
    KgpDialogue *dialogue = begin(pool, (KgpFeedbackSettings){KGP_UF, 1, 3});
    CHECK_NEAR(kgp_dialogue_offer(dialogue)->best.items[0].score, 1 / (1 + exp(0.25)), 1e-5);
    CHECK(step(dialogue, P_OUT, P_OUT, "bc") && step(dialogue, Q_OUT, Q_OUT, "d") &&
          step(dialogue, R_OUT, KGP_NONE, ""));
    /* p in takes two triples, but the second is past rank 3. */
    CHECK(step(dialogue, R_IN, R_IN, "c") && step(dialogue, P_IN, P_IN, "a") && step(dialogue, Q_IN, KGP_NONE, ""));
    CHECK(is_over(dialogue));

    dialogue = begin(pool, (KgpFeedbackSettings){KGP_UF, 1, 3});
    CHECK(step(dialogue, P_OUT, KGP_NONE, "") && step(dialogue, R_IN, KGP_NONE, "") && is_over(dialogue));
}

TEST(uf_s_goes_on_until_a_first_choice)
{
    KgpDialogue *dialogue = begin(pool, (KgpFeedbackSettings){KGP_UF_S, 1, 3});
    CHECK(step(dialogue, P_OUT, KGP_NONE, "") && step(dialogue, R_IN, KGP_NONE, "") &&
          step(dialogue, Q_OUT, KGP_NONE, ""));
    CHECK(step(dialogue, P_IN, P_IN, "a") && step(dialogue, Q_IN, KGP_NONE, "") && is_over(dialogue));

    dialogue = begin(pool, (KgpFeedbackSettings){KGP_UF_S, 2, 3});
    uint32_t read = 0;
    while (!is_over(dialogue))
        read += kgp_dialogue_answer(dialogue, KGP_NONE);
    CHECK(read == ROLES);
}

TEST(confidence_alternates_and_bm25_reorders)
{
    KgpDialogue *dialogue = begin(pool, (KgpFeedbackSettings){KGP_UF, 2, 3, .confidence = true});
    CHECK(step(dialogue, P_OUT, P_OUT, "bc"));
    CHECK_NEAR(kgp_dialogue_offer(dialogue)->best.items[0].score, 0.5 / (1 + exp(0.25)), 1e-5);
    /* Only a has r in, and it has q out too. Then b and a have q out, and b has p in. */
    CHECK(step(dialogue, R_IN, R_IN, "c") && step(dialogue, Q_OUT, Q_OUT, "d") && step(dialogue, P_IN, KGP_NONE, ""));
    CHECK(step(dialogue, R_OUT, KGP_NONE, "") && is_over(dialogue));

    /* b's weight for p in is 1.78, which takes it from 1.75 to 0.98, and so to rank 3. */
    dialogue = begin(pool, (KgpFeedbackSettings){KGP_UF, 1, 3, {KGP_BM25, 2, 0.75F}});
    CHECK(step(dialogue, P_OUT, P_IN, "ab"));
}
