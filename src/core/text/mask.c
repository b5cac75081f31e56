#include "core/text/mask.h"

#include "core/text/tokenizer.h"

#define MASK "entity"

KgpText kgp_mask_label(KgpPool *pool, KgpText text, KgpText label)
{
    KgpDictionary words = kgp_dictionary(pool);
    KgpTokenizer tokenizer;
    size_t seen = 0, copied = 0;
    for (kgp_tokenizer_start(&tokenizer, label); kgp_tokenizer_next(&tokenizer); kgp_poll_at(seen++))
        kgp_dictionary_add(&words, tokenizer.word);

    KgpBytes masked = {0};
    for (kgp_tokenizer_start(&tokenizer, text); kgp_tokenizer_next(&tokenizer); kgp_poll_at(seen++)) {
        if (kgp_dictionary_find(&words, tokenizer.word) == KGP_NONE)
            continue;
        kgp_append(pool, &masked, text.bytes + copied, tokenizer.start - copied);
        kgp_append(pool, &masked, MASK, strlen(MASK));
        copied = tokenizer.end;
    }
    kgp_append(pool, &masked, text.bytes + copied, text.length - copied);
    return (KgpText){masked.items, masked.count};
}
