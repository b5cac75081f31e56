#include "core/embed/place.h"

#include <math.h>

#include "core/base/sort.h"
#include "core/embed/space_kernels.h"
#include "core/numeric/kernels.h"

#define MEDIAN_STEPS 30
#define CLOSE 1e-4F

/* Weiszfeld's iteration: the mean of the points, each weighted by one over its distance from the last mean. */
static void geometric_median(const KgpMatrix *points, float *median)
{
    float next[KGP_MAX_MODEL_DIMENSIONS], moved = INFINITY;
    for (int step = 0; step < MEDIAN_STEPS && moved > CLOSE * CLOSE; step++) {
        float total = 0;
        memset(next, 0, points->columns * sizeof *next);
        for (uint32_t i = 0; i < points->rows; i++) {
            const float *point = kgp_row(points, i);
            float weight =
                step ? 1 / (sqrtf(kgp_kernels->squared_distance(point, median, points->columns)) + CLOSE) : 1;
            kgp_kernels->add_scaled(next, weight, point, points->columns);
            total += weight;
            kgp_poll_at(i);
        }
        kgp_kernels->scale(next, 1 / total, points->columns);
        moved = step ? kgp_kernels->squared_distance(next, median, points->columns) : INFINITY;
        memcpy(median, next, points->columns * sizeof *next);
        kgp_poll();
    }
}

static void median_by_column(KgpPool *pool, const KgpMatrix *points, float *median)
{
    uint64_t *keys = KGP_NEW(pool, uint64_t, points->rows);
    for (uint32_t column = 0; column < points->columns; column++) {
        for (uint32_t i = 0; i < points->rows; i++)
            keys[i] = kgp_float_key(kgp_row(points, i)[column]);
        kgp_sort_keys(pool, keys, points->rows);
        median[column] = (kgp_key_float(keys[(points->rows - 1) / 2]) + kgp_key_float(keys[points->rows / 2])) / 2;
        kgp_poll();
    }
    kgp_free(keys);
}

/* The entity answers the other end's query, and the other end answers its own. Both scores are linear in it. */
static void place_by_product(const KgpSpace *space, const uint64_t *facts, size_t count, float *vector)
{
    const size_t columns = space->entities.columns;
    float query[KGP_MAX_MODEL_DIMENSIONS];
    memset(vector, 0, columns * sizeof *vector);
    for (size_t i = 0; i < count; i++) {
        const float *other = kgp_row(&space->entities, kgp_second(facts[i]));
        kgp_space_query(space, other, kgp_role_reversed(kgp_first(facts[i])), query);
        kgp_kernels->add_scaled(vector, 1, query, columns);
        if (space->metric == KGP_COMPLEX)
            kgp_space_kernels->add_conjugate_product(vector, other, kgp_role_vector(space, kgp_first(facts[i])),
                                                     columns);
        else
            kgp_kernels->add_scaled(vector, 1, other, columns);
        kgp_poll_at(i);
    }
    kgp_set_length(vector, columns, space->metric == KGP_COSINE ? 1 : space->usual_norm);
}

void kgp_place_entity(KgpPool *pool, const KgpSpace *space, const uint64_t *facts, size_t count, float *vector)
{
    if (!kgp_is_distance(space->metric)) {
        place_by_product(space, facts, count, vector);
        return;
    }
    /* A fact's loss is the distance from the point where its other end expects the entity. */
    KgpMatrix points = kgp_matrix(pool, (uint32_t)count, space->entities.columns);
    for (size_t i = 0; i < count; i++) {
        kgp_space_query(space, kgp_row(&space->entities, kgp_second(facts[i])), kgp_role_reversed(kgp_first(facts[i])),
                        kgp_row(&points, i));
        kgp_poll_at(i);
    }
    if (space->metric == KGP_L1)
        median_by_column(pool, &points, vector);
    else
        geometric_median(&points, vector);
    kgp_free(points.values);
}

void kgp_place_relation(KgpSpace *space, const KgpTriple *triples, size_t count)
{
    const size_t columns = space->entities.columns;
    float *row = memset(kgp_row(&space->relations, triples->relation), 0, space->relations.stride * sizeof *row);
    for (int direction = KGP_OUT; direction <= (kgp_is_distance(space->metric) ? KGP_OUT : KGP_IN); direction++) {
        float *vector = row + direction * columns;
        for (size_t i = 0; i < count; i++) {
            const float *from = kgp_row(&space->entities, direction == KGP_OUT ? triples[i].head : triples[i].tail);
            const float *to = kgp_row(&space->entities, direction == KGP_OUT ? triples[i].tail : triples[i].head);
            if (space->metric == KGP_COMPLEX) {
                kgp_space_kernels->add_conjugate_product(vector, to, from, columns);
            } else {
                kgp_kernels->add_scaled(vector, 1 / (float)count, to, columns);
                kgp_kernels->add_scaled(vector, -1 / (float)count, from, columns);
            }
            kgp_poll_at(i);
        }
        /* The N3 penalty weighs a triple's three vectors alike, so training makes them about equally long. */
        if (space->metric == KGP_COMPLEX)
            kgp_set_length(vector, columns, space->usual_norm);
    }
}
