/*
 * Our own SQL against a workspace. It runs as the caller, with search_path pinned to pg_catalog, from cached plans.
 * In the text, "@." stands for the workspace's schema. Everything of the user's goes in as a parameter.
 */
#ifndef KGP_QUERY_H
#define KGP_QUERY_H

#include "pg/base/result.h"

typedef struct KgpQuery {
    const char *workspace;
    const char *sql;
    KgpValues arguments;
    /*
     * A letter for each result column: b boolean, i integer, l bigint, r real, d double precision, t text, y bytea,
     * u uuid, j jsonb, v kgvector, x anything. Upper case may be NULL. A workspace's owner can alter its tables, so a
     * result that does not fit is reported as damage.
     */
    const char *columns;
    /* Without it, the query sees the active snapshot. With it, it may write, and takes a snapshot of its own. */
    bool writes;
} KgpQuery;

/* Runs in a memory context that is emptied after each row, and may not run a query itself. */
typedef void (*KgpRowReader)(void *context, const KgpValue *row);

uint64 kgp_query(KgpQuery query, KgpRowReader reader, void *context); /* the rows returned or changed */
bool kgp_query_row(KgpQuery query, KgpValue *row); /* copies the last row, if any, into the current memory context */
uint64 kgp_execute(const char *workspace, const char *sql, KgpValues arguments); /* a write with no result */

/*
 * Inserts many rows in batches. The statement takes the fixed arguments first and then an array for each column, as in
 * "INSERT INTO @.t SELECT $1, * FROM unnest($2, $3)". From begin to end the current memory context is one that each
 * batch empties, so keep nothing in it.
 */
typedef struct KgpInserter {
    KgpQuery query;
    MemoryContext caller, batch;
    struct ArrayBuildState *arrays[KGP_MAX_COLUMNS];
    int columns, rows;
} KgpInserter;

KgpInserter kgp_insert_begin(const char *workspace, const char *sql, KgpValues fixed);
void kgp_insert(KgpInserter *inserter, KgpValues row);
void kgp_insert_end(KgpInserter *inserter);

#endif
