#include "core/embed/transe_steps.h"
#include "core/numeric/simd.h"

#define AHEAD 4 /* examples whose rows are fetched before they are needed */
#define LEAST_DISTANCE 1e-6F

typedef struct Example {
    KgpTriple triple;
    uint32_t impostor;
    bool replaces_tail;
} Example;

INLINE Lanes size_term(KgpMetric metric, Lanes gap)
{
    return metric == KGP_L1 ? absolute(gap) : gap * gap;
}

INLINE float size_of(KgpMetric metric, Lanes terms)
{
    return metric == KGP_L1 ? sum_lanes(terms) : sqrtf(sum_lanes(terms));
}

/* The gradient of |gap|, times a factor that under L2 has already been divided by |gap|. */
INLINE Lanes slope(KgpMetric metric, Lanes gap, float factor)
{
    return (metric == KGP_L1 ? sign(gap) : gap) * factor;
}

INLINE void bound(float *row, float squared_norm, size_t stride)
{
    if (squared_norm <= 1)
        return;
    float shrink = 1 / sqrtf(squared_norm);
    for (size_t i = 0; i < stride; i += LANES)
        store(row + i, load(row + i) * shrink);
}

/* max(0, margin + |query - answer| - |query - impostor|), where query is the kept end plus or minus the relation. */
INLINE float margin_step(KgpMetric metric, KgpSpace *space, Example example, float margin, float rate)
{
    const size_t stride = space->entities.stride;
    const float toward = example.replaces_tail ? 1 : -1;
    float *kept = kgp_row(&space->entities, example.replaces_tail ? example.triple.head : example.triple.tail);
    float *answer = kgp_row(&space->entities, example.replaces_tail ? example.triple.tail : example.triple.head);
    float *impostor = kgp_row(&space->entities, example.impostor);
    float *relation = kgp_row(&space->relations, example.triple.relation);

    Lanes true_terms = {0}, false_terms = {0};
    for (size_t i = 0; i < stride; i += LANES) {
        Lanes query = load(kept + i) + toward * load(relation + i);
        true_terms += size_term(metric, query - load(answer + i));
        false_terms += size_term(metric, query - load(impostor + i));
    }
    float near = size_of(metric, true_terms), far = size_of(metric, false_terms), loss = margin + near - far;
    if (loss <= 0 || impostor == answer)
        return 0;

    float pull = metric == KGP_L1 ? rate : rate / (near + LEAST_DISTANCE);
    float push = metric == KGP_L1 ? rate : rate / (far + LEAST_DISTANCE);
    Lanes kept_norm = {0}, answer_norm = {0}, impostor_norm = {0};
    for (size_t i = 0; i < stride; i += LANES) {
        Lanes k = load(kept + i), r = load(relation + i), a = load(answer + i), x = load(impostor + i);
        Lanes query = k + toward * r, in = slope(metric, query - a, pull), out = slope(metric, query - x, push);
        store(relation + i, r + toward * (out - in));
        store(impostor + i, x -= out);
        store(answer + i, a += in);
        store(kept + i, k += out - in);
        kept_norm += k * k;
        answer_norm += a * a;
        impostor_norm += x * x;
    }
    bound(kept, sum_lanes(kept_norm), stride);
    bound(answer, sum_lanes(answer_norm), stride);
    bound(impostor, sum_lanes(impostor_norm), stride);
    return loss;
}

INLINE Example draw_example(const KgpSpace *space, KgpTriple triple, KgpRandom *random)
{
    uint64_t bits = kgp_random_bits(random);
    Example example = {triple, (uint32_t)(((bits >> 32) * space->entities.rows) >> 32), bits & 1};
    kgp_prefetch_row(&space->entities, triple.head);
    kgp_prefetch_row(&space->entities, triple.tail);
    kgp_prefetch_row(&space->entities, example.impostor);
    return example;
}

INLINE double margin_pass(KgpMetric metric, KgpSpace *space, const KgpGraphSettings *settings, const KgpTriple *triples,
                          size_t count, KgpBlock *block)
{
    const float rate = settings->learning_rate * block->remaining;
    KgpRandom random = block->random;
    Example coming[AHEAD];
    double loss = 0;
    for (size_t i = 0; i < count + AHEAD; i++) {
        if (i >= AHEAD)
            loss += margin_step(metric, space, coming[i % AHEAD], settings->margin, rate);
        if (i < count)
            coming[i % AHEAD] = draw_example(space, triples[i], &random);
    }
    block->random = random;
    return loss;
}

static double train_margin(KgpSpace *space, const KgpGraphSettings *settings, const KgpTriple *triples, size_t count,
                           KgpBlock *block)
{
    return space->metric == KGP_L1 ? margin_pass(KGP_L1, space, settings, triples, count, block)
                                   : margin_pass(KGP_L2, space, settings, triples, count, block);
}

static float softmax(KgpMetric metric, float sharpness, float answer, float *distances, uint32_t count)
{
    const size_t padded = kgp_padded(count);
    for (size_t i = count; i < padded; i++)
        distances[i] = INFINITY;
    Lanes highest = splat(-answer), sums = {0};
    for (size_t i = 0; i < padded; i += LANES)
        highest = larger(highest, -load(distances + i));
    const float least = -max_lanes(highest);

    for (size_t i = 0; i < padded; i += LANES) {
        Lanes distance = load(distances + i), power = exponential(sharpness * (least - distance));
        sums += power;
        /* The floor keeps the rounding of a distance near 0 from becoming a large step. */
        store(distances + i, metric == KGP_L1 ? power : power / larger(distance, splat(1e-2F)));
    }
    const float own = expf(sharpness * (least - answer)), share = 1 / (own + sum_lanes(sums));
    for (size_t i = 0; i < padded; i += LANES)
        store(distances + i, load(distances + i) * share);
    return own * share;
}

static void add_gradients(KgpMetric metric, float weight, const float *a, const float *b, float *at_a, float *at_b,
                          size_t stride)
{
    for (size_t i = 0; i < stride; i += LANES) {
        Lanes gradient = slope(metric, load(a + i) - load(b + i), weight);
        store(at_a + i, load(at_a + i) + gradient);
        store(at_b + i, load(at_b + i) - gradient);
    }
}

static void descend(float *row, float *accumulator, const float *gradient, float rate, bool bounded, size_t stride)
{
    const float total = *accumulator += squared_norm(gradient, stride), step = rate / sqrtf(total + 1e-8F);
    Lanes norm = {0};
    for (size_t i = 0; i < stride; i += LANES) {
        Lanes moved = load(row + i) - step * load(gradient + i);
        store(row + i, moved);
        norm += moved * moved;
    }
    if (bounded)
        bound(row, sum_lanes(norm), stride);
}

const KgpTranseSteps KGP_VARIANT(kgp_transe_steps) = {train_margin, softmax, add_gradients, descend};
