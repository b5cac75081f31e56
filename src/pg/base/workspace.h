/* Workspaces, and the names of the models and sessions in them. The tables are defined under sql/. */
#ifndef KGP_WORKSPACE_H
#define KGP_WORKSPACE_H

#include "pg/base/value.h"

typedef struct KgpName {
    const char *kind; /* "model" or "session" */
    const char *workspace, *name;
} KgpName;

/* Parses a text argument: name, or workspace.name. */
KgpName kgp_name_argument(FunctionCallInfo fcinfo, int number, const char *kind);
const char *kgp_full_name(KgpName name); /* as a user would pass it */

/* A table of a workspace whose format this release reads, or InvalidOid if there is no such workspace. */
Oid kgp_workspace_table(const char *workspace, const char *table);
void kgp_workspace_ensure(const char *workspace); /* creates it on first use */

/* The workspace that the first argument names, of any format. Changing it waits for others who change or create it. */
const char *kgp_existing_workspace(FunctionCallInfo fcinfo, const char *argument, bool changing);
void kgp_check_format(const char *workspace);

/* Holds the name against other writers until the transaction ends. The caller must be able to insert into the table. */
void kgp_lock_name(KgpName name, Oid table);
void kgp_share_name(KgpName name, Oid table); /* holds it only against kgp_lock_name */

/* The error for a name that the table's "name" column lacks. */
_Noreturn void kgp_report_missing(KgpName name, const char *table);

#endif
