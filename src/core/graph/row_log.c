#include "core/graph/row_log.h"

#include "core/base/sort.h"

void kgp_log_row(KgpPool *pool, KgpRowLog *log, uint32_t owner, bool replaces, KgpSparseRow row, bool has_values)
{
    KGP_PUSH(pool, log->rows, (KgpLoggedRow){owner, (uint32_t)row.count, replaces});
    for (size_t i = 0; i < row.count; i++) {
        KGP_PUSH(pool, log->ids, row.ids[i]);
        if (has_values)
            KGP_PUSH(pool, log->values, row.values[i]);
    }
    kgp_poll();
}

void kgp_archive_row_log(const KgpArchive *archive, const char *name, KgpRowLog *log, bool has_values)
{
    KGP_ARCHIVE_LIST(archive, name, "rows", log->rows);
    KGP_ARCHIVE_LIST(archive, name, "ids", log->ids);
    if (has_values)
        kgp_archive_weights(archive, name, "values", &log->values, log->ids.count);
    size_t total = 0;
    for (size_t i = 0; i < log->rows.count; i++)
        total += log->rows.items[i].length;
    kgp_require(total == log->ids.count && log->rows.count <= KGP_MAX_STRINGS, name);
}

static void copy_row(KgpPatch *patch, const KgpRowLog *log, KgpLoggedRow row, size_t start)
{
    KgpSparse *rows = &patch->rows;
    for (size_t at = start; at < start + row.length; at++)
        if (log->values.count)
            kgp_sparse_add(rows, log->ids.items[at], log->values.items[at]);
        else
            kgp_sparse_add_id(rows, log->ids.items[at]);
    kgp_sparse_end_row(rows);
    KGP_PUSH(rows->pool, patch->owners, row.owner);
    kgp_poll();
}

static KgpCut place_of(const KgpIds *owners, uint32_t owner, bool replaces)
{
    if (!owners)
        return (KgpCut){owner, 1};
    size_t end = owner == KGP_NONE ? owners->count : kgp_lower_bound(owners->items, owners->count, owner + 1);
    size_t first = replaces ? kgp_lower_bound(owners->items, owners->count, owner) : end;
    return (KgpCut){first, end - first};
}

KgpPatch kgp_row_patch(KgpPool *pool, const KgpRowLog *log, const KgpIds *owners)
{
    const size_t count = log->rows.count;
    uint64_t *order = KGP_NEW(pool, uint64_t, count);
    size_t *starts = KGP_NEW(pool, size_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = kgp_pair(log->rows.items[i].owner, i);
        starts[i + 1] = starts[i] + log->rows.items[i].length;
    }
    kgp_sort_keys(pool, order, count);

    KgpPatch patch = {kgp_sparse(pool)};
    KGP_RESERVE(pool, patch.rows.ids, log->ids.count);
    KGP_RESERVE(pool, patch.rows.values, log->values.count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t owner = kgp_first(order[first]);
        bool replaces = false;
        for (; end < count && kgp_first(order[end]) == owner; end++)
            if (!owners || log->rows.items[kgp_second(order[end])].replaces) {
                first = end;
                replaces = true;
            }
        KgpCut cut = place_of(owners, owner, replaces);
        cut.added = end - first;
        KGP_PUSH(pool, patch.cuts, cut);
        for (size_t i = first; i < end; i++)
            copy_row(&patch, log, log->rows.items[kgp_second(order[i])], starts[kgp_second(order[i])]);
    }
    return patch;
}
