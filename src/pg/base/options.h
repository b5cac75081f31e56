/*
 * Reads a jsonb options argument. Ask for every option that applies, then finish: any other key is an error that lists
 * the ones asked for. JSON null means the default, and a number or a boolean may also come as a string.
 */
#ifndef KGP_OPTIONS_H
#define KGP_OPTIONS_H

#include "utils/jsonb.h"

#include "pg/base/value.h"

typedef struct KgpOptions {
    Jsonb *given; /* or NULL */
    List *known;
    StringInfoData resolved; /* as JSON */
} KgpOptions;

KgpOptions kgp_options(KgpValue jsonb);

bool kgp_option_is_given(const KgpOptions *options, const char *name); /* this does not ask for it */
bool kgp_option_boolean(KgpOptions *options, const char *name, bool fallback);
/* The fallback need not lie in the range, so it can stand for "choose for me". */
int64 kgp_option_integer(KgpOptions *options, const char *name, int64 fallback, int64 least, int64 most);
double kgp_option_real(KgpOptions *options, const char *name, double fallback, double least, double most);
const char *kgp_option_text(KgpOptions *options, const char *name, const char *fallback);
List *kgp_option_list(KgpOptions *options, const char *name); /* of C strings, from an array or from one value */
/* An index into choices, which ends with NULL. Letter case does not matter. */
int kgp_option_choice(KgpOptions *options, const char *name, int fallback, const char *const *choices);
int kgp_option_threads(KgpOptions *options); /* "threads", capped by kgpredict.max_threads */

/* Returns the value in force of every option asked for, as jsonb. */
KgpValue kgp_options_finish(KgpOptions *options);

/* The same lookup for a text argument. */
int kgp_choice(const char *what, const char *value, const char *const *choices);

#endif
