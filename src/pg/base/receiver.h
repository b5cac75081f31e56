/* Streams a plan's rows to a callback, so that no result is ever held whole. Sources and our own queries share it. */
#ifndef KGP_RECEIVER_H
#define KGP_RECEIVER_H

#include "executor/spi.h"

typedef struct KgpReceiver {
    void (*start)(void *context, TupleDesc columns);
    /* Runs in a memory context that is emptied after each row. */
    void (*row)(void *context, const Datum *datums, const bool *nulls);
    void *context;
} KgpReceiver;

/* Returns the number of rows that the plan returned or, if it returns none, changed. SPI must be connected. */
uint64 kgp_run_plan(SPIPlanPtr plan, ParamListInfo parameters, bool read_only, KgpReceiver receiver);

#endif
