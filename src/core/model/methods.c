/* The methods that train vectors: on the graph alone, or on the graph and its texts. */
#include "core/embed/graph_training.h"
#include "core/embed/kade.h"
#include "core/embed/starspace.h"
#include "core/model/model.h"

const KgpMethod kgp_graph_method = {kgp_graph_train};
const KgpMethod kgp_kade_method = {kgp_kade_train, kgp_par2vec_embed};
const KgpMethod kgp_starspace_method = {kgp_starspace_train, kgp_starspace_embed};
