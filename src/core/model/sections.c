/* Which arrays each section of a stored model has. */
#include "core/model/model.h"
#include "core/predict/completion_features.h"

void kgp_archive_model(const KgpArchive *archive, KgpModel *model, unsigned sections)
{
    KgpInputs *inputs = &model->inputs;
    if (sections & KGP_GRAPH) {
        KGP_ARCHIVE_LIST(archive, "graph", "triples", inputs->triples);
        kgp_require(kgp_triples_are_sorted(&inputs->triples, kgp_model_entities(model), kgp_model_relations(model)),
                    "triples");
        if (archive->load)
            kgp_model_index_graph(model);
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
