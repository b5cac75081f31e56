#include "core/text/linker.h"

#include "core/text/trie.h"

#define CAPITALS (KGP_CAPITAL | KGP_INNER_CAPITAL)
#define BOUNDARY (KGP_AFTER_PAUSE | KGP_AFTER_SENTENCE)
#define MAX_NAMESAKES 1000 /* a label that more rows share names nothing */

/* A label's symbols before its first word and after its last, such as the dot of ".NET" and the pluses of "C++". */
typedef struct Edges {
    KgpText before, after;
} Edges;

typedef struct Match {
    KgpLink link;
    uint32_t first, words; /* in tokens */
} Match;

typedef struct Linker {
    KgpPool *pool;
    const KgpLinkProblem *problem;
    KgpLexicon lexicon;
    KgpSparse labels, documents;
    KgpTrie trie;
    Edges *edges;
    int64_t *lower_case_lead; /* by word: how much more often it is in lower case than capitalised in mid-sentence */
    /* The current document. */
    KgpText text;
    KgpSparseRow tokens;
    KgpKeys spans;
    KGP_LIST(Match) matches;
} Linker;

static KgpText trim(KgpText text)
{
    while (text.length && (unsigned char)text.bytes[0] <= ' ')
        text = (KgpText){text.bytes + 1, text.length - 1};
    while (text.length && (unsigned char)text.bytes[text.length - 1] <= ' ')
        text.length--;
    return text;
}

static void add_label(Linker *linker, uint32_t label)
{
    KgpText text = kgp_strings_at(linker->problem->labels, label);
    kgp_lexicon_learn(&linker->lexicon, linker->problem->stemmer, text, &linker->labels);
    KgpSparseRow tokens = kgp_sparse_row(&linker->labels, label);
    if (tokens.count == 0 || tokens.count > KGP_MAX_PHRASE_WORDS)
        return;
    uint32_t node = KGP_TRIE_ROOT;
    for (size_t i = 0; i < tokens.count; i++)
        node = kgp_trie_extend(&linker->trie, node, kgp_token_word(tokens.ids[i]));
    kgp_trie_mark(&linker->trie, node, label);
    kgp_word_spans(linker->pool, text, &linker->spans);
    size_t start = kgp_first(linker->spans.items[0]), end = kgp_second(linker->spans.items[tokens.count - 1]);
    linker->edges[label] =
        (Edges){trim((KgpText){text.bytes, start}), trim((KgpText){text.bytes + end, text.length - end})};
}

static void count_cases(Linker *linker)
{
    const uint32_t words = kgp_dictionary_count(&linker->lexicon.words);
    linker->lower_case_lead = KGP_NEW(linker->pool, int64_t, words);
    for (size_t i = 0; i < linker->documents.ids.count; i++) {
        KgpToken token = linker->documents.ids.items[i];
        if (kgp_token_word(token) < words && !(kgp_token_shape(token) & KGP_AFTER_SENTENCE))
            linker->lower_case_lead[kgp_token_word(token)] += kgp_token_shape(token) & CAPITALS ? -1 : 1;
        kgp_poll_at(i);
    }
}

static bool case_agrees(const Linker *linker, KgpSparseRow label, const KgpToken *written)
{
    unsigned differing = 0, lost = 0, capitals = 0, content_words = 0;
    for (size_t i = 0; i < label.count; i++) {
        unsigned wanted = kgp_token_shape(label.ids[i]) & CAPITALS, found = kgp_token_shape(written[i]) & CAPITALS;
        bool is_content = !kgp_token_is_stop(&linker->lexicon, label.ids[i]);
        differing |= wanted ^ found;
        lost |= is_content ? wanted & ~found : 0;
        capitals |= wanted;
        content_words += is_content;
    }
    if (linker->problem->case_rule != KGP_CASE_SMART)
        return linker->problem->case_rule == KGP_CASE_IGNORE || !differing;
    /* A capital at the start of a sentence says nothing. */
    bool only_by_position = label.count == 1 && (kgp_token_shape(*written) & (KGP_AFTER_SENTENCE | CAPITALS)) ==
                                                    (KGP_AFTER_SENTENCE | KGP_CAPITAL);
    if (content_words == 0)
        return capitals && !differing && !only_by_position;
    if (capitals && only_by_position && linker->lower_case_lead[kgp_token_word(*written)] > 0)
        return false;
    return content_words > 1 || !lost;
}

static bool consists_of(KgpText text, const char *characters)
{
    for (size_t i = 0; i < text.length; i++)
        if (!strchr(characters, text.bytes[i]))
            return false;
    return true;
}

/* Punctuation ends a mention, unless the label has some there too. One line break is only a wrapped line. */
static bool gaps_agree(const Linker *linker, KgpSparseRow label, uint32_t first)
{
    for (uint32_t i = 1; i < label.count; i++) {
        if (!(kgp_token_shape(linker->tokens.ids[first + i]) & BOUNDARY) || (kgp_token_shape(label.ids[i]) & BOUNDARY))
            continue;
        size_t start = kgp_second(linker->spans.items[first + i - 1]), breaks = 0;
        KgpText gap = {linker->text.bytes + start, kgp_first(linker->spans.items[first + i]) - start};
        for (size_t j = 0; j < gap.length; j++)
            breaks += gap.bytes[j] == '\n';
        bool after_initial = start - kgp_first(linker->spans.items[first + i - 1]) == 1;
        if (breaks > 1 || !consists_of(gap, after_initial ? ". \t\r\n" : " \t\r\n"))
            return false;
    }
    return true;
}

/* Widens the link over the label's edges. Those that are more than punctuation must be there. */
static bool edges_agree(const Linker *linker, KgpLink *link)
{
    Edges edges = linker->edges[link->label];
    KgpText text = linker->text;
    if (edges.before.length <= link->start &&
        memcmp(text.bytes + link->start - edges.before.length, edges.before.bytes, edges.before.length) == 0)
        link->start -= (uint32_t)edges.before.length;
    else if (!consists_of(edges.before, "\"'([\xEF\xBB\xBF"))
        return false;
    if (edges.after.length <= text.length - link->end &&
        memcmp(text.bytes + link->end, edges.after.bytes, edges.after.length) == 0)
        link->end += (uint32_t)edges.after.length;
    else if (!consists_of(edges.after, "\"')].,!?"))
        return false;
    return true;
}

static void find_matches(Linker *linker, uint32_t document)
{
    linker->matches.count = 0;
    for (uint32_t first = 0; first < linker->tokens.count; first++) {
        uint32_t node = KGP_TRIE_ROOT;
        for (uint32_t last = first; last < linker->tokens.count; last++) {
            uint32_t word = kgp_token_word(linker->tokens.ids[last]);
            node = word == KGP_UNKNOWN_WORD ? KGP_NONE : kgp_trie_follow(&linker->trie, node, word);
            if (node == KGP_NONE)
                break;
            KgpSparseRow labels = kgp_sparse_row(&linker->trie.values, node);
            for (size_t i = 0; i < labels.count && labels.count <= MAX_NAMESAKES; i++) {
                KgpSparseRow label = kgp_sparse_row(&linker->labels, labels.ids[i]);
                KgpLink link = {document, labels.ids[i], kgp_first(linker->spans.items[first]),
                                kgp_second(linker->spans.items[last])};
                if (case_agrees(linker, label, linker->tokens.ids + first) && gaps_agree(linker, label, first) &&
                    edges_agree(linker, &link))
                    KGP_PUSH(linker->pool, linker->matches, (Match){link, first, last - first + 1});
            }
        }
        if (first % 256 == 0)
            kgp_poll();
    }
}

static uint32_t entity_of(const Linker *linker, uint32_t match)
{
    return linker->problem->entities->items[linker->matches.items[match].link.label];
}

static int compare_matches(const void *context, uint32_t a, uint32_t b)
{
    const Linker *linker = context;
    KgpLink x = linker->matches.items[a].link, y = linker->matches.items[b].link;
    uint64_t left = kgp_pair(x.start, ~x.end), right = kgp_pair(y.start, ~y.end);
    if (left == right) {
        left = entity_of(linker, a);
        right = entity_of(linker, b);
    }
    return (left > right) - (left < right);
}

/* A row for each span that is kept, with one match for each entity that it could name. */
static void group_by_span(const Linker *linker, KgpSparse *spans)
{
    uint32_t *order = kgp_identity(linker->pool, linker->matches.count);
    kgp_sort_ids(linker->pool, order, linker->matches.count, compare_matches, linker);
    kgp_sparse_clear(spans);
    for (size_t i = 0, next, free_from = 0; i < linker->matches.count; i = next) {
        Match match = linker->matches.items[order[i]];
        bool kept = linker->problem->keeps_overlaps || match.first >= free_from;
        for (next = i; next < linker->matches.count; next++) {
            KgpLink link = linker->matches.items[order[next]].link;
            if (link.start != match.link.start || link.end != match.link.end)
                break;
            if (kept && (next == i || entity_of(linker, order[next]) != entity_of(linker, order[next - 1])))
                kgp_sparse_add_id(spans, order[next]);
        }
        if (kept) {
            kgp_sparse_end_row(spans);
            free_from = match.first + match.words;
        }
    }
    kgp_free(order);
}

/* A shared label goes to the one entity that the document also names in a way that is not shared. */
static void resolve(const Linker *linker, const KgpSparse *spans, KgpLinks *links)
{
    KgpNumbering certain = {.pool = linker->pool};
    for (uint32_t span = 0; span < kgp_sparse_rows(spans); span++)
        if (kgp_sparse_row(spans, span).count == 1)
            kgp_numbering_add(&certain, entity_of(linker, kgp_sparse_row(spans, span).ids[0]));
    for (uint32_t span = 0; span < kgp_sparse_rows(spans); span++) {
        KgpSparseRow matches = kgp_sparse_row(spans, span);
        size_t before = links->count;
        for (size_t i = 0; i < matches.count; i++)
            if (linker->problem->keeps_ambiguous ||
                kgp_numbering_find(&certain, entity_of(linker, matches.ids[i])) != KGP_NONE)
                KGP_PUSH(linker->pool, *links, linker->matches.items[matches.ids[i]].link);
        if (links->count > before + 1 && !linker->problem->keeps_ambiguous)
            links->count = before;
        kgp_poll_at(span);
    }
    kgp_free(certain.keys.items);
    kgp_free(certain.slots);
}

/* Only the labels' words matter, so the documents' others need no stem. */
static KgpText no_stem(void *state, KgpText word)
{
    (void)state;
    (void)word;
    return (KgpText){0};
}

KgpLinks kgp_link_mentions(KgpPool *pool, const KgpLinkProblem *problem)
{
    const uint32_t labels = kgp_strings_count(problem->labels), documents = kgp_strings_count(problem->documents);
    Linker linker = {pool,
                     problem,
                     kgp_lexicon(pool),
                     kgp_sparse(pool),
                     kgp_sparse(pool),
                     {.nodes.pool = pool},
                     KGP_NEW(pool, Edges, labels)};
    for (uint32_t label = 0; label < labels; label++) {
        add_label(&linker, label);
        kgp_poll();
    }
    kgp_trie_finish(&linker.trie);
    for (uint32_t document = 0; document < documents; document++) {
        kgp_lexicon_read(&linker.lexicon, (KgpStemmer){no_stem}, kgp_strings_at(problem->documents, document),
                         &linker.documents);
        kgp_progress("reading", 0.4 * document / documents);
        kgp_poll();
    }
    count_cases(&linker);

    KgpLinks links = {0};
    KgpSparse spans = kgp_sparse(pool);
    for (uint32_t document = 0; document < documents; document++) {
        linker.text = kgp_strings_at(problem->documents, document);
        linker.tokens = kgp_sparse_row(&linker.documents, document);
        kgp_word_spans(pool, linker.text, &linker.spans);
        find_matches(&linker, document);
        group_by_span(&linker, &spans);
        resolve(&linker, &spans, &links);
        kgp_progress("linking", 0.4 + 0.6 * document / documents);
    }
    return links;
}
