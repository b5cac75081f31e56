#include "pg/base/server.h"

#include "core/embed/bilinear.h"
#include "core/embed/par2vec.h"
#include "core/embed/starspace.h"
#include "core/embed/transe.h"
#include "pg/base/stemmer.h"
#include "pg/model/settings.h"

#define DEFAULT_DIMENSIONS 100
#define COMPLEX_DIMENSIONS 192
#define COMPLEX_TEXT_DIMENSIONS 128 /* with documents, where words and folds pay for each one too */
#define MAX_EPOCHS 1000000
#define LEAST_RATE 1e-9
#define MOST_RATE 10

static const char *const losses[] = {[KGP_SOFTMAX] = "softmax", [KGP_MARGIN] = "margin", NULL};

KgpModel kgp_new_model(KgpPool *pool, const char *method, bool has_documents)
{
    static const char *const names[] = {"auto", "transe", "complex", "kade", "starspace", NULL};
    const struct {
        const KgpMethod *method;
        KgpMetric metric;
    } methods[] = {{has_documents ? &kgp_kade_method : &kgp_graph_method, KGP_COMPLEX},
                   {&kgp_graph_method, KGP_L2},
                   {&kgp_graph_method, KGP_COMPLEX},
                   {&kgp_kade_method, KGP_L2},
                   {&kgp_starspace_method, KGP_DOT}};
    int choice = kgp_choice("method", method, names);
    return (KgpModel){pool,
                      methods[choice].method,
                      {.graph.metric = methods[choice].metric},
                      kgp_inputs(pool),
                      .has_predictor = choice == 0 && has_documents,
                      .has_completer = choice == 0};
}

static KgpGraphSettings read_graph_defaults(KgpOptions *options, KgpMetric family)
{
    static const char *const norms[] = {[KGP_L2] = "l2", [KGP_L1] = "l1", NULL};
    static const char *const similarities[] = {"cosine", "dot", NULL};
    if (family == KGP_COMPLEX)
        return kgp_complex_defaults();
    KgpGraphLoss loss = kgp_option_choice(options, "loss", KGP_SOFTMAX, losses);
    if (family == KGP_DOT)
        return kgp_starspace_defaults(loss,
                                      kgp_option_choice(options, "similarity", 0, similarities) ? KGP_DOT : KGP_COSINE);
    return kgp_transe_defaults(loss, kgp_option_choice(options, "norm", KGP_L2, norms));
}

static KgpGraphSettings read_graph_settings(KgpOptions *options, KgpMetric family)
{
    KgpGraphSettings graph = read_graph_defaults(options, family);
    graph.negatives = kgp_option_integer(options, "negatives", graph.negatives, 1, KGP_MAX_NEGATIVES);
    graph.learning_rate = (float)kgp_option_real(options, "learning_rate", graph.learning_rate, LEAST_RATE, MOST_RATE);
    if (family == KGP_COMPLEX)
        graph.regularization = (float)kgp_option_real(options, "regularization", graph.regularization, 0, 10);
    else if (graph.loss == KGP_MARGIN)
        graph.margin = (float)kgp_option_real(options, "margin", graph.margin, 0, 1000);
    else
        graph.sharpness = (float)kgp_option_real(options, "sharpness", graph.sharpness, 0.001, 1000);
    return graph;
}

static KgpTextSettings read_word_settings(KgpOptions *options, KgpTextSettings text)
{
    text.learning_rate =
        (float)kgp_option_real(options, "text_learning_rate", text.learning_rate, LEAST_RATE, MOST_RATE);
    text.min_count = kgp_option_integer(options, "min_count", text.min_count, 1, INT_MAX);
    return text;
}

static KgpTextSettings read_par2vec_settings(KgpOptions *options)
{
    static const char *const models[] = {[KGP_DBOW] = "dbow", [KGP_DM] = "dm", NULL};
    KgpTextSettings text = read_word_settings(options, kgp_par2vec_defaults());
    text.model = kgp_option_choice(options, "text_model", text.model, models);
    if (text.model == KGP_DM)
        text.window = kgp_option_integer(options, "window", text.window, 1, KGP_MAX_WINDOW);
    text.negatives = kgp_option_integer(options, "text_negatives", text.negatives, 1, KGP_MAX_WORD_NEGATIVES);
    text.passes = kgp_option_integer(options, "embed_passes", text.passes, 1, 1000);
    text.document_pull = (float)kgp_option_real(options, "document_pull", text.document_pull, 0, 1);
    text.entity_pull = (float)kgp_option_real(options, "entity_pull", text.entity_pull, 0, 1);
    return text;
}

const char *kgp_read_settings(KgpOptions *options, KgpModel *model)
{
    KgpSettings *settings = &model->settings;
    const KgpMetric family = settings->graph.metric;
    settings->dimensions = kgp_option_integer(options, "dim",
                                              family != KGP_COMPLEX  ? DEFAULT_DIMENSIONS
                                              : model->method->embed ? COMPLEX_TEXT_DIMENSIONS
                                                                     : COMPLEX_DIMENSIONS,
                                              1, KGP_MAX_MODEL_DIMENSIONS);
    settings->epochs = kgp_option_integer(options, "epochs", 0, 1, MAX_EPOCHS);
    settings->seed = kgp_option_integer(options, "seed", 0, INT64_MIN, INT64_MAX);
    settings->threads = kgp_option_threads(options);
    settings->graph = read_graph_settings(options, family);
    if (model->method == &kgp_kade_method)
        settings->text = read_par2vec_settings(options);
    if (model->method == &kgp_starspace_method)
        settings->text = read_word_settings(options, kgp_starspace_text_defaults());
    /* Every method accepts a language, so that one set of options serves with and without documents. */
    const char *language = kgp_option_text(options, "language", KGP_DEFAULT_LANGUAGE);
    return model->method->embed ? language : NULL;
}

KgpWeighting kgp_read_weighting(KgpOptions *options, bool by_frequency)
{
    bool bm25 = kgp_option_boolean(options, "bm25", false);
    bool frequency = kgp_option_boolean(options, "log_frequency", by_frequency);
    if (bm25 && frequency)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("options \"bm25\" and \"log_frequency\" cannot both be true"));
    KgpWeighting weighting = {bm25 ? KGP_BM25 : frequency ? KGP_LOG_FREQUENCY : KGP_UNWEIGHTED};
    if (bm25) {
        weighting.k1 = (float)kgp_option_real(options, "k1", 2, 0, 1e6);
        weighting.b = (float)kgp_option_real(options, "b", 0.75, 0, 1);
    }
    return weighting;
}
