#include "core/recall/cast.h"

#include "core/base/sort.h"

#define MAX_LEADERS_TRIED 64 /* keeps a document with thousands of entities linear */

static bool has_word(const KgpMember *member, uint64_t word)
{
    for (uint32_t i = 0; i < member->name_words; i++)
        if (member->name[i] == word)
            return true;
    return false;
}

static void extend_name(KgpMember *member, const KgpReading *reading, const KgpVocabulary *vocabulary, KgpSpan tokens)
{
    for (uint32_t i = tokens.start; i < tokens.end && member->name_words < KGP_MAX_NAME_WORDS; i++) {
        uint64_t word = kgp_vocabulary_word(vocabulary, reading->tokens.ids[i])->stem;
        if (!has_word(member, word))
            member->name[member->name_words++] = word;
    }
}

uint32_t kgp_shared_name_words(const KgpMember *a, const KgpMember *b)
{
    uint32_t shared = 0;
    for (uint32_t i = 0; i < a->name_words; i++)
        shared += has_word(b, a->name[i]);
    return shared;
}

static uint32_t find_leader(const KgpCast *cast, uint32_t number)
{
    const KgpMember *member = &cast->members.items[number];
    for (uint32_t i = number - KGP_MIN(number, MAX_LEADERS_TRIED); i < number && member->name_words > 0; i++) {
        const KgpMember *other = &cast->members.items[i];
        bool alike = (other->rank[KGP_HEAD] == KGP_NONE) == (member->rank[KGP_HEAD] == KGP_NONE) &&
                     (other->rank[KGP_TAIL] == KGP_NONE) == (member->rank[KGP_TAIL] == KGP_NONE);
        if (alike && other->leader == i && kgp_shared_name_words(member, other) == member->name_words)
            return i;
    }
    return number;
}

bool kgp_type_allowed(const KgpDictionary *types, KgpText type)
{
    return kgp_dictionary_count(types) == 0 || (type.bytes && kgp_dictionary_find(types, type) != KGP_NONE);
}

static uint32_t enrol(KgpCast *cast, uint32_t entity, bool opens)
{
    uint32_t number = kgp_numbering_add(&cast->numbering, entity);
    if (number == cast->members.count)
        KGP_PUSH(
            cast->pool, cast->members,
            (KgpMember){.entity = entity, .rank = {KGP_NONE, KGP_NONE}, .part = {KGP_NONE, KGP_NONE}, .opens = opens});
    return number;
}

static KgpSparse list_mentions(const KgpCast *cast, bool by_leader)
{
    KgpKeys pairs = {0};
    for (uint32_t mention = 0; mention < cast->member_of.count; mention++) {
        uint32_t member = cast->member_of.items[mention];
        if (member != KGP_NONE)
            KGP_PUSH(cast->latest, pairs, kgp_pair(by_leader ? cast->members.items[member].leader : member, mention));
    }
    return kgp_sparse_from_pairs(cast->latest, pairs.items, pairs.count, (uint32_t)cast->members.count, false);
}

static void clear(KgpCast *cast)
{
    if (cast->latest)
        kgp_pool_destroy(cast->latest);
    cast->latest = kgp_pool_create(cast->pool);
    cast->numbering = (KgpNumbering){.pool = cast->latest};
    cast->members.count = cast->member_of.count = 0;
    for (int role = 0; role < KGP_ROLES; role++) {
        cast->takers[role].count = cast->before[role].count = 0;
        KGP_PUSH(cast->pool, cast->before[role], 0);
    }
}

void kgp_cast_fill(KgpCast *cast, const KgpLinkedDocument *document, const KgpReading *reading,
                   const KgpVocabulary *vocabulary, const KgpDictionary types[KGP_ROLES], KgpDictionary *entities)
{
    clear(cast);
    for (size_t i = 0; i < document->mention_count; i++) {
        const KgpEntityMention *mention = &document->mentions[i];
        uint32_t number = KGP_NONE;
        for (int role = 0; role < KGP_ROLES; role++) {
            bool takes = kgp_type_allowed(&types[role], mention->type);
            KGP_PUSH(cast->pool, cast->before[role], cast->before[role].items[i] + takes);
            if (!takes)
                continue;
            number = enrol(cast, kgp_dictionary_add(entities, mention->entity), i == 0);
            if (cast->members.items[number].rank[role] == KGP_NONE) {
                cast->members.items[number].rank[role] = (uint32_t)cast->takers[role].count;
                KGP_PUSH(cast->pool, cast->takers[role], number);
            }
        }
        KGP_PUSH(cast->pool, cast->member_of, number);
        if (number != KGP_NONE)
            extend_name(&cast->members.items[number], reading, vocabulary, reading->places.items[i].tokens);
        kgp_poll_at(i);
    }
    for (uint32_t i = 0; i < cast->members.count; i++) {
        cast->members.items[i].leader = find_leader(cast, i);
        kgp_poll_at(i);
    }
    cast->own = list_mentions(cast, false);
    cast->shared = list_mentions(cast, true);
}
