/* Any bytes as a text, through the tokenizer and all that reads by it. The first line is also a label. */
#include "pg/base/server.h"

#include "mb/pg_wchar.h"

#include "core/text/linker.h"
#include "core/text/mask.h"
#include "core/text/tokenizer.h"
#include "pg/base/host.h"
#include "pg/base/stemmer.h"
#include "targets.h"

static bool is_utf8(KgpText text)
{
    return pg_encoding_verifymbstr(PG_UTF8, text.bytes, (int)text.length) == (int)text.length;
}

static size_t count_words(KgpText text)
{
    KgpTokenizer tokenizer;
    size_t count = 0;
    kgp_tokenizer_start(&tokenizer, text);
    for (size_t end = 0; kgp_tokenizer_next(&tokenizer); end = tokenizer.end, count++) {
        EXPECT(end <= tokenizer.start && tokenizer.start < tokenizer.end && tokenizer.end <= text.length);
        EXPECT(tokenizer.word.length > 0 && is_utf8(tokenizer.word));
        EXPECT(is_utf8((KgpText){text.bytes + tokenizer.start, tokenizer.end - tokenizer.start}));
    }
    return count;
}

static void check_links(KgpPool *pool, KgpStemmer stemmer, KgpText text, KgpText label)
{
    KgpStrings documents = {pool}, labels = {pool};
    KgpIds entities = {0};
    kgp_strings_add(&documents, text);
    for (uint32_t i = 0; i < 2; i++) {
        kgp_strings_add(&labels, (KgpText){label.bytes, label.length >> i});
        KGP_PUSH(pool, entities, i);
    }
    KgpLinks links = kgp_link_mentions(pool, &(KgpLinkProblem){&documents, &labels, &entities, stemmer, text.length % 3,
                                                               text.length & 4, text.length & 8});
    for (size_t i = 0; i < links.count; i++)
        EXPECT(links.items[i].start < links.items[i].end && links.items[i].end <= text.length);
}

void fuzz_tokenizer(KgpText input)
{
    KgpPool *pool = kgp_call_pool();
    KgpStemmer stemmer = kgp_stemmer("english");
    const char *line_end = memchr(input.bytes, '\n', input.length);
    KgpText label = {input.bytes, line_end ? (size_t)(line_end - input.bytes) : input.length};

    KgpLexicon lexicon = kgp_lexicon(pool);
    KgpSparse tokens = kgp_sparse(pool);
    kgp_lexicon_learn(&lexicon, stemmer, label, &tokens);
    kgp_lexicon_read(&lexicon, stemmer, input, &tokens);
    EXPECT(kgp_sparse_row(&tokens, 1).count == count_words(input));
    KgpText masked = kgp_mask_label(pool, input, label);
    EXPECT(!is_utf8(input) || is_utf8(masked));
    check_links(pool, stemmer, input, label);
}
