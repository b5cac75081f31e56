#include "core/recall/round.h"

#include <math.h>

#include "core/recall/pair_items.h"

#define STAND_INS 10
#define STAND_IN_WEIGHT 0.2F
#define MAX_KNOWN 1000 /* examples in one round; each round draws others */
#define USUAL_ROWS 300
#define PARTS_PER_PAIR 6
#define TOLERANCE 0.4F /* tighter fits rank no better */
#define MAX_PASSES 30

/* Columns after the items' own, for pairs: the keyword hit, then the related pairs' verdicts. */
#define EXTRA_COLUMNS (1 + KGP_RELATED_FEATURES)

typedef struct Examples {
    KgpRound *round;
    KGP_LIST(bool) positive;
    KgpFloats weights;
    KgpIds known;
    uint32_t *place_of; /* by column: where the open row last had it. NULL where no column repeats */
} Examples;

static void find_extras(const KgpRound *round, uint32_t item, float values[EXTRA_COLUMNS])
{
    values[0] = round->retrieval->hits[item];
    if (kgp_uses(&round->items->recipe, KGP_RELATED))
        kgp_related_features(round->items->pairs, item, round->verdicts, values + 1);
}

static void merge_repeats(KgpSparse *rows, uint32_t *place_of)
{
    size_t start = kgp_sparse_start(rows, kgp_sparse_rows(rows));
    uint32_t *ids = rows->ids.items + start, kept = 0;
    float *values = rows->values.items + start;
    for (size_t i = 0; i < rows->ids.count - start; i++) {
        uint32_t *place = &place_of[ids[i]];
        if (*place < kept && ids[*place] == ids[i]) {
            values[*place] += values[i];
        } else {
            *place = kept++;
            ids[*place] = ids[i];
            values[*place] = values[i];
        }
    }
    rows->values.count = rows->ids.count = start + kept;
}

static void end_example(Examples *examples, bool positive, float weight)
{
    kgp_sparse_end_row(&examples->round->examples);
    KGP_PUSH(examples->round->pool, examples->positive, positive);
    KGP_PUSH(examples->round->pool, examples->weights, weight);
    if (examples->weights.count % 256 == 0)
        kgp_poll();
}

static void add_item(Examples *examples, uint32_t item, bool positive, float weight)
{
    KgpRound *round = examples->round;
    round->items->kind->copy(round->items, item, &round->examples);
    if (examples->place_of)
        merge_repeats(&round->examples, examples->place_of);
    if (round->retrieval->hits) {
        float extras[EXTRA_COLUMNS] = {0};
        find_extras(round, item, extras);
        for (uint32_t i = 0; i < EXTRA_COLUMNS; i++)
            kgp_sparse_add(&round->examples, kgp_features_columns(&round->items->features) + i, extras[i]);
    }
    end_example(examples, positive, weight);
}

static void add_query(Examples *examples)
{
    const KgpSparse *row = &examples->round->retrieval->row;
    for (size_t i = 0; i < row->ids.count; i++)
        kgp_sparse_add(&examples->round->examples, row->ids.items[i], row->values.items[i]);
    end_example(examples, true, 1);
}

static void add_judged(Examples *examples, KgpVerdict verdict, bool favour_recent)
{
    const KgpRound *round = examples->round;
    float seen = 0, all = (float)round->ledger->counts[verdict];
    for (size_t place = 0; place < round->ledger->order.count; place++) {
        const KgpStanding *standing = kgp_ledger_at(round->ledger, place);
        uint32_t item = round->item_of[round->ledger->order.items[place]];
        if (standing && standing->verdict == verdict && item != KGP_NONE)
            add_item(examples, item, verdict == KGP_RELEVANT, favour_recent ? sqrtf(++seen / all) : 1);
    }
}

/* Known pairs count as relevant, unless the ledger has something to say about them. */
static void settle_known(Examples *examples, KgpRandom *random)
{
    KgpRound *round = examples->round;
    const uint32_t known = kgp_count_known(round->items);
    for (uint32_t i = 0, wanted = MAX_KNOWN; i < known; kgp_poll_at(i++)) {
        uint32_t item = round->items->pairs->known.items[i];
        if (round->verdicts[item] != KGP_OPEN)
            continue;
        round->verdicts[item] = KGP_RELEVANT;
        round->unread--;
        if (kgp_random_below(random, known - i) < wanted) {
            KGP_PUSH(round->pool, examples->known, item);
            wanted--;
        }
    }
}

static KgpTopK best_unread(const KgpRound *round, const float *scores, const float *among, size_t count)
{
    KgpTopK best = kgp_topk(round->pool, count);
    for (uint32_t item = 0; item < round->items->count; item++) {
        if (round->verdicts[item] == KGP_OPEN && (!among || among[item] > 0))
            kgp_topk_offer(&best, item, scores[item]);
        kgp_poll_at(item);
    }
    kgp_topk_sort(&best);
    return best;
}

/* How many unread items may be given a guessed verdict. */
static uint32_t most_guesses(const KgpRound *round, const KgpTraining *training, uint32_t wanted)
{
    return KGP_MIN(wanted, (round->unread + training->pile_per_guess - 1) / training->pile_per_guess);
}

static void add_stand_ins(Examples *examples, const KgpTraining *training)
{
    const KgpRound *round = examples->round;
    KgpTopK best = best_unread(round, round->retrieval->hits, NULL, most_guesses(round, training, STAND_INS));
    for (size_t i = 0; i < best.best.count; i++)
        add_item(examples, (uint32_t)best.best.items[i].id, true, STAND_IN_WEIGHT);
}

static void add_random(Examples *examples, const KgpTraining *training, KgpRandom *random)
{
    const KgpRound *round = examples->round;
    KgpNumbering drawn = {.pool = round->pool};
    uint32_t labelled = kgp_ledger_judged(round->ledger) + (uint32_t)examples->known.count;
    uint32_t wanted = KGP_MIN(training->min_random + labelled / 2, training->max_random);
    wanted = most_guesses(round, training, wanted);
    for (size_t tries = 0; drawn.keys.count < wanted; tries++) {
        uint32_t item = kgp_random_below(random, round->items->count);
        size_t before = drawn.keys.count;
        if (round->verdicts[item] == KGP_OPEN && kgp_numbering_add(&drawn, item) == before)
            add_item(examples, item, false, 1);
        kgp_poll_at(tries);
    }
}

static void turn_weights_into_costs(Examples *examples, const KgpTraining *training)
{
    size_t count = examples->weights.count;
    double totals[2] = {0}, factors[2] = {1, 1};
    for (size_t i = 0; i < count; i++)
        totals[examples->positive.items[i]] += examples->weights.items[i];
    if (training->balance > 0 && totals[false] > 0 && totals[true] > 0) {
        factors[false] = (double)count / (totals[false] * (1 + training->balance));
        factors[true] = (double)count * training->balance / (totals[true] * (1 + training->balance));
    }
    double cost = training->cost * pow((double)count / USUAL_ROWS, training->cost_growth);
    for (size_t i = 0; i < count; i++)
        examples->weights.items[i] *= (float)(cost * factors[examples->positive.items[i]]);
}

static void mark_verdicts(KgpRound *round)
{
    round->verdicts = KGP_NEW(round->pool, uint8_t, round->items->count);
    round->unread = round->items->count;
    for (size_t entry = 0; entry < round->ledger->standings.count; entry++) {
        const KgpStanding *standing = &round->ledger->standings.items[entry];
        uint32_t item = round->item_of[entry];
        if (item == KGP_NONE || standing->turn == KGP_NONE)
            continue;
        round->unread -= round->verdicts[item] == KGP_OPEN;
        round->verdicts[item] = standing->verdict == KGP_OPEN ? KGP_SKIPPED : standing->verdict;
    }
}

/* A guess that spares the matrix most of its growing. */
static void reserve_examples(KgpRound *round, size_t rows)
{
    const KgpFeatures *features = &round->items->features;
    size_t per_item = features->entries / KGP_MAX(features->rows.count, 1) * (round->items->pairs ? PARTS_PER_PAIR : 1);
    size_t entries = KGP_MIN(per_item * KGP_MIN(rows, round->items->count), features->entries);
    round->examples = kgp_sparse(round->pool);
    KGP_RESERVE(round->pool, round->examples.ids, entries + entries / 4);
    KGP_RESERVE(round->pool, round->examples.values, entries + entries / 4);
}

void kgp_round_fit(KgpRound *round)
{
    const KgpItems *items = round->items;
    const KgpTraining *training = kgp_training(items->recipe.strategy, items->pairs);
    uint32_t columns = kgp_features_columns(&items->features);
    KgpRandom random = kgp_random(items->recipe.seed, kgp_ledger_judged(round->ledger));
    mark_verdicts(round);

    Examples examples = {
        .round = round, .place_of = items->pairs ? kgp_allocate_briefly(round->pool, columns, sizeof(uint32_t)) : NULL};
    settle_known(&examples, &random);
    reserve_examples(round, kgp_ledger_judged(round->ledger) + examples.known.count + training->max_random);
    if (training->query_is_relevant)
        add_query(&examples);
    round->first_relevant = kgp_sparse_rows(&round->examples);
    add_judged(&examples, KGP_RELEVANT, training->favours_recent);
    for (size_t i = 0; i < examples.known.count; i++)
        add_item(&examples, examples.known.items[i], true, 1);
    round->relevant = kgp_sparse_rows(&round->examples) - round->first_relevant;
    if (examples.weights.count == 0)
        add_stand_ins(&examples, training);
    add_judged(&examples, KGP_IRRELEVANT, false);
    add_random(&examples, training, &random);
    turn_weights_into_costs(&examples, training);

    KgpLinearProblem problem = {&round->examples, examples.positive.items, examples.weights.items,
                                columns + EXTRA_COLUMNS, .bias = 1};
    KgpLinearSettings settings = {training->loss, TOLERANCE, MAX_PASSES, kgp_random_bits(&random)};
    round->weights = kgp_linear_fit(round->pool, &problem, settings);
}

KgpTopK kgp_round_rank(KgpRound *round, size_t count)
{
    const KgpItems *items = round->items;
    const float *extra_weights = round->weights + kgp_features_columns(&items->features);
    float *scores = kgp_allocate_briefly(round->pool, items->count, sizeof(float));
    items->kind->score(items, round->weights, round->pool, round->threads, scores);
    for (uint32_t item = 0; item < items->count && round->retrieval->hits; item++) {
        float extras[EXTRA_COLUMNS] = {0};
        find_extras(round, item, extras);
        for (int i = 0; i < EXTRA_COLUMNS; i++)
            scores[item] += extras[i] * extra_weights[i];
        kgp_poll_at(item);
    }
    KgpTopK best = kgp_topk(round->pool, 0);
    if (round->favoured)
        best = best_unread(round, scores, round->favoured, KGP_MIN(count, round->favoured_count));
    for (size_t i = 0; i < best.best.count; i++)
        round->verdicts[best.best.items[i].id] = KGP_SKIPPED;
    KgpTopK rest = best_unread(round, scores, NULL, count - best.best.count);
    for (size_t i = 0; i < rest.best.count; i++)
        KGP_PUSH(round->pool, best.best, rest.best.items[i]);
    for (size_t i = 0; i < best.best.count; i++)
        best.best.items[i].score += extra_weights[EXTRA_COLUMNS];
    return best;
}
