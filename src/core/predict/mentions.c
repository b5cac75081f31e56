#include "core/predict/mentions.h"

#include <math.h>

#define MAX_NAMESAKES 12  /* a name that more entities share says too little */
#define MAX_MENTIONS 2000 /* in one text */
#define MAX_CITING 300    /* a label in more texts than this is an ordinary word */
#define MAX_CITING_TOKENS 20000
#define MAX_LEAD_DISTANCE 40 /* in tokens */
#define COUNTED_MENTIONS 4e6 /* about as many as the rates are learned from */
#define CAPITALS (KGP_CAPITAL | KGP_INNER_CAPITAL)
#define BOUNDARY (KGP_AFTER_PAUSE | KGP_AFTER_SENTENCE)

/* "Paris, Texas" and "Alien (film)" are also known by what comes before the pause. */
static void add_names(KgpTrie *names, const KgpInputs *inputs, uint32_t first)
{
    for (uint32_t name = first; name < inputs->name_owners.count; name++) {
        KgpSparseRow tokens = kgp_sparse_row(&inputs->names, name);
        if (tokens.count == 0 || tokens.count > KGP_MAX_PHRASE_WORDS)
            continue;
        uint32_t node = KGP_TRIE_ROOT;
        for (size_t i = 0, parts = 0; i < tokens.count; i++) {
            if (i > 0 && (kgp_token_shape(tokens.ids[i]) & KGP_AFTER_PAUSE) && parts++ == 0)
                kgp_trie_mark(names, node, 2 * name + 1);
            node = kgp_trie_extend(names, node, kgp_token_term(&inputs->lexicon, tokens.ids[i]));
        }
        kgp_trie_mark(names, node, 2 * name);
        kgp_poll_at(name);
    }
}

static KgpTrie index_all_names(KgpPool *parent, const KgpInputs *inputs)
{
    KgpTrie names = {.nodes.pool = kgp_pool_create(parent)};
    add_names(&names, inputs, 0);
    kgp_trie_finish(&names);
    return names;
}

KgpMentionModel kgp_index_names(KgpPool *pool, const KgpInputs *inputs, const KgpGraph *graph)
{
    return (KgpMentionModel){inputs, graph, index_all_names(pool, inputs), .rates.contexts.pool = pool};
}

void kgp_reindex_names(KgpMentionModel *model, uint32_t first_changed, uint32_t count_before)
{
    KgpTrie *names = &model->names;
    if (first_changed < count_before) { /* the names behind it have new numbers */
        kgp_pool_destroy(names->nodes.pool);
        *names = index_all_names(model->rates.contexts.pool, model->inputs);
        return;
    }
    add_names(names, model->inputs, count_before);
    kgp_sort_keys(names->nodes.pool, names->pending.items, names->pending.count);
    kgp_add_empty_rows(&names->values, (uint32_t)names->nodes.keys.count);
    kgp_insert_entries(&names->values, &names->pending, NULL);
    names->pending.count = 0;
}

static uint8_t fidelity(const KgpToken *written, KgpSparseRow name)
{
    uint8_t level = 3;
    for (size_t i = 0; i < name.count; i++) {
        if (kgp_token_word(written[i]) != kgp_token_word(name.ids[i]))
            return 1;
        if ((kgp_token_shape(written[i]) ^ kgp_token_shape(name.ids[i])) & CAPITALS)
            level = 2;
    }
    return level;
}

static uint32_t commonest_role(const KgpGraph *graph, uint32_t entity)
{
    KgpGroup largest = {KGP_NONE};
    for (uint32_t i = 0; i < kgp_group_count(graph, entity); i++) {
        KgpGroup group = kgp_group(graph, entity, i);
        largest = group.others.count > largest.others.count ? group : largest;
    }
    return largest.role;
}

static uint32_t lead_term(const KgpLexicon *lexicon, KgpSparseRow text, uint32_t start)
{
    for (uint32_t at = start; at > 0 && start - at < MAX_LEAD_DISTANCE; at--)
        if (!(kgp_token_shape(text.ids[at - 1]) & CAPITALS) && !kgp_token_is_stop(lexicon, text.ids[at - 1]))
            return kgp_token_term(lexicon, text.ids[at - 1]);
    return KGP_NONE;
}

/* The word next to a mention, or the punctuation that stands between them. The gap is told by the later token. */
static uint64_t word_beside(const KgpLexicon *lexicon, KgpToken word, KgpToken later)
{
    unsigned boundary = kgp_token_shape(later) & BOUNDARY;
    return boundary ? kgp_pair(boundary, 0) : kgp_token_term(lexicon, word);
}

static void set_contexts(const KgpLexicon *lexicon, KgpSparseRow text, uint32_t kind, KgpMention *mention)
{
    const KgpToken *first = text.ids + mention->start, *after = first + mention->length;
    bool has_after = mention->start + mention->length < text.count;
    /* A capitalised neighbour suggests that this is only part of a longer name. */
    bool in_name =
        (mention->start && (kgp_token_shape(first[-1]) & CAPITALS) && !(kgp_token_shape(*first) & BOUNDARY)) ||
        (has_after && (kgp_token_shape(*after) & (CAPITALS | BOUNDARY)) == KGP_CAPITAL);
    uint64_t doubt =
        mention->in_label * 4U + (mention->nested || mention->namesakes > 1) * 2U + (mention->fidelity < 3);
    uint64_t before = mention->start ? word_beside(lexicon, first[-1], *first) : UINT64_MAX;
    uint64_t earlier = mention->start > 1 ? word_beside(lexicon, first[-2], first[-1]) : UINT64_MAX;
    const uint64_t values[KGP_CUES] = {
        [KGP_CUE_FORM] = kgp_pair(KGP_MIN(mention->length, 3) * 4 + mention->fidelity,
                                  (kgp_token_shape(*first) & KGP_CAPITAL) * 4 + in_name * 2U + mention->nested),
        [KGP_CUE_BEFORE] = before,
        [KGP_CUE_BEFORE_2] = kgp_mix(before) + earlier,
        [KGP_CUE_AFTER] = has_after ? word_beside(lexicon, *after, *after) : UINT64_MAX,
        [KGP_CUE_LEAD] = lead_term(lexicon, text, mention->start),
        [KGP_CUE_KIND] = kind,
        [KGP_CUE_ENTITY] = kgp_pair(mention->nested, mention->entity),
    };
    for (uint64_t cue = 0; cue < KGP_CUES; cue++)
        mention->contexts[cue] = kgp_mix(values[cue]) + cue * 8 + (cue == KGP_CUE_ENTITY ? mention->in_label : doubt);
}

static void add_namesakes(KgpPool *pool, const KgpMentionModel *model, KgpSparseRow text, KgpMention mention,
                          KgpSparseRow values, KgpMentions *mentions)
{
    const KgpInputs *inputs = model->inputs;
    for (size_t i = 0; i < values.count; i++) {
        uint32_t name = values.ids[i] / 2;
        mention.entity = inputs->name_owners.items[name];
        mention.namesakes = (uint32_t)values.count;
        mention.fidelity =
            values.ids[i] % 2 ? 0 : fidelity(text.ids + mention.start, kgp_sparse_row(&inputs->names, name));
        set_contexts(&inputs->lexicon, text, commonest_role(model->graph, mention.entity), &mention);
        KGP_PUSH(pool, *mentions, mention);
    }
}

static void find_in(KgpPool *pool, const KgpMentionModel *model, KgpSparseRow text, bool in_label,
                    KgpMentions *mentions)
{
    const size_t most = mentions->count + MAX_MENTIONS;
    uint32_t covered = 0; /* where the mentions so far end */
    for (uint32_t start = 0; start < text.count && mentions->count < most; start++) {
        KgpSparseRow found[KGP_MAX_PHRASE_WORDS];
        uint32_t longest = 0, node = KGP_TRIE_ROOT;
        for (uint32_t i = 0; i < KGP_MIN(text.count - start, KGP_MAX_PHRASE_WORDS); i++) {
            node = kgp_trie_follow(&model->names, node, kgp_token_term(&model->inputs->lexicon, text.ids[start + i]));
            if (node == KGP_NONE)
                break;
            found[i] = kgp_sparse_row(&model->names.values, node);
            longest = found[i].count ? i + 1 : longest;
        }
        for (uint32_t length = longest; length > 0; length--) {
            KgpMention mention = {.start = start,
                                  .length = length,
                                  .in_label = in_label,
                                  .nested = length < longest || start + length <= covered};
            if (found[length - 1].count <= MAX_NAMESAKES)
                add_namesakes(pool, model, text, mention, found[length - 1], mentions);
        }
        covered = KGP_MAX(covered, start + longest);
        kgp_poll_at(start);
    }
}

void kgp_find_mentions(KgpPool *pool, const KgpMentionModel *model, KgpDescription description, KgpMentions *mentions)
{
    find_in(pool, model, description.text, false, mentions);
    find_in(pool, model, description.label, true, mentions);
}

static uint32_t find_phrase(const KgpLexicon *lexicon, KgpSparseRow text, KgpSparseRow phrase)
{
    for (size_t start = 0; start + phrase.count <= text.count; start++) {
        size_t same = 0;
        while (same < phrase.count &&
               kgp_token_term(lexicon, text.ids[start + same]) == kgp_token_term(lexicon, phrase.ids[same]))
            same++;
        if (same == phrase.count)
            return (uint32_t)start;
    }
    return KGP_NONE;
}

KgpMentions kgp_find_citations(KgpPool *pool, const KgpMentionModel *model, const KgpTextIndex *index,
                               KgpSparseRow label)
{
    const KgpInputs *inputs = model->inputs;
    KgpMentions citations = {0};
    KgpSparseRow citing =
        label.count <= KGP_MAX_PHRASE_WORDS ? kgp_phrase_postings(pool, index, label) : (KgpSparseRow){0};
    for (size_t i = 0; i < citing.count && citing.count <= MAX_CITING; i++) {
        KgpRange documents = kgp_owned_by(&inputs->documents.owners, citing.ids[i]);
        size_t budget = MAX_CITING_TOKENS;
        for (uint32_t document = documents.first; document < documents.end && budget > 0; document++) {
            KgpSparseRow text = kgp_sparse_row(&inputs->corpus, document);
            text.count = KGP_MIN(text.count, budget);
            budget -= text.count;
            KgpMention citation = {KGP_NONE, find_phrase(&inputs->lexicon, text, label), (uint32_t)label.count, 1};
            if (citation.start == KGP_NONE)
                continue;
            citation.fidelity = fidelity(text.ids + citation.start, label);
            set_contexts(&inputs->lexicon, text, KGP_NONE - 1, &citation); /* the new entity's kind is not known */
            citation.entity = citing.ids[i];
            KGP_PUSH(pool, citations, citation);
            break;
        }
        kgp_poll();
    }
    return citations;
}

static void count_mention(KgpRates *rates, const KgpGraph *graph, uint32_t subject, const KgpMention *mention)
{
    uint32_t numbers[KGP_CUES];
    for (int cue = 0; cue < KGP_CUES; cue++)
        numbers[cue] = kgp_rates_add_trials(rates, mention->contexts[cue], 1);
    bool linked = false;
    for (uint32_t i = 0; i < kgp_group_count(graph, subject); i++) {
        KgpGroup group = kgp_group(graph, subject, i);
        if (!kgp_contains(group.others.ids, group.others.count, mention->entity))
            continue;
        for (int cue = 0; cue < KGP_CUES; cue++)
            kgp_rates_add_outcome(rates, numbers[cue], kgp_role_outcome(group.role));
        linked = true;
    }
    for (int cue = 0; linked && cue < KGP_CUES; cue++)
        kgp_rates_add_outcome(rates, numbers[cue], KGP_ANY_ROLE);
}

/* Returns how many mentions it had. An entity without triples cannot say what its mentions mean. */
static size_t count_document(KgpRates *rates, const KgpMentionModel *model, uint32_t document, KgpMentions *mentions)
{
    const KgpInputs *inputs = model->inputs;
    const uint32_t *owners = inputs->documents.owners.items, subject = owners[document];
    if (subject >= model->graph->entities || kgp_degree(model->graph, subject) == 0)
        return 0;
    KgpDescription description = {kgp_sparse_row(&inputs->corpus, document)};
    if (document == 0 || owners[document - 1] != subject)
        description.label = kgp_main_name(inputs, subject);
    mentions->count = 0;
    kgp_find_mentions(rates->contexts.pool, model, description, mentions);
    for (size_t i = 0; i < mentions->count; i++)
        if (mentions->items[i].entity != subject)
            count_mention(rates, model->graph, subject, &mentions->items[i]);
    kgp_poll();
    return mentions->count;
}

void kgp_count_mentions(KgpMentionModel *model)
{
    const size_t documents = model->inputs->documents.owners.count;
    KgpMentions mentions = {0};
    double counted = 0;
    for (uint32_t i = 0; i < documents; i++)
        if (counted <= COUNTED_MENTIONS * (i + 1) / (double)documents) /* a large corpus is thinned evenly */
            counted += (double)count_document(&model->rates, model, i, &mentions);
    kgp_free(mentions.items);
    kgp_rates_finish(&model->rates);
}

KgpRates kgp_count_mentions_of(KgpPool *pool, const KgpMentionModel *model, const KgpIds *subjects)
{
    KgpRates rates = {.contexts.pool = pool};
    KgpMentions mentions = {0};
    for (size_t i = 0; i < subjects->count; i++) {
        KgpRange documents = kgp_owned_by(&model->inputs->documents.owners, subjects->items[i]);
        for (uint32_t document = documents.first; document < documents.end; document++)
            count_document(&rates, model, document, &mentions);
    }
    kgp_rates_finish(&rates);
    return rates;
}

void kgp_archive_mention_model(const KgpArchive *archive, KgpMentionModel *model, const KgpInputs *inputs,
                               const KgpGraph *graph)
{
    if (archive->load)
        *model = kgp_index_names(archive->pool, inputs, graph);
    kgp_archive_rates(archive, "mention_rates", &model->rates, graph->roles + 1);
}

KgpCues kgp_mention_cues(const KgpMentionModel *model, const KgpMention *mention)
{
    KgpCues cues;
    for (int cue = 0; cue < KGP_CUES; cue++)
        cues.rows[cue] = kgp_rates_row(&model->rates, mention->contexts[cue]);
    return cues;
}

float kgp_cue_rates(const KgpCues *cues, uint32_t outcome, float rates[KGP_CUES])
{
    static const KgpCue fallbacks[KGP_CUES] = {[KGP_CUE_BEFORE_2] = KGP_CUE_BEFORE, [KGP_CUE_ENTITY] = KGP_CUE_KIND};
    rates[KGP_CUE_FORM] = kgp_rate(cues->rows[KGP_CUE_FORM], outcome, 0, 1);
    for (int cue = KGP_CUE_FORM + 1; cue < KGP_CUES; cue++)
        rates[cue] = kgp_rate(cues->rows[cue], outcome, rates[fallbacks[cue]], 3);
    float around = fmaxf(fmaxf(rates[KGP_CUE_BEFORE_2], rates[KGP_CUE_LEAD]), rates[KGP_CUE_AFTER]);
    return sqrtf(fmaxf(around, rates[KGP_CUE_ENTITY]) * (rates[KGP_CUE_ENTITY] + 0.02F * around));
}
