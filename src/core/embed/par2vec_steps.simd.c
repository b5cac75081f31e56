#include "core/embed/par2vec_steps.h"
#include "core/numeric/simd.h"

#define MAX_TARGETS (KGP_MAX_WORD_NEGATIVES + 1)

/*
 * In a large vocabulary every step misses the cache twice: for the sampler's slot, and then for the row that it names.
 * So negatives are drawn some words early, and resolved into rows a little later.
 */
#define STAGE ((size_t)2) /* words from one of those to the next */
#define RING 8

/* The output rows of a word and of its negatives. */
typedef struct Targets {
    uint64_t bits[MAX_TARGETS];
    float *rows[MAX_TARGETS];
} Targets;

INLINE float *fetch(const KgpRowView *view, uint32_t word, bool frozen)
{
    float *row = kgp_view_row(view, word);
    for (size_t i = 0; i < view->shared.stride; i += KGP_ROW_FLOATS)
        frozen ? __builtin_prefetch(row + i) : __builtin_prefetch(row + i, 1);
    return row;
}

INLINE uint32_t slot_for(const KgpWordView *view, uint64_t bits)
{
    return (uint32_t)(((bits >> 32) * view->outputs.shared.rows) >> 32);
}

INLINE void draw_targets(const KgpWordView *view, uint32_t count, KgpRandom *random, Targets *targets)
{
    for (uint32_t j = 1; j < count; j++)
        __builtin_prefetch(&view->model->sampler[slot_for(view, targets->bits[j] = kgp_random_bits(random))]);
}

INLINE void fetch_targets(const KgpWordView *view, uint32_t word, uint32_t count, bool frozen, Targets *targets)
{
    targets->rows[0] = fetch(&view->outputs, word, frozen);
    for (uint32_t j = 1; j < count; j++) {
        const uint32_t slot = slot_for(view, targets->bits[j]);
        const KgpAlias choice = view->model->sampler[slot];
        const uint32_t keeps = -(uint32_t)((uint32_t)targets->bits[j] < choice.keep); /* a toss-up, so no branch */
        targets->rows[j] = fetch(&view->outputs, (slot & keeps) | (choice.alias & ~keeps), frozen);
    }
}

/*
 * Logistic regression of "is this the word?" on the hidden vector, for all targets at once. Adds the step for the
 * hidden vector to moved, which may be the hidden vector itself. Returns the probability of all the right answers.
 */
INLINE float predict(const Targets *targets, uint32_t count, const float *hidden, float *moved, size_t stride,
                     float rate, bool frozen)
{
    Lanes sums[MAX_TARGETS];
    for (uint32_t j = 0; j < count; j++)
        sums[j] = splat(0);
    for (size_t i = 0; i < stride; i += LANES)
        for (uint32_t j = 0; j < count; j++)
            sums[j] += load(hidden + i) * load(targets->rows[j] + i);

    /* Signs are flipped for the negatives, so that right[j] is the probability of the right answer. */
    float right[MAX_TARGETS], steps[MAX_TARGETS], all_right = 1;
    for (uint32_t first = 0; first < count; first += LANES) {
        Lanes logits = {0};
        for (uint32_t j = first; j < KGP_MIN(count, first + LANES); j++)
            logits[j - first] = j ? sum_lanes(sums[j]) : -sum_lanes(sums[j]);
        store(right + first, 1 / (1 + exponential(logits)));
    }
    for (uint32_t j = 0; j < count; j++) {
        bool is_word = j > 0 && targets->rows[j] == targets->rows[0];
        steps[j] = is_word ? 0 : (1 - right[j]) * (j ? -rate : rate);
        all_right *= is_word ? 1 : right[j];
    }

    for (size_t i = 0; i < stride; i += LANES) {
        Lanes input = load(hidden + i), result = load(moved + i);
        for (uint32_t j = 0; j < count; j++) {
            Lanes output = load(targets->rows[j] + i);
            result += steps[j] * output;
            if (!frozen)
                store(targets->rows[j] + i, output + steps[j] * input);
        }
        store(moved + i, result);
    }
    return all_right;
}

/*
 * PV-DM: the hidden vector is the document plus the mean of the words in a window of random width. Averaged in with
 * them, a document that is tied to the unit ball would have too little say.
 */
INLINE float predict_from_context(const KgpWordView *view, const Targets *targets, uint32_t target_count,
                                  float *document, const uint32_t *words, size_t count, size_t at, float rate,
                                  bool frozen, KgpRandom *random)
{
    const KgpWordModel *model = view->model;
    const size_t stride = model->outputs.stride, width = 1 + kgp_random_below(random, model->settings.window);
    _Alignas(64) float hidden[KGP_MAX_MODEL_DIMENSIONS], step[KGP_MAX_MODEL_DIMENSIONS];
    float *rows[2 * KGP_MAX_WINDOW + 1] = {document};
    size_t row_count = 1;
    for (size_t j = at - KGP_MIN(at, width); j < KGP_MIN(count, at + width + 1); j++)
        if (j != at)
            rows[row_count++] = kgp_view_row(&view->inputs, words[j]);
    if (at + model->settings.window + 1 < count)
        fetch(&view->inputs, words[at + model->settings.window + 1], frozen);

    for (size_t i = 0; i < stride; i += LANES) {
        Lanes sum = {0};
        for (size_t j = 1; j < row_count; j++)
            sum += load(rows[j] + i);
        store(hidden + i, load(document + i) + sum * (1.0F / (float)KGP_MAX(row_count - 1, 1)));
        store(step + i, splat(0));
    }
    float all_right = predict(targets, target_count, hidden, step, stride, rate, frozen);
    for (size_t j = 0; j < (frozen ? 1 : row_count); j++)
        for (size_t i = 0; i < stride; i += LANES)
            store(rows[j] + i, load(rows[j] + i) + load(step + i));
    return all_right;
}

INLINE double pass(const KgpWordView *view, uint32_t target_count, float *document, const uint32_t *words, size_t count,
                   float rate, bool frozen, KgpRandom *random)
{
    const KgpWordModel *model = view->model;
    Targets targets[RING];
    double loss = 0, likelihood = 1; /* a running product saves a logarithm for each word */
    for (size_t next = 0; next < count + 2 * STAGE; next++) {
        if (next < count)
            draw_targets(view, target_count, random, &targets[next % RING]);
        if (next >= STAGE && next < count + STAGE)
            fetch_targets(view, words[next - STAGE], target_count, frozen, &targets[(next - STAGE) % RING]);
        if (next < 2 * STAGE)
            continue;
        const size_t at = next - 2 * STAGE;
        const Targets *now = &targets[at % RING];
        likelihood *= 1e-30 + (model->settings.model == KGP_DBOW
                                   ? predict(now, target_count, document, document, model->outputs.stride, rate, frozen)
                                   : predict_from_context(view, now, target_count, document, words, count, at, rate,
                                                          frozen, random));
        if (likelihood < 1e-250) {
            loss -= log(likelihood);
            likelihood = 1;
        }
    }
    return frozen ? 0 : loss - log(likelihood);
}

static double train(const KgpWordView *view, float *document, const uint32_t *words, size_t count, float rate,
                    bool frozen, KgpRandom *random)
{
    /* With the usual number of targets known to the compiler, their sums stay in registers. */
    const uint32_t usual = KGP_USUAL_WORD_NEGATIVES + 1, targets = view->model->settings.negatives + 1;
    if (count == 0)
        return 0;
    if (targets != usual)
        return pass(view, targets, document, words, count, rate, frozen, random);
    return frozen ? pass(view, usual, document, words, count, rate, true, random)
                  : pass(view, usual, document, words, count, rate, false, random);
}

const KgpPar2vecSteps KGP_VARIANT(kgp_par2vec_steps) = {train};
