#include "core/numeric/topk.h"

#include <math.h>

KgpTopK kgp_topk(KgpPool *pool, size_t k)
{
    KgpTopK top = {.pool = pool};
    kgp_topk_reset(&top, k);
    return top;
}

void kgp_topk_reset(KgpTopK *top, size_t k)
{
    top->best.count = 0;
    top->k = k;
    top->floor = k ? -INFINITY : NAN;
}

static bool is_worse(KgpScored a, KgpScored b)
{
    return (a.score < b.score) | ((a.score == b.score) & (a.id > b.id)); /* a branch here cannot be predicted */
}

static void replace_top(KgpScored *heap, size_t count, KgpScored entry)
{
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_worse(heap[child + 1], heap[child]);
        if (!is_worse(heap[child], entry))
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

void kgp_topk_insert(KgpTopK *top, KgpScored entry)
{
    if (top->best.count < top->k) {
        KGP_PUSH(top->pool, top->best, entry);
        KgpScored *heap = top->best.items;
        size_t at = top->best.count - 1;
        for (; at > 0 && is_worse(entry, heap[(at - 1) / 2]); at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
        heap[at] = entry;
    } else if (is_worse(top->best.items[0], entry)) {
        replace_top(top->best.items, top->best.count, entry);
    }
    if (top->best.count == top->k)
        top->floor = top->best.items[0].score;
}

size_t kgp_topk_sort(KgpTopK *top)
{
    KgpScored *heap = top->best.items;
    for (size_t count = top->best.count; count > 1; count--) {
        KgpScored last = heap[count - 1];
        heap[count - 1] = heap[0];
        replace_top(heap, count - 1, last);
        kgp_poll_at(count);
    }
    return top->best.count;
}
