#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "core/text/decimal.h"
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

/* A word within 16 bytes of the text's end goes byte by byte, and one further from it is taken in one step. */
TEST(a_word_reads_the_same_wherever_it_stands)
{
    const char *const pieces[] = {"a", "z", "A", "Z", "0", "9", "é",    "\u0301",
                                  "@", "[", "`", "{", "/", ":", "\x10", " "};
    for (int round = 0; round < 3000; round++) {
        KgpBytes text = {0};
        uint32_t kinds = 6 + kgp_random_below(random, 11);
        for (uint32_t left = 1 + kgp_random_below(random, 20); left > 0; left--) {
            const char *piece = pieces[kgp_random_below(random, kinds)];
            kgp_append(pool, &text, piece, strlen(piece));
        }
        KgpTokenizer near, far;
        size_t length = text.count;
        kgp_append(pool, &text, "                ", KGP_PADDED_WORD_BYTES);
        kgp_tokenizer_start(&near, (KgpText){text.items, length});
        kgp_tokenizer_start(&far, (KgpText){text.items, text.count});
        while (kgp_tokenizer_next(&near))
            CHECK(kgp_tokenizer_next(&far) && near.start == far.start && near.end == far.end &&
                  near.shape == far.shape && kgp_text_compare(near.word, far.word) == 0 &&
                  memcmp(near.word.bytes, far.word.bytes, KGP_PADDED_WORD_BYTES) == 0);
        CHECK(!kgp_tokenizer_next(&far));
    }
}

TEST(threads_number_words_in_order_of_first_sight)
{
    KgpStrings texts = {pool};
    KgpDictionary words = kgp_dictionary(pool);
    KgpIds expected = {0};
    while (texts.bytes.count < 400000) {
        KgpBytes text = {0};
        for (uint32_t left = kgp_random_below(random, 100); left > 0; left--) {
            char word[] = "aaaaaaaaaaaaaaaaaa";
            size_t length = 1 + kgp_random_below(random, sizeof word - 1);
            for (int i = 0; i < 2; i++)
                word[kgp_random_below(random, (uint32_t)length)] = (char)('a' + kgp_random_below(random, 4));
            KGP_PUSH(pool, expected, kgp_dictionary_add(&words, (KgpText){word, length}));
            word[length] = ' ';
            kgp_append(pool, &text, word, length + 1);
        }
        kgp_strings_add(&texts, (KgpText){text.items, text.count});
    }
    for (int threads = 1; threads <= 3; threads += 2) {
        KgpLexicon lexicon = kgp_lexicon(pool);
        KgpSparse corpus = kgp_sparse(pool);
        for (int pass = 0; pass < 2; pass++)
            kgp_lexicon_learn_all(&lexicon, (KgpStemmer){0}, &texts, threads, &corpus);
        CHECK(kgp_sparse_rows(&corpus) == 2 * kgp_strings_count(&texts) && corpus.ids.count == 2 * expected.count);
        for (size_t i = 0; i < corpus.ids.count; i++)
            CHECK(kgp_token_word(corpus.ids.items[i]) == expected.items[i % expected.count]);
    }
}

static bool reads_as_strtof(const char *text)
{
    char *ends[2];
    float values[2] = {kgp_read_float(text, &ends[0]), strtof(text, &ends[1])};
    uint32_t bits[2];
    memcpy(bits, values, sizeof bits);
    return ends[0] == ends[1] && bits[0] == bits[1];
}

TEST(floats_are_read_as_strtof_reads_them)
{
    static const char *const formats[] = {"%.9g,", "%.7g]", "%.16g,", "%.17g,", " %f,", "%.15e]"};
    char text[400];
    for (int round = 0; round < 30000; round++) {
        float value = ldexpf(kgp_random_unit(random) - 0.5F, (int)kgp_random_below(random, 160) - 80);
        /* Halfway between two floats, rounding twice goes wrong. */
        double near = round % 2 ? value : ((double)value + nextafterf(value, INFINITY)) / 2;
        snprintf(text, sizeof text, formats[kgp_random_below(random, KGP_LENGTH(formats))], near);
        CHECK(reads_as_strtof(text));
        size_t length = kgp_random_below(random, 9);
        for (size_t i = 0; i < length; i++)
            text[i] = "0019.-+e, x"[kgp_random_below(random, 11)];
        memcpy(text + length, "]", 2);
        CHECK(reads_as_strtof(text));
    }
}

TEST(floats_are_written_with_the_fewest_places)
{
    int written = 0;
    for (int round = 0; round < 20000; round++) {
        float value = ldexpf(kgp_random_unit(random) - 0.5F, (int)kgp_random_below(random, 22) - 15);
        value = round % 4 ? value : roundf(value * 1000) / 1000;
        char text[KGP_FLOAT_ROOM], expected[64];
        size_t length = kgp_write_float(value, text);
        int places = 0;
        do
            snprintf(expected, sizeof expected, "%.*f", places++, value);
        while (length > 0 && strtof(expected, NULL) != value);
        CHECK(length == 0 || kgp_text_compare((KgpText){text, length}, kgp_text(expected)) == 0);
        written += length > 0;
    }
    CHECK(written > 10000);
}
