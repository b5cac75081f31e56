/* Arguments and result columns that the functions on models share. */
#ifndef KGP_ARGUMENTS_H
#define KGP_ARGUMENTS_H

#include "pg/base/source.h"
#include "pg/model/load.h"

extern const KgpColumn kgp_triple_columns[];

/* An unknown key is an error that names it. */
uint32_t kgp_find_entity(const KgpOpenModel *open, KgpText key);
uint32_t kgp_find_relation(const KgpOpenModel *open, KgpText key);
KgpDirection kgp_find_direction(KgpText word);
uint32_t kgp_entity_argument(FunctionCallInfo fcinfo, int number, const KgpOpenModel *open);
/* These two give KGP_NONE for NULL. */
uint32_t kgp_relation_argument(FunctionCallInfo fcinfo, int number, const KgpOpenModel *open);
uint32_t kgp_direction_argument(FunctionCallInfo fcinfo, int number);
KgpRoleFilter kgp_filter_arguments(FunctionCallInfo fcinfo, int relation_number, const KgpOpenModel *open);
const float *kgp_embedding_argument(FunctionCallInfo fcinfo, int number, const KgpOpenModel *open);

KgpSparseRow kgp_tokenize(KgpPool *pool, const KgpOpenModel *open, KgpText text); /* a missing text has no tokens */
KgpDescription kgp_describe(KgpPool *pool, const KgpOpenModel *open, KgpText body, KgpText label);
void kgp_require_predictor(const KgpOpenModel *open, const char *feature);

KgpValue kgp_entity_value(const KgpModel *model, uint32_t entity); /* these two give NULL for KGP_NONE */
KgpValue kgp_label_value(const KgpModel *model, uint32_t entity);
KgpValue kgp_relation_value(const KgpModel *model, uint32_t role);
KgpValue kgp_direction_value(uint32_t role);

/* The columns direction, relation, other and label. */
#define KGP_FACT_VALUES(model, role, other)                                                     \
    kgp_direction_value(role), kgp_relation_value(model, role), kgp_entity_value(model, other), \
        kgp_label_value(model, other)

/* The columns mean, variance, min, max, quantiles, entropy and skew. */
#define KGP_STATISTICS_VALUES(of)                                                                                     \
    kgp_real_value((of)->mean), kgp_real_value((of)->variance), kgp_real_value((of)->min), kgp_real_value((of)->max), \
        kgp_real_array_value((of)->quantiles, KGP_QUANTILES), kgp_real_value((of)->entropy),                          \
        kgp_real_value((of)->skew)

/* The columns head and tail, or their labels, from the values for the entity and for the other end of its fact. */
#define KGP_END_VALUES(role, own, other) \
    kgp_role_direction(role) == KGP_OUT ? (own) : (other), kgp_role_direction(role) == KGP_OUT ? (other) : (own)

/* The columns probability, best_match, similarity and match_label. */
#define KGP_VERDICT_VALUES(model, verdict)                                           \
    kgp_real_value((verdict).probability), kgp_entity_value(model, (verdict).match), \
        kgp_real_value((verdict).similarity), kgp_label_value(model, (verdict).match)

#endif
