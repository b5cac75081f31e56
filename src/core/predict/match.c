/*
 * Three things suggest that a text is about a known entity: it uses the same rare words as that entity's texts, it
 * names that entity early on, or it names that entity's neighbours in the graph. Each is also given as a lead over the
 * best rival, since a text that fits ten entities equally well describes none of them.
 */
#include "core/predict/match.h"

#include <assert.h>
#include <math.h>

#include "core/numeric/topk.h"

#define NEIGHBOURS 60
#define OPENING 8 /* tokens, in which a description usually names its subject */
#define BY_TEXT 12
#define BY_NAME 8
#define BY_LINKS 8
#define BY_RARE_FEATURES 5
#define RARE_HOLDERS 60
#define MAX_LINKS 1000 /* a named entity with more neighbours than this singles out none */
#define USUAL_LEADS 2000
#define MAX_COMPARED_DOCUMENTS 8
#define FAR 1000.0F /* the position of a name that is not in the text */

typedef struct Lead {
    float link_weight, links; /* to the entities that the text names */
    float echo;               /* the ridge weights of the text neighbours that it is linked to */
    float ridge, rivalry;
    float name_position, name_length, name_mentions, namesakes, name_fidelity;
    /* Over the shared features that few entities have, each counting one over their number. */
    float rare_weight, rare_words, rare_names, unique, surprise;
    uint32_t last_walk;
    bool is_candidate, has_label;
} Lead;

typedef struct Search {
    KgpPool *pool;
    const KgpKnowledge *knowledge;
    KgpDescription description;
    KgpNeighbours neighbours;
    KgpMentions mentions;
    KgpNumbering terms, capitalised, opening_terms, label_terms, named;
    float named_weight, rare_total, unknown_share;
    float opening_rarity; /* of the rarest capitalised word there, which for a new entity is often its name */
    KgpNumbering entities;
    KGP_LIST(Lead) leads;
    KgpIds candidates;
    uint32_t walks;
} Search;

/* The features that are compared with the best rival's. */
enum {
    SIMILARITY,
    RIDGE,
    LINK_WEIGHT,
    RARE_WEIGHT,
    SHARED_NAMES,
    OPENING_COVERAGE,
    ECHO,
    DISTINCTION,
    RARE_WORDS,
    RARE_SHARE,
    RARE_NAMES,
    SURPRISE,
    COMPARED
};
static_assert(COMPARED == KGP_COMPARED_FEATURES, "the header gives their number");

static Lead *lead_of(Search *search, uint32_t entity)
{
    uint32_t number = kgp_numbering_add(&search->entities, entity);
    if (number == search->leads.count)
        KGP_PUSH(search->pool, search->leads, (Lead){.name_position = FAR});
    return &search->leads.items[number];
}

static void add_candidate(Search *search, uint32_t entity)
{
    Lead *lead = lead_of(search, entity);
    if (!lead->is_candidate)
        KGP_PUSH(search->pool, search->candidates, entity);
    lead->is_candidate = true;
}

static float naming_weight(const KgpGraph *graph, const KgpMention *mention)
{
    float rarity = logf(1 + (float)graph->entities / ((float)kgp_degree(graph, mention->entity) + 1));
    return rarity * (mention->fidelity == 3 ? 1 : 0.3F) * (mention->length > 1 ? 1 : 0.5F) / (float)mention->namesakes;
}

/* Credits each of the entity's neighbours in the graph once, however many relations lead there. */
static void follow_links(Search *search, uint32_t entity, float link_weight, float echo)
{
    const KgpGraph *graph = search->knowledge->graph;
    search->walks++;
    for (uint32_t i = 0; i < kgp_group_count(graph, entity) && kgp_degree(graph, entity) <= MAX_LINKS; i++) {
        KgpSparseRow others = kgp_group(graph, entity, i).others;
        for (size_t j = 0; j < others.count; j++) {
            Lead *lead = lead_of(search, others.ids[j]);
            if (lead->last_walk == search->walks || others.ids[j] == entity)
                continue;
            lead->last_walk = search->walks;
            lead->link_weight += link_weight;
            lead->links += link_weight > 0;
            lead->echo += echo;
        }
    }
    kgp_poll();
}

static void read_mentions(Search *search)
{
    for (size_t i = 0, by_name = 0; i < search->mentions.count; i++) {
        const KgpMention *mention = &search->mentions.items[i];
        Lead *lead = lead_of(search, mention->entity);
        if (mention->in_label) {
            lead->has_label |= mention->length == search->description.label.count && mention->fidelity >= 2;
            if (!mention->nested)
                add_candidate(search, mention->entity);
            continue;
        }
        if (lead->name_mentions++ == 0) {
            lead->name_position = (float)mention->start;
            lead->name_length = (float)mention->length;
            lead->namesakes = (float)mention->namesakes;
            lead->name_fidelity = (float)(mention->fidelity + 4 * !mention->nested);
        }
        size_t before = search->named.keys.count;
        if (mention->nested || kgp_numbering_add(&search->named, mention->entity) < before)
            continue;
        if (by_name++ < BY_NAME)
            add_candidate(search, mention->entity);
        float weight = naming_weight(search->knowledge->graph, mention);
        search->named_weight += weight;
        follow_links(search, mention->entity, weight, 0);
    }
}

static void share_rare_features(Search *search)
{
    const KgpTextIndex *texts = &search->knowledge->texts;
    KgpSparseRow vector = search->neighbours.vector;
    for (size_t i = 0; i < vector.count; i++) {
        KgpSparseRow holders = kgp_sparse_row(&texts->postings, vector.ids[i]);
        if (holders.count == 0 || holders.count > RARE_HOLDERS || kgp_is_label_feature(texts, vector.ids[i]))
            continue;
        uint32_t word = kgp_feature_word(texts, vector.ids[i]);
        bool is_name = word != KGP_NONE && kgp_numbering_find(&search->capitalised, word) != KGP_NONE;
        float share = 1 / (float)holders.count;
        search->rare_total++;
        for (size_t j = 0; j < holders.count; j++) {
            Lead *lead = lead_of(search, holders.ids[j]);
            lead->rare_weight += share;
            lead->rare_words += word != KGP_NONE ? share : 0;
            lead->rare_names += is_name ? share : 0;
            lead->unique += holders.count == 1;
            lead->surprise += logf(1 + 100 * share * holders.values[j]);
        }
    }
}

static void add_best(Search *search, size_t field, size_t count)
{
    KgpTopK top = kgp_topk(search->pool, count);
    for (size_t i = 0; i < search->leads.count; i++) {
        uint32_t entity = (uint32_t)search->entities.keys.items[i];
        float value = *(const float *)((const char *)&search->leads.items[i] + field);
        if (value > 0)
            kgp_topk_offer(&top, entity, value * (search->neighbours.similarities[entity] + 0.02F));
    }
    for (size_t i = 0; i < top.best.count; i++)
        add_candidate(search, (uint32_t)top.best.items[i].id);
}

static void choose_candidates(Search *search)
{
    for (uint32_t i = 0; i < search->neighbours.count; i++) {
        KgpNeighbour neighbour = search->neighbours.nearest[i];
        Lead *lead = lead_of(search, neighbour.entity);
        lead->ridge = neighbour.ridge;
        lead->rivalry = neighbour.rivalry;
        if (i < BY_TEXT)
            add_candidate(search, neighbour.entity);
        if (neighbour.ridge > 0)
            follow_links(search, neighbour.entity, 0,
                         neighbour.ridge / logf(3 + (float)kgp_degree(search->knowledge->graph, neighbour.entity)));
    }
    read_mentions(search);
    share_rare_features(search);
    add_best(search, offsetof(Lead, link_weight), BY_LINKS);
    add_best(search, offsetof(Lead, rare_weight), BY_RARE_FEATURES);
}

/* What the entity's own texts have in common with the description, beyond the cosine. */
typedef struct Overlap {
    float tokens, shared_names, own_coverage, numbers_shared, numbers_apart;
} Overlap;

static bool is_number(const KgpLexicon *lexicon, KgpToken token)
{
    KgpText word = kgp_dictionary_key(&lexicon->words, kgp_token_word(token));
    return word.length && word.bytes[0] >= '0' && word.bytes[0] <= '9';
}

static Overlap compare_texts(const Search *search, uint32_t entity)
{
    const KgpKnowledge *knowledge = search->knowledge;
    const KgpInputs *inputs = knowledge->inputs;
    KgpRange documents = kgp_owned_by(&inputs->documents.owners, entity);
    Overlap overlap = {0};
    for (uint32_t i = documents.first; i < KGP_MIN(documents.end, documents.first + MAX_COMPARED_DOCUMENTS); i++) {
        KgpSparseRow text = kgp_sparse_row(&inputs->corpus, i);
        overlap.tokens += (float)text.count;
        overlap.own_coverage = fmaxf(overlap.own_coverage, kgp_coverage(&knowledge->texts, text, &search->terms));
        for (size_t j = 0; j < KGP_MIN(text.count, KGP_OPENING_WORDS); j++) {
            bool shared =
                kgp_numbering_find(&search->terms, kgp_token_content(&inputs->lexicon, text.ids[j])) != KGP_NONE;
            if (is_number(&inputs->lexicon, text.ids[j]))
                *(shared ? &overlap.numbers_shared : &overlap.numbers_apart) += 1;
            else if (kgp_token_shape(text.ids[j]) & KGP_CAPITAL)
                overlap.shared_names +=
                    shared ? kgp_term_rarity(&knowledge->texts, kgp_token_term(&inputs->lexicon, text.ids[j])) : 0;
        }
    }
    return overlap;
}

static void describe(const Search *search, uint32_t entity, Lead lead, float *features)
{
    const KgpKnowledge *knowledge = search->knowledge;
    const KgpTextIndex *texts = &knowledge->texts;
    KgpSparseRow name = kgp_main_name(knowledge->inputs, entity);
    Overlap overlap = compare_texts(search, entity);
    bool labelled = search->description.label.count > 0;
    features[SIMILARITY] = search->neighbours.similarities[entity];
    features[RIDGE] = lead.ridge;
    features[LINK_WEIGHT] = lead.link_weight;
    features[RARE_WEIGHT] = lead.rare_weight;
    features[RARE_WORDS] = lead.rare_words;
    features[RARE_NAMES] = lead.rare_names;
    float own_features = (float)kgp_sparse_row(&texts->vectors, entity).count;
    features[RARE_SHARE] = lead.rare_weight / sqrtf((search->rare_total + 3) * (own_features + 30));
    features[SURPRISE] = lead.surprise / sqrtf((float)search->neighbours.vector.count + 10);
    features[SHARED_NAMES] = overlap.shared_names;
    features[OPENING_COVERAGE] = kgp_coverage(texts, name, &search->opening_terms);
    features[ECHO] = lead.echo;
    features[DISTINCTION] = lead.rivalry > 0 ? features[SIMILARITY] / (lead.rivalry + 0.05F) : 0;
    float *to = features + (size_t)2 * COMPARED;
    *to++ = lead.unique;
    *to++ = search->unknown_share;
    *to++ = lead.rare_weight / (search->rare_total + 1);
    *to++ = lead.rare_weight / ((float)search->neighbours.vector.count + 1);
    *to++ = lead.links;
    *to++ = lead.link_weight / (search->named_weight + 1);
    *to++ = search->named_weight;
    *to++ = (float)kgp_degree(knowledge->graph, entity);
    *to++ = lead.name_position;
    *to++ = lead.name_length;
    *to++ = lead.name_mentions;
    *to++ = lead.namesakes;
    *to++ = lead.name_fidelity;
    *to++ = kgp_coverage(texts, name, &search->terms);
    *to++ = labelled ? (float)lead.has_label : -1;
    *to++ = labelled ? kgp_coverage(texts, name, &search->label_terms) : -1;
    *to++ = overlap.numbers_shared;
    float usual = search->neighbours.count ? search->neighbours.nearest[search->neighbours.count / 6].similarity : 0;
    *to++ = usual;
    *to++ = features[SIMILARITY] / (usual + 0.01F);
    *to++ = search->opening_rarity;
    /* From here on, not for the matcher. */
    *to++ = lead.rivalry;
    *to++ = overlap.own_coverage;
    *to++ = overlap.numbers_apart;
    *to++ = overlap.tokens;
    *to++ = (float)search->description.text.count;
    assert(to == features + KGP_MATCH_FEATURES);
}

static void compare_with_rivals(KgpMatches *matches)
{
    for (size_t feature = 0; feature < COMPARED; feature++) {
        float best = 0, second = 0;
        for (size_t i = 0; i < matches->count; i++) {
            float value = matches->features[i * KGP_MATCH_FEATURES + feature];
            second = fmaxf(second, fminf(best, value));
            best = fmaxf(best, value);
        }
        for (size_t i = 0; i < matches->count; i++) {
            float *row = matches->features + i * KGP_MATCH_FEATURES;
            row[COMPARED + feature] = row[feature] - (row[feature] == best ? second : best);
        }
    }
}

/* Several entities may have the same text. The label then decides, and without one the first is taken. */
static uint32_t find_copy(Search *search)
{
    KgpSparseRow owners = kgp_text_owners(&search->knowledge->texts, search->description.text);
    KgpSparseRow label = search->description.label;
    if (owners.count == 1 || (owners.count && label.count == 0))
        return owners.ids[0];
    /* From the label's side, since a stock phrase may be the whole text of a great many entities. */
    uint32_t first = KGP_NONE;
    for (size_t i = 0; i < search->mentions.count; i++) {
        uint32_t entity = search->mentions.items[i].entity;
        if (entity < first && kgp_contains(owners.ids, owners.count, entity) && lead_of(search, entity)->has_label)
            first = entity;
    }
    return first;
}

KgpMatches kgp_find_matches(KgpPool *pool, const KgpKnowledge *knowledge, KgpDescription description)
{
    const KgpTextIndex *texts = &knowledge->texts;
    Search search = {pool,
                     knowledge,
                     description,
                     kgp_find_neighbours(pool, texts, description, NEIGHBOURS),
                     .named.pool = pool,
                     .entities.pool = pool,
                     .capitalised.pool = pool};
    kgp_find_mentions(pool, &knowledge->mentions, description, &search.mentions);
    if (!kgp_has_substance(knowledge, description, &search.neighbours, &search.mentions))
        return (KgpMatches){0};
    KgpSparseRow opening = {description.text.ids, .count = KGP_MIN(description.text.count, OPENING)};
    search.terms = kgp_term_set(pool, texts, description.text);
    search.opening_terms = kgp_term_set(pool, texts, opening);
    search.label_terms = kgp_term_set(pool, texts, description.label);
    for (size_t i = 0; i < description.text.count; i++) {
        uint32_t term = kgp_token_term(&knowledge->inputs->lexicon, description.text.ids[i]);
        if (kgp_token_shape(description.text.ids[i]) & KGP_CAPITAL)
            kgp_numbering_add(&search.capitalised, term);
        search.unknown_share +=
            kgp_term_rarity(texts, term) >= kgp_term_rarity(texts, KGP_NONE) ? 1 / (float)description.text.count : 0;
    }
    for (size_t i = 0; i < opening.count; i++)
        if ((kgp_token_shape(opening.ids[i]) & KGP_CAPITAL) &&
            !kgp_token_is_stop(&knowledge->inputs->lexicon, opening.ids[i]))
            search.opening_rarity =
                fmaxf(search.opening_rarity,
                      kgp_term_rarity(texts, kgp_token_term(&knowledge->inputs->lexicon, opening.ids[i])));
    kgp_weigh_neighbours(pool, texts, &search.neighbours);
    kgp_numbering_reserve(&search.entities, USUAL_LEADS);
    KGP_RESERVE(pool, search.leads, USUAL_LEADS);
    choose_candidates(&search);
    uint32_t copy = find_copy(&search);
    if (copy != KGP_NONE)
        add_candidate(&search, copy);

    const uint32_t count = (uint32_t)search.candidates.count;
    KgpMatches matches = {count,
                          search.candidates.items,
                          search.neighbours,
                          KGP_NEW(pool, float, (size_t)count *KGP_MATCH_FEATURES),
                          KGP_NEW(pool, float, count),
                          KGP_NONE};
    for (uint32_t i = 0; i < count; i++) {
        describe(&search, matches.entities[i], *lead_of(&search, matches.entities[i]),
                 matches.features + (size_t)i * KGP_MATCH_FEATURES);
        matches.copy = matches.entities[i] == copy ? i : matches.copy;
    }
    compare_with_rivals(&matches);
    for (uint32_t i = 0; i < count; i++) {
        const float *row = matches.features + (size_t)i * KGP_MATCH_FEATURES;
        bool has_label = lead_of(&search, matches.entities[i])->has_label;
        matches.logits[i] =
            -4 + 4 * row[SIMILARITY] + 8 * fmaxf(row[COMPARED + SIMILARITY], -0.2F) + 4 * (float)has_label;
    }
    return matches;
}
