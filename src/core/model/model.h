/* A trained model. */
#ifndef KGP_MODEL_H
#define KGP_MODEL_H

#include "core/graph/graph.h"
#include "core/graph/inputs.h"
#include "core/paper/classifiers.h"
#include "core/predict/fit.h"
#include "core/predict/novelty.h"

typedef struct KgpModel KgpModel;

/* The host loads a stored model a section at a time, as functions need them. */
typedef enum KgpSection {
    KGP_VECTORS = 1,       /* inputs.entities, inputs.relations, labels, space */
    KGP_GRAPH = 2,         /* inputs.triples, graph */
    KGP_TEXT = 4,          /* inputs.lexicon, and what the method needs to embed a text */
    KGP_DOCUMENTS = 8,     /* document_vectors, document_owners */
    KGP_PREDICTOR = 16,    /* the texts and names in inputs, knowledge, rankers; needs the graph and the text */
    KGP_DIGESTS = 32,      /* inputs.digests */
    KGP_COMPLETER = 64,    /* completer, and without a predictor its rules; needs the graph and any predictor */
    KGP_CORPUS = 128,      /* inputs.corpus and its owners; needs the text. A predictor has them in its own section */
    KGP_CLASSIFIERS = 256, /* classifiers, lessons */
    KGP_SECTIONS_END = 512
} KgpSection;

/* What is in force after users' examples. It is stored apart, since it changes without the rest. */
typedef struct KgpLessons {
    KgpLesson novelty;
    KgpClassifiers classifiers;
} KgpLessons;

struct KgpModel {
    KgpPool *pool;
    const KgpMethod *method;
    KgpSettings settings;
    KgpInputs inputs;
    KgpStrings labels; /* by entity: its main label, or an empty text */
    KgpSpace space;
    KgpGraph graph;
    KgpWordModel word_model;
    KgpMatrix document_vectors; /* each is what embed gives; zero where it gives nothing */
    uint32_t *document_owners;
    KgpHistory history;
    /* For training only, and optional. */
    const KgpEarlier *earlier;
    const KgpTriples *validation;

    bool has_predictor; /* the method auto, on top of a method that reads text */
    KgpKnowledge knowledge;
    KgpRankers rankers;
    KgpGuideModel guide;
    KgpTrees matcher;
    KgpHeldOut held_out;
    bool has_completer; /* the method auto */
    KgpRanker completer;

    /* For a method that reads text. */
    KgpClassifiers classifiers; /* as training fitted them */
    KgpLessons lessons;

    /* For updates. */
    KgpMatrix late_words; /* a vector for each of the lexicon's last terms, which training did not see; may be zero */
    struct {
        size_t entities, relations, documents, late_words;
    } room;              /* the rows that each matrix can hold */
    KgpPool *space_pool; /* for what kgp_space_finish derives */
};

void kgp_model_prepare(KgpModel *model, KgpStemmer stemmer); /* finishes the inputs, which gives them their ids */
void kgp_model_train(KgpModel *model); /* after that; it fails rather than leave a vector that is not sane */
/* Saves or loads those parts of the sections that are not vectors in rows. */
void kgp_archive_model(const KgpArchive *archive, KgpModel *model, unsigned sections);
/* Loads them with the updates since training, or with NULL without any. */
void kgp_load_model(const KgpArchive *trained, const KgpArchive *changes, KgpModel *model, unsigned sections);
void kgp_archive_lessons(const KgpArchive *archive, KgpLessons *lessons); /* loading keeps what was never saved */

const float *kgp_model_embed(KgpPool *pool, const KgpModel *model,
                             KgpSparseRow tokens); /* NULL with nothing to go on */
bool kgp_model_embed_into(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens, float *zeroed_vector);

/* For training, loading and updating. */
void kgp_model_index_graph(KgpModel *model); /* and starts the knowledge, which points to it */
void kgp_model_grow_space(KgpModel *model);  /* gives each key a row; new ones are zero */
void kgp_model_finish_space(KgpModel *model);
void kgp_model_add_late_words(KgpModel *model, uint32_t count);

/* New main labels, for distinct entities in any order. For a zeroed one, set texts.pool and it is ready. */
typedef struct KgpLabelChanges {
    KgpStrings texts;
    KgpKeys entities; /* pairs of an entity and its text's number */
} KgpLabelChanges;

static inline void kgp_note_label(KgpLabelChanges *changes, uint32_t entity, KgpText label)
{
    KGP_PUSH(changes->texts.pool, changes->entities, kgp_pair(entity, kgp_strings_add(&changes->texts, label)));
}

void kgp_model_relabel(KgpModel *model, KgpLabelChanges *changes);

/* The sections that this model keeps as arrays. */
static inline unsigned kgp_stored_sections(const KgpModel *model)
{
    return KGP_GRAPH | (model->method->embed ? KGP_TEXT | KGP_DIGESTS | KGP_CLASSIFIERS : 0) |
           (model->has_predictor   ? KGP_PREDICTOR
            : model->method->embed ? KGP_CORPUS
                                   : 0) |
           (model->has_completer ? KGP_COMPLETER : 0);
}

static inline uint32_t kgp_model_entities(const KgpModel *model)
{
    return kgp_dictionary_count(&model->inputs.entities);
}

static inline uint32_t kgp_model_relations(const KgpModel *model)
{
    return kgp_dictionary_count(&model->inputs.relations);
}

/* Missing if the entity has none. */
static inline KgpText kgp_model_label(const KgpModel *model, uint32_t entity)
{
    KgpText label = kgp_strings_at(&model->labels, entity);
    return label.length ? label : (KgpText){NULL, 0};
}

#endif
