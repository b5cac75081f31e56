/* The server as the core's host (see core/base/host.h). */
#ifndef KGP_PG_HOST_H
#define KGP_PG_HOST_H

#include "core/base/pool.h"

/* Runs when the current memory context goes: soon after the SQL function returns, or when it fails. */
void kgp_at_call_end(void (*action)(void *), void *argument);

/* A root pool that lasts that long. */
KgpPool *kgp_call_pool(void);

#endif
