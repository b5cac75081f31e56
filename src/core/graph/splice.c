#include "core/graph/splice.h"

#include "core/base/sort.h"

#define SPARE_SHARE 16

static void *make_room(KgpPool *pool, void *items, size_t count, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = needed + needed / SPARE_SHARE + 1;
    return kgp_enlarge(pool, items, count, *capacity, size);
}

/* The stretch of old items that follows a cut. */
static void move_stretch(char *items, size_t count, size_t size, const KgpCuts *cuts, size_t cut, ptrdiff_t shift)
{
    size_t first = cuts->items[cut].at + cuts->items[cut].removed;
    size_t end = cut + 1 < cuts->count ? cuts->items[cut + 1].at : count;
    memmove(items + (first + shift) * size, items + first * size, (end - first) * size);
    kgp_poll_at(cut);
}

static ptrdiff_t growth(KgpCut cut)
{
    return (ptrdiff_t)cut.added - (ptrdiff_t)cut.removed;
}

/* Stretches that go left are moved from the front and those that go right from the back, so none overwrites another. */
void *kgp_splice(KgpPool *pool, void *items, size_t *count, size_t *capacity, size_t size, const KgpCuts *cuts,
                 const void *added)
{
    ptrdiff_t total = 0, shift = 0;
    for (size_t i = 0; i < cuts->count; i++)
        total += growth(cuts->items[i]);
    char *bytes = make_room(pool, items, *count, capacity, *count + total, size);
    for (size_t i = 0; i < cuts->count; i++)
        if ((shift += growth(cuts->items[i])) < 0)
            move_stretch(bytes, *count, size, cuts, i, shift);
    for (size_t i = cuts->count; i > 0; shift -= growth(cuts->items[--i]))
        if (shift > 0)
            move_stretch(bytes, *count, size, cuts, i - 1, shift);
    for (size_t i = 0, taken = 0; i < cuts->count; shift += growth(cuts->items[i]), taken += cuts->items[i++].added) {
        char *to = bytes + (cuts->items[i].at + shift) * size;
        if (added)
            memcpy(to, (const char *)added + taken * size, cuts->items[i].added * size);
        else
            memset(to, 0, cuts->items[i].added * size);
    }
    *count += total;
    return bytes;
}

static uint64_t start_of(const KgpKeys *ends, size_t slice)
{
    return slice ? ends->items[slice - 1] : 0;
}

/* Splices the ends of consecutive slices, and returns the cuts that their items need. */
static KgpCuts splice_ends(KgpPool *pool, KgpKeys *ends, const KgpCuts *cuts, const KgpKeys *added)
{
    KgpCuts inner = {KGP_NEW(pool, KgpCut, cuts->count), cuts->count};
    uint64_t *placed = KGP_NEW(pool, uint64_t, added->count);
    ptrdiff_t shift = 0;
    for (size_t i = 0, taken = 0; i < cuts->count; taken += cuts->items[i++].added) {
        KgpCut cut = cuts->items[i];
        uint64_t at = start_of(ends, cut.at), from = start_of(added, taken);
        inner.items[i] =
            (KgpCut){at, start_of(ends, cut.at + cut.removed) - at, start_of(added, taken + cut.added) - from};
        for (size_t j = taken; j < taken + cut.added; j++)
            placed[j] = at + shift + (added->items[j] - from);
        shift += growth(inner.items[i]);
    }
    shift = 0;
    for (size_t i = 0; i < cuts->count; i++) {
        shift += growth(inner.items[i]);
        size_t end = i + 1 < cuts->count ? cuts->items[i + 1].at : ends->count;
        for (size_t j = cuts->items[i].at + cuts->items[i].removed; j < end; j++)
            ends->items[j] += shift;
    }
    KGP_SPLICE(pool, *ends, cuts, placed);
    kgp_free(placed);
    return inner;
}

void kgp_splice_rows(KgpSparse *matrix, const KgpCuts *cuts, const KgpSparse *added)
{
    KgpCuts inner = splice_ends(matrix->pool, &matrix->ends, cuts, &added->ends);
    KGP_SPLICE(matrix->pool, matrix->ids, &inner, added->ids.items);
    if (matrix->values.count || added->values.count)
        KGP_SPLICE(matrix->pool, matrix->values, &inner, added->values.items);
    kgp_free(inner.items);
}

void kgp_splice_strings(KgpStrings *strings, const KgpCuts *cuts, const KgpStrings *added)
{
    KgpCuts inner = splice_ends(strings->pool, &strings->ends, cuts, &added->ends);
    KGP_SPLICE(strings->pool, strings->bytes, &inner, added->bytes.items);
    kgp_free(inner.items);
}

void kgp_add_empty_rows(KgpSparse *matrix, uint32_t rows_in_all)
{
    size_t row = matrix->ends.count;
    KGP_EXTEND(matrix->pool, matrix->ends, NULL, rows_in_all - row);
    for (; row < rows_in_all; row++)
        matrix->ends.items[row] = matrix->ids.count;
}

void kgp_add_zero_rows(KgpPool *pool, KgpMatrix *matrix, size_t *room, uint32_t rows_in_all)
{
    *room = KGP_MAX(*room, matrix->rows);
    matrix->values = make_room(pool, matrix->values, matrix->rows, room, rows_in_all, matrix->stride * sizeof(float));
    matrix->rows = rows_in_all;
}

static void edit_entries(KgpSparse *matrix, const KgpKeys *entries, const float *values, bool inserts)
{
    KgpPool *work = kgp_pool_create(matrix->pool);
    KgpCuts cuts = {KGP_NEW(work, KgpCut, entries->count)};
    uint32_t *rows = KGP_NEW(work, uint32_t, entries->count), *columns = KGP_NEW(work, uint32_t, entries->count);
    float *kept_values = KGP_NEW(work, float, entries->count);
    for (size_t i = 0; i < entries->count; i++) {
        uint32_t row = kgp_first(entries->items[i]), column = kgp_second(entries->items[i]);
        KgpSparseRow old = kgp_sparse_row(matrix, row);
        /* New ids are the highest, so the place is usually the end. */
        size_t at =
            old.count && old.ids[old.count - 1] < column ? old.count : kgp_lower_bound(old.ids, old.count, column);
        bool present = at < old.count && old.ids[at] == column;
        kgp_poll_at(i);
        if (present == inserts || (i > 0 && entries->items[i] == entries->items[i - 1]))
            continue;
        rows[cuts.count] = row;
        columns[cuts.count] = column;
        kept_values[cuts.count] = values ? values[i] : 0;
        cuts.items[cuts.count++] = (KgpCut){kgp_sparse_start(matrix, row) + at, !inserts, inserts};
    }
    for (size_t i = 0; i < cuts.count; i++)
        for (size_t row = rows[i], end = i + 1 < cuts.count ? rows[i + 1] : matrix->ends.count; row < end; row++)
            matrix->ends.items[row] += inserts ? i + 1 : -(i + 1);
    KGP_SPLICE(matrix->pool, matrix->ids, &cuts, columns);
    if (values || matrix->values.count)
        KGP_SPLICE(matrix->pool, matrix->values, &cuts, kept_values);
    kgp_pool_destroy(work);
}

void kgp_insert_entries(KgpSparse *matrix, const KgpKeys *entries, const float *values)
{
    edit_entries(matrix, entries, values, true);
}

void kgp_remove_entries(KgpSparse *matrix, const KgpKeys *entries)
{
    edit_entries(matrix, entries, NULL, false);
}
