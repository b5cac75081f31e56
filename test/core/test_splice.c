#include "check.h"
#include "core/graph/graph.h"
#include "core/graph/row_log.h"

#define SAME(a, b) \
    ((a).count == (b).count && (!(a).count || memcmp((a).items, (b).items, (a).count * sizeof *(a).items) == 0))

static bool same_rows(const KgpSparse *a, const KgpSparse *b)
{
    return SAME(a->ends, b->ends) && SAME(a->ids, b->ids) && SAME(a->values, b->values);
}

TEST(a_splice_gives_what_copying_would)
{
    KgpIds list = {0};
    for (uint32_t round = 0, next = 0; round < 300; round++) {
        KgpIds expected = {0}, added = {0};
        KgpCuts cuts = {0};
        for (size_t at = 0; at <= list.count; at++) {
            if (kgp_random_below(random, 4) == 0) {
                size_t removed = kgp_random_below(random, 4);
                KgpCut cut = {at, KGP_MIN(removed, list.count - at), kgp_random_below(random, 4)};
                KGP_PUSH(pool, cuts, cut);
                for (size_t i = 0; i < cut.added; i++, next++) {
                    KGP_PUSH(pool, added, next);
                    KGP_PUSH(pool, expected, next);
                }
                at += cut.removed;
            }
            if (at < list.count)
                KGP_PUSH(pool, expected, list.items[at]);
        }
        KGP_SPLICE(pool, list, &cuts, added.items);
        CHECK(SAME(list, expected));
    }
}

TEST(entries_come_and_go_in_order)
{
    enum { ROWS = 9, COLUMNS = 11 };
    float dense[ROWS][COLUMNS] = {{0}};
    KgpSparse matrix = kgp_sparse(pool);
    kgp_add_empty_rows(&matrix, ROWS);
    for (int round = 1; round < 60; round++) {
        KgpKeys entries = {0};
        KgpFloats values = {0};
        KgpSparse expected = kgp_sparse(pool);
        for (uint32_t row = 0; row < ROWS; row++, kgp_sparse_end_row(&expected))
            for (uint32_t column = 0; column < COLUMNS; column++) {
                float *cell = &dense[row][column];
                while (kgp_random_below(random, 5) == 0) {
                    KGP_PUSH(pool, entries, kgp_pair(row, column));
                    KGP_PUSH(pool, values, (float)round);
                    *cell = round % 3 == 0 ? 0 : *cell > 0 ? *cell : (float)round;
                }
                if (*cell > 0)
                    kgp_sparse_add(&expected, column, *cell);
            }
        if (round % 3)
            kgp_insert_entries(&matrix, &entries, values.items);
        else
            kgp_remove_entries(&matrix, &entries);
        CHECK(same_rows(&matrix, &expected));
    }
}

static void apply(KgpPool *pool, KgpSparse *rows, KgpIds *owners, const KgpRowLog *log)
{
    KgpPatch patch = kgp_row_patch(pool, log, owners);
    kgp_splice_rows(rows, &patch.cuts, &patch.rows);
    KGP_SPLICE(pool, *owners, &patch.cuts, patch.owners.items);
}

TEST(a_long_log_does_what_its_rows_do_one_by_one)
{
    KgpSparse stepwise = kgp_sparse(pool), at_once = kgp_sparse(pool);
    KgpIds stepwise_owners = {0}, owners = {0};
    KgpRowLog joined = {0};
    for (uint32_t step = 1; step <= 200; step++) {
        const uint32_t ids[] = {step, step + 1, step + 2}, owner = kgp_random_below(random, 12) - 1;
        const KgpSparseRow row = {ids, .count = kgp_random_below(random, 4)};
        const bool replaces = kgp_random_below(random, 3) == 0;
        KgpRowLog single = {0};
        kgp_log_row(pool, &single, owner, replaces, row, false);
        kgp_log_row(pool, &joined, owner, replaces, row, false);
        apply(pool, &stepwise, &stepwise_owners, &single);
        if (step % 25)
            continue;
        apply(pool, &at_once, &owners, &joined);
        CHECK(same_rows(&stepwise, &at_once) && SAME(stepwise_owners, owners));
        joined = (KgpRowLog){0};
    }
}

TEST(a_flipped_graph_is_the_graph_of_the_flipped_triples)
{
    enum { ENTITIES = 12, RELATIONS = 4 };
    bool present[RELATIONS][ENTITIES][ENTITIES] = {{{false}}};
    KgpTriples triples = {0};
    KgpGraph graph = kgp_graph(pool, &triples, 1, 1);
    for (uint32_t round = 0; round < 80; round++) {
        const uint32_t entities = KGP_MIN(1 + round / 4, ENTITIES), relations = KGP_MIN(1 + round / 9, RELATIONS);
        KgpTriples flips = {0}, expected = {0};
        for (uint32_t i = kgp_random_below(random, 12); i > 0; i--) {
            KgpTriple flip = {kgp_random_below(random, entities), kgp_random_below(random, relations),
                              kgp_random_below(random, entities)};
            present[flip.relation][flip.head][flip.tail] ^= true;
            kgp_triples_add(pool, &flips, flip);
        }
        kgp_flips_sort(pool, &flips, relations);
        kgp_triples_flip(pool, &triples, &flips);
        kgp_graph_flip(&graph, &flips, entities, relations);

        for (uint32_t i = 0; i < RELATIONS * ENTITIES * ENTITIES; i++) {
            KgpTriple triple = {i / ENTITIES % ENTITIES, i / ENTITIES / ENTITIES, i % ENTITIES};
            if (present[triple.relation][triple.head][triple.tail])
                kgp_triples_add(pool, &expected, triple);
        }
        KgpGraph built = kgp_graph(pool, &expected, entities, relations);
        CHECK(SAME(triples, expected) && graph.facts == built.facts && same_rows(&graph.about, &built.about) &&
              same_rows(&graph.holders, &built.holders) && same_rows(&graph.by_role, &built.by_role));
        for (uint32_t fact = 0; fact < built.facts; fact++)
            CHECK(graph.fact_other[fact] == built.fact_other[fact]);
        CHECK(memcmp(graph.degrees, built.degrees, entities * sizeof(uint32_t)) == 0 &&
              memcmp(graph.relation_triples, built.relation_triples, relations * sizeof(uint32_t)) == 0);
    }
}
