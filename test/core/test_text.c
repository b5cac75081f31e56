#include "check.h"
#include "core/text/lexicon.h"

static bool splits_into(KgpPool *pool, const char *text, const char *expected)
{
    KgpBytes joined = {0};
    KgpTokenizer tokenizer;
    kgp_tokenizer_start(&tokenizer, kgp_text(text));
    while (kgp_tokenizer_next(&tokenizer)) {
        kgp_append(pool, &joined, tokenizer.word.bytes, tokenizer.word.length);
        kgp_append(pool, &joined, "|", 1);
    }
    return kgp_text_compare((KgpText){joined.items, joined.count}, kgp_text(expected)) == 0;
}

TEST(ways_of_typing_a_word_agree)
{
    CHECK(splits_into(pool, "\uFEFFCaf\u00E9\r\nCAFE\u0301 ca\u00ADf\u00E9", "caf\u00E9|caf\u00E9|caf\u00E9|"));
    CHECK(splits_into(pool, "O'Brien O\u2019Brien \uFB01ne Stra\u00DFe", "o|brien|o|brien|fine|strasse|"));
    CHECK(splits_into(pool, "Москва, 東京tower 🙂🙂 B-52", "москва|東|京|tower|🙂|🙂|b|52|"));
    CHECK(splits_into(pool, " ... \u00A0", ""));
}

TEST(shapes_mark_capitals_and_punctuation)
{
    const unsigned expected[] = {KGP_CAPITAL | KGP_AFTER_SENTENCE, KGP_AFTER_PAUSE, 0,
                                 KGP_CAPITAL | KGP_INNER_CAPITAL | KGP_AFTER_SENTENCE};
    KgpTokenizer tokenizer;
    kgp_tokenizer_start(&tokenizer, kgp_text("One, 2.5. NATO"));
    for (size_t i = 0; i < KGP_LENGTH(expected); i++)
        CHECK(kgp_tokenizer_next(&tokenizer) && tokenizer.shape == expected[i]);
    CHECK(tokenizer.start == 10 && tokenizer.end == 14 && !kgp_tokenizer_next(&tokenizer));
}

TEST(any_bytes_give_ordered_spans)
{
    const char *const pieces[] = {"a", "Z", " ", "\xFF", "\xE2\x82", "\u0301", "\uFDFA", "\u3164", "\u200D", "語", "é"};
    for (int round = 0; round < 200; round++) {
        KgpBytes text = {0};
        uint32_t first = kgp_random_below(random, KGP_LENGTH(pieces)), kinds = 1 + kgp_random_below(random, 11);
        for (int i = 0; i < 200; i++) {
            const char *piece = pieces[(first + kgp_random_below(random, kinds)) % KGP_LENGTH(pieces)];
            kgp_append(pool, &text, piece, strlen(piece));
        }
        KgpTokenizer tokenizer;
        kgp_tokenizer_start(&tokenizer, (KgpText){text.items, text.count});
        for (size_t end = 0; kgp_tokenizer_next(&tokenizer); end = tokenizer.end)
            CHECK(end <= tokenizer.start && tokenizer.start < tokenizer.end && tokenizer.end <= text.count &&
                  tokenizer.word.length > 0);
    }
}

static KgpText drop_final_s(void *state, KgpText word)
{
    if (kgp_text_compare(word, kgp_text("the")) == 0)
        return (KgpText){NULL, 0};
    word.length -= word.bytes[word.length - 1] == 's';
    return word;
}

TEST(an_unseen_word_finds_its_stem)
{
    KgpLexicon lexicon = kgp_lexicon(pool);
    KgpSparse corpus = kgp_sparse(pool);
    KgpStemmer stemmer = {drop_final_s, NULL};
    kgp_lexicon_learn(&lexicon, stemmer, kgp_text("The cats"), &corpus);
    kgp_lexicon_read(&lexicon, stemmer, kgp_text("the cat dog"), &corpus);
    const KgpToken *learned = kgp_sparse_row(&corpus, 0).ids, *read = kgp_sparse_row(&corpus, 1).ids;
    CHECK(kgp_token_is_stop(&lexicon, read[0]) && kgp_token_word(read[0]) == kgp_token_word(learned[0]));
    CHECK(kgp_token_word(read[1]) != kgp_token_word(learned[1]));
    CHECK(kgp_token_content(&lexicon, read[1]) == kgp_token_content(&lexicon, learned[1]));
    CHECK(kgp_token_term(&lexicon, read[2]) == KGP_NONE && kgp_dictionary_count(&lexicon.words) == 2);
}
