/* Finding the pairs. pair_items.c reads them. */
#include "core/recall/pairs.h"

#include "core/base/sort.h"
#include "core/numeric/topk.h"
#include "core/recall/pair_items.h"

#define BYTES_PER_OCCURRENCE 150 /* at the least, with its pair and its share of the features */
#define MAX_OCCURRENCES 2000000000U

KgpItems *kgp_pairs(KgpPool *pool, const KgpRecipe *recipe)
{
    KgpItems *items = kgp_items_create(pool, &kgp_pair_kind, recipe, kgp_pair_blocks, KGP_PAIR_BLOCKS);
    items->pairs = KGP_NEW(pool, KgpPairs, 1);
    *items->pairs = (KgpPairs){.entities = kgp_dictionary(pool),
                               .types = {kgp_dictionary(pool), kgp_dictionary(pool)},
                               .numbering.pool = pool};
    return items;
}

void kgp_pairs_start(KgpItems *items, const KgpBackground *background, int threads)
{
    KgpPool *scratch = kgp_pool_create(items->pool);
    items->pairs->scene = KGP_NEW(scratch, KgpScene, 1);
    *items->pairs->scene = (KgpScene){.builder = kgp_builder(&items->features, threads),
                                      .reading.pool = scratch,
                                      .cast.pool = scratch,
                                      .syntax.pool = scratch,
                                      .shapes.pool = scratch,
                                      .background = background};
}

void kgp_pairs_allow_type(KgpItems *items, int role, KgpText type)
{
    kgp_dictionary_add(&items->pairs->types[role], type);
}

void kgp_pairs_expect(const KgpItems *items, double occurrences)
{
    kgp_pool_expect(items->pool, occurrences * BYTES_PER_OCCURRENCE);
}

static bool is_closer(KgpMeeting a, KgpMeeting b)
{
    return a.gap != b.gap ? a.gap < b.gap : a.distance < b.distance;
}

static void note_meeting(KgpEncounter *encounter, KgpMeeting meeting)
{
    uint32_t at = encounter->meeting_count;
    encounter->meeting_count += at < KGP_MAX_MEETINGS;
    for (; at > 0 && is_closer(meeting, encounter->meetings[at - 1]); at--)
        if (at < KGP_MAX_MEETINGS)
            encounter->meetings[at] = encounter->meetings[at - 1];
    if (at < KGP_MAX_MEETINGS)
        encounter->meetings[at] = meeting;
}

/* The closest mentions are neighbours when the two lists are merged. */
static void find_meetings(KgpEncounter *encounter, const KgpPlace *places)
{
    const KgpSparseRow *mentions = encounter->mentions;
    size_t next[KGP_ROLES] = {0};
    uint32_t counted_sentence = KGP_NONE;
    while (next[KGP_HEAD] < mentions[KGP_HEAD].count && next[KGP_TAIL] < mentions[KGP_TAIL].count) {
        int first = mentions[KGP_TAIL].ids[next[KGP_TAIL]] < mentions[KGP_HEAD].ids[next[KGP_HEAD]];
        uint32_t later = mentions[!first].ids[next[!first]];
        next[first] += kgp_lower_bound(mentions[first].ids + next[first], mentions[first].count - next[first], later);
        uint32_t earlier = mentions[first].ids[next[first] - 1];
        KgpMeeting meeting = {.gap = places[later].sentence - places[earlier].sentence,
                              .distance = places[later].unit - places[earlier].unit};
        meeting.mention[first] = earlier;
        meeting.mention[!first] = later;
        note_meeting(encounter, meeting);
        if (meeting.gap == 0 && places[later].sentence != counted_sentence) {
            counted_sentence = places[later].sentence;
            encounter->shared_sentences++;
        }
    }
}

typedef struct Visit {
    KgpItems *items;
    KgpText key;
    uint32_t first_quote; /* KGP_NONE until the document gives a pair */
    bool *admitted;       /* by sentence */
} Visit;

static void keep_document(Visit *visit)
{
    KgpItems *items = visit->items;
    KgpPairs *pairs = items->pairs;
    const KgpReading *reading = &pairs->scene->reading;
    uint32_t known = kgp_dictionary_count(&items->documents);
    kgp_require(kgp_dictionary_add(&items->documents, visit->key) == known, "document keys");
    if (pairs->quotes.count + reading->places.count > MAX_OCCURRENCES)
        kgp_fail(KGP_LIMIT, "There are more than %u mentions.", MAX_OCCURRENCES);
    visit->first_quote = (uint32_t)pairs->quotes.count;
    for (size_t i = 0; i < reading->places.count; i++) {
        const KgpPlace *place = &reading->places.items[i];
        KGP_PUSH(items->pool, pairs->quotes, (KgpQuote){place->span, reading->sentences.items[place->sentence].span});
    }
}

static void add_occurrence(Visit *visit, const uint32_t members[KGP_ROLES])
{
    KgpItems *items = visit->items;
    KgpPairs *pairs = items->pairs;
    KgpCast *cast = &pairs->scene->cast;
    const KgpPlace *places = pairs->scene->reading.places.items;
    KgpMember *head = &cast->members.items[members[KGP_HEAD]], *tail = &cast->members.items[members[KGP_TAIL]];
    KgpEncounter encounter = {.member = {head, tail}};
    for (int role = 0; role < KGP_ROLES; role++)
        encounter.mentions[role] = head->leader == tail->leader ? kgp_sparse_row(&cast->own, members[role])
                                                                : kgp_cast_mentions(cast, encounter.member[role]);
    find_meetings(&encounter, places);
    const uint32_t *closest = encounter.meetings[0].mention;
    if (!visit->admitted[places[closest[KGP_HEAD]].sentence] && !visit->admitted[places[closest[KGP_TAIL]].sentence])
        return;

    if (visit->first_quote == KGP_NONE)
        keep_document(visit);
    if (pairs->occurrences.count == MAX_OCCURRENCES)
        kgp_fail(KGP_LIMIT, "Pairs occur more than %u times.", MAX_OCCURRENCES);
    KgpOccurrence occurrence = {
        .parts = kgp_describe_pair(pairs->scene, &encounter),
        .document = kgp_dictionary_count(&items->documents) - 1,
        .pair = kgp_numbering_add(&pairs->numbering, kgp_pair(head->entity, tail->entity)),
        .quote = {visit->first_quote + closest[KGP_HEAD], visit->first_quote + closest[KGP_TAIL]}};
    KGP_PUSH(items->pool, pairs->occurrences, occurrence);
    if (occurrence.pair < pairs->leading_pairs.count)
        return;
    KGP_PUSH(cast->pool, pairs->leading_pairs,
             kgp_pair(cast->members.items[head->leader].entity, cast->members.items[tail->leader].entity));
    if (occurrence.parts.known)
        KGP_PUSH(items->pool, pairs->known, occurrence.pair);
}

/* Lists the members that can be a tail and are mentioned within reach of the head. seen_by is indexed by member. */
static void find_tails_in_reach(const KgpScene *scene, uint32_t head, uint32_t reach, uint32_t *seen_by, KgpIds *tails)
{
    const KgpCast *cast = &scene->cast;
    const KgpPlace *places = scene->reading.places.items;
    KgpSparseRow mentions = kgp_sparse_row(&cast->own, head);
    size_t done = 0;
    tails->count = 0;
    for (size_t i = 0; i < mentions.count; i++) {
        uint64_t sentence = places[mentions.ids[i]].sentence;
        size_t at = KGP_MAX(mentions.ids[i], done);
        while (at > done && places[at - 1].sentence + (uint64_t)reach >= sentence)
            at--;
        for (; at < cast->member_of.count && places[at].sentence <= sentence + reach; at++) {
            uint32_t member = cast->member_of.items[at];
            if (member == KGP_NONE || seen_by[member] == head + 1 ||
                cast->members.items[member].rank[KGP_TAIL] == KGP_NONE)
                continue;
            seen_by[member] = head + 1;
            KGP_PUSH(cast->latest, *tails, member);
        }
        done = at;
    }
}

void kgp_pairs_add(KgpItems *items, KgpStemmer stemmer, const KgpLinkedDocument *document)
{
    KgpScene *scene = items->pairs->scene;
    KgpCast *cast = &scene->cast;
    if (document->mention_count < KGP_ROLES)
        return;
    kgp_reading_fill(&scene->reading, &items->vocabulary, stemmer, document);
    kgp_cast_fill(cast, document, &scene->reading, &items->vocabulary, items->pairs->types, &items->pairs->entities);
    kgp_syntax_fill(&scene->syntax, document);
    for (size_t i = 0; i < cast->members.count && scene->background; i++)
        cast->members.items[i].known_as = kgp_dictionary_find(
            &scene->background->entities, kgp_dictionary_key(&items->pairs->entities, cast->members.items[i].entity));

    Visit visit = {items, document->key, KGP_NONE, KGP_NEW(cast->latest, bool, scene->reading.sentences.count)};
    for (size_t i = 0; i < scene->reading.sentences.count; i++) {
        KgpSpan tokens = scene->reading.sentences.items[i].tokens;
        visit.admitted[i] = kgp_items_admit(items, scene->reading.tokens.ids + tokens.start, tokens.end - tokens.start);
    }
    uint32_t reach = items->recipe.max_sentence_gap;
    uint32_t *seen_by = KGP_NEW(cast->latest, uint32_t, cast->members.count);
    KgpIds in_reach = {0};
    const KgpIds *tails = reach == KGP_NONE ? &cast->takers[KGP_TAIL] : &in_reach;
    for (size_t i = 0; i < cast->takers[KGP_HEAD].count; i++) {
        uint32_t head = cast->takers[KGP_HEAD].items[i];
        if (reach != KGP_NONE)
            find_tails_in_reach(scene, head, reach, seen_by, &in_reach);
        for (size_t j = 0; j < tails->count; j++) {
            if (j % 1024 == 0)
                kgp_poll();
            if (tails->items[j] != head)
                add_occurrence(&visit, (uint32_t[]){head, tails->items[j]});
        }
    }
}

/* Keeps each pair's closest occurrences and its latest, which is the new evidence when documents are added. */
static void choose_evidence(KgpItems *items, KgpPool *scratch)
{
    KgpPairs *pairs = items->pairs;
    const KgpOccurrence *occurrences = pairs->occurrences.items;
    KgpSparse owners = kgp_sparse(scratch);
    for (size_t i = 0; i < pairs->occurrences.count; i++) {
        kgp_sparse_add_id(&owners, occurrences[i].pair);
        kgp_sparse_end_row(&owners);
        kgp_poll_at(i);
    }
    KgpSparse all = kgp_sparse_transpose(scratch, &owners, items->count);
    KgpTopK closest = kgp_topk(scratch, KGP_MAX_EVIDENCE - 1);
    pairs->evidence = kgp_sparse(items->pool);
    for (uint32_t item = 0; item < items->count; item++) {
        KgpSparseRow row = kgp_sparse_row(&all, item);
        kgp_topk_reset(&closest, KGP_MAX_EVIDENCE - 1);
        for (size_t i = 0; i + 1 < row.count; i++)
            kgp_topk_offer(&closest, row.ids[i], -(float)occurrences[row.ids[i]].parts.gap);
        for (size_t i = 0, count = kgp_topk_sort(&closest); i < count; i++)
            kgp_sparse_add_id(&pairs->evidence, (uint32_t)closest.best.items[i].id);
        kgp_sparse_add_id(&pairs->evidence, row.ids[row.count - 1]);
        kgp_sparse_end_row(&pairs->evidence);
        kgp_poll_at(item);
    }
}

static uint32_t ring_size(const uint32_t *next, uint32_t start)
{
    uint32_t size = 1;
    for (uint32_t at = next[start]; at != start; at = next[at])
        size++;
    return size;
}

static void relate(KgpItems *items)
{
    KgpPairs *pairs = items->pairs;
    pairs->reverse = KGP_NEW(items->pool, uint32_t, items->count);
    pairs->next_twin = kgp_identity(items->pool, items->count);
    for (uint32_t item = 0; item < items->count; item++) {
        uint64_t key = pairs->numbering.keys.items[item], leading = pairs->leading_pairs.items[item];
        pairs->reverse[item] = kgp_numbering_find(&pairs->numbering, kgp_pair(kgp_second(key), kgp_first(key)));
        uint32_t twin = leading == key ? KGP_NONE : kgp_numbering_find(&pairs->numbering, leading);
        if (twin != KGP_NONE && pairs->next_twin[item] == item && ring_size(pairs->next_twin, twin) < KGP_MAX_TWINS) {
            pairs->next_twin[item] = pairs->next_twin[twin];
            pairs->next_twin[twin] = item;
        }
        kgp_poll_at(item);
    }
}

void kgp_pairs_finish(KgpItems *items)
{
    KgpPairs *pairs = items->pairs;
    KgpPool *scratch = pairs->scene->cast.pool;
    items->count = (uint32_t)pairs->numbering.keys.count;
    kgp_builder_finish(pairs->scene->builder);
    choose_evidence(items, scratch);
    relate(items);
    kgp_pool_destroy(scratch);
    pairs->scene = NULL;
    pairs->leading_pairs = (KgpKeys){0};
}
