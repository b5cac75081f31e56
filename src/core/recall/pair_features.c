#include "core/recall/pair_features.h"

#define NEAR_UNITS 8
#define NEAR_DECAY 0.8F
#define CUE_DECAY 0.7F
#define MAX_CUE_DISTANCE 40
#define MAX_CONTEXT_MENTIONS 32
#define MAX_SENTENCE_UNITS 200
#define MAX_BETWEEN_UNITS 25
#define MAX_PATTERN_UNITS 12
#define MAX_PHRASE_UNITS 5
#define EDGE 0 /* the symbol past the end of a sentence */
#define TRAIT_BITS 4

const KgpGroupedBlock kgp_pair_blocks[KGP_PAIR_BLOCKS] = {
    [KGP_SHAPE_BLOCK] = {KGP_SHAPE, {0.27F, KGP_FLAT, .essential = true}},
    [KGP_DETAIL_BLOCK] = {KGP_SHAPE, {0.21F, KGP_FLAT, .essential = true}},
    [KGP_BETWEEN_BLOCK] = {KGP_BETWEEN, {0.7F, KGP_ROOT_IDF, .shared = true}},
    [KGP_PATTERN_BLOCK] = {KGP_BETWEEN, {0.5F, KGP_ROOT_IDF, .shared = true}},
    [KGP_NEAR_BLOCK] = {KGP_CONTEXT, {0.5F, KGP_ROOT_IDF}},
    [KGP_ADJACENT_BLOCK] = {KGP_CONTEXT, {0.4F, KGP_ROOT_IDF}},
    [KGP_CUE_BLOCK] = {KGP_CONTEXT, {0.45F, KGP_ROOT_IDF, .essential = true}},
    [KGP_SENTENCE_BLOCK] = {KGP_CONTEXT, {0.3F, KGP_ROOT_IDF}},
    [KGP_NAME_BLOCK] = {KGP_NAMES, {0.5F, KGP_ROOT_IDF}},
    [KGP_IDENTITY_BLOCK] = {KGP_NAMES, {0.2F, KGP_FLAT}},
    [KGP_LEMMA_BLOCK] = {KGP_LEMMAS, {0.3F, KGP_ROOT_IDF, .shared = true}},
    [KGP_TAG_BLOCK] = {KGP_PARTS_OF_SPEECH, {0.3F, KGP_ROOT_IDF, .shared = true}},
    [KGP_PATH_BLOCK] = {KGP_DEPENDENCIES, {0.6F, KGP_ROOT_IDF, .shared = true}},
    [KGP_GOVERNOR_BLOCK] = {KGP_DEPENDENCIES, {0.4F, KGP_ROOT_IDF}},
    [KGP_ROLE_BLOCK] = {KGP_BACKGROUND, {0.5F, KGP_FLAT}},
    [KGP_DEGREE_BLOCK] = {KGP_BACKGROUND, {0.2F, KGP_FLAT}},
    [KGP_LINK_BLOCK] = {KGP_BACKGROUND, {1.1F, KGP_FLAT, .essential = true}},
    [KGP_TWO_STEP_BLOCK] = {KGP_BACKGROUND, {0.8F, KGP_FLAT}},
    [KGP_HEAD_COUNT_BLOCK] = {KGP_BACKGROUND, {0.25F, KGP_FLAT, .essential = true}},
    [KGP_TAIL_COUNT_BLOCK] = {KGP_BACKGROUND, {0.25F, KGP_FLAT, .essential = true}},
};

/* What sets one use of a word apart from the others in its block. */
static uint64_t context_tag(int role, bool about_other, bool after)
{
    return (uint64_t)role << 2 | (uint64_t)about_other << 1 | after;
}

void kgp_draft_pair_keyword(KgpFeatureDraft *draft, const KgpWord *word)
{
    for (int side = 0; side < 2; side++) {
        kgp_draft_add(draft, KGP_BETWEEN_BLOCK, kgp_join((uint64_t)side, word->stem), 1);
        kgp_draft_add(draft, KGP_CUE_BLOCK, kgp_join(context_tag(KGP_HEAD, true, side), word->stem), 0.5F);
        kgp_draft_add(draft, KGP_CUE_BLOCK, kgp_join(context_tag(KGP_TAIL, true, side), word->stem), 1);
    }
}

/* 0, 1, 2, 3, then one for each doubling. */
static uint64_t bucket(size_t count)
{
    return count < 4 ? count : KGP_MIN(65 - (uint64_t)__builtin_clzll(count), (1U << TRAIT_BITS) - 1);
}

/* The unit at an offset from a mention, or NULL outside its sentence. */
static const KgpUnit *unit_at(const KgpReading *reading, const KgpPlace *place, int offset)
{
    KgpSpan units = reading->sentences.items[place->sentence].units;
    int64_t at = (int64_t)place->unit + offset;
    return at >= units.start && at < units.end ? &reading->units.items[at] : NULL;
}

static uint64_t symbol_at(const KgpReading *reading, const KgpPlace *place, int offset)
{
    const KgpUnit *unit = unit_at(reading, place, offset);
    return unit ? unit->symbol : EDGE;
}

/* One side of a mention: the nearest units, the nearest content words however far, and the exact neighbours. */
static void draft_side(KgpFeatureDraft *draft, const KgpReading *reading, const KgpPlace *place, uint64_t tag, int step)
{
    float near = 1, cue = step < 0 ? 1 : 0.5F;
    int cues_left = step < 0 ? 3 : 2;
    for (int distance = 1; distance <= (cues_left ? MAX_CUE_DISTANCE : NEAR_UNITS); distance++) {
        const KgpUnit *unit = unit_at(reading, place, distance * step);
        if (!unit)
            break;
        if (distance <= NEAR_UNITS)
            kgp_draft_add(draft, KGP_NEAR_BLOCK, kgp_join(tag, unit->symbol), near);
        near *= NEAR_DECAY;
        if (unit->content && cues_left) {
            kgp_draft_add(draft, KGP_CUE_BLOCK, kgp_join(tag, unit->symbol), cue);
            cue *= CUE_DECAY;
            cues_left--;
        }
    }
    uint64_t next = kgp_join(tag, symbol_at(reading, place, step));
    kgp_draft_add(draft, KGP_ADJACENT_BLOCK, next, 1);
    kgp_draft_add(draft, KGP_ADJACENT_BLOCK, kgp_join(next, symbol_at(reading, place, 2 * step)), 1);
    if (step < 0)
        kgp_draft_add(draft, KGP_ADJACENT_BLOCK, kgp_join(symbol_at(reading, place, 1), next), 1);
}

static void draft_context(KgpScene *scene, KgpSparseRow mentions, int role, bool about_other)
{
    KgpFeatureDraft *draft = kgp_builder_draft(scene->builder);
    const KgpReading *reading = &scene->reading;
    for (size_t i = 0; i < KGP_MIN(mentions.count, MAX_CONTEXT_MENTIONS); i++) {
        const KgpPlace *place = &reading->places.items[mentions.ids[i]];
        draft_side(draft, reading, place, context_tag(role, about_other, false), -1);
        draft_side(draft, reading, place, context_tag(role, about_other, true), 1);
        kgp_draft_governors(draft, &scene->syntax, mentions.ids[i], context_tag(role, about_other, false));
        KgpSpan units = reading->sentences.items[place->sentence].units;
        if (about_other || units.end - units.start > MAX_SENTENCE_UNITS)
            continue;
        for (uint32_t unit = units.start; unit < units.end; unit++)
            kgp_draft_add(draft, KGP_SENTENCE_BLOCK, kgp_join((uint64_t)role, reading->units.items[unit].symbol), 1);
    }
}

static uint32_t describe_end(KgpScene *scene, KgpMember *member, int role)
{
    if (member->part[role] != KGP_NONE)
        return member->part[role];
    KgpFeatureDraft *draft = kgp_builder_draft(scene->builder);
    KgpSparseRow mentions = kgp_cast_mentions(&scene->cast, member);
    uint32_t last_sentence = scene->reading.places.items[mentions.ids[mentions.count - 1]].sentence;
    const uint64_t details[] = {bucket(scene->cast.takers[role].count), bucket(member->name_words),
                                bucket(member->rank[role]), &scene->cast.members.items[member->leader] == member,
                                last_sentence + 2 >= scene->reading.sentences.count};
    for (size_t i = 0; i < KGP_LENGTH(details); i++)
        kgp_draft_add(draft, KGP_DETAIL_BLOCK, kgp_join(kgp_join((uint64_t)role, i), details[i]), 1);
    for (uint32_t i = 0; i < member->name_words; i++)
        kgp_draft_add(draft, KGP_NAME_BLOCK, kgp_join((uint64_t)role, member->name[i]), 1);
    kgp_draft_add(draft, KGP_IDENTITY_BLOCK, kgp_join((uint64_t)role, member->entity), 1);
    if (scene->background)
        kgp_draft_known_end(draft, scene->background, member->known_as, role);
    draft_context(scene, mentions, role, false);
    member->part[role] = kgp_builder_end_row(scene->builder);
    draft_context(scene, mentions, role, true);
    kgp_builder_end_row(scene->builder);
    return member->part[role];
}

static void draft_between(KgpFeatureDraft *draft, const KgpReading *reading, const KgpPlace *first,
                          const KgpPlace *second, uint64_t order)
{
    uint32_t count = second->unit - first->unit - (second->unit > first->unit);
    uint64_t previous = EDGE, phrase = kgp_join(order, second->unit == first->unit);
    for (uint32_t i = 0; i <= count && count <= MAX_BETWEEN_UNITS; i++) {
        uint64_t symbol = i < count ? reading->units.items[first->unit + 1 + i].symbol : EDGE;
        if (i < count)
            kgp_draft_add(draft, KGP_BETWEEN_BLOCK, kgp_join(order, symbol), 1);
        if (count <= MAX_PATTERN_UNITS)
            kgp_draft_add(draft, KGP_PATTERN_BLOCK, kgp_join(kgp_join(order, previous), symbol), 1);
        phrase = kgp_join(phrase, symbol);
        previous = symbol;
    }
    if (count <= MAX_PHRASE_UNITS) {
        kgp_draft_add(draft, KGP_PATTERN_BLOCK, phrase, 1);
        kgp_draft_add(draft, KGP_PATTERN_BLOCK, kgp_join(symbol_at(reading, first, -1), phrase), 1);
        kgp_draft_add(draft, KGP_PATTERN_BLOCK, kgp_join(phrase, symbol_at(reading, second, 1)), 1);
    }
}

static uint32_t end_row_unless_empty(KgpScene *scene)
{
    return kgp_draft_row_is_empty(kgp_builder_draft(scene->builder)) ? KGP_NONE : kgp_builder_end_row(scene->builder);
}

static uint32_t describe_meetings(KgpScene *scene, const KgpEncounter *encounter)
{
    KgpFeatureDraft *draft = kgp_builder_draft(scene->builder);
    const KgpPlace *places = scene->reading.places.items;
    for (uint32_t i = 0; i < encounter->meeting_count && encounter->meetings[i].gap == 0; i++) {
        uint32_t head = encounter->meetings[i].mention[KGP_HEAD], tail = encounter->meetings[i].mention[KGP_TAIL];
        draft_between(draft, &scene->reading, &places[KGP_MIN(head, tail)], &places[KGP_MAX(head, tail)], head < tail);
        kgp_draft_syntax(draft, &scene->syntax, head, tail);
    }
    return end_row_unless_empty(scene);
}

/* traits holds small numbers side by side. The row has each of them, and each two. */
static uint32_t describe_shape(KgpScene *scene, uint64_t part, uint64_t traits, unsigned count)
{
    uint32_t number = kgp_numbering_add(&scene->shapes, traits << TRAIT_BITS | part);
    if (number == scene->shape_rows.count) {
        const uint64_t mask = (1U << TRAIT_BITS) - 1;
        for (unsigned i = 0; i < count; i++)
            for (unsigned j = 0; j <= i; j++) {
                uint64_t both = traits & (mask << TRAIT_BITS * i | mask << TRAIT_BITS * j);
                uint64_t which = (part * count + i) * count + j;
                kgp_draft_add(kgp_builder_draft(scene->builder), KGP_SHAPE_BLOCK, kgp_join(kgp_join(part, which), both),
                              1);
            }
        KGP_PUSH(scene->shapes.pool, scene->shape_rows, kgp_builder_end_row(scene->builder));
    }
    return scene->shape_rows.items[number];
}

static uint64_t pack_traits(const uint64_t *traits, size_t count)
{
    uint64_t packed = 0;
    for (size_t i = 0; i < count; i++)
        packed = packed << TRAIT_BITS | traits[i];
    return packed;
}

enum { OPENS_DOCUMENT, FIRST_IN_ROLE, LATER };

static uint64_t prominence(const KgpCast *cast, const KgpMember *member, int role)
{
    const KgpMember *leader = &cast->members.items[member->leader];
    return leader->opens ? OPENS_DOCUMENT : leader->rank[role] == 0 ? FIRST_IN_ROLE : LATER;
}

/* Mentions between the closest two that could take the role, at most 2. */
static uint64_t rivals(const KgpCast *cast, const KgpMeeting *meeting, int role)
{
    uint32_t first = KGP_MIN(meeting->mention[KGP_HEAD], meeting->mention[KGP_TAIL]);
    uint32_t second = KGP_MAX(meeting->mention[KGP_HEAD], meeting->mention[KGP_TAIL]);
    return KGP_MIN(cast->before[role].items[second] - cast->before[role].items[first + 1], 2);
}

/* In halves: how likely the end in this role is the subject of what is said around the other end. */
static uint8_t is_subject(const KgpCast *cast, const KgpEncounter *encounter, int role)
{
    const KgpMeeting *closest = &encounter->meetings[0];
    uint64_t standing = prominence(cast, encounter->member[role], role);
    bool unrivalled = rivals(cast, closest, role) == 0;
    if (standing == OPENS_DOCUMENT || (closest->gap == 0 && unrivalled))
        return 2;
    bool earlier = encounter->mentions[role].ids[0] < encounter->mentions[!role].ids[0];
    return closest->gap == 0 || standing == FIRST_IN_ROLE || (unrivalled && earlier && closest->gap < 3);
}

KgpParts kgp_describe_pair(KgpScene *scene, const KgpEncounter *encounter)
{
    const KgpCast *cast = &scene->cast;
    const KgpMeeting *closest = &encounter->meetings[0];
    const KgpMember *head = encounter->member[KGP_HEAD], *tail = encounter->member[KGP_TAIL];
    const uint64_t of_pair[] = {KGP_MIN(closest->gap, 3),
                                closest->mention[KGP_HEAD] < closest->mention[KGP_TAIL],
                                bucket(closest->distance),
                                KGP_MIN(encounter->shared_sentences, 3),
                                rivals(cast, closest, KGP_HEAD),
                                rivals(cast, closest, KGP_TAIL),
                                head->leader == tail->leader ? 2 : kgp_shared_name_words(head, tail) > 0};
    enum { OF_PAIR = KGP_LENGTH(of_pair), OF_END = 3 };
    KgpParts parts = {.between = describe_meetings(scene, encounter), .gap = (uint8_t)KGP_MIN(closest->gap, UINT8_MAX)};
    parts.known = scene->background && kgp_draft_known_links(kgp_builder_draft(scene->builder), scene->background,
                                                             (uint32_t[]){head->known_as, tail->known_as});
    parts.links = end_row_unless_empty(scene);
    uint64_t both_ends = 0;
    for (int role = 0; role < KGP_ROLES; role++) {
        KgpSparseRow mentions = encounter->mentions[role];
        const uint64_t of_end[OF_END] = {prominence(cast, encounter->member[role], role), bucket(mentions.count),
                                         KGP_MIN(scene->reading.places.items[mentions.ids[0]].sentence, 2)};
        uint64_t traits = pack_traits(of_end, OF_END);
        both_ends = both_ends << TRAIT_BITS * OF_END | traits;
        traits |= pack_traits(of_pair, OF_PAIR) << TRAIT_BITS * OF_END;
        parts.shape[role] = describe_shape(scene, (uint64_t)role, traits, OF_PAIR + OF_END);
        parts.end[role] = describe_end(scene, encounter->member[role], role);
        parts.about[role] = is_subject(cast, encounter, !role);
    }
    parts.shape[KGP_ROLES] = describe_shape(scene, KGP_ROLES, both_ends, 2 * OF_END);
    return parts;
}
