#include "core/model/model.h"

#include "core/graph/splice.h"
#include "core/numeric/kernels.h"

void kgp_model_index_graph(KgpModel *model)
{
    model->graph =
        kgp_graph(model->pool, &model->inputs.triples, kgp_model_entities(model), kgp_model_relations(model));
    model->knowledge = (KgpKnowledge){&model->inputs, &model->graph, &model->space, &model->word_model};
}

void kgp_model_grow_space(KgpModel *model)
{
    kgp_add_zero_rows(model->pool, &model->space.entities, &model->room.entities, kgp_model_entities(model));
    kgp_add_zero_rows(model->pool, &model->space.relations, &model->room.relations, kgp_model_relations(model));
}

void kgp_model_finish_space(KgpModel *model)
{
    if (model->space_pool)
        kgp_pool_destroy(model->space_pool);
    model->space_pool = kgp_pool_create(model->pool);
    kgp_space_finish(model->space_pool, &model->space);
}

void kgp_model_add_late_words(KgpModel *model, uint32_t count)
{
    if (!model->late_words.values)
        model->late_words = kgp_matrix(model->pool, 0, model->settings.dimensions);
    kgp_add_zero_rows(model->pool, &model->late_words, &model->room.late_words, model->late_words.rows + count);
}

void kgp_model_relabel(KgpModel *model, KgpLabelChanges *changes)
{
    KgpPool *pool = changes->texts.pool;
    KgpStrings ordered = {pool};
    KgpCuts cuts = {0};
    kgp_sort_keys(pool, changes->entities.items, changes->entities.count);
    for (size_t i = 0; i < changes->entities.count; i++) {
        KGP_PUSH(pool, cuts, (KgpCut){kgp_first(changes->entities.items[i]), 1, 1});
        kgp_strings_add(&ordered, kgp_strings_at(&changes->texts, kgp_second(changes->entities.items[i])));
        kgp_poll_at(i);
    }
    kgp_splice_strings(&model->labels, &cuts, &ordered);
}

/* The method knows only the words of training. Those that came later pull the vector by their share of the text. */
bool kgp_model_embed_into(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens, float *zeroed_vector)
{
    const bool has_trained_words = model->method->embed(pool, &model->word_model, tokens, zeroed_vector);
    const KgpLexicon *lexicon = &model->inputs.lexicon;
    const KgpMatrix *words = &model->late_words;
    const uint32_t first = kgp_dictionary_count(&lexicon->terms) - words->rows;
    float sum[KGP_MAX_MODEL_DIMENSIONS], late = 0, all = 0;
    memset(sum, 0, words->stride * sizeof *sum);
    for (size_t i = 0; i < tokens.count && words->rows; i++) {
        uint32_t term = kgp_token_content(lexicon, tokens.ids[i]);
        const float *word = term - first < words->rows ? kgp_row(words, term - first) : NULL;
        all += term != KGP_NONE;
        if (word && kgp_kernels->dot(word, word, words->stride) > 0) {
            kgp_kernels->add_scaled(sum, 1, word, words->stride);
            late++;
        }
        kgp_poll_at(i);
    }
    if (late == 0)
        return has_trained_words;
    all = has_trained_words ? all : late;
    kgp_kernels->scale(zeroed_vector, 1 - late / all, words->stride);
    kgp_kernels->add_scaled(zeroed_vector, 1 / all, sum, words->stride);
    return true;
}

const float *kgp_model_embed(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens)
{
    float *vector = KGP_NEW(pool, float, kgp_padded(model->settings.dimensions));
    if (!kgp_model_embed_into(pool, model, tokens, vector))
        return NULL;
    kgp_require(kgp_all_within(vector, model->settings.dimensions, KGP_SANE_BOUND), "word vectors");
    return vector;
}
