#include "core/model/model.h"

#include "core/embed/graph_training.h"
#include "core/graph/splice.h"
#include "core/numeric/kernels.h"
#include "core/predict/completion_features.h"
#include "core/predict/completion_fit.h"

static void choose_main_labels(KgpModel *model)
{
    const KgpOwnedTexts *all = &model->inputs.labels;
    model->labels = (KgpStrings){.pool = model->pool};
    for (uint32_t entity = 0; entity < kgp_model_entities(model); entity++) {
        KgpRange own = kgp_owned_by(&all->owners, entity);
        kgp_strings_add(&model->labels, own.first < own.end ? kgp_strings_at(&all->texts, own.first) : kgp_text(""));
        kgp_poll_at(entity);
    }
}

static void index_graph(KgpModel *model)
{
    model->graph =
        kgp_graph(model->pool, &model->inputs.triples, kgp_model_entities(model), kgp_model_relations(model));
}

static void point_knowledge(KgpModel *model)
{
    model->knowledge = (KgpKnowledge){&model->inputs, &model->graph, &model->space, &model->par2vec};
}

static void train_vectors(KgpModel *model, KgpStage stage)
{
    const KgpSettings *settings = &model->settings;
    /* Embedding the documents at the end costs about half an epoch of text for each pass. */
    double share = settings->epochs / (settings->epochs + kgp_text_share(&model->inputs) * settings->text.passes / 2);
    KgpCourse course = {settings,        &model->inputs, kgp_substage(stage, 0, share),
                        &model->history, model->earlier, model->validation};
    model->method->train(model->pool, &course, &model->space, &model->par2vec);
    if (!model->method->embed)
        return;
    model->document_owners = model->inputs.documents.owners.items;
    model->document_vectors = kgp_embed_corpus(model->pool, model->method, &model->par2vec, &model->inputs.corpus,
                                               settings->threads, kgp_substage(stage, share, 1));
}

static void fit_relations(void *argument, const KgpFold *fold, KgpStage stage)
{
    KgpModel *model = argument;
    model->classifiers.relations = kgp_fit_fold_relations(model->pool, model->method, fold, &model->inputs,
                                                          &model->graph, model->settings.threads, stage);
}

/* The folds come first, so that their memory is free again before the final model takes its own. */
static void train_with_predictor(KgpModel *model)
{
    KgpFitted fitted = kgp_fit_rankers(model->pool, &model->inputs, &model->graph, &model->settings,
                                       (KgpFoldUser){fit_relations, model}, (KgpStage){0, 0.78});
    model->rankers = fitted.rankers;
    model->guide = fitted.guide;
    model->completer = fitted.completer;
    model->held_out = fitted.held_out;
    model->matcher = kgp_fit_matcher(model->pool, &model->inputs, &model->settings, (KgpStage){0.78, 0.85});
    train_vectors(model, (KgpStage){0.85, 0.95});
    point_knowledge(model);
    kgp_knowledge_build(model->pool, &model->knowledge, &model->settings, (KgpStage){0.95, 1});
}

static void train_with_completer(KgpModel *model)
{
    model->completer = kgp_fit_graph_completer(model->pool, &model->inputs, &model->graph, &model->settings,
                                               model->method->train, (KgpStage){0, 0.25});
    train_vectors(model, (KgpStage){0.25, 1});
    point_knowledge(model);
    kgp_knowledge_of_graph(model->pool, &model->knowledge);
}

void kgp_model_prepare(KgpModel *model, KgpStemmer stemmer)
{
    KgpSettings *settings = &model->settings;
    double vectors = (double)kgp_model_entities(model) + (double)model->inputs.documents.owners.count;
    kgp_pool_expect(model->pool, vectors * kgp_padded(settings->dimensions) * sizeof(float));
    kgp_inputs_finish(&model->inputs, stemmer);
    if (settings->epochs == 0)
        settings->epochs = kgp_default_epochs(&settings->graph, model->inputs.triples.count);
    choose_main_labels(model);
    if (model->has_predictor)
        kgp_inputs_read_names(&model->inputs, stemmer);
}

void kgp_model_train(KgpModel *model)
{
    const KgpSettings *settings = &model->settings;
    index_graph(model);
    model->held_out = (KgpHeldOut){0, {NAN, NAN}, {NAN, NAN}};
    if (model->has_predictor) {
        train_with_predictor(model);
    } else if (model->has_completer) {
        train_with_completer(model);
    } else if (model->method->embed) {
        model->classifiers = kgp_fit_classifiers(model->pool, model->method,
                                                 &(KgpCourse){settings, &model->inputs, {0, 0.45}}, &model->graph);
        train_vectors(model, (KgpStage){0.45, 1});
    } else {
        train_vectors(model, (KgpStage){0, 1});
    }
    model->lessons.classifiers = model->classifiers;
    kgp_check_trained(&model->document_vectors);
}

void kgp_archive_model(const KgpArchive *archive, KgpModel *model, unsigned sections)
{
    KgpInputs *inputs = &model->inputs;
    if (sections & KGP_GRAPH) {
        KGP_ARCHIVE_LIST(archive, "graph", "triples", inputs->triples);
        kgp_require(kgp_triples_are_sorted(&inputs->triples, kgp_model_entities(model), kgp_model_relations(model)),
                    "triples");
        if (archive->load) {
            index_graph(model);
            point_knowledge(model);
        }
    }
    if (sections & KGP_TEXT) {
        kgp_archive_lexicon(archive, &inputs->lexicon);
        kgp_archive_par2vec(archive, &model->par2vec, &model->settings, &inputs->lexicon);
    }
    if (sections & KGP_DIGESTS)
        kgp_archive_numbering(archive, "document_digests", &inputs->digests);
    if (sections & KGP_PREDICTOR) {
        kgp_archive_texts(archive, inputs);
        kgp_archive_knowledge(archive, &model->knowledge);
        kgp_archive_rankers(archive, &model->rankers);
        kgp_archive_trees(archive, "novelty_matcher", &model->matcher, KGP_MATCH_FEATURES);
        kgp_archive_guide(archive, &model->guide);
    }
    if (sections & KGP_CORPUS)
        kgp_archive_corpus(archive, inputs);
    if (sections & KGP_CLASSIFIERS) {
        kgp_archive_classifiers(archive, "classifiers", &model->classifiers);
        if (archive->load) {
            model->lessons.classifiers = model->classifiers;
            kgp_archive_lessons(archive, &model->lessons);
        }
        kgp_require(model->has_predictor || (model->classifiers.detector.kind != KGP_NO_DETECTOR &&
                                             model->lessons.classifiers.detector.kind != KGP_NO_DETECTOR),
                    "classifiers");
    }
    if ((sections & KGP_COMPLETER) && model->has_completer) {
        if (!model->has_predictor)
            kgp_archive_rules(archive, &model->knowledge);
        kgp_archive_ranker(archive, "completer", &model->completer, KGP_COMPLETION_FEATURES);
    }
}

void kgp_archive_lessons(const KgpArchive *archive, KgpLessons *lessons)
{
    kgp_archive_lesson(archive, &lessons->novelty);
    kgp_archive_classifiers(archive, "taught_classifiers", &lessons->classifiers);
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
    const bool has_trained_words = model->method->embed(pool, &model->par2vec, tokens, zeroed_vector);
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
