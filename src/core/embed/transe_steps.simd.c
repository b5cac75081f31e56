#include "core/embed/transe_steps.h"
#include "core/numeric/simd.h"

#define AHEAD 12 /* examples whose rows are fetched before they are needed */
/* A step waits for so many more examples to be measured. Whether it is taken is a toss-up, and is known by then. */
#define LAG 4
#define RING (AHEAD + LAG)
#define LEAST_DISTANCE 1e-6F

typedef struct Example {
    float *kept, *relation, *answer, *impostor;
    float toward;    /* 1 if the head is kept, and -1 if the tail is */
    float near, far; /* the answer and the impostor, from the query */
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

/* The query is the kept end plus or minus the relation. */
INLINE void measure(KgpMetric metric, Example *example, size_t stride)
{
    Lanes true_terms = {0}, false_terms = {0};
    for (size_t i = 0; i < stride; i += LANES) {
        Lanes query = load(example->kept + i) + example->toward * load(example->relation + i);
        true_terms += size_term(metric, query - load(example->answer + i));
        false_terms += size_term(metric, query - load(example->impostor + i));
    }
    example->near = size_of(metric, true_terms);
    example->far = size_of(metric, false_terms);
}

/* The loss is max(0, margin + near - far). */
INLINE float margin_step(KgpMetric metric, const Example *example, size_t stride, float margin, float rate)
{
    float *kept = example->kept, *relation = example->relation, *answer = example->answer,
          *impostor = example->impostor;
    const float toward = example->toward, near = example->near, far = example->far, loss = margin + near - far;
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

INLINE Example draw_example(const KgpMarginScene *scene, KgpTriple triple, KgpRandom *random)
{
    const KgpRowView *entities = &scene->entities;
    const uint64_t bits = kgp_random_bits(random), keeps_head = bits & 1;
    const uint32_t ends[] = {triple.tail, triple.head}, answer = ends[!keeps_head];
    const uint32_t impostor = scene->match ? kgp_draw_impostor(scene->match, answer, (uint32_t)(bits >> 32))
                                           : (uint32_t)(((bits >> 32) * entities->shared.rows) >> 32);
    Example example = {kgp_view_row(entities, ends[keeps_head]), kgp_view_row(&scene->relations, triple.relation),
                       kgp_view_row(entities, answer),
                       kgp_view_row(entities, impostor < entities->shared.rows ? impostor : answer),
                       (float)(2 * (int)keeps_head - 1)};
    for (size_t i = 0; i < entities->shared.stride; i += KGP_ROW_FLOATS) {
        __builtin_prefetch(example.kept + i, 1);
        __builtin_prefetch(example.answer + i, 1);
        __builtin_prefetch(example.impostor + i, 1);
    }
    return example;
}

INLINE double margin_pass(KgpMetric metric, KgpMarginScene scene, const KgpTriple *triples, size_t count,
                          KgpBlock *block)
{
    const float rate = scene.settings->learning_rate * block->remaining, margin = scene.settings->margin;
    KgpRandom random = block->random;
    const size_t stride = scene.entities.shared.stride;
    Example coming[RING];
    float loss = 0;
    for (size_t i = 0; i < count + AHEAD + LAG; i++) {
        if (i >= AHEAD + LAG)
            loss += margin_step(metric, &coming[(i - AHEAD - LAG) % RING], stride, margin, rate);
        if (i >= AHEAD && i < count + AHEAD)
            measure(metric, &coming[(i - AHEAD) % RING], stride);
        if (i < count)
            coming[i % RING] = draw_example(&scene, triples[i], &random);
    }
    block->random = random;
    return loss;
}

static double train_margin(const KgpMarginScene *scene, const KgpTriple *triples, size_t count, KgpBlock *block)
{
    return scene->settings->metric == KGP_L1 ? margin_pass(KGP_L1, *scene, triples, count, block)
                                             : margin_pass(KGP_L2, *scene, triples, count, block);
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
