/*
 * Folds new knowledge into a trained model. The graph, the names and the text index become what training would have
 * made of them, except that a word keeps the rarity it had. New things get vectors among the trained ones
 * (placement.h). What mentions mean is counted again in the texts that the update bears on. The learned weights
 * and the graph's rules stay as they are until the next training.
 */
#ifndef KGP_UPDATE_H
#define KGP_UPDATE_H

#include "core/model/change.h"

/* What an update came to. Only what the model did not have yet is in it. */
typedef struct KgpUpdate {
    KgpChange change;
    KgpIds entities;            /* the new ones, and those whose vector or main label changed; ascending */
    KgpOwnedTexts documents;    /* the texts are their doc_ids */
    KgpSparse tokens;           /* by new document */
    KgpMatrix document_vectors; /* likewise; zero where embed gives nothing */
    size_t added_triples, removed_triples, added_labels;
} KgpUpdate;

/* Labels that came along with triples. One counts only for an entity that would otherwise have none. */
typedef struct KgpStandIns {
    KgpStrings keys, labels;
} KgpStandIns;

typedef struct KgpNews {
    KgpInputs *given;         /* not sorted yet, and without the triples to remove */
    const KgpInputs *removed; /* only its triples count, and those that the model lacks are passed over */
    KgpStandIns stand_ins;    /* of given entities */
} KgpNews;

/*
 * The model has the vectors and all of kgp_stored_sections loaded. After a failure it is half changed, and must be
 * thrown away. The result is in the pool, and points into the news.
 */
KgpUpdate kgp_model_update(KgpPool *pool, KgpModel *model, const KgpNews *news, KgpStemmer stemmer, int threads);

static inline bool kgp_update_is_empty(const KgpUpdate *update)
{
    return !update->entities.count && !update->documents.owners.count && !update->change.flips.count &&
           !update->added_labels;
}

#endif
