/* The first include of every file under src/pg. Differences between PostgreSQL versions stay here. */
#ifndef KGP_SERVER_H
#define KGP_SERVER_H

#include "postgres.h"

#include "catalog/pg_type.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "storage/proc.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#if PG_VERSION_NUM < 150001
#error "kgpredict needs PostgreSQL 15.1 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#else
/* Before 16, an input function has no way to report an error softly. */
#define errsave(context, ...) ereport(((void)(context), ERROR), __VA_ARGS__)
#endif

#if PG_VERSION_NUM >= 170000
#define KGP_LOCAL_TRANSACTION_ID (MyProc->vxid.lxid)
#else
#define KGP_LOCAL_TRANSACTION_ID (MyProc->lxid)
#endif

#define KGP_SCHEMA "kgpredict"

/* Opens the definition of a function that SQL can call. */
#define KGP_FUNCTION(name)     \
    PG_FUNCTION_INFO_V1(name); \
    Datum name(PG_FUNCTION_ARGS)

#endif
