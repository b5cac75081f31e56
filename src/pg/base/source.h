/*
 * Reads a user's input: the name of a table or view, or a query. It runs at once, as the caller, under the caller's
 * settings and snapshot, in a read-only subtransaction. Columns are found by name, and every value arrives as text.
 */
#ifndef KGP_SOURCE_H
#define KGP_SOURCE_H

#include "pg/base/value.h"

typedef enum KgpNeed {
    KGP_REQUIRED, /* the column exists, and a NULL in it is an error */
    KGP_NULLABLE, /* the column exists */
    KGP_OPTIONAL  /* without the column, its values are missing */
} KgpNeed;

typedef struct KgpColumn {
    const char *name;
    KgpNeed need;
} KgpColumn;

typedef struct KgpSource {
    const char *argument;     /* the name of the argument that it came in, for messages */
    KgpText text;             /* its value */
    const KgpColumn *columns; /* ended by an entry without a name */
    /* Gets one text for each column, valid during the call. Blank rows and rows of column names are skipped. */
    void (*read)(void *context, const KgpText *row);
    void *context;
    bool *found; /* optional, and by column: whether the source has it */
} KgpSource;

/* Returns the number of rows passed on. A missing source has none. */
uint64 kgp_read_source(KgpSource source);

KgpText kgp_trimmed(KgpText text); /* less the white space at its ends */

/* For use inside read. An error names the column. */
int64 kgp_source_integer(KgpText value, const char *column);
bool kgp_source_boolean(KgpText value, const char *column);

#endif
