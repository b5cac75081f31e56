#include "core/model/update.h"

#include "core/model/placement.h"

typedef struct Updating {
    KgpPool *pool;
    KgpModel *model;
    const KgpInputs *given;
    KgpStemmer stemmer;
    uint32_t *ids; /* by given entity: the model's */
    KgpUpdate result;
    KgpKeys rewritten;   /* entities whose rows change */
    KgpKeys redescribed; /* entities whose text vectors change */
} Updating;

static KgpIds distinct_ids(KgpPool *pool, KgpKeys keys)
{
    kgp_sort_keys(pool, keys.items, keys.count);
    KgpIds ids = {0};
    for (size_t i = 0; i < keys.count; i++)
        if (i == 0 || keys.items[i] != keys.items[i - 1])
            KGP_PUSH(pool, ids, (uint32_t)keys.items[i]);
    return ids;
}

static void add_entities(Updating *updating)
{
    const KgpDictionary *keys = &updating->given->entities;
    updating->ids = KGP_NEW(updating->pool, uint32_t, kgp_dictionary_count(keys));
    for (uint32_t i = 0; i < kgp_dictionary_count(keys); i++) {
        uint32_t entity = updating->ids[i] =
            kgp_inputs_add_entity(&updating->model->inputs, kgp_dictionary_key(keys, i));
        if (entity >= updating->result.change.before.entities) {
            kgp_strings_add(&updating->model->labels, kgp_text(""));
            KGP_PUSH(updating->pool, updating->rewritten, entity);
            KGP_PUSH(updating->pool, updating->redescribed, entity);
        }
        kgp_poll_at(i);
    }
}

static uint32_t translate(const KgpDictionary *from, uint32_t id, const KgpDictionary *to)
{
    return kgp_dictionary_find(to, kgp_dictionary_key(from, id));
}

static void find_flips(Updating *updating, const KgpInputs *removed)
{
    KgpInputs *inputs = &updating->model->inputs;
    const KgpInputs *given = updating->given;
    KgpTriples *flips = &updating->result.change.flips;
    for (size_t i = 0; i < removed->triples.count; i++) {
        KgpTriple triple = removed->triples.items[i];
        triple = (KgpTriple){translate(&removed->entities, triple.head, &inputs->entities),
                             translate(&removed->relations, triple.relation, &inputs->relations),
                             translate(&removed->entities, triple.tail, &inputs->entities)};
        if (kgp_triples_have(&inputs->triples, triple))
            kgp_triples_add(updating->pool, flips, triple);
        kgp_poll_at(i);
    }
    kgp_triples_sort(updating->pool, flips, kgp_model_relations(updating->model));
    updating->result.removed_triples = flips->count;

    uint32_t *relations = KGP_NEW(updating->pool, uint32_t, kgp_dictionary_count(&given->relations));
    for (uint32_t i = 0; i < kgp_dictionary_count(&given->relations); i++)
        relations[i] = kgp_inputs_add_relation(inputs, kgp_dictionary_key(&given->relations, i));
    for (size_t i = 0; i < given->triples.count; i++) {
        KgpTriple triple = given->triples.items[i];
        triple = (KgpTriple){updating->ids[triple.head], relations[triple.relation], updating->ids[triple.tail]};
        if (!kgp_triples_have(&inputs->triples, triple))
            kgp_triples_add(updating->pool, flips, triple);
        kgp_poll_at(i);
    }
    updating->result.added_triples = flips->count - updating->result.removed_triples;
    kgp_triples_sort(updating->pool, flips, kgp_model_relations(updating->model));
}

static void add_documents(Updating *updating, const uint32_t *bodies)
{
    KgpInputs *inputs = &updating->model->inputs;
    const KgpOwnedTexts *given = &updating->given->documents;
    KgpUpdate *result = &updating->result;
    for (uint32_t i = 0; i < given->owners.count; i++) {
        uint32_t owner = given->owners.items[i] == KGP_NONE ? KGP_NONE : updating->ids[given->owners.items[i]];
        KgpText body = kgp_strings_at(&updating->given->bodies, bodies[i]);
        kgp_poll();
        if (!kgp_note_document(inputs, owner, body))
            continue;
        kgp_lexicon_learn(&inputs->lexicon, updating->stemmer, body, &result->tokens);
        kgp_log_row(updating->pool, &result->change.documents, owner, false,
                    kgp_sparse_row(&result->tokens, (uint32_t)result->documents.owners.count), false);
        kgp_add_owned(&result->documents, owner, kgp_strings_at(&given->texts, i));
        if (owner != KGP_NONE)
            KGP_PUSH(updating->pool, updating->redescribed, owner);
    }
}

static KgpText as_bytes(KgpSparseRow tokens)
{
    return (KgpText){(const char *)tokens.ids, tokens.count * sizeof *tokens.ids};
}

/* Logs those of the names that the entity lacks, and returns how many. With replaces, it counts as having none. */
static size_t add_names(Updating *updating, uint32_t entity, const KgpText *names, size_t count, bool replaces)
{
    KgpInputs *inputs = &updating->model->inputs;
    KgpPool *work = kgp_pool_create(updating->pool);
    KgpDictionary had = kgp_dictionary(work);
    KgpSparse tokens = kgp_sparse(work);
    KgpRange own = replaces ? (KgpRange){0} : kgp_owned_by(&inputs->name_owners, entity);
    for (uint32_t i = own.first; i < own.end; i++)
        kgp_dictionary_add(&had, as_bytes(kgp_sparse_row(&inputs->names, i)));
    size_t added = 0;
    for (uint32_t i = 0; i < count; i++) {
        kgp_lexicon_learn(&inputs->lexicon, updating->stemmer, names[i], &tokens);
        uint32_t before = kgp_dictionary_count(&had);
        if (kgp_dictionary_add(&had, as_bytes(kgp_sparse_row(&tokens, i))) == before)
            kgp_log_row(updating->pool, &updating->result.change.names, entity, replaces && added == 0,
                        kgp_sparse_row(&tokens, i), false);
        added += kgp_dictionary_count(&had) - before;
        kgp_poll();
    }
    kgp_pool_destroy(work);
    return added;
}

/* An entity keeps its main label, and further ones are aliases. Until it has one, it is known by its key. */
static void add_labels(Updating *updating, const KgpText *stand_ins)
{
    KgpModel *model = updating->model;
    const KgpOwnedTexts *given = &updating->given->labels;
    KgpLabelChanges changes = {.texts.pool = updating->pool};
    KGP_LIST(KgpText) labels = {0};
    for (uint32_t i = 0; i < kgp_dictionary_count(&updating->given->entities); i++) {
        const uint32_t entity = updating->ids[i];
        const bool had_label = kgp_model_label(model, entity).bytes;
        const KgpRange own = kgp_owned_by(&given->owners, i);
        labels.count = 0;
        for (uint32_t j = own.first; j < own.end; j++)
            KGP_PUSH(updating->pool, labels, kgp_strings_at(&given->texts, j));
        if (labels.count == 0 && !had_label && stand_ins[i].length)
            KGP_PUSH(updating->pool, labels, stand_ins[i]);
        if (labels.count && !had_label) {
            kgp_note_label(&changes, entity, labels.items[0]);
            KGP_PUSH(updating->pool, updating->rewritten, entity);
            KGP_PUSH(updating->pool, updating->redescribed, entity);
        }
        if (!model->has_predictor)
            updating->result.added_labels += labels.count && !had_label;
        else if (labels.count)
            updating->result.added_labels += add_names(updating, entity, labels.items, labels.count, !had_label);
        else if (entity >= updating->result.change.before.entities)
            add_names(updating, entity, (KgpText[]){kgp_dictionary_key(&model->inputs.entities, entity)}, 1, true);
        kgp_poll_at(i);
    }
    kgp_model_relabel(model, &changes);
}

/* The entities whose texts now say something else about mentions. A link to a new entity changes too little of that. */
static KgpIds find_recounted(const Updating *updating)
{
    const KgpChange *change = &updating->result.change;
    KgpKeys entities = {0};
    for (size_t i = 0; i < updating->redescribed.count; i++)
        KGP_PUSH(updating->pool, entities, updating->redescribed.items[i]);
    for (size_t i = 0; i < change->flips.count; i++) {
        KgpTriple triple = change->flips.items[i];
        if (KGP_MAX(triple.head, triple.tail) < change->before.entities ||
            triple.relation >= change->before.relations) {
            KGP_PUSH(updating->pool, entities, triple.head);
            KGP_PUSH(updating->pool, entities, triple.tail);
        }
    }
    return distinct_ids(updating->pool, entities);
}

static void index_texts(Updating *updating)
{
    KgpModel *model = updating->model;
    KgpChange *change = &updating->result.change;
    uint32_t surplus = 0;
    for (size_t i = 0; i < updating->result.documents.owners.count; i++)
        surplus += updating->result.documents.owners.items[i] == KGP_NONE;
    kgp_apply_texts(updating->pool, model, change);
    KgpIds entities = distinct_ids(updating->pool, updating->redescribed);
    KgpSparse vectors =
        kgp_vectorize_entities(updating->pool, &model->knowledge.texts, entities.items, (uint32_t)entities.count,
                               (uint32_t)model->inputs.documents.owners.count - surplus);
    for (uint32_t i = 0; i < entities.count; i++)
        kgp_log_row(updating->pool, &change->vectors, entities.items[i], true, kgp_sparse_row(&vectors, i), true);
    kgp_replace_vectors(&model->knowledge.texts, &change->vectors);
}

static void teach_predictor(Updating *updating)
{
    KgpPool *pool = updating->pool;
    KgpMentionModel *mentions = &updating->model->knowledge.mentions;
    KgpChange *change = &updating->result.change;
    const KgpIds recounted = find_recounted(updating);
    const KgpRates before = kgp_count_mentions_of(pool, mentions, &recounted);
    index_texts(updating);
    kgp_apply_flips(updating->model, &change->flips);
    const KgpRates after = kgp_count_mentions_of(pool, mentions, &recounted);
    change->mentions = kgp_rates_difference(pool, &mentions->rates, &before, &after);
    kgp_rates_adjust(&mentions->rates, &change->mentions);
}

/* By given entity, once those are sorted. Of several, the least is taken, so that the order of rows does not count. */
static const KgpText *choose_stand_ins(KgpPool *pool, const KgpInputs *given, const KgpStandIns *stand_ins)
{
    KgpText *chosen = KGP_NEW(pool, KgpText, kgp_dictionary_count(&given->entities));
    for (uint32_t i = 0; i < kgp_strings_count(&stand_ins->keys); i++) {
        KgpText label = kgp_strings_at(&stand_ins->labels, i);
        KgpText *own = &chosen[kgp_dictionary_find(&given->entities, kgp_strings_at(&stand_ins->keys, i))];
        if (!own->bytes || kgp_text_compare(label, *own) < 0)
            *own = label;
        kgp_poll_at(i);
    }
    return chosen;
}

KgpUpdate kgp_model_update(KgpPool *pool, KgpModel *model, const KgpNews *news, KgpStemmer stemmer, int threads)
{
    const uint32_t *bodies = kgp_inputs_sort(news->given);
    Updating updating = {
        pool, model, news->given, stemmer,
        .result = {.change.before = kgp_model_extent(model), .documents.texts.pool = pool, .tokens = kgp_sparse(pool)}};
    KgpUpdate *result = &updating.result;
    add_entities(&updating);
    find_flips(&updating, news->removed);
    if (model->method->embed)
        add_documents(&updating, bodies);
    add_labels(&updating, choose_stand_ins(pool, news->given, &news->stand_ins));
    result->entities = distinct_ids(pool, updating.rewritten);
    if (kgp_update_is_empty(result))
        return *result;

    kgp_progress("indexing", 0.2);
    if (model->has_predictor) {
        teach_predictor(&updating);
    } else {
        if (model->method->embed)
            kgp_apply_texts(pool, model, &result->change);
        kgp_apply_flips(model, &result->change.flips);
    }
    KgpIds moved = kgp_place_update(pool, model, result, threads);
    for (size_t i = 0; i < moved.count; i++)
        KGP_PUSH(pool, updating.rewritten, moved.items[i]);
    result->entities = distinct_ids(pool, updating.rewritten);
    return *result;
}
