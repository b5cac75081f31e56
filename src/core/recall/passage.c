#include "core/recall/passage.h"

#include "core/numeric/topk.h"
#include "core/recall/pair_items.h"

#define MAX_CONTEXT_BYTES 400 /* of a sentence, on each side of a mention */
#define OMISSION "..."

size_t kgp_choose_occurrences(const KgpItems *items, uint32_t item, const float *weights, bool with_latest,
                              KgpPool *scratch, uint32_t chosen[KGP_MAX_PASSAGES])
{
    KgpPool *pool = kgp_pool_create(scratch);
    KgpSparseRow evidence = kgp_sparse_row(&items->pairs->evidence, item);
    KgpSparse features = kgp_sparse(pool);
    KgpTopK best = kgp_topk(pool, KGP_MAX_PASSAGES - with_latest);
    for (uint32_t i = 0; i < evidence.count - with_latest; i++) {
        float score = -(float)items->pairs->occurrences.items[evidence.ids[i]].parts.gap;
        if (weights) {
            kgp_copy_occurrence(items, evidence.ids[i], 1, &features);
            kgp_sparse_end_row(&features);
            score = kgp_sparse_dot(kgp_sparse_row(&features, i), weights);
        }
        kgp_topk_offer(&best, evidence.ids[i], score);
    }
    size_t count = kgp_topk_sort(&best);
    for (size_t i = 0; i < count; i++)
        chosen[i] = (uint32_t)best.best.items[i].id;
    if (with_latest)
        chosen[count++] = evidence.ids[evidence.count - 1];
    kgp_pool_destroy(pool);
    return count;
}

static bool inside_character(KgpText body, uint32_t at)
{
    return at < body.length && (body.bytes[at] & 0xC0) == 0x80;
}

static KgpSpan excerpt(KgpText body, KgpQuote quote)
{
    kgp_require(quote.sentence.start <= quote.mention.start && quote.mention.start < quote.mention.end &&
                    quote.mention.end <= quote.sentence.end && quote.sentence.end <= body.length,
                "documents");
    KgpSpan span = {quote.mention.start - KGP_MIN(quote.mention.start - quote.sentence.start, MAX_CONTEXT_BYTES),
                    KGP_MIN(quote.sentence.end, quote.mention.end + MAX_CONTEXT_BYTES)};
    while (span.start < quote.mention.start && inside_character(body, span.start))
        span.start++;
    while (span.end > quote.mention.end && inside_character(body, span.end))
        span.end--;
    return span;
}

static void append(KgpPool *pool, KgpBytes *passage, const char *text)
{
    kgp_append(pool, passage, text, strlen(text));
}

/* Mentions may overlap, so the marks are placed byte by byte. outer is the role whose mention opens first. */
static void write_marked(KgpPool *pool, KgpBytes *passage, KgpText body, KgpSpan span, const KgpQuote *quotes,
                         int outer)
{
    static const char *const opening[KGP_ROLES] = {"[[", "{{"}, *const closing[KGP_ROLES] = {"]]", "}}"};
    for (uint32_t at = span.start; at < span.end; at++) {
        for (int i = 0; i < KGP_ROLES; i++)
            if (quotes[outer ^ i].mention.start == at)
                append(pool, passage, opening[outer ^ i]);
        KGP_PUSH(pool, *passage, body.bytes[at]);
        for (int i = KGP_ROLES - 1; i >= 0; i--)
            if (quotes[outer ^ i].mention.end == at + 1)
                append(pool, passage, closing[outer ^ i]);
    }
}

static bool is_blank(KgpText body, uint32_t start, uint32_t end)
{
    while (start < end && (unsigned char)body.bytes[start] <= ' ')
        start++;
    return start >= end;
}

void kgp_write_passage(KgpPool *pool, KgpBytes *passage, KgpText body, const KgpQuote quotes[KGP_ROLES])
{
    KgpSpan head = quotes[KGP_HEAD].mention, tail = quotes[KGP_TAIL].mention;
    int outer = tail.start != head.start ? tail.start < head.start : tail.end > head.end;
    KgpSpan first = excerpt(body, quotes[outer]), second = excerpt(body, quotes[!outer]);
    if (first.start > quotes[outer].sentence.start)
        append(pool, passage, OMISSION);
    if (is_blank(body, first.end, second.start)) {
        second = (KgpSpan){first.start, KGP_MAX(first.end, second.end)};
    } else {
        write_marked(pool, passage, body, first, quotes, outer);
        append(pool, passage, " " OMISSION " ");
    }
    write_marked(pool, passage, body, second, quotes, outer);
    if (second.end < quotes[!outer].sentence.end)
        append(pool, passage, OMISSION);
}
