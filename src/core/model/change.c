#include "core/model/change.h"

#include "core/model/bundle.h"

KgpExtent kgp_model_extent(const KgpModel *model)
{
    const KgpLexicon *lexicon = &model->inputs.lexicon;
    return (KgpExtent){kgp_model_entities(model),
                       kgp_model_relations(model),
                       kgp_dictionary_count(&lexicon->words),
                       kgp_dictionary_count(&lexicon->terms),
                       model->knowledge.texts.features.keys.count,
                       model->inputs.digests.keys.count};
}

void kgp_apply_flips(KgpModel *model, const KgpTriples *flips)
{
    kgp_triples_flip(model->pool, &model->inputs.triples, flips);
    if (model->graph.entities) /* not indexed yet while it is being loaded */
        kgp_graph_flip(&model->graph, flips, kgp_model_entities(model), kgp_model_relations(model));
}

static KgpPatch patch_texts(KgpPool *pool, KgpSparse *texts, KgpIds *owners, const KgpRowLog *log)
{
    KgpPatch patch = kgp_row_patch(pool, log, owners);
    kgp_splice_rows(texts, &patch.cuts, &patch.rows);
    KGP_SPLICE(texts->pool, *owners, &patch.cuts, patch.owners.items);
    return patch;
}

void kgp_apply_texts(KgpPool *pool, KgpModel *model, const KgpChange *change)
{
    KgpInputs *inputs = &model->inputs;
    KgpPatch documents = patch_texts(pool, &inputs->corpus, &inputs->documents.owners, &change->documents);
    if (!model->has_predictor)
        return;
    kgp_index_copies(&model->knowledge.texts, &documents.rows, &documents.owners);

    uint32_t names_before = (uint32_t)inputs->name_owners.count;
    KgpPatch names = patch_texts(pool, &inputs->names, &inputs->name_owners, &change->names);
    if (names.cuts.count)
        kgp_reindex_names(&model->knowledge.mentions, (uint32_t)names.cuts.items[0].at, names_before);
}

static void archive_new_keys(const KgpArchive *archive, const char *name, KgpNumbering *numbering, size_t from)
{
    size_t count = numbering->keys.count - from;
    const uint64_t *keys =
        kgp_archive_array(archive, "changes", name, count ? numbering->keys.items + from : NULL, &count, sizeof *keys);
    for (size_t i = 0; i < count && archive->load; i++) {
        kgp_require(kgp_numbering_add(numbering, keys[i]) == from + i, name);
        kgp_poll_at(i);
    }
}

/* Each ends in a zero byte, which no word has. */
static void archive_new_words(const KgpArchive *archive, const char *name, KgpDictionary *words, uint32_t from)
{
    KgpBytes bytes = {0};
    for (uint32_t id = from; id < kgp_dictionary_count(words); id++) {
        KgpText word = kgp_dictionary_key(words, id);
        kgp_append(archive->pool, &bytes, word.bytes, word.length);
        kgp_append(archive->pool, &bytes, "", 1);
    }
    KGP_ARCHIVE_LIST(archive, "changes", name, bytes);
    kgp_require(bytes.count == 0 || bytes.items[bytes.count - 1] == 0, name);
    for (size_t at = 0; at < bytes.count && archive->load; from++) {
        KgpText word = kgp_text(bytes.items + at);
        kgp_require(kgp_dictionary_add(words, word) == from, name);
        at += word.length + 1;
        kgp_poll_at(from);
    }
}

static void archive_late_words(const KgpArchive *archive, KgpModel *model, uint32_t count)
{
    KgpMatrix *all = &model->late_words;
    if (count == 0)
        return;
    if (archive->load)
        kgp_model_add_late_words(model, count);
    KgpMatrix added = kgp_rows(all, all->rows - count, count);
    kgp_archive_matrix(archive, "changes.word_vectors", &added, count, model->settings.dimensions);
    memmove(kgp_row(all, all->rows - count), added.values, count * added.stride * sizeof(float));
}

static void archive_lexicon(const KgpArchive *outer, KgpModel *model, KgpExtent before)
{
    const KgpArchive *archive = kgp_open_bundle(outer, "changes.lexicon");
    KgpLexicon *lexicon = &model->inputs.lexicon;
    archive_new_words(archive, "words", &lexicon->words, before.words);
    archive_new_words(archive, "terms", &lexicon->terms, before.terms);
    const KgpExtent now = kgp_model_extent(model);
    KgpIds terms = {lexicon->term_of.items + before.words, lexicon->term_of.count - before.words};
    kgp_archive_ids(archive, "changes", "word_terms", &terms, 2 * now.terms);
    if (archive->load)
        KGP_EXTEND(model->pool, lexicon->term_of, terms.items, terms.count);
    kgp_require(lexicon->term_of.count == now.words && now.terms <= now.words && now.words <= KGP_UNKNOWN_WORD / 2,
                "words");
    archive_late_words(archive, model, now.terms - before.terms);
    kgp_close_bundle(archive);
}

static void archive_texts(const KgpArchive *outer, const char *name, const KgpModel *model, KgpRowLog *log,
                          bool allows_surplus)
{
    const KgpArchive *archive = kgp_open_bundle(outer, name);
    kgp_archive_row_log(archive, name, log, false);
    kgp_close_bundle(archive);
    kgp_require(kgp_tokens_are_known(&model->inputs, &log->ids), name);
    for (size_t i = 0; i < log->rows.count; i++) {
        uint32_t owner = log->rows.items[i].owner;
        kgp_require(owner < kgp_model_entities(model) || (allows_surplus && owner == KGP_NONE), name);
    }
}

static void archive_text_index(const KgpArchive *outer, KgpModel *model, KgpChange *change)
{
    const KgpArchive *archive = kgp_open_bundle(outer, "changes.text_index");
    KgpTextIndex *index = &model->knowledge.texts;
    const size_t before = change->before.features;
    archive_new_keys(archive, "features", &index->features, before);
    const size_t features = index->features.keys.count;
    KgpFloats rarity = {index->rarity.items + before, index->rarity.count - before};
    kgp_archive_weights(archive, "changes", "rarity", &rarity, features - before);
    if (archive->load)
        KGP_EXTEND(model->pool, index->rarity, rarity.items, rarity.count);

    KgpRowLog *vectors = &change->vectors;
    kgp_archive_row_log(archive, "changes.vectors", vectors, true);
    KGP_ARCHIVE_LIST(archive, "changes", "mentions", change->mentions);
    kgp_close_bundle(archive);
    for (size_t i = 0; i < change->mentions.count; i++) {
        uint32_t outcome = change->mentions.items[i].outcome;
        kgp_require(outcome == KGP_NONE || outcome < kgp_role_outcome(2 * kgp_model_relations(model)), "mention rates");
    }
    for (size_t i = 0; i < vectors->rows.count; i++)
        kgp_require(vectors->rows.items[i].owner < kgp_model_entities(model), "text vectors");
    for (size_t i = 0; i < vectors->ids.count; i++)
        kgp_require(vectors->ids.items[i] < features, "text vectors");
}

static void archive_change(const KgpArchive *archive, KgpModel *model, KgpChange *change, unsigned sections)
{
    if (sections & KGP_GRAPH)
        KGP_ARCHIVE_LIST(archive, "changes", "triples", change->flips);
    if (sections & KGP_TEXT)
        archive_lexicon(archive, model, change->before);
    if (sections & KGP_DIGESTS)
        archive_new_keys(archive, "digests", &model->inputs.digests, change->before.digests);
    if (sections & (KGP_PREDICTOR | KGP_CORPUS))
        archive_texts(archive, "changes.documents", model, &change->documents, true);
    if (sections & KGP_PREDICTOR) {
        archive_texts(archive, "changes.names", model, &change->names, false);
        archive_text_index(archive, model, change);
    }
}

void kgp_save_change(const KgpArchive *archive, KgpModel *model, KgpChange *change)
{
    archive_change(archive, model, change, kgp_stored_sections(model));
}

void kgp_load_change(const KgpArchive *archive, KgpModel *model, unsigned sections)
{
    KgpChange change = {kgp_model_extent(model)};
    archive_change(archive, model, &change, sections);
    if (sections & KGP_GRAPH) {
        kgp_require(kgp_triples_are_within(&change.flips, change.before.entities, change.before.relations), "triples");
        kgp_flips_sort(archive->pool, &change.flips, change.before.relations);
        kgp_apply_flips(model, &change.flips);
    }
    if (sections & (KGP_PREDICTOR | KGP_CORPUS))
        kgp_apply_texts(archive->pool, model, &change);
    if (sections & KGP_PREDICTOR) {
        kgp_replace_vectors(&model->knowledge.texts, &change.vectors);
        kgp_rates_adjust(&model->knowledge.mentions.rates, &change.mentions);
    }
}
