/*
 * Threads update shared vectors without locks, but a cache line can be written by one core at a time. A row that is in
 * many examples, such as a common relation, a hub or a common word, would so cap the speed of any number of threads.
 * Each thread therefore trains a block on its own copies of those rows, and then adds what it changed to the shared
 * ones.
 */
#ifndef KGP_HOT_ROWS_H
#define KGP_HOT_ROWS_H

#include "core/numeric/matrix.h"

/* A matrix as one thread sees it. With only shared set, it is the matrix itself. */
typedef struct KgpRowView {
    KgpMatrix shared;
    const uint16_t *slot_of; /* by row: the number of its copy plus one, or 0. NULL without copies */
    KgpMatrix copies, before;
    const uint32_t *ids; /* by copy */
    const float *uses;   /* likewise: in one example, on average */
    float blind_steps;
    int threads;
} KgpRowView;

typedef struct KgpHeat {
    const float *uses; /* by row: in one example, on average */
    float least;       /* the uses from which a row is copied */
    /*
     * The steps that all threads together may take on a row without seeing each other's. Past that, each may have gone
     * the whole way, and the sum of their changes would overshoot. It then turns into their mean.
     */
    float blind_steps;
} KgpHeat;

KgpRowView *kgp_row_views(KgpPool *pool, const KgpMatrix *shared, KgpHeat heat, int threads); /* one for each */

void kgp_view_begin(const KgpRowView *view);
void kgp_view_end(const KgpRowView *view, size_t examples);

static inline bool kgp_is_hot(const KgpRowView *view, uint32_t row)
{
    return view->slot_of && view->slot_of[row];
}

static inline float *kgp_view_row(const KgpRowView *view, uint32_t row)
{
    float *shared = kgp_row(&view->shared, row);
    if (!view->slot_of)
        return shared;
    /* Which it is cannot be foreseen, so a mask takes the place of a branch. */
    const size_t slot = view->slot_of[row];
    const uintptr_t copy = (uintptr_t)view->copies.values + (slot - 1) * view->shared.stride * sizeof(float);
    return (float *)((uintptr_t)shared ^ (((uintptr_t)shared ^ copy) & -(uintptr_t)(slot > 0)));
}

#endif
