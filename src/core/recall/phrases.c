#include "core/recall/phrases.h"

#include "core/recall/features.h"

void kgp_phrases_add(KgpPhrases *phrases, const KgpVocabulary *vocabulary, KgpSparseRow tokens)
{
    uint64_t symbol = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        symbol = kgp_join(symbol, kgp_vocabulary_word(vocabulary, tokens.ids[i])->stem);
        uint32_t number = kgp_numbering_add(&phrases->beginnings, symbol);
        if (number == phrases->complete.count)
            KGP_PUSH(phrases->beginnings.pool, phrases->complete, false);
        phrases->complete.items[number] |= i + 1 == tokens.count;
    }
}

bool kgp_phrases_occur(const KgpPhrases *phrases, const KgpVocabulary *vocabulary, const KgpToken *tokens, size_t count)
{
    for (size_t start = 0; start < count; start++) {
        uint64_t symbol = 0;
        for (size_t i = start; i < count; i++) {
            symbol = kgp_join(symbol, kgp_vocabulary_word(vocabulary, tokens[i])->stem);
            uint32_t number = kgp_numbering_find(&phrases->beginnings, symbol);
            if (number == KGP_NONE)
                break;
            if (phrases->complete.items[number])
                return true;
        }
        kgp_poll_at(start);
    }
    return false;
}

uint64_t kgp_phrase_symbol(const KgpVocabulary *vocabulary, const KgpToken *tokens, size_t count)
{
    uint64_t symbol = 0;
    for (size_t i = 0; i < count; i++)
        symbol = kgp_join(symbol, kgp_vocabulary_word(vocabulary, tokens[i])->stem);
    return symbol;
}
