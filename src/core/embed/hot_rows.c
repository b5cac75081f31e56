#include "core/embed/hot_rows.h"

#include "core/numeric/kernels.h"
#include "core/numeric/topk.h"

#define AHEAD 8                       /* rows that are fetched before they are needed */
#define MOST_FLOATS ((size_t)1 << 21) /* in one thread's copies */

KgpRowView *kgp_row_views(KgpPool *pool, const KgpMatrix *shared, KgpHeat heat, int threads)
{
    KgpTopK hot = kgp_topk(pool, threads > 1 ? KGP_MIN(MOST_FLOATS / shared->stride, UINT16_MAX) : 0);
    for (uint32_t row = 0; row < shared->rows; kgp_poll_at(row++))
        if (heat.uses[row] >= heat.least)
            kgp_topk_offer(&hot, row, heat.uses[row]);
    const uint32_t count = (uint32_t)kgp_topk_sort(&hot);
    uint16_t *slot_of = count ? KGP_NEW(pool, uint16_t, shared->rows) : NULL;
    uint32_t *ids = KGP_NEW(pool, uint32_t, count);
    float *hot_uses = KGP_NEW(pool, float, count);
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = (uint32_t)hot.best.items[i].id;
        hot_uses[i] = hot.best.items[i].score;
        slot_of[ids[i]] = (uint16_t)(i + 1);
    }
    KgpRowView *views = KGP_NEW(pool, KgpRowView, threads);
    for (int worker = 0; worker < threads; worker++)
        views[worker] = (KgpRowView){*shared,
                                     slot_of,
                                     kgp_matrix(pool, count, shared->columns),
                                     kgp_matrix(pool, count, shared->columns),
                                     ids,
                                     hot_uses,
                                     heat.blind_steps,
                                     threads};
    return views;
}

void kgp_view_begin(const KgpRowView *view)
{
    const size_t bytes = view->shared.stride * sizeof(float);
    for (uint32_t i = 0; i < view->copies.rows; i++) {
        kgp_prefetch_row(&view->shared, view->ids[KGP_MIN(i + AHEAD, view->copies.rows - 1)]);
        memcpy(kgp_row(&view->copies, i), kgp_row(&view->shared, view->ids[i]), bytes);
        memcpy(kgp_row(&view->before, i), kgp_row(&view->copies, i), bytes);
    }
}

void kgp_view_end(const KgpRowView *view, size_t examples)
{
    const KgpKernels *kernels = kgp_kernels;
    const float threads = (float)view->threads;
    for (uint32_t i = 0; i < view->copies.rows; i++) {
        kgp_claim_row(&view->shared, view->ids[KGP_MIN(i + AHEAD, view->copies.rows - 1)]);
        const float steps = threads * view->uses[i] * (float)examples;
        float *change = kgp_row(&view->copies, i);
        kernels->add_scaled(change, -1, kgp_row(&view->before, i), view->shared.stride);
        kernels->add_scaled(kgp_row(&view->shared, view->ids[i]),
                            steps > view->blind_steps ? KGP_MAX(view->blind_steps / steps, 1 / threads) : 1, change,
                            view->shared.stride);
    }
}
