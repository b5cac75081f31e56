#include <stdio.h>

#include "check.h"
#include "core/recall/discovery.h"
#include "core/recall/documents.h"
#include "core/recall/pair_items.h"
#include "core/recall/passage.h"
#include "shelf.h"

#define NO_STEMMER ((KgpStemmer){0})

static bool says(KgpBytes bytes, const char *expected)
{
    return kgp_text_compare((KgpText){bytes.items, bytes.count}, kgp_text(expected)) == 0;
}

static KgpText numbered(KgpPool *pool, const char *prefix, uint32_t number)
{
    char *text = KGP_NEW(pool, char, 32);
    snprintf(text, 32, "%s%u", prefix, number);
    return kgp_text(text);
}

TEST(blocks_have_their_lengths_and_a_query_matches_its_row)
{
    static const KgpFeatureBlock blocks[] = {{0.6F, KGP_SMOOTH_IDF, .counted = true}, {0.8F, KGP_ROOT_IDF}};
    enum { ROWS = 5000, SYMBOLS = 40 }; /* more than one piece */
    KgpFeatures features;
    KgpFeatureDraft last = {.pool = pool, .blocks = blocks};
    kgp_features_start(&features, pool, blocks, KGP_LENGTH(blocks));
    KgpBuilder *builder = kgp_builder(&features, 3);
    for (int row = 0; row < ROWS; row++) {
        for (unsigned i = 0; i < 30; i++) {
            uint64_t symbol = kgp_mix(1 + kgp_random_below(random, SYMBOLS));
            float strength = 0.2F + 0.8F * kgp_random_unit(random);
            kgp_draft_add(kgp_builder_draft(builder), i % 2, symbol, strength);
            if (row == ROWS - 1)
                kgp_draft_add(&last, i % 2, symbol, strength);
        }
        CHECK(kgp_builder_end_row(builder) == (uint32_t)row);
    }
    kgp_builder_finish(builder);
    CHECK(kgp_features_columns(&features) == 2 * SYMBOLS);

    KgpSparse query = kgp_sparse(pool);
    float weights[2 * SYMBOLS] = {0}, *scores = KGP_NEW(pool, float, ROWS);
    kgp_features_weigh(&features, &last, &query);
    kgp_sparse_end_row(&query);
    kgp_sparse_add_to(weights, 1, kgp_sparse_row(&query, 0));
    kgp_features_score(&features, weights, 1, scores);
    for (int row = 0; row < ROWS - 1; row++)
        CHECK(scores[row] < 0.95);
    CHECK_NEAR(scores[ROWS - 1], 1, 0.005);
}

/* Every eighth document is on the topic, and a tenth of those have the query's word. */
static KgpItems *two_topics(KgpPool *pool, KgpRandom *random, KgpStrategy strategy)
{
    KgpItems *items = kgp_documents(pool, &(KgpRecipe){strategy});
    KgpStack *stack = kgp_documents_start(items, NO_STEMMER, 1);
    for (uint32_t i = 0; i < 400; i++) {
        KgpBytes body = {0};
        kgp_append(pool, &body, "comet", i % 80 == 0 ? 5 : 0);
        for (int j = 0; j < 20; j++) {
            KgpText word = j % 4 || i % 8 ? numbered(pool, " w", kgp_random_below(random, 300))
                                          : numbered(pool, " sky", kgp_random_below(random, 6));
            kgp_append(pool, &body, word.bytes, word.length);
        }
        kgp_documents_add(stack, numbered(pool, "", i), (KgpText){body.items, body.count});
    }
    kgp_documents_finish(stack);
    return items;
}

TEST(every_strategy_learns_what_the_query_does_not_say)
{
    static const KgpStrategy strategies[] = {KGP_AUTO, KGP_AUTOTAR, KGP_BMI};
    for (size_t i = 0; i < KGP_LENGTH(strategies); i++) {
        const KgpItems *items = two_topics(pool, random, strategies[i]);
        const KgpRetrieval *retrieval = kgp_retrieve(pool, items, NO_STEMMER, kgp_text("Comet"), 1);
        KgpLedger ledger = kgp_ledger(pool);
        uint32_t item_of[60];
        KgpRound round;
        for (uint32_t turn = 0; turn < KGP_LENGTH(item_of); turn++) {
            round = (KgpRound){pool, items, retrieval, &ledger, item_of, 1};
            kgp_round_fit(&round);
            item_of[turn] = (uint32_t)kgp_round_rank(&round, 1).best.items[0].id;
            CHECK(kgp_ledger_entry(&ledger, kgp_dictionary_key(&items->documents, item_of[turn])) == turn);
            kgp_ledger_serve(&ledger, turn);
            kgp_ledger_judge(&ledger, turn, item_of[turn] % 8 ? KGP_IRRELEVANT : KGP_RELEVANT);
        }
        CHECK(ledger.counts[KGP_RELEVANT] >= 48);
        KgpTopK found = kgp_discover_keywords(&round, &(KgpNumbering){0}, 1);
        CHECK(memcmp(kgp_vocabulary_spelling(&items->vocabulary, (KgpToken)found.best.items[0].id).bytes, "sky", 3) ==
              0);
    }
}

TEST(published_batches_grow_by_a_tenth)
{
    static const uint32_t sizes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15, 17, 19, 21, 24};
    for (uint32_t i = 0, judged = 0; i < KGP_LENGTH(sizes); judged += sizes[i++])
        CHECK(kgp_batch_size(KGP_BMI, judged) == sizes[i]);
}

static KgpBytes passage_of(KgpPool *pool, const char *body, KgpSpan head, KgpSpan tail)
{
    KgpItems *items = kgp_pairs(pool, &(KgpRecipe){.max_sentence_gap = KGP_NONE});
    kgp_pairs_start(items, NULL, 1);
    KgpEntityMention mentions[KGP_ROLES];
    int later = tail.start < head.start;
    mentions[later] = (KgpEntityMention){head, kgp_text("h")};
    mentions[!later] = (KgpEntityMention){tail, kgp_text("t")};
    kgp_pairs_add(items, NO_STEMMER, &(KgpLinkedDocument){kgp_text("d"), kgp_text(body), mentions, KGP_ROLES});
    kgp_pairs_finish(items);
    uint32_t chosen[KGP_MAX_PASSAGES];
    CHECK(kgp_choose_occurrences(items, items->kind->find(items, kgp_text("(h,t)")), NULL, false, pool, chosen) == 1);
    const uint32_t *quote = items->pairs->occurrences.items[chosen[0]].quote;
    KgpBytes passage = {0};
    kgp_write_passage(pool, &passage, kgp_text(body),
                      (KgpQuote[]){items->pairs->quotes.items[quote[0]], items->pairs->quotes.items[quote[1]]});
    return passage;
}

TEST(passages_mark_both_ends)
{
    const char *story = "Zoë wrote. It rained. (She died in Москва.) The end.";
    CHECK(says(passage_of(pool, story, (KgpSpan){0, 3}, (KgpSpan){35, 41}),
               "[[Zoë]] wrote. ... (She died in {{Москва}}.)"));
    CHECK(says(passage_of(pool, story, (KgpSpan){14, 20}, (KgpSpan){0, 3}), "{{Zoë}} wrote. It [[rained]]."));
    CHECK(says(passage_of(pool, "Hi. J. Doe vs. Roe. Bye.", (KgpSpan){7, 10}, (KgpSpan){15, 18}),
               "J. [[Doe]] vs. {{Roe}}."));
    CHECK(says(passage_of(pool, "Bank of Oslo", (KgpSpan){0, 12}, (KgpSpan){8, 12}), "[[Bank of {{Oslo}}]]"));
    CHECK(says(passage_of(pool, "antiTNF+", (KgpSpan){4, 7}, (KgpSpan){7, 8}), "anti[[TNF]]{{+}}"));
}

/* Any text, with mentions anywhere in it and a parse that need not be a tree. */
static KgpLinkedDocument any_document(KgpPool *pool, KgpRandom *random, uint32_t number)
{
    static const char *const pieces[] = {"a", "Bc", " ", " ", ". ", "\n", ",", "é", "語", "(", "12", "\u0301", "🙂"};
    static const char *const entities[] = {"x", "y", "", "a,b", "q\"\\", "(z) ", "NULL"};
    KgpBytes body = {0};
    for (uint32_t i = 0, count = 1 + kgp_random_below(random, 80); i < count; i++) {
        const char *piece = pieces[kgp_random_below(random, KGP_LENGTH(pieces))];
        kgp_append(pool, &body, piece, strlen(piece));
    }
    KgpLinkedDocument document = {numbered(pool, "d", number), {body.items, body.count}};
    uint32_t length = (uint32_t)kgp_count_characters(document.body);
    KgpEntityMention *mentions = KGP_NEW(pool, KgpEntityMention, 2 * (size_t)length);
    KgpParsed *parsed = KGP_NEW(pool, KgpParsed, 2 * (size_t)length);
    for (uint32_t half = 0; half < 2 * length; half++) {
        KgpSpan span = {half / 2, half / 2 + 1 + kgp_random_below(random, KGP_MIN(length - half / 2, 9))};
        KgpText name = kgp_text(entities[kgp_random_below(random, KGP_LENGTH(entities))]);
        if (kgp_random_below(random, 25) == 0)
            mentions[document.mention_count++] =
                (KgpEntityMention){span, name, half % 2 ? kgp_text("T") : (KgpText){0}};
        if (kgp_random_below(random, 6) == 0)
            parsed[document.parsed_count++] = (KgpParsed){span, kgp_random_below(random, length + 3), name, name, name};
    }
    document.mentions = mentions;
    document.parsed = parsed;
    return document;
}

static void check_pair(KgpPool *pool, const KgpItems *items, const KgpLinkedDocument *documents, uint32_t item)
{
    KgpBytes text = {0};
    items->kind->write_key(items, item, pool, &text);
    CHECK(items->kind->find(items, (KgpText){text.items, text.count}) == item);
    CHECK(items->kind->find(items, (KgpText){text.items, text.count - 1}) == KGP_NONE);
    KgpSparseRow evidence = kgp_sparse_row(&items->pairs->evidence, item);
    for (size_t i = 0; i < evidence.count; i++) {
        const KgpOccurrence *occurrence = &items->pairs->occurrences.items[evidence.ids[i]];
        const KgpLinkedDocument *document = documents;
        while (kgp_text_compare(document->key, kgp_dictionary_key(&items->documents, occurrence->document)) != 0)
            document++;
        const KgpQuote *quotes = items->pairs->quotes.items;
        text.count = 0;
        kgp_write_passage(pool, &text, document->body,
                          (KgpQuote[]){quotes[occurrence->quote[0]], quotes[occurrence->quote[1]]});
        CHECK(occurrence->pair == item && memmem(text.items, text.count, "]]", 2) &&
              memmem(text.items, text.count, "{{", 2));
        CHECK(occurrence->parts.gap <= items->recipe.max_sentence_gap);
    }
}

TEST(any_linked_documents_give_every_pair_once)
{
    enum { DOCUMENTS = 150 };
    KgpLinkedDocument documents[DOCUMENTS];
    for (uint32_t i = 0; i < DOCUMENTS; i++)
        documents[i] = any_document(pool, random, i);
    static const uint32_t gaps[] = {KGP_NONE, 1000, 1, 0};
    size_t occurrences[KGP_LENGTH(gaps)];
    for (size_t way = 0; way < KGP_LENGTH(gaps); way++) {
        KgpItems *items = kgp_pairs(pool, &(KgpRecipe){.max_sentence_gap = gaps[way]});
        kgp_pairs_start(items, NULL, 2);
        kgp_pairs_allow_type(items, KGP_TAIL, kgp_text("T"));
        for (uint32_t i = 0; i < DOCUMENTS; i++)
            kgp_pairs_add(items, NO_STEMMER, &documents[i]);
        kgp_pairs_finish(items);
        occurrences[way] = items->pairs->occurrences.count;
        CHECK(way > 0 || items->count == 7 * 6);

        /* Scoring by parts gives what the written-out rows do. */
        float *weights = KGP_NEW(pool, float, kgp_features_columns(&items->features));
        float *scores = KGP_NEW(pool, float, items->count);
        for (uint32_t column = 0; column < kgp_features_columns(&items->features); column++)
            weights[column] = kgp_random_unit(random) - 0.5F;
        items->kind->score(items, weights, pool, 1, scores);
        KgpSparse rows = kgp_sparse(pool);
        for (uint32_t item = 0; item < items->count; item++) {
            items->kind->copy(items, item, &rows);
            kgp_sparse_end_row(&rows);
            CHECK_NEAR(kgp_sparse_dot(kgp_sparse_row(&rows, item), weights), scores[item], 1e-3);
            check_pair(pool, items, documents, item);
        }
    }
    CHECK(occurrences[0] == occurrences[1] && occurrences[1] > occurrences[2] && occurrences[2] > occurrences[3]);
}

static bool same_features(const KgpFeatures *a, const KgpFeatures *b)
{
    bool same =
        a->rows.count == b->rows.count && a->entries == b->entries &&
        kgp_features_columns(a) == kgp_features_columns(b) &&
        memcmp(a->numbering.keys.items, b->numbering.keys.items, kgp_features_columns(a) * sizeof(uint64_t)) == 0;
    for (size_t row = 0; same && row < a->rows.count; row++) {
        KgpPackedRow x = a->rows.items[row], y = b->rows.items[row];
        same =
            x.count == y.count && x.scale == y.scale && memcmp(x.entries, y.entries, x.count * sizeof(uint32_t)) == 0;
    }
    return same;
}

TEST(features_are_the_same_on_any_threads_and_after_storage)
{
    KgpItems *made[2];
    for (int way = 0; way < 2; way++) {
        KgpRandom words = *random;
        made[way] = kgp_documents(pool, &(KgpRecipe){0});
        KgpStack *stack = kgp_documents_start(made[way], NO_STEMMER, 1 + 2 * way);
        for (uint32_t i = 0; i < 1500; i++) {
            KgpBytes body = {0};
            for (uint32_t left = kgp_random_below(&words, 200); left > 0; left--) {
                char word[32];
                int length = snprintf(word, sizeof word, " word%u", (unsigned)powf(50000, kgp_random_unit(&words)));
                kgp_append(pool, &body, word, (size_t)length);
            }
            kgp_documents_add(stack, numbered(pool, "", i), (KgpText){body.items, body.count});
        }
        kgp_documents_finish(stack);
    }
    CHECK(made[0]->count == 1500 && same_features(&made[0]->features, &made[1]->features));
    Shelf shelf = empty_shelf(pool);
    const KgpArchive saving = saving_to(&shelf), loading = loading_from(&shelf, pool);
    KgpItems *loaded = kgp_documents(pool, &(KgpRecipe){0});
    kgp_archive_items(&saving, made[1]);
    kgp_archive_items(&loading, loaded);
    CHECK(loaded->count == 1500 && same_features(&made[0]->features, &loaded->features));
}

static void reload_and_rank(void *shelf, KgpPool *pool)
{
    KgpItems *items = kgp_pairs(pool, &(KgpRecipe){0});
    const KgpArchive loading = loading_from(shelf, pool);
    kgp_archive_items(&loading, items);
    KgpLedger ledger = kgp_ledger(pool);
    KgpRound round = {pool, items, kgp_retrieve(pool, items, NO_STEMMER, kgp_text("Bc"), 1), &ledger, NULL, 1};
    kgp_round_fit(&round);
    kgp_discover_keywords(&round, &(KgpNumbering){0}, 1);
    KgpTopK best = kgp_round_rank(&round, items->count);
    for (size_t i = 0; i < best.best.count; i++) {
        uint32_t chosen[KGP_MAX_PASSAGES], item = (uint32_t)best.best.items[i].id;
        items->kind->write_key(items, item, pool, &(KgpBytes){0});
        CHECK(kgp_choose_occurrences(items, item, round.weights, true, pool, chosen) > 0);
    }
}

TEST(stored_pairs_withstand_damage)
{
    KgpItems *items = kgp_pairs(pool, &(KgpRecipe){.max_sentence_gap = KGP_NONE});
    kgp_pairs_start(items, NULL, 1);
    for (uint32_t i = 0; i < 4; i++) {
        KgpLinkedDocument document = any_document(pool, random, i);
        kgp_pairs_add(items, NO_STEMMER, &document);
    }
    kgp_pairs_finish(items);
    Shelf shelf = empty_shelf(pool);
    const KgpArchive saving = saving_to(&shelf);
    kgp_archive_items(&saving, items);
    reload_and_rank(&shelf, pool);
    CHECK(items->count > 5 && count_refusals(&shelf, random, 400, reload_and_rank, &shelf) > 100);
}

static bool same_keys(const KgpFeatureDraft *a, const KgpFeatureDraft *b)
{
    KgpKeys x = a->keys, y = b->keys;
    kgp_sort_keys(a->pool, x.items, x.count);
    kgp_sort_keys(b->pool, y.items, y.count);
    return x.count == y.count && (x.count == 0 || memcmp(x.items, y.items, x.count * sizeof *x.items) == 0);
}

TEST(a_known_pair_looks_as_it_would_without_its_triple)
{
    static const char *const relations[] = {NULL, "a", "b"};
    KgpFeatureBlock blocks[KGP_PAIR_BLOCKS];
    for (int i = 0; i < KGP_PAIR_BLOCKS; i++)
        blocks[i] = kgp_pair_blocks[i].block;
    for (uint64_t round = 0; round < 100; round++) {
        KgpFeatureDraft drafts[2] = {{pool, blocks}, {pool, blocks}};
        for (int known = 0; known < 2; known++) {
            KgpRandom same = kgp_random(random->state, round);
            KgpBackground *background = kgp_background(pool);
            for (uint32_t i = 0; i < 30; i++) {
                uint32_t head = kgp_random_below(&same, 8), tail = kgp_random_below(&same, 8);
                const char *relation = relations[kgp_random_below(&same, 3)];
                if (relation || head != 0 || tail != 1)
                    kgp_background_add(background, numbered(pool, "e", head),
                                       relation ? kgp_text(relation) : (KgpText){0}, numbered(pool, "e", tail));
            }
            if (known)
                kgp_background_add(background, kgp_text("e0"), (KgpText){0}, kgp_text("e1"));
            kgp_background_finish(background);
            uint32_t ends[KGP_ROLES];
            for (int end = 0; end < KGP_ROLES; end++) {
                ends[end] = kgp_dictionary_find(&background->entities, numbered(pool, "e", (uint32_t)end));
                kgp_draft_known_end(&drafts[known], background, ends[end], end);
            }
            CHECK(kgp_draft_known_links(&drafts[known], background, ends) == known);
        }
        CHECK(drafts[0].keys.count > 0 && same_keys(&drafts[0], &drafts[1]));
    }
}
