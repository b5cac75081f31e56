/* Which arrays each section of a stored model has. */
#include "core/model/change.h"
#include "core/predict/completion_features.h"

static void archive_arrays(const KgpArchive *archive, KgpModel *model, unsigned sections)
{
    KgpInputs *inputs = &model->inputs;
    if (sections & KGP_GRAPH) {
        KGP_ARCHIVE_LIST(archive, "graph", "triples", inputs->triples);
        kgp_require(kgp_triples_are_sorted(&inputs->triples, kgp_model_entities(model), kgp_model_relations(model)),
                    "triples");
    }
    if (sections & KGP_TEXT) {
        kgp_archive_lexicon(archive, &inputs->lexicon);
        kgp_archive_word_model(archive, &model->word_model, &model->settings, &inputs->lexicon);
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

void kgp_load_model(const KgpArchive *trained, const KgpArchive *changes, KgpModel *model, unsigned sections)
{
    for (unsigned section = 1; section < KGP_SECTIONS_END; section *= 2) {
        if (!(sections & section))
            continue;
        archive_arrays(trained, model, section);
        if (changes)
            kgp_load_change(changes, model, section);
        /* The largest indexes come last, since building them from changed arrays costs less than changing them. */
        if (section == KGP_GRAPH)
            kgp_model_index_graph(model);
        if (section == KGP_PREDICTOR)
            kgp_index_postings(&model->knowledge.texts);
    }
}

void kgp_archive_model(const KgpArchive *archive, KgpModel *model, unsigned sections)
{
    if (archive->load)
        kgp_load_model(archive, NULL, model, sections);
    else
        archive_arrays(archive, model, sections);
}

void kgp_archive_lessons(const KgpArchive *archive, KgpLessons *lessons)
{
    kgp_archive_lesson(archive, &lessons->novelty);
    kgp_archive_classifiers(archive, "taught_classifiers", &lessons->classifiers);
}
