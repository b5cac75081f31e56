#include "core/predict/scorecard.h"

#include <math.h>

void kgp_score_answer(KgpScorecard *card, bool is_true, float probability)
{
    card->hits += is_true;
    if (isnan(probability))
        return;
    double gap = (double)probability - is_true;
    card->probabilities++;
    card->squared_errors += gap * gap;
    KgpBin *bin = &card->bins[KGP_MIN((int)(probability * KGP_CALIBRATION_BINS), KGP_CALIBRATION_BINS - 1)];
    bin->answers++;
    bin->correct += is_true;
    bin->probabilities += probability;
}

void kgp_score_entity(KgpScorecard *card, size_t k, uint32_t truths)
{
    card->entities++;
    card->precisions += card->hits / (double)k;
    card->recalls += card->hits / (double)truths;
    card->hits = 0;
}

KgpMeans kgp_scorecard_means(const KgpScorecard *card)
{
    double entities = card->entities ? (double)card->entities : NAN,
           answers = card->probabilities > 0 ? card->probabilities : NAN, gaps = 0;
    for (int bin = 0; bin < KGP_CALIBRATION_BINS; bin++)
        gaps += fabs(card->bins[bin].probabilities - card->bins[bin].correct);
    return (KgpMeans){card->precisions / entities, card->recalls / entities, gaps / answers,
                      card->squared_errors / answers};
}

KgpTopK kgp_commonest_facts(KgpPool *pool, const KgpGraph *graph, size_t k)
{
    KgpTopK top = kgp_topk(pool, k);
    for (uint32_t fact = 0; fact < graph->facts; fact++) {
        kgp_topk_offer(&top, kgp_pair(kgp_fact_role(graph, fact), graph->fact_other[fact]),
                       (float)kgp_fact_count(graph, fact));
        kgp_poll_at(fact);
    }
    kgp_topk_sort(&top);
    return top;
}
