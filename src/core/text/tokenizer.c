#include "core/text/tokenizer.h"

#include <utf8proc.h>

#include "core/base/sort.h"

typedef enum Kind { OTHER, LETTER, UPPER, SINGLE, MARK, INVISIBLE, SPACE, PAUSE, STOP, BREAK } Kind;

/* clang-format off */
static const uint8_t ascii_kinds[0x80] = {
    ['a' ... 'z'] = LETTER, ['0' ... '9'] = LETTER, ['A' ... 'Z'] = UPPER,
    [' '] = SPACE, ['\t'] = SPACE, ['\n'] = BREAK, ['\r'] = BREAK,
    ['.'] = STOP, ['!'] = STOP, ['?'] = STOP,
    [','] = PAUSE, [';'] = PAUSE, [':'] = PAUSE, ['('] = PAUSE, [')'] = PAUSE, ['['] = PAUSE, [']'] = PAUSE,
};
/* clang-format on */

typedef uint8_t Bytes __attribute__((vector_size(KGP_PADDED_WORD_BYTES)));
typedef uint64_t Halves __attribute__((vector_size(KGP_PADDED_WORD_BYTES)));

/* Thai, Lao, Myanmar, Khmer, kana and Han. */
static bool is_unspaced(int32_t c)
{
    static const int32_t ranges[][2] = {{0x0E00, 0x0EFF}, {0x1000, 0x109F}, {0x1780, 0x17FF}, {0x3005, 0x30FF},
                                        {0x3400, 0x9FFF}, {0xF900, 0xFAFF}, {0xFF66, 0xFF9D}, {0x20000, 0x3FFFF}};
    for (size_t i = 0; i < KGP_LENGTH(ranges) && c >= ranges[i][0]; i++)
        if (c <= ranges[i][1])
            return true;
    return false;
}

static Kind unicode_kind(int32_t c)
{
    switch (utf8proc_category(c)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LT:
        return UPPER;
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL:
        if (c == 0xFF9E || c == 0xFF9F) /* the voicing marks of half-width kana */
            return MARK;
        return is_unspaced(c) ? SINGLE : LETTER;
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_NO:
        return LETTER;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ME:
        return MARK;
    case UTF8PROC_CATEGORY_CF:
        return c == 0x200B ? SPACE : INVISIBLE;
    case UTF8PROC_CATEGORY_SO:
        return c >= 0x2600 && c != 0xFFFD ? SINGLE : OTHER; /* below lie ©, ° and ™ */
    case UTF8PROC_CATEGORY_ZS:
        return SPACE;
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return BREAK;
    case UTF8PROC_CATEGORY_PO:
        if (c == 0x3002 || c == 0xFF01 || c == 0xFF1F || c == 0x0964) /* full stops that need no space */
            return BREAK;
        return PAUSE;
    default:
        return OTHER;
    }
}

static Kind decode_kind(KgpText text, size_t at, size_t *size)
{
    int32_t c;
    utf8proc_ssize_t read =
        utf8proc_iterate((const uint8_t *)text.bytes + at, (utf8proc_ssize_t)(text.length - at), &c);
    *size = (size_t)KGP_MAX(read, 1);
    return read < 0 ? OTHER : unicode_kind(c);
}

/* The kind of the character at a byte, and its size. */
static inline Kind kind_at(KgpText text, size_t at, size_t *size)
{
    uint8_t byte = (uint8_t)text.bytes[at];
    *size = 1;
    return __builtin_expect(byte < 0x80, true) ? ascii_kinds[byte] : decode_kind(text, at, size);
}

void kgp_check_text_size(KgpText text)
{
    if (text.length > KGP_MAX_TEXT_BYTES)
        kgp_fail(KGP_LIMIT, "A text has %zu bytes, and the limit is %zu MB.", text.length, KGP_MAX_TEXT_BYTES >> 20);
}

void kgp_tokenizer_start(KgpTokenizer *tokenizer, KgpText text)
{
    kgp_check_text_size(text);
    tokenizer->text = text;
    tokenizer->start = tokenizer->end = 0;
}

/* Moves to the first character of the next word and returns its kind, or OTHER at the end of the text. */
static inline Kind skip_gap(KgpTokenizer *tokenizer)
{
    const KgpText text = tokenizer->text;
    unsigned shape = tokenizer->end == 0 ? KGP_AFTER_SENTENCE : 0, stopped = 0;
    size_t at = tokenizer->end, size;
    Kind found = OTHER;
    for (at += at < text.length && text.bytes[at] == ' '; at < text.length; at += size) {
        Kind kind = kind_at(text, at, &size);
        if (kind >= LETTER && kind <= SINGLE) {
            found = kind;
            break;
        }
        stopped |= kind == STOP;
        shape |=
            ((kind == BREAK) | ((kind == SPACE) & stopped)) * KGP_AFTER_SENTENCE | (kind == PAUSE) * KGP_AFTER_PAUSE;
        kgp_poll_at(at);
    }
    tokenizer->start = at;
    tokenizer->shape = shape;
    return found;
}

/*
 * Takes a short ASCII word in one step, which is nearly every word of an English text. Going byte by byte would
 * mispredict the end of each. Returns false for any other word.
 */
static inline bool scan_short_word(KgpTokenizer *tokenizer)
{
    if (tokenizer->text.length - tokenizer->start < sizeof(Bytes))
        return false;
    const char *first = tokenizer->text.bytes + tokenizer->start;
    Bytes bytes;
    memcpy(&bytes, first, sizeof bytes);
    const Bytes lowered = bytes | 0x20; /* digits have that bit already */
    const Halves outside = ~(Halves)((lowered - 'a' < 26) | (bytes - '0' < 10));
    /* The word is the bits below the lowest one that lies outside. */
    const uint64_t goes_on = -(uint64_t)(outside[0] == 0);
    const Halves inside = {~outside[0] & (outside[0] - 1), ~outside[1] & (outside[1] - 1) & goes_on};
    const uint64_t ending = outside[0] | (outside[1] & goes_on);
    if (ending == 0)
        return false;
    const size_t length = (size_t)__builtin_ctzll(ending) / 8 + (8 & goes_on);
    if (first[length] & 0x80)
        return false;
    const Halves word = (Halves)lowered & inside, capitals = word ^ ((Halves)bytes & inside);
    memcpy(tokenizer->buffer, &word, sizeof word);
    tokenizer->shape |= (unsigned)((capitals[0] & 0xFF) != 0) * KGP_CAPITAL |
                        (unsigned)((capitals[0] >> 8 | capitals[1]) != 0) * KGP_INNER_CAPITAL;
    tokenizer->end = tokenizer->start + length;
    tokenizer->word = (KgpText){(const char *)tokenizer->buffer, length};
    return true;
}

/* Moves end past the word, copying it in lower case as it goes. Returns whether it is all ASCII. */
static bool scan_word(KgpTokenizer *tokenizer, bool single)
{
    const KgpText text = tokenizer->text;
    char *lowered = (char *)tokenizer->buffer;
    size_t at = tokenizer->start, size;
    bool ascii = true;
    for (; at < text.length; at += size) {
        Kind kind = kind_at(text, at, &size);
        bool continues = single ? at == tokenizer->start : kind == LETTER || kind == UPPER || kind == INVISIBLE;
        if (!continues && kind != MARK)
            break;
        if (kind == UPPER)
            tokenizer->shape |= at == tokenizer->start ? KGP_CAPITAL : KGP_INNER_CAPITAL;
        ascii &= size == 1;
        if (at - tokenizer->start < KGP_MAX_WORD_BYTES)
            lowered[at - tokenizer->start] = (char)(text.bytes[at] | 0x20);
        else
            kgp_poll_at(at);
    }
    tokenizer->end = at;
    return ascii;
}

static size_t normalize(KgpTokenizer *tokenizer, size_t length)
{
    const utf8proc_option_t options =
        UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    const uint8_t *bytes = (const uint8_t *)tokenizer->text.bytes + tokenizer->start;
    const utf8proc_ssize_t room = KGP_LENGTH(tokenizer->buffer) - 1;
    while (tokenizer->start + length < tokenizer->end && (bytes[length] & 0xC0) == 0x80)
        length--; /* a long word is cut between characters */
    utf8proc_ssize_t count = utf8proc_decompose(bytes, (utf8proc_ssize_t)length, tokenizer->buffer, room, options);
    if (count <= 0 || count > room)
        return 0;
    count = utf8proc_reencode(tokenizer->buffer, count, options);
    return (size_t)KGP_MAX(count, 0);
}

/* False for the few letters that are invisible, and normalise to nothing. */
static __attribute__((noinline)) bool scan_any_word(KgpTokenizer *tokenizer, bool single)
{
    bool ascii = scan_word(tokenizer, single);
    size_t length = KGP_MIN(tokenizer->end - tokenizer->start, KGP_MAX_WORD_BYTES);
    if (!ascii)
        length = normalize(tokenizer, length);
    if (length < KGP_PADDED_WORD_BYTES)
        memset((char *)tokenizer->buffer + length, 0, KGP_PADDED_WORD_BYTES);
    tokenizer->word = (KgpText){(const char *)tokenizer->buffer, length};
    return length > 0;
}

bool kgp_tokenizer_next(KgpTokenizer *tokenizer)
{
    for (Kind first; (first = skip_gap(tokenizer)) != OTHER;)
        if (scan_short_word(tokenizer) || scan_any_word(tokenizer, first == SINGLE))
            return true;
    return false;
}

void kgp_word_spans(KgpPool *pool, KgpText text, KgpKeys *spans)
{
    KgpTokenizer tokenizer;
    kgp_tokenizer_start(&tokenizer, text);
    for (spans->count = 0; kgp_tokenizer_next(&tokenizer); kgp_poll_at(spans->count))
        KGP_PUSH(pool, *spans, kgp_pair((uint32_t)tokenizer.start, (uint32_t)tokenizer.end));
}

size_t kgp_count_characters(KgpText text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += (text.bytes[i] & 0xC0) != 0x80;
    return count;
}
