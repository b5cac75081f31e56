/*
 * The rows that updates give to entities, such as a document's tokens. Two logs joined end to end do what the one does
 * after the other, so any number of stored updates can be applied in one pass.
 */
#ifndef KGP_ROW_LOG_H
#define KGP_ROW_LOG_H

#include "core/graph/splice.h"

typedef struct KgpLoggedRow {
    uint32_t owner, length;
    uint32_t replaces; /* not 0 if the owner's earlier rows go */
} KgpLoggedRow;

/* A zeroed one is empty. */
typedef struct KgpRowLog {
    KGP_LIST(KgpLoggedRow) rows;
    KgpIds ids;
    KgpFloats values;
} KgpRowLog;

void kgp_log_row(KgpPool *pool, KgpRowLog *log, uint32_t owner, bool replaces, KgpSparseRow row, bool has_values);
/* The caller checks the owners and the ids. */
void kgp_archive_row_log(const KgpArchive *archive, const char *name, KgpRowLog *log, bool has_values);

/* What a log comes to: the rows that stand at its end, in order of owner, and where they go. */
typedef struct KgpPatch {
    KgpSparse rows;
    KgpIds owners;
    KgpCuts cuts;
} KgpPatch;

/* For a matrix whose rows have these ascending owners. With NULL, each entity has one row, which is always replaced. */
KgpPatch kgp_row_patch(KgpPool *pool, const KgpRowLog *log, const KgpIds *owners);

#endif
