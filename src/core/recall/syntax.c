#include "core/recall/syntax.h"

#include "core/base/sort.h"
#include "core/recall/pair_features.h"

#define MAX_DEPTH 16 /* also ends the walk in a "tree" with a cycle */
#define MAX_BETWEEN_NODES 25
#define MAX_MENTION_NODES 32
#define GOVERNORS 3

static uint64_t symbol_of(KgpText text)
{
    return text.bytes ? kgp_text_hash(text) : 0;
}

/* The last node that starts at or before a character, or KGP_NONE. */
static uint32_t node_at(const KgpSyntax *syntax, uint32_t character)
{
    return (uint32_t)kgp_lower_bound(syntax->starts.items, syntax->starts.count, character + 1) - 1;
}

static KgpAnchor find_anchor(const KgpSyntax *syntax, const KgpLinkedDocument *document, KgpSpan span)
{
    uint32_t first = node_at(syntax, span.start);
    first += first == KGP_NONE || document->parsed[first].span.end <= span.start;
    KgpAnchor anchor = {{first, node_at(syntax, span.end - 1) + 1}, KGP_NONE};
    for (uint32_t node = first; node < anchor.nodes.end && node < first + MAX_MENTION_NODES; node++) {
        uint32_t parent = syntax->nodes.items[node].parent;
        if (parent < first || parent >= anchor.nodes.end)
            anchor.top = node;
    }
    return anchor;
}

void kgp_syntax_fill(KgpSyntax *syntax, const KgpLinkedDocument *document)
{
    syntax->starts.count = syntax->nodes.count = syntax->anchors.count = 0;
    for (size_t i = 0; i < document->parsed_count; i++) {
        kgp_require(i == 0 || document->parsed[i - 1].span.start <= document->parsed[i].span.start, "tokens");
        KGP_PUSH(syntax->pool, syntax->starts, document->parsed[i].span.start);
    }
    for (uint32_t i = 0; i < document->parsed_count; i++) {
        const KgpParsed *token = &document->parsed[i];
        uint32_t parent = token->parent_start == KGP_NONE ? KGP_NONE : node_at(syntax, token->parent_start);
        KgpNode node = {symbol_of(token->lemma), symbol_of(token->part_of_speech), symbol_of(token->dependency),
                        parent == i ? KGP_NONE : parent};
        KGP_PUSH(syntax->pool, syntax->nodes, node);
        kgp_poll_at(i);
    }
    for (size_t i = 0; i < document->mention_count && document->parsed_count > 0; i++)
        KGP_PUSH(syntax->pool, syntax->anchors, find_anchor(syntax, document, document->mentions[i].span));
}

static void draft_sequence(KgpFeatureDraft *draft, const KgpSyntax *syntax, uint32_t from, uint32_t to, uint64_t order)
{
    uint64_t previous = 0, all = order;
    for (uint32_t i = from; i < to && to - from <= MAX_BETWEEN_NODES; i++) {
        const KgpNode *node = &syntax->nodes.items[i];
        if (node->lemma)
            kgp_draft_add(draft, KGP_LEMMA_BLOCK, kgp_join(order, node->lemma), 1);
        if (node->tag)
            kgp_draft_add(draft, KGP_TAG_BLOCK, kgp_join(kgp_join(order, previous), node->tag), 1);
        previous = node->tag;
        all = kgp_join(all, node->tag);
    }
    if (previous)
        kgp_draft_add(draft, KGP_TAG_BLOCK, all, 1);
}

/* A mention's top node and its ancestors. Returns how many. */
static uint32_t climb(const KgpSyntax *syntax, uint32_t mention, uint32_t chain[MAX_DEPTH])
{
    uint32_t count = 0;
    for (uint32_t node = syntax->anchors.items[mention].top; node != KGP_NONE && count < MAX_DEPTH;
         node = syntax->nodes.items[node].parent)
        chain[count++] = node;
    return count;
}

/* Each end climbs to the node where they meet: the whole path with and without its words, and each step. */
static void draft_path(KgpFeatureDraft *draft, const KgpSyntax *syntax, uint32_t chains[KGP_ROLES][MAX_DEPTH],
                       const uint32_t steps[KGP_ROLES])
{
    uint64_t labels = 0, words = 0;
    for (int role = 0; role < KGP_ROLES; role++) {
        for (uint32_t i = 0; i < steps[role]; i++) {
            const KgpNode *node = &syntax->nodes.items[chains[role][i]];
            bool to_other_end = i + 1 == steps[role] && steps[!role] == 0;
            uint64_t label = kgp_join((uint64_t)role, node->dependency);
            uint64_t step = kgp_join(label, to_other_end ? 0 : syntax->nodes.items[node->parent].lemma);
            kgp_draft_add(draft, KGP_PATH_BLOCK, step, 1);
            labels = kgp_join(labels, label);
            words = kgp_join(words, step);
        }
    }
    kgp_draft_add(draft, KGP_PATH_BLOCK, labels, 1);
    kgp_draft_add(draft, KGP_PATH_BLOCK, words, 1);
    kgp_draft_add(draft, KGP_PATH_BLOCK, kgp_join(steps[KGP_HEAD], steps[KGP_TAIL]), 1);
}

void kgp_draft_syntax(KgpFeatureDraft *draft, const KgpSyntax *syntax, uint32_t head, uint32_t tail)
{
    if (syntax->nodes.count == 0)
        return;
    draft_sequence(draft, syntax, syntax->anchors.items[KGP_MIN(head, tail)].nodes.end,
                   syntax->anchors.items[KGP_MAX(head, tail)].nodes.start, head < tail);
    uint32_t chains[KGP_ROLES][MAX_DEPTH];
    uint32_t head_depth = climb(syntax, head, chains[KGP_HEAD]), tail_depth = climb(syntax, tail, chains[KGP_TAIL]);
    for (uint32_t up = 0; up < head_depth; up++)
        for (uint32_t down = 0; down < tail_depth; down++)
            if (chains[KGP_HEAD][up] == chains[KGP_TAIL][down]) {
                draft_path(draft, syntax, chains, (uint32_t[]){up, down});
                return;
            }
}

void kgp_draft_governors(KgpFeatureDraft *draft, const KgpSyntax *syntax, uint32_t mention, uint64_t tag)
{
    uint32_t chain[MAX_DEPTH], depth = syntax->nodes.count ? climb(syntax, mention, chain) : 0;
    uint64_t path = tag;
    for (uint32_t i = 1; i < depth && i <= GOVERNORS; i++) {
        uint64_t lemma = syntax->nodes.items[chain[i]].lemma;
        path = kgp_join(kgp_join(path, syntax->nodes.items[chain[i - 1]].dependency), lemma);
        kgp_draft_add(draft, KGP_GOVERNOR_BLOCK, path, 1);
        kgp_draft_add(draft, KGP_GOVERNOR_BLOCK, kgp_join(tag, lemma), 1);
    }
}
