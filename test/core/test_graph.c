#include "check.h"
#include "core/embed/links.h"
#include "core/embed/loss_matrix.h"
#include "core/embed/place.h"
#include "core/embed/ranking.h"
#include "core/embed/sieve.h"
#include "core/numeric/kernels.h"
#include "core/numeric/statistics.h"

enum { ENTITIES = 600, RELATIONS = 3 }; /* more than one tile of entities */

static KgpTriples random_triples(KgpPool *pool, KgpRandom *random, uint32_t entities, size_t count)
{
    KgpTriples triples = {0};
    for (size_t i = 0; i < count; i++)
        kgp_triples_add(pool, &triples,
                        (KgpTriple){kgp_random_below(random, entities), 2 * kgp_random_below(random, 2),
                                    kgp_random_below(random, entities)});
    kgp_triples_sort(pool, &triples, RELATIONS);
    return triples;
}

/* Few distinct values, so that many losses tie. */
static KgpSpace random_space(KgpPool *pool, KgpRandom *random, KgpMetric metric, uint32_t dimensions)
{
    KgpSpace space = {metric, kgp_matrix(pool, ENTITIES, dimensions),
                      kgp_matrix(pool, RELATIONS, dimensions * (kgp_is_distance(metric) ? 1 : 2))};
    kgp_matrix_randomize(&space.entities, random, 1);
    kgp_matrix_randomize(&space.relations, random, 1);
    for (uint32_t entity = ENTITIES / 2; entity < ENTITIES; entity++)
        memcpy(kgp_row(&space.entities, entity), kgp_row(&space.entities, entity % 50), dimensions * sizeof(float));
    kgp_space_finish(pool, &space);
    return space;
}

static float loss(const KgpSpace *space, const float *vector, uint32_t role, uint32_t other)
{
    float query[64];
    kgp_space_query(space, vector, role, query);
    return kgp_space_loss(space, query, other);
}

TEST(the_graph_holds_exactly_its_triples)
{
    KgpTriples triples = random_triples(pool, random, 12, 150);
    CHECK(kgp_triples_are_sorted(&triples, 12, RELATIONS) && triples.count < 150);
    KgpGraph graph = kgp_graph(pool, &triples, 13, RELATIONS);
    size_t found = 0, grouped = 0;
    for (uint32_t entity = 0; entity < 13; entity++) {
        for (uint32_t role = 0; role < graph.roles; role++)
            for (uint32_t other = 0; other < 13; other++)
                found += kgp_has_fact(&graph, entity, role, other);
        for (uint32_t i = 0; i < kgp_group_count(&graph, entity); i++)
            grouped += kgp_group(&graph, entity, i).others.count;
    }
    CHECK(found == 2 * triples.count && grouped == found && kgp_degree(&graph, 12) == 0);
    for (size_t i = 0; i < triples.count; i++) {
        KgpTriple triple = triples.items[i];
        CHECK(kgp_has_fact(&graph, triple.head, kgp_role(triple.relation, KGP_OUT), triple.tail));
        CHECK(kgp_has_fact(&graph, triple.tail, kgp_role(triple.relation, KGP_IN), triple.head));
    }
}

TEST(ranking_finds_the_lowest_weighted_losses)
{
    KgpTriples triples = random_triples(pool, random, ENTITIES, 2000);
    KgpGraph graph = kgp_graph(pool, &triples, ENTITIES, RELATIONS);
    for (uint32_t round = 0; round < 90; round++) {
        KgpSpace space = random_space(pool, random, round % 5, (uint32_t[]){7, 9, 33}[round / 5 % 3]);
        if (round >= 15)
            (round < 45 ? kgp_tabulate_products : kgp_coarsen)(pool, &space);
        KgpRanking ranking = {&space,
                              &graph,
                              {round % 7 % 3, 2, 0.75F},
                              {round >= 60 ? 2 : KGP_NONE, round % 4 == 1 ? KGP_IN : KGP_NONE},
                              2};
        const float *vector = kgp_row(&space.entities, round);
        const size_t k = round % 2 ? 6 : 25; /* a long list does not use the sieve */
        KgpTopK top = kgp_rank_triples(pool, &ranking, vector, k), expected = kgp_topk(pool, k);
        for (uint32_t role = 0; role < graph.roles; role++)
            for (uint32_t other = 0; other < ENTITIES && kgp_role_passes(ranking.filter, role); other++) {
                uint32_t fact =
                    ranking.weighting.kind == KGP_UNWEIGHTED ? KGP_NONE : kgp_find_fact(&graph, role, other);
                float weight = fact == KGP_NONE ? 1 : kgp_fact_weight(&graph, ranking.weighting, fact);
                float raw = loss(&space, vector, role, other);
                kgp_topk_offer(&expected, kgp_pair(role, other), raw > 0 ? -raw / weight : -raw * weight);
            }
        CHECK(kgp_topk_sort(&expected) == top.best.count);
        for (size_t i = 0; i < top.best.count; i++)
            CHECK(top.best.items[i].score == expected.best.items[i].score);
    }
}

TEST(the_sieve_never_errs_and_leaves_little_open)
{
    for (uint32_t round = 0; round < 20; round++) {
        KgpSpace space = random_space(pool, random, round % 5, (uint32_t[]){1, 7, 64, 50}[round / 5]);
        /* Rows of very different sizes, a row of zeros, and one whose largest value leaves the rest no digits. */
        for (uint32_t entity = 0; entity < 30 && round >= 15; entity++)
            kgp_kernels->scale(kgp_row(&space.entities, entity), entity ? powf(10, 3 - (float)entity) : 0, 50);
        kgp_row(&space.entities, 40)[0] *= round >= 15 ? 1000 : 1;
        kgp_space_finish(pool, &space);
        kgp_coarsen(pool, &space);
        const KgpSieve sieve = kgp_sieve(pool, &space, kgp_rows(&space.entities, 0, 101));
        KgpInterval bars[100];
        KgpSifted sifted[100] = {{{0}}};
        size_t open = 0;
        for (uint32_t first = 0; first < ENTITIES; first += KGP_TILE) {
            for (uint32_t i = 0; i < 100; i++)
                bars[i] = kgp_space_rounding(&space, kgp_row(&space.entities, i + 1),
                                             kgp_space_loss(&space, kgp_row(&space.entities, i + 1), 3 * i + 1));
            kgp_sift(&sieve, 1, 100, bars, first, sifted);
            for (uint32_t cell = 0; cell < 100 * KGP_TILE; cell++) {
                const uint32_t i = cell / KGP_TILE, at = cell % KGP_TILE;
                const float *query = kgp_row(&space.entities, i + 1), bar = kgp_space_loss(&space, query, 3 * i + 1);
                const float exact = first + at < ENTITIES ? kgp_space_loss(&space, query, first + at) : INFINITY;
                const bool below = sifted[i].below[at / 64] >> at % 64 & 1,
                           close = sifted[i].close[at / 64] >> at % 64 & 1;
                CHECK(below ? exact < bar && !close : close ? exact < INFINITY : exact > bar);
                open += close;
            }
        }
        CHECK(round / 5 != 2 || open < 100 * ENTITIES / 5);
    }
}

TEST(a_complex_query_is_the_product)
{
    KgpSpace space = random_space(pool, random, KGP_COMPLEX, 38);
    const float *a = kgp_row(&space.entities, 1), *b = kgp_row(&space.relations, 1) + 38;
    float query[38];
    kgp_space_query(&space, a, kgp_role(1, KGP_IN), query);
    for (int i = 0; i < 38; i += 2) {
        CHECK_NEAR(query[i], a[i] * b[i] - a[i + 1] * b[i + 1], 1e-6);
        CHECK_NEAR(query[i + 1], a[i] * b[i + 1] + a[i + 1] * b[i], 1e-6);
    }
}

TEST(no_nudge_lowers_the_oracles_loss)
{
    for (int metric = KGP_L2; metric <= KGP_L1; metric++) {
        KgpSpace space = random_space(pool, random, (KgpMetric)metric, 9);
        uint64_t facts[7];
        for (uint32_t i = 0; i < KGP_LENGTH(facts); i++)
            facts[i] = kgp_pair(kgp_random_below(random, 2 * RELATIONS), i);
        float best[9], nudged[9], least = INFINITY;
        kgp_place_entity(pool, &space, facts, KGP_LENGTH(facts), best);
        for (int round = 0; round < 50; round++) {
            float sum = 0;
            for (int i = 0; i < 9; i++)
                nudged[i] = best[i] + (round ? 0.1F * (kgp_random_unit(random) - 0.5F) : 0);
            for (size_t i = 0; i < KGP_LENGTH(facts); i++)
                sum += loss(&space, nudged, kgp_first(facts[i]), kgp_second(facts[i]));
            CHECK(round == 0 || sum > least - 1e-4F);
            least = round ? least : sum;
        }
    }
}

TEST(link_ranks_match_plain_counting)
{
    KgpTriples test = random_triples(pool, random, ENTITIES, 150);
    KgpGraph known = kgp_graph(pool, &test, ENTITIES, RELATIONS);
    for (int metric = KGP_L2; metric <= KGP_COMPLEX; metric++) {
        KgpSpace space = random_space(pool, random, (KgpMetric)metric, 9);
        double ranks = 0;
        for (size_t i = 0; i < 2 * test.count; i++) {
            KgpTriple triple = test.items[i / 2];
            uint32_t role = kgp_role(triple.relation, i % 2), entity = i % 2 ? triple.tail : triple.head;
            const float *vector = kgp_row(&space.entities, entity);
            float answer = loss(&space, vector, role, i % 2 ? triple.head : triple.tail);
            ranks++;
            for (uint32_t other = 0; other < ENTITIES; other++) {
                float rival = kgp_has_fact(&known, entity, role, other) ? INFINITY : loss(&space, vector, role, other);
                ranks += rival < answer ? 1 : rival == answer ? 0.5 : 0;
            }
        }
        CHECK_NEAR(kgp_evaluate_links(pool, &space, &test, &known, 2, (KgpStage){0, 1}).rank,
                   ranks / (2.0 * (double)test.count), 1e-9);
    }
}

TEST(statistics_match_plain_sums_and_a_full_sort)
{
    for (size_t count = 1; count < 6000; count = count * 3 + 1) {
        float *values = KGP_NEW(pool, float, count);
        uint64_t *sorted = KGP_NEW(pool, uint64_t, count);
        for (size_t i = 0; i < count; i++) {
            values[i] = i % 5 == 4 ? 0.5F : powf(2 * kgp_random_unit(random) - 1, 5) * 100;
            sorted[i] = kgp_float_key(values[i]);
        }
        kgp_sort_keys(pool, sorted, count);
        KgpStatistics found = kgp_statistics(pool, values, count);
        double powers[3] = {0}, weights = 0, weighted = 0;
        for (size_t i = 0; i < count; i++) {
            for (int power = 0; power < 3; power++)
                powers[power] += pow(values[i] - found.mean, power + 1) / (double)count;
            weights += exp((double)found.min - values[i]);
            weighted += exp((double)found.min - values[i]) * (values[i] - found.min);
        }
        CHECK_NEAR(powers[0], 0, 1e-3);
        CHECK_NEAR(found.variance, powers[1], 1e-4 * powers[1]);
        CHECK(count == 1 || fabs(found.skew - powers[2] / pow(powers[1], 1.5)) < 1e-3);
        CHECK_NEAR(found.entropy, log(weights) + weighted / weights, 1e-3);
        for (int q = 0; q < KGP_QUANTILES; q++) {
            double position = (double[]){0.1, 0.25, 0.5, 0.75, 0.9}[q] * (double)(count - 1),
                   share = position - floor(position);
            CHECK_NEAR(found.quantiles[q],
                       (1 - share) * kgp_key_float(sorted[(size_t)position]) +
                           share * kgp_key_float(sorted[(size_t)ceil(position)]),
                       1e-4);
        }
    }
}
