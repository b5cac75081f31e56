#include "core/recall/reading.h"

#include "core/recall/draft.h"

#define MAX_MARKS_IN_GAP 3
#define MAX_ABBREVIATION 3
#define MAX_OVERLAPPING 8 /* further mentions of the same words go without a name */

enum { MARK_SYMBOL = 1, TYPE_SYMBOL };

typedef struct Reader {
    KgpReading *reading;
    const KgpLinkedDocument *document;
    uint32_t done;       /* bytes that the units cover */
    uint32_t token;      /* the next one */
    size_t mention;      /* the next one */
    bool sentence_ahead; /* the next word or mention starts a sentence */
} Reader;

static void find_places(KgpReading *reading, const KgpLinkedDocument *document)
{
    reading->byte_of.count = reading->places.count = 0;
    KGP_RESERVE(reading->pool, reading->byte_of, document->body.length + 1);
    for (size_t at = 0; at <= document->body.length; at++) {
        reading->byte_of.items[reading->byte_of.count] = (uint32_t)at;
        reading->byte_of.count += at == document->body.length || (document->body.bytes[at] & 0xC0) != 0x80;
    }
    for (size_t i = 0; i < document->mention_count; i++) {
        KgpSpan span = document->mentions[i].span;
        kgp_require(span.start < span.end && span.end < reading->byte_of.count &&
                        (i == 0 || document->mentions[i - 1].span.start <= span.start),
                    "mentions");
        KgpPlace place = {.span = {reading->byte_of.items[span.start], reading->byte_of.items[span.end]}};
        KGP_PUSH(reading->pool, reading->places, place);
    }
}

static KgpSentence *last_sentence(const KgpReading *reading)
{
    return &reading->sentences.items[reading->sentences.count - 1];
}

static void add_unit(KgpReading *reading, uint64_t symbol, bool content)
{
    KGP_PUSH(reading->pool, reading->units, (KgpUnit){symbol, (uint32_t)reading->sentences.count - 1, content});
    last_sentence(reading)->units.end++;
}

/* Takes in the punctuation before a byte. It belongs to the sentence that is open. */
static void read_gap(Reader *reader, uint32_t until)
{
    int marks = 0;
    for (; reader->done < until; reader->done++) {
        unsigned char byte = (unsigned char)reader->document->body.bytes[reader->done];
        if (byte <= ' ')
            continue;
        last_sentence(reader->reading)->span.end = reader->done + 1;
        if ((byte & 0xC0) != 0x80 && marks++ < MAX_MARKS_IN_GAP)
            add_unit(reader->reading, kgp_join(MARK_SYMBOL, byte), false);
    }
}

static void begin_unit(Reader *reader, uint32_t start)
{
    KgpReading *reading = reader->reading;
    if (!reader->sentence_ahead) {
        read_gap(reader, start);
        return;
    }
    /* An opening bracket or quotation mark that touches the word goes with the new sentence. */
    uint32_t opening = start;
    while (opening > reader->done && (unsigned char)reader->document->body.bytes[opening - 1] > ' ')
        opening--;
    opening = opening == reader->done ? start : opening;
    read_gap(reader, opening);
    uint32_t unit = (uint32_t)reading->units.count;
    KgpSentence sentence = {{opening, opening}, {unit, unit}, {reader->token, reader->token}};
    KGP_PUSH(reading->pool, reading->sentences, sentence);
    reader->sentence_ahead = false;
    read_gap(reader, start);
}

static void cover(Reader *reader, uint32_t end)
{
    reader->done = KGP_MAX(reader->done, end);
    last_sentence(reader->reading)->span.end = reader->done;
}

/* Places the mentions that start before a byte. Those that overlap share a unit. */
static void read_mentions(Reader *reader, uint32_t before)
{
    KgpReading *reading = reader->reading;
    for (; reader->mention < reading->places.count; reader->mention++) {
        KgpPlace *place = &reading->places.items[reader->mention];
        if (place->span.start >= before)
            return;
        if (place->span.start >= reader->done) {
            begin_unit(reader, place->span.start);
            add_unit(reading, kgp_join(TYPE_SYMBOL, kgp_text_hash(reader->document->mentions[reader->mention].type)),
                     false);
        }
        cover(reader, place->span.end);
        place->unit = (uint32_t)reading->units.count - 1;
        place->sentence = (uint32_t)reading->sentences.count - 1;
        place->tokens = (KgpSpan){reader->token, reader->token};
    }
}

/* The tokenizer takes every full stop for an end. "J. Smith" and "vs. placebo" go on. */
static bool starts_sentence(const KgpTokenizer *tokenizer, KgpSpan previous, unsigned previous_shape)
{
    if (!(tokenizer->shape & KGP_AFTER_SENTENCE) || previous.end == 0)
        return false;
    size_t gap = tokenizer->start - previous.end, length = previous.end - previous.start;
    if (gap != 2 || tokenizer->text.bytes[previous.end] != '.' || tokenizer->text.bytes[previous.end + 1] != ' ')
        return true;
    return tokenizer->shape & KGP_CAPITAL ? length > 1 || !(previous_shape & KGP_CAPITAL) : length > MAX_ABBREVIATION;
}

void kgp_reading_fill(KgpReading *reading, KgpVocabulary *vocabulary, KgpStemmer stemmer,
                      const KgpLinkedDocument *document)
{
    reading->tokens = kgp_vocabulary_read(vocabulary, stemmer, document->body);
    find_places(reading, document);
    reading->units.count = reading->sentences.count = 0;
    KGP_PUSH(reading->pool, reading->sentences, (KgpSentence){0});

    Reader reader = {.reading = reading, .document = document};
    KgpTokenizer tokenizer; /* a second pass, for the offsets that tokens lack */
    KgpSpan previous = {0};
    unsigned previous_shape = 0;
    size_t open = 0; /* the first mention that may still gain tokens */
    kgp_tokenizer_start(&tokenizer, document->body);
    for (; kgp_tokenizer_next(&tokenizer); reader.token++) {
        KgpSpan span = {(uint32_t)tokenizer.start, (uint32_t)tokenizer.end};
        reader.sentence_ahead = span.start >= reader.done && starts_sentence(&tokenizer, previous, previous_shape);
        read_mentions(&reader, span.end);
        if (span.start >= reader.done) {
            const KgpWord *word = kgp_vocabulary_word(vocabulary, reading->tokens.ids[reader.token]);
            begin_unit(&reader, span.start);
            add_unit(reading, kgp_word_pattern(word), !word->stop && !word->number);
        }
        while (open < reader.mention && reading->places.items[open].span.end <= span.start)
            open++;
        for (size_t i = open; i < reader.mention && i < open + MAX_OVERLAPPING; i++)
            reading->places.items[i].tokens.end += reading->places.items[i].span.end > span.start;
        cover(&reader, span.end);
        last_sentence(reading)->tokens.end = reader.token + 1;
        previous = span;
        previous_shape = tokenizer.shape;
        kgp_poll_at(reader.token);
    }
    reader.sentence_ahead = false;
    read_mentions(&reader, UINT32_MAX);
    read_gap(&reader, (uint32_t)document->body.length);
}
