/* A model's named arrays, as rows of array_store. They are cut into chunks, so that one may be larger than 1 GB. */
#ifndef KGP_ARRAYS_H
#define KGP_ARRAYS_H

#include "core/base/archive.h"
#include "pg/base/value.h"

/* Where one part of a model goes, or all its parts come from. */
typedef struct KgpPartStore {
    const char *workspace;
    KgpValue parts; /* a uuid for saving, an array of them for loading */
    int32 revision; /* the one to save, or the last to load */
    int32 after;    /* loading starts after this one */
} KgpPartStore;

KgpArchive kgp_saving_archive(KgpPartStore *store);
KgpArchive kgp_loading_archive(KgpPartStore *store, KgpPool *pool);

#endif
