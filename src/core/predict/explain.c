#include "core/predict/explain.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/numeric/topk.h"

#define FEW_NEIGHBOURS 12
#define SHOWN_BYTES 60
#define QUOTED_WORDS 2
#define NEAR_RANK 10
#define SECOND_REASON 0.3F /* how strong it must be, beside the first */

typedef struct Writer {
    KgpExplainer *explainer;
    const KgpClues *clues;
    const KgpFactClues *fact;
    uint32_t role, other;
    KgpPool *pool;
    KgpBytes *text;
} Writer;

__attribute__((format(printf, 2, 3))) static void say(Writer *writer, const char *format, ...)
{
    char phrase[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase, sizeof phrase, format, arguments);
    va_end(arguments);
    kgp_append(writer->pool, writer->text, phrase, strlen(phrase));
}

/* On one line, and shortened between characters. */
static void quote(Writer *writer, KgpText text)
{
    size_t length = KGP_MIN(text.length, SHOWN_BYTES);
    while (length > 0 && length < text.length && (text.bytes[length] & 0xC0) == 0x80)
        length--;
    for (size_t i = 0; i < length; i++) {
        bool is_space = (unsigned char)text.bytes[i] <= ' ';
        if (!is_space || i == 0 || (unsigned char)text.bytes[i - 1] > ' ')
            kgp_append(writer->pool, writer->text, is_space ? " " : text.bytes + i, 1);
    }
    say(writer, "%s", length < text.length ? "..." : "");
}

static void name(Writer *writer, uint32_t entity)
{
    KgpText label = kgp_strings_at(writer->explainer->labels, entity);
    quote(writer, label.length ? label : kgp_dictionary_key(&writer->clues->knowledge->inputs->entities, entity));
}

static void quote_tokens(Writer *writer, uint32_t first, uint32_t count)
{
    KgpExplainer *explainer = writer->explainer;
    if (explainer->spans.count == 0)
        kgp_word_spans(writer->clues->pool, explainer->body, &explainer->spans);
    size_t start = kgp_first(explainer->spans.items[first]),
           end = kgp_second(explainer->spans.items[first + count - 1]);
    say(writer, "\"");
    quote(writer, (KgpText){explainer->body.bytes + start, end - start});
    say(writer, "\"");
}

static void say_mention(Writer *writer)
{
    const KgpNaming *naming = kgp_read_naming(writer->clues, writer->fact);
    const KgpMention *mention = &writer->clues->mentions.items[naming->mention];
    if (mention->in_label) {
        say(writer, "named in the label");
        return;
    }
    if (writer->clues->subject != KGP_NONE && mention->start + mention->length > writer->clues->report_tokens) {
        say(writer, "named in this entity's own text");
        return;
    }
    say(writer, "named in the text");
    if (mention->fidelity < 2) {
        say(writer, " as ");
        quote_tokens(writer, mention->start, mention->length);
    }
    const KgpToken *first = writer->clues->description.text.ids + mention->start;
    uint32_t before = 0;
    while (before < KGP_MIN(QUOTED_WORDS, mention->start) && !(kgp_token_shape(*(first - before)) & KGP_AFTER_SENTENCE))
        before++;
    if (before > 0) {
        say(writer, " after ");
        quote_tokens(writer, mention->start - before, before);
    }
}

static void say_citation(Writer *writer)
{
    say(writer, "its own text names this entity");
}

/* Counts among the nearest few if two of them have it, and otherwise among all. */
static void say_voters(Writer *writer, KgpIds voters, const char *who)
{
    uint32_t among = 0, holders = 0, examples[2] = {0};
    for (; among < voters.count && (among != FEW_NEIGHBOURS || holders < 2); among++)
        if (kgp_has_fact(writer->clues->knowledge->graph, voters.items[among], writer->role, writer->other) &&
            holders++ < 2)
            examples[holders - 1] = voters.items[among];
    say(writer, "%u of the %u %s %s it%s", holders, among, who, holders == 1 ? "has" : "have",
        holders > 2 ? ", among them " : ": ");
    name(writer, examples[0]);
    if (holders > 1) {
        say(writer, " and ");
        name(writer, examples[1]);
    }
}

static void say_neighbours(Writer *writer)
{
    const KgpNeighbours *neighbours = &writer->clues->neighbours;
    KgpIds voters = {KGP_NEW(writer->clues->pool, uint32_t, neighbours->count), neighbours->count};
    for (uint32_t i = 0; i < neighbours->count; i++)
        voters.items[i] = neighbours->nearest[i].entity;
    say_voters(writer, voters, "most similar entities");
    kgp_free(voters.items);
}

static void say_link(Writer *writer, uint32_t role)
{
    say(writer, "linked by \"");
    quote(writer, kgp_dictionary_key(&writer->clues->knowledge->inputs->relations, kgp_role_relation(role)));
    say(writer, "\"");
}

static void say_path(Writer *writer)
{
    say_link(writer, writer->fact->path_roles[1]);
    say(writer, " to ");
    name(writer, writer->fact->path_middle);
    if (writer->clues->subject != KGP_NONE) {
        say(writer, ", to which this entity is ");
        say_link(writer, writer->fact->path_roles[0]);
        return;
    }
    bool named = kgp_read_other_clues(writer->clues, writer->fact->path_middle)->mentions > 0;
    say(writer, named ? ", which is named" : ", another candidate");
}

static void say_echo(Writer *writer)
{
    if (writer->clues->subject == KGP_NONE) {
        say(writer, "this relation often goes with another that may link the two");
        return;
    }
    say(writer, "the two are already ");
    say_link(writer, writer->fact->echo_role);
    if (writer->fact->echo_role == kgp_role_reversed(writer->role))
        say(writer, " the other way round");
}

static void say_siblings(Writer *writer)
{
    if (writer->clues->subject == KGP_NONE)
        say(writer, "some entities that share this one's likely links have it");
    else
        say_voters(writer, writer->clues->siblings, "entities with the most links in common");
}

static void say_vectors(Writer *writer)
{
    say(writer, "among the best fits for this relation by the model's vectors");
}

static void say_background(Writer *writer)
{
    const KgpGraph *graph = writer->clues->knowledge->graph;
    uint32_t count = kgp_count_holders(graph, writer->role, writer->other);
    if (kgp_similarity_to(writer->clues, writer->other) > 0.1F)
        say(writer, "its own text is similar; ");
    if (count)
        say(writer, "%u of the %u entities with this relation %s it", count, kgp_role_holders(graph, writer->role),
            count == 1 ? "has" : "have");
    else
        say(writer, "no known entity has it");
}

void kgp_explain(KgpExplainer *explainer, uint64_t key, KgpPool *pool, KgpBytes *evidence)
{
    const KgpClues *clues = explainer->clues;
    const KgpFactClues *fact = kgp_read_fact_clues(clues, key);
    const KgpNaming *naming = kgp_read_naming(clues, fact);
    Writer writer = {explainer, clues, fact, kgp_first(key), kgp_second(key), pool, evidence};
    /* Each strength is a rough probability. What a reader can check at a glance gets a head start. */
    const struct {
        float strength;
        void (*write)(Writer *);
    } reasons[] = {
        {naming->blend > 0 ? 2 * naming->blend + 0.05F : 0, say_mention},
        {naming->citation_blend > 0 ? 2 * naming->citation_blend + 0.05F : 0, say_citation},
        {fact->voters > 0 ? fmaxf(fact->votes[KGP_VOTE_RIDGE], fact->votes[KGP_VOTE_NARROW]) + 0.01F : 0,
         say_neighbours},
        {fact->path_best, say_path},
        {fact->echo / 2, say_echo},
        /* A new entity's siblings are only guessed, so they are a last resort. */
        {fact->votes[KGP_VOTE_SIBLINGS] / (clues->subject == KGP_NONE ? 1000.0F : 1), say_siblings},
        {fact->vector_rank > 0 && fact->vector_rank <= NEAR_RANK ? 0.1F / fact->vector_rank : 0, say_vectors},
    };
    KgpTopK best = kgp_topk(pool, 2);
    for (size_t i = 0; i < KGP_LENGTH(reasons); i++)
        if (reasons[i].strength > 0)
            kgp_topk_offer(&best, i, reasons[i].strength);
    if (kgp_topk_sort(&best) == 0)
        say_background(&writer);
    for (size_t i = 0; i < best.best.count && best.best.items[i].score >= SECOND_REASON * best.best.items[0].score;
         i++) {
        say(&writer, "%s", i ? "; " : "");
        reasons[best.best.items[i].id].write(&writer);
    }
    kgp_free(best.best.items);
}
