#include "pg/base/server.h"

#include "pg/base/options.h"
#include "pg/model/arguments.h"
#include "pg/vector/vector.h"

const KgpColumn kgp_triple_columns[] = {
    {"head", KGP_REQUIRED}, {"relation", KGP_REQUIRED}, {"tail", KGP_REQUIRED}, {NULL}};

static const char *const directions[] = {[KGP_OUT] = "out", [KGP_IN] = "in", NULL};

static uint32_t find_key(KgpText key, const KgpDictionary *keys, const char *kind, const KgpOpenModel *open)
{
    uint32_t id = kgp_dictionary_find(keys, key);
    if (id == KGP_NONE)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
                errmsg("model \"%s\" has no %s \"%s\"", kgp_full_name(open->name), kind, kgp_shown(key)),
                errhint("Keys are compared exactly. The view %s.%s_embeddings lists them.",
                        quote_identifier(open->name.workspace), kind));
    return id;
}

uint32_t kgp_find_entity(const KgpOpenModel *open, KgpText key)
{
    return find_key(key, &open->model->inputs.entities, "entity", open);
}

uint32_t kgp_find_relation(const KgpOpenModel *open, KgpText key)
{
    return find_key(key, &open->model->inputs.relations, "relation", open);
}

KgpDirection kgp_find_direction(KgpText word)
{
    return kgp_choice("direction", kgp_shown(word), directions);
}

uint32_t kgp_entity_argument(FunctionCallInfo fcinfo, int number, const KgpOpenModel *open)
{
    return kgp_find_entity(open, kgp_text_argument(fcinfo, number));
}

uint32_t kgp_relation_argument(FunctionCallInfo fcinfo, int number, const KgpOpenModel *open)
{
    return PG_ARGISNULL(number) ? KGP_NONE : kgp_find_relation(open, kgp_text_argument(fcinfo, number));
}

uint32_t kgp_direction_argument(FunctionCallInfo fcinfo, int number)
{
    return PG_ARGISNULL(number) ? KGP_NONE : kgp_find_direction(kgp_text_argument(fcinfo, number));
}

KgpRoleFilter kgp_filter_arguments(FunctionCallInfo fcinfo, int relation_number, const KgpOpenModel *open)
{
    return (KgpRoleFilter){kgp_relation_argument(fcinfo, relation_number, open),
                           kgp_direction_argument(fcinfo, relation_number + 1)};
}

const float *kgp_embedding_argument(FunctionCallInfo fcinfo, int number, const KgpOpenModel *open)
{
    const KgpVector *vector = KGP_GETARG_VECTOR(number);
    uint32_t dimensions = open->model->settings.dimensions;
    if ((uint32_t)vector->dimensions != dimensions)
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION), errmsg("the embedding does not fit the model"),
                errdetail("It has %d dimensions, and model \"%s\" has %u.", vector->dimensions,
                          kgp_full_name(open->name), dimensions));
    if (!kgp_all_within(vector->values, dimensions, KGP_SANE_BOUND))
        ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE), errmsg("the embedding does not fit the model"),
                errdetail("Its elements must lie between %g and %g.", -KGP_SANE_BOUND, KGP_SANE_BOUND));
    return vector->values;
}

KgpSparseRow kgp_tokenize(KgpPool *pool, const KgpOpenModel *open, KgpText text)
{
    KgpSparse corpus = kgp_sparse(pool);
    kgp_lexicon_read(&open->model->inputs.lexicon, open->stemmer, text, &corpus);
    return kgp_sparse_row(&corpus, 0);
}

KgpDescription kgp_describe(KgpPool *pool, const KgpOpenModel *open, KgpText body, KgpText label)
{
    return (KgpDescription){kgp_tokenize(pool, open, body), kgp_tokenize(pool, open, label)};
}

void kgp_require_predictor(const KgpOpenModel *open, const char *feature)
{
    if (!open->model->has_predictor)
        ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                errmsg("model \"%s\" has no probabilities, which %s needs", kgp_full_name(open->name), feature),
                errhint("Train with documents and the method auto."));
}

KgpValue kgp_entity_value(const KgpModel *model, uint32_t entity)
{
    return entity == KGP_NONE ? kgp_null_value(TEXTOID)
                              : kgp_text_value(kgp_dictionary_key(&model->inputs.entities, entity));
}

KgpValue kgp_label_value(const KgpModel *model, uint32_t entity)
{
    return entity == KGP_NONE ? kgp_null_value(TEXTOID) : kgp_text_value(kgp_model_label(model, entity));
}

KgpValue kgp_relation_value(const KgpModel *model, uint32_t role)
{
    return kgp_text_value(kgp_dictionary_key(&model->inputs.relations, kgp_role_relation(role)));
}

KgpValue kgp_direction_value(uint32_t role)
{
    return kgp_cstring_value(directions[kgp_role_direction(role)]);
}
