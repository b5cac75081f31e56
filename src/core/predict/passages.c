#include "core/predict/passages.h"

#define CUT_SHARE 0.25F
#define LABELLED_SHARE 0.25F
#define NAMED_SHARE 0.15F
#define LONG_TEXT 25     /* tokens */
#define LEAST_PASSAGE 15 /* tokens */

typedef struct Taking {
    KgpPool *pool;
    const KgpInputs *inputs;
    KgpRandom *random;
    KgpNumbering edited; /* documents */
    KGP_LIST(KgpSparseRow) remainders;
} Taking;

/*
 * Two accounts of one thing repeat some of each other, most often the opening, and seldom word for word. So a sentence
 * goes to one side or to both, and one that goes to both loses some words on each. How much varies from text to text.
 */
static void retell_text(Taking *taking, KgpSparseRow text, KgpSparseRow *passage, KgpSparseRow *remainder)
{
    KgpIds told = {0}, kept = {0};
    KgpRandom *random = taking->random;
    const float repeats = 0.2F * kgp_random_unit(random), loss = 0.2F + 0.6F * kgp_random_unit(random);
    bool in_passage = true, in_remainder = true;
    for (size_t i = 0; i < text.count; i++) {
        if (i > 0 && (kgp_token_shape(text.ids[i]) & KGP_AFTER_SENTENCE)) {
            in_passage = kgp_random_below(random, 2);
            in_remainder = !in_passage;
            if (kgp_random_unit(random) < repeats)
                in_passage = in_remainder = true;
        }
        /* Names survive a retelling better than other words, and the first two, which often are the subject's, always
         * do. */
        bool is_name = kgp_token_shape(text.ids[i]) & KGP_CAPITAL;
        float chance = !in_passage || !in_remainder || i < 2 ? 0 : is_name ? loss * 0.6F : loss;
        if (in_passage && kgp_random_unit(random) >= chance)
            KGP_PUSH(taking->pool, told, text.ids[i]);
        if (in_remainder && kgp_random_unit(random) >= chance)
            KGP_PUSH(taking->pool, kept, text.ids[i]);
        kgp_poll_at(i);
    }
    *passage = (KgpSparseRow){told.items, .count = told.count};
    *remainder = (KgpSparseRow){kept.items, .count = kept.count};
}

/* A text that goes on from another repeats nothing of it. Returns false if the text has no sentence break to cut at. */
static bool cut_text(Taking *taking, KgpSparseRow text, KgpSparseRow *passage, KgpSparseRow *remainder)
{
    size_t cut = text.count / 4 + kgp_random_below(taking->random, (uint32_t)(text.count / 4 + 1)) + 1;
    while (cut < text.count && !(kgp_token_shape(text.ids[cut]) & KGP_AFTER_SENTENCE))
        cut++;
    if (cut + LEAST_PASSAGE > text.count)
        return false;
    *remainder = (KgpSparseRow){text.ids, .count = cut};
    *passage = (KgpSparseRow){text.ids + cut, .count = text.count - cut};
    return true;
}

/* Known texts, such as a dictionary's, may never name their subject. New ones often open with its name all the same. */
static KgpSparseRow open_with(KgpPool *pool, KgpSparseRow name, KgpSparseRow passage)
{
    KgpToken *tokens = KGP_NEW(pool, KgpToken, name.count + passage.count);
    for (size_t i = 0; i < name.count + passage.count; i++)
        tokens[i] = i < name.count ? name.ids[i] : passage.ids[i - name.count];
    return (KgpSparseRow){tokens, .count = name.count + passage.count};
}

static KgpDescription take_passage(Taking *taking, uint32_t entity)
{
    const KgpInputs *inputs = taking->inputs;
    KgpRange documents = kgp_owned_by(&inputs->documents.owners, entity),
             labels = kgp_owned_by(&inputs->labels.owners, entity);
    uint32_t document = documents.first + kgp_random_below(taking->random, documents.end - documents.first);
    KgpDescription passage = {kgp_sparse_row(&inputs->corpus, document)};
    KgpSparseRow whole = passage.text, remainder = {0};
    if (documents.end - documents.first == 1 &&
        !(kgp_random_unit(taking->random) < CUT_SHARE && cut_text(taking, whole, &passage.text, &remainder)))
        retell_text(taking, whole, &passage.text, &remainder);
    if (labels.first < labels.end && inputs->name_owners.count) { /* only the predictor reads names */
        uint32_t alias = kgp_random_below(taking->random, labels.end - labels.first);
        KgpSparseRow name = kgp_sparse_row(&inputs->names, kgp_owned_by(&inputs->name_owners, entity).first + alias);
        if (kgp_random_unit(taking->random) < LABELLED_SHARE)
            passage.label = name;
        if (kgp_random_unit(taking->random) < NAMED_SHARE)
            passage.text = open_with(taking->pool, name, passage.text);
    }
    kgp_numbering_add(&taking->edited, document);
    KGP_PUSH(taking->pool, taking->remainders, remainder);
    return passage;
}

static KgpSparseRow edit_document(void *argument, uint32_t document, KgpSparseRow tokens)
{
    const Taking *taking = argument;
    uint32_t number = kgp_numbering_find(&taking->edited, document);
    return number == KGP_NONE ? tokens : taking->remainders.items[number];
}

KgpFold *kgp_take_passages(KgpPool *pool, KgpPool *fold_pool, const KgpInputs *inputs, KgpIds entities, size_t leaving,
                           KgpRandom *random, KgpDescription *passages)
{
    Taking taking = {pool, inputs, random, .edited.pool = fold_pool};
    for (size_t i = 0; i < entities.count; i++)
        passages[i] = take_passage(&taking, entities.items[i]);
    return kgp_fold(fold_pool, inputs, entities.items, leaving, edit_document, &taking);
}

/* A line or two can only be copied, not retold. Such entities are used where there are few others. */
KgpIds kgp_retellable_entities(KgpPool *pool, const KgpInputs *inputs, KgpRandom *random)
{
    KgpIds entities = kgp_described_entities(pool, inputs, NULL, random);
    size_t kept = 0;
    for (size_t i = 0; i < entities.count; i++) {
        uint32_t entity = entities.items[i];
        KgpRange documents = kgp_owned_by(&inputs->documents.owners, entity);
        if (documents.end - documents.first > 1 ||
            kgp_sparse_row(&inputs->corpus, documents.first).count >= LONG_TEXT) {
            entities.items[i] = entities.items[kept];
            entities.items[kept++] = entity;
        }
        kgp_poll_at(i);
    }
    entities.count = KGP_MAX(kept, entities.count / 2);
    return entities;
}
