#include "pg/base/server.h"

#include "utils/fmgrprotos.h"
#include "utils/json.h"

#include "core/base/parallel.h"
#include "pg/base/options.h"
#include "pg/base/settings.h"

KgpOptions kgp_options(KgpValue jsonb)
{
    KgpOptions options = {.given = jsonb.is_null ? NULL : DatumGetJsonbP(jsonb.datum)};
    if (options.given && !JB_ROOT_IS_OBJECT(options.given))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("options must be a JSON object"),
                errhint("For example: '{\"seed\": 7}'."));
    initStringInfo(&options.resolved);
    return options;
}

/* The option's value as text, or NULL. */
static const char *look_up(const KgpOptions *options, const char *name)
{
    JsonbValue found;
    if (!options->given || !getKeyJsonValueFromContainer(&options->given->root, name, (int)strlen(name), &found) ||
        found.type == jbvNull)
        return NULL;
    if (found.type == jbvString)
        return pnstrdup(found.val.string.val, found.val.string.len);
    return JsonbToCString(NULL, &JsonbValueToJsonb(&found)->root, 0);
}

bool kgp_option_is_given(const KgpOptions *options, const char *name)
{
    return look_up(options, name) != NULL;
}

/* Notes the option as known, and leaves options->resolved ready for its value. */
static const char *ask(KgpOptions *options, const char *name)
{
    appendStringInfo(&options->resolved, "%s\"%s\": ", options->known ? ", " : "", name);
    options->known = lappend(options->known, (void *)name);
    return look_up(options, name);
}

static void refuse(const char *name, const char *value, const char *expected)
{
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid value for option \"%s\"", name),
            errdetail("It must be %s, and is %s.", expected, kgp_shown(kgp_to_utf8(value, strlen(value)))));
}

bool kgp_option_boolean(KgpOptions *options, const char *name, bool fallback)
{
    const char *text = ask(options, name);
    bool value = fallback;
    if (text && !parse_bool(text, &value))
        refuse(name, text, "true or false");
    appendStringInfoString(&options->resolved, value ? "true" : "false");
    return value;
}

static double number(KgpOptions *options, const char *name, double fallback, double least, double most, bool whole)
{
    const char *text = ask(options, name);
    char *end;
    double value = text ? strtod(text, &end) : fallback;
    bool in_range = value >= least && value <= most;
    if (text && (end == text || *end || !in_range || (whole && value != floor(value))))
        refuse(name, text, psprintf("a %snumber from %.16g to %.16g", whole ? "whole " : "", least, most));
    /* Reals end up as floats, whose further digits would only be noise. */
    appendStringInfo(&options->resolved, !in_range ? "null" : whole ? "%.0f" : "%.7g", value);
    return value;
}

int64 kgp_option_integer(KgpOptions *options, const char *name, int64 fallback, int64 least, int64 most)
{
    const double exact = 0x1p53; /* JSON clients hold no larger integer either */
    return (int64)number(options, name, (double)fallback, Max((double)least, -exact), Min((double)most, exact), true);
}

double kgp_option_real(KgpOptions *options, const char *name, double fallback, double least, double most)
{
    return number(options, name, fallback, least, most, false);
}

const char *kgp_option_text(KgpOptions *options, const char *name, const char *fallback)
{
    const char *value = ask(options, name);
    value = value ? value : fallback;
    if (value)
        escape_json(&options->resolved, value);
    else
        appendStringInfoString(&options->resolved, "null");
    return value;
}

List *kgp_option_list(KgpOptions *options, const char *name)
{
    const char *text = ask(options, name);
    JsonbValue *given =
        text ? getKeyJsonValueFromContainer(&options->given->root, name, (int)strlen(name), NULL) : NULL;
    bool is_array = given && given->type == jbvBinary && JsonContainerIsArray(given->val.binary.data);
    uint32 count = is_array ? JsonContainerSize(given->val.binary.data) : given != NULL;
    List *values = NIL;
    appendStringInfoChar(&options->resolved, '[');
    for (uint32 i = 0; i < count; i++) {
        const JsonbValue *value = is_array ? getIthJsonbValueFromContainer(given->val.binary.data, i) : given;
        if (value->type != jbvString)
            refuse(name, text, "a string or a list of strings");
        values = lappend(values, pnstrdup(value->val.string.val, value->val.string.len));
        appendStringInfoString(&options->resolved, i ? ", " : "");
        escape_json(&options->resolved, llast(values));
    }
    appendStringInfoChar(&options->resolved, ']');
    return values;
}

int kgp_choice(const char *what, const char *value, const char *const *choices)
{
    StringInfoData names;
    initStringInfo(&names);
    for (int i = 0; choices[i]; i++) {
        if (pg_strcasecmp(value, choices[i]) == 0)
            return i;
        appendStringInfo(&names, "%s%s", i ? ", " : "", choices[i]);
    }
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("unknown %s \"%s\"", what, kgp_shown(kgp_to_utf8(value, strlen(value)))),
            errhint("Choose from %s.", names.data));
}

int kgp_option_choice(KgpOptions *options, const char *name, int fallback, const char *const *choices)
{
    const char *text = ask(options, name);
    int choice = text ? kgp_choice(name, text, choices) : fallback;
    escape_json(&options->resolved, choices[choice]);
    return choice;
}

int kgp_option_threads(KgpOptions *options)
{
    int64 asked = kgp_option_integer(options, "threads", kgp_max_threads, 1, KGP_MAX_THREADS);
    return (int)Min(asked, kgp_max_threads);
}

static void check_known(const KgpOptions *options, const char *key)
{
    StringInfoData names;
    ListCell *name;
    initStringInfo(&names);
    foreach (name, options->known) {
        if (strcmp(lfirst(name), key) == 0)
            return;
        appendStringInfo(&names, "%s%s", names.len ? ", " : "", (const char *)lfirst(name));
    }
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("unknown option \"%s\"", kgp_shown(kgp_to_utf8(key, strlen(key)))),
            errhint("The options here are %s.", names.len ? names.data : "none"));
}

KgpValue kgp_options_finish(KgpOptions *options)
{
    if (options->given) {
        JsonbIterator *iterator = JsonbIteratorInit(&options->given->root);
        JsonbValue value;
        for (JsonbIteratorToken token; (token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE;)
            if (token == WJB_KEY)
                check_known(options, pnstrdup(value.val.string.val, value.val.string.len));
    }
    return kgp_value(JSONBOID,
                     DirectFunctionCall1(jsonb_in, CStringGetDatum(psprintf("{%s}", options->resolved.data))));
}
