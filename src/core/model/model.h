/* A trained model, and the table of functions behind which each training method stands. */
#ifndef KGP_MODEL_H
#define KGP_MODEL_H

#include "core/embed/course.h"
#include "core/graph/graph.h"
#include "core/graph/inputs.h"
#include "core/predict/fit.h"
#include "core/predict/novelty.h"

typedef struct KgpModel KgpModel;

typedef struct KgpMethod {
    KgpTrainVectors train;
    /*
     * Fills a padded vector, or returns false if the text gives nothing to go on. The pool lends scratch space. NULL
     * for a method that reads no text.
     */
    bool (*embed)(KgpPool *pool, const KgpPar2vec *model, KgpSparseRow tokens, float *vector);
} KgpMethod;

extern const KgpMethod kgp_graph_method, kgp_kade_method, kgp_starspace_method;

/* The host loads a stored model a section at a time, as functions need them. */
typedef enum KgpSection {
    KGP_VECTORS = 1,    /* inputs.entities, inputs.relations, labels, space */
    KGP_GRAPH = 2,      /* inputs.triples, graph */
    KGP_TEXT = 4,       /* inputs.lexicon, and what the method needs to embed a text */
    KGP_DOCUMENTS = 8,  /* document_vectors, document_owners */
    KGP_PREDICTOR = 16, /* the texts and names in inputs, knowledge, rankers; needs the graph and the text */
    KGP_DIGESTS = 32,   /* inputs.digests */
    KGP_COMPLETER = 64, /* completer, and without a predictor its rules; needs the graph and any predictor */
} KgpSection;

struct KgpModel {
    KgpPool *pool;
    const KgpMethod *method;
    KgpSettings settings;
    KgpInputs inputs;
    KgpStrings labels; /* by entity: its main label, or an empty text */
    KgpSpace space;
    KgpGraph graph;
    KgpPar2vec par2vec;
    KgpMatrix document_vectors; /* each is what embed gives; zero where it gives nothing */
    uint32_t *document_owners;
    KgpHistory history;
    /* For training only, and optional. */
    const KgpEarlier *earlier;
    const KgpTriples *validation;

    bool has_predictor; /* the method auto, on top of a method that reads text */
    KgpKnowledge knowledge;
    KgpRankers rankers;
    KgpNoveltyModel novelty; /* its lesson is stored apart, since it changes without the rest */
    KgpHeldOut held_out;
    bool has_completer; /* the method auto */
    KgpRanker completer;

    /* For updates. */
    KgpMatrix late_words; /* a vector for each of the lexicon's last terms, which training did not see; may be zero */
    struct {
        size_t entities, relations, documents, late_words;
    } room;              /* the rows that each matrix can hold */
    KgpPool *space_pool; /* for what kgp_space_finish derives */
};

/* Finishes the inputs and trains on them. It fails rather than leave a vector that is not sane. */
void kgp_model_train(KgpModel *model, KgpStemmer stemmer);
/* Saves or loads those parts of the sections that are not vectors in rows. */
void kgp_archive_model(const KgpArchive *archive, KgpModel *model, unsigned sections);

const float *kgp_model_embed(KgpPool *pool, const KgpModel *model,
                             KgpSparseRow tokens); /* NULL with nothing to go on */
bool kgp_model_embed_into(KgpPool *pool, const KgpModel *model, KgpSparseRow tokens, float *zeroed_vector);

/* For loading and updating. */
void kgp_model_grow_space(KgpModel *model); /* gives each key a row; new ones are zero */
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
    return KGP_GRAPH | (model->method->embed ? KGP_TEXT | KGP_DIGESTS : 0) |
           (model->has_predictor ? KGP_PREDICTOR : 0) | (model->has_completer ? KGP_COMPLETER : 0);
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
