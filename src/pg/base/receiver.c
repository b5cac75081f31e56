#include "pg/base/server.h"

#include "pg/base/receiver.h"

typedef struct Destination {
    DestReceiver base;
    KgpReceiver receiver;
    MemoryContext row_memory;
    uint64 rows;
} Destination;

static void start(DestReceiver *self, int operation, TupleDesc columns)
{
    KgpReceiver *receiver = &((Destination *)self)->receiver;
    receiver->start(receiver->context, columns);
}

static bool receive(TupleTableSlot *slot, DestReceiver *self)
{
    Destination *destination = (Destination *)self;
    slot_getallattrs(slot);
    MemoryContext before = MemoryContextSwitchTo(destination->row_memory);
    destination->receiver.row(destination->receiver.context, slot->tts_values, slot->tts_isnull);
    MemoryContextSwitchTo(before);
    MemoryContextReset(destination->row_memory);
    destination->rows++;
    return true;
}

static void finish(DestReceiver *self)
{
}

uint64 kgp_run_plan(SPIPlanPtr plan, ParamListInfo parameters, bool read_only, KgpReceiver receiver)
{
    /* SPI treats DestSPI and DestNone specially, and any other kind as the caller's own business. */
    Destination destination = {{receive, start, finish, finish, DestTuplestore},
                               receiver,
                               AllocSetContextCreate(CurrentMemoryContext, "kgpredict row", ALLOCSET_DEFAULT_SIZES),
                               0};
    SPIExecuteOptions options = {.params = parameters, .read_only = read_only, .dest = &destination.base};
    int status = SPI_execute_plan_extended(plan, &options);
    if (status < 0)
        elog(ERROR, "SPI failed: %s", SPI_result_code_string(status));
    MemoryContextDelete(destination.row_memory);
    return Max(destination.rows, SPI_processed);
}
