#include "core/recall/discovery.h"

#include <math.h>

#define GROWTH 1.3
#define MIN_SUPPORT 2 /* relevant items with the word */
#define MIN_WORD_BYTES 3

static int stage(uint32_t relevant)
{
    return relevant < MIN_SUPPORT ? 0 : (int)(log(relevant) / log(GROWTH));
}

bool kgp_discovery_due(const KgpLedger *ledger)
{
    return stage(ledger->counts[KGP_RELEVANT]) > stage(ledger->relevant_when_ranked);
}

typedef struct Merit {
    float contribution; /* to the scores of the relevant items */
    uint32_t support;
} Merit;

typedef struct Merits {
    KgpNumbering features; /* by key, so that words can be looked up in a table that fits the cache */
    KGP_LIST(Merit) list;
} Merits;

static Merits measure(const KgpRound *round)
{
    const KgpFeatures *features = &round->items->features;
    Merits merits = {.features.pool = round->pool};
    size_t end = kgp_sparse_start(&round->examples, round->first_relevant + round->relevant);
    for (size_t i = kgp_sparse_start(&round->examples, round->first_relevant); i < end; i++) {
        kgp_poll_at(i);
        uint32_t column = round->examples.ids.items[i];
        if (column >= kgp_features_columns(features) || round->weights[column] <= 0)
            continue;
        uint32_t number = kgp_numbering_add(&merits.features, features->numbering.keys.items[column]);
        if (number == merits.list.count)
            KGP_PUSH(round->pool, merits.list, (Merit){0});
        merits.list.items[number].contribution += round->weights[column] * round->examples.values.items[i];
        merits.list.items[number].support++;
    }
    return merits;
}

KgpTopK kgp_discover_keywords(const KgpRound *round, const KgpNumbering *known, size_t count)
{
    const KgpVocabulary *vocabulary = &round->items->vocabulary;
    const Merits merits = measure(round);
    KgpFeatureDraft draft = {.pool = round->pool, .blocks = round->items->features.blocks};
    KgpNumbering offered = {.pool = round->pool};
    KgpTopK best = kgp_topk(round->pool, count);
    for (KgpToken token = 0; token < vocabulary->words.count && merits.list.count > 0; token++) {
        kgp_poll_at(token);
        const KgpWord *word = kgp_vocabulary_word(vocabulary, token);
        if (word->stop || word->number || kgp_vocabulary_spelling(vocabulary, token).length < MIN_WORD_BYTES)
            continue;
        draft.keys.count = 0;
        round->items->kind->draft_keyword(&draft, word);
        float contribution = 0;
        for (size_t i = 0; i < draft.keys.count; i++) {
            uint32_t number = kgp_numbering_find(&merits.features, kgp_draft_key(&draft, i));
            if (number != KGP_NONE && merits.list.items[number].support >= MIN_SUPPORT)
                contribution += merits.list.items[number].contribution;
        }
        if (contribution == 0 || kgp_numbering_find(known, kgp_phrase_symbol(vocabulary, &token, 1)) != KGP_NONE)
            continue;
        size_t before = offered.keys.count;
        if (kgp_numbering_add(&offered, word->stem) == before)
            kgp_topk_offer(&best, token, contribution);
    }
    kgp_topk_sort(&best);
    return best;
}
