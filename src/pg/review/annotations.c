#include "pg/base/server.h"

#include "core/base/sort.h"
#include "pg/review/annotations.h"

#define LABELS 3

typedef struct Note {
    int32 document;
    KgpSpan span;
    uint32_t parent_start;
    uint32_t labels[LABELS]; /* entity and type; or lemma, part of speech and dependency */
} Note;

typedef struct Notes {
    KgpDictionary *texts;
    KGP_LIST(Note) list;
    uint32_t *order;
    size_t next;
} Notes;

struct KgpAnnotations {
    KgpPool *pool;
    KgpDictionary texts;
    Notes mentions, tokens;
    KGP_LIST(KgpEntityMention) own_mentions; /* of the document in hand */
    KGP_LIST(KgpParsed) own_tokens;
};

static void read_note(void *context, const KgpValue *row)
{
    Notes *notes = context;
    Note note = {DatumGetInt32(row[0].datum),
                 {DatumGetUInt32(row[1].datum), DatumGetUInt32(row[2].datum)},
                 row[3].is_null ? KGP_NONE : DatumGetUInt32(row[3].datum)};
    for (int i = 0; i < LABELS; i++)
        note.labels[i] = row[4 + i].is_null ? KGP_NONE : kgp_dictionary_add(notes->texts, kgp_value_text(row[4 + i]));
    if (notes->list.count == KGP_MAX_ROWS)
        kgp_fail(KGP_LIMIT, "There are more than %u mentions or tokens.", KGP_MAX_ROWS);
    KGP_PUSH(notes->texts->strings.pool, notes->list, note);
}

static KgpText label(const Notes *notes, const Note *note, int which)
{
    return note->labels[which] == KGP_NONE ? (KgpText){0} : kgp_dictionary_key(notes->texts, note->labels[which]);
}

/* By content alone, so that the order in which rows are stored or scanned changes nothing. */
static int compare_notes(const void *context, uint32_t first, uint32_t second)
{
    const Notes *notes = context;
    const Note *a = &notes->list.items[first], *b = &notes->list.items[second];
    if (a->document != b->document)
        return a->document < b->document ? -1 : 1;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    if (a->span.end != b->span.end)
        return a->span.end > b->span.end ? -1 : 1;
    for (int i = 0; i < LABELS; i++)
        if (a->labels[i] != b->labels[i])
            return kgp_text_compare(label(notes, a, i), label(notes, b, i));
    return 0;
}

static void load_notes(KgpAnnotations *annotations, Notes *notes, const KgpSession *session, const char *sql)
{
    notes->texts = &annotations->texts;
    kgp_query(kgp_session_query(session, sql, KGP_NO_VALUES, "iiiITTT"), read_note, notes);
    notes->order = kgp_identity(annotations->pool, notes->list.count);
    kgp_sort_ids(annotations->pool, notes->order, notes->list.count, compare_notes, notes);
}

KgpAnnotations *kgp_annotations_load(const KgpSession *session, KgpPool *pool)
{
    KgpAnnotations *annotations = KGP_NEW(pool, KgpAnnotations, 1);
    *annotations = (KgpAnnotations){pool, kgp_dictionary(pool)};
    load_notes(annotations, &annotations->mentions, session,
               "SELECT document, start_char, end_char, NULL::integer, coalesce(entity, ''), entity_type, NULL::text "
               "FROM @.review_mentions WHERE session_id = $1");
    load_notes(annotations, &annotations->tokens, session,
               "SELECT document, start_char, end_char, head_start_char, lemma, pos, dep "
               "FROM @.review_tokens WHERE session_id = $1");
    return annotations;
}

KgpPairCounts kgp_count_pairs(const KgpAnnotations *annotations, const KgpDictionary types[KGP_ROLES])
{
    enum { ANY = KGP_ROLES, KINDS };
    const Notes *notes = &annotations->mentions;
    /* For each entity and kind, one more than where the notes of the last document that counted it start. */
    uint32_t *counted = KGP_NEW(annotations->pool, uint32_t, (size_t)kgp_dictionary_count(notes->texts) * KINDS);
    KgpPairCounts counts = {0};
    for (uint32_t start = 0, at = 0; start < notes->list.count; start = at) {
        int64 entities[KINDS] = {0};
        int32 document = notes->list.items[notes->order[start]].document;
        for (; at < notes->list.count && notes->list.items[notes->order[at]].document == document; at++) {
            const Note *note = &notes->list.items[notes->order[at]];
            for (int kind = 0; kind < KINDS; kind++) {
                uint32_t *mark = &counted[(size_t)note->labels[0] * KINDS + kind];
                if (*mark != start + 1 && (kind == ANY || kgp_type_allowed(&types[kind], label(notes, note, 1)))) {
                    *mark = start + 1;
                    entities[kind]++;
                }
            }
            kgp_poll_at(at);
        }
        counts.all += entities[ANY] * (entities[ANY] - 1);
        counts.allowed += Min(entities[KGP_HEAD] * entities[KGP_TAIL], entities[ANY] * (entities[ANY] - 1));
    }
    kgp_free(counted);
    return counts;
}

/* The document's next note, passing over repeats; or NULL. */
static const Note *next_note(Notes *notes, int position)
{
    for (; notes->next < notes->list.count; notes->next++) {
        const uint32_t *at = &notes->order[notes->next];
        const Note *note = &notes->list.items[*at];
        if (note->document > position)
            break;
        if (note->document == position && (notes->next == 0 || compare_notes(notes, at[-1], *at) != 0)) {
            notes->next++;
            return note;
        }
    }
    return NULL;
}

void kgp_annotate(KgpAnnotations *annotations, int position, KgpLinkedDocument *document)
{
    Notes *mentions = &annotations->mentions, *tokens = &annotations->tokens;
    annotations->own_mentions.count = annotations->own_tokens.count = 0;
    for (const Note *note; (note = next_note(mentions, position));)
        KGP_PUSH(annotations->pool, annotations->own_mentions,
                 (KgpEntityMention){note->span, label(mentions, note, 0), label(mentions, note, 1)});
    for (const Note *note; (note = next_note(tokens, position));)
        KGP_PUSH(annotations->pool, annotations->own_tokens,
                 (KgpParsed){note->span, note->parent_start, label(tokens, note, 0), label(tokens, note, 1),
                             label(tokens, note, 2)});
    document->mentions = annotations->own_mentions.items;
    document->mention_count = annotations->own_mentions.count;
    document->parsed = annotations->own_tokens.items;
    document->parsed_count = annotations->own_tokens.count;
}
