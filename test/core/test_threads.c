/* What keeps the threads of training out of each other's way. */
#include "check.h"
#include "core/base/parallel.h"
#include "core/embed/strata.h"

TEST(strata_deal_each_triple_once_and_keep_threads_apart)
{
    enum { ENTITIES = 5003, TRIPLES = 6000, HUB = 77 };
    KgpTriples triples = {0};
    for (uint32_t i = 0; i < TRIPLES; i++) /* the relation numbers them */
        kgp_triples_add(pool, &triples,
                        (KgpTriple){i % 7 ? kgp_random_below(random, ENTITIES) : HUB, i,
                                    i % 2 ? kgp_random_below(random, ENTITIES) : HUB});
    const KgpMatrix vectors = kgp_matrix(pool, ENTITIES, 1);
    float *uses = KGP_NEW(pool, float, ENTITIES);
    uses[HUB] = 1;
    for (uint32_t pairs = 2; pairs <= 4; pairs++) {
        KgpStrata strata = kgp_strata(pool, &triples, kgp_row_views(pool, &vectors, (KgpHeat){uses, 1, 1}, 2), pairs);
        kgp_deal_strata(&strata, random);
        uint32_t *dealt = KGP_NEW(pool, uint32_t, TRIPLES), *user = KGP_NEW(pool, uint32_t, ENTITIES + KGP_RUN);
        const uint32_t matches = pairs * kgp_strata_rounds(&strata);
        for (uint32_t number = 0; number < matches; number++) {
            const KgpMatch match = kgp_match(&strata, number);
            size_t size = 0;
            for (uint32_t slice = 0; slice < pairs; slice++)
                for (KgpTriples own = kgp_match_triples(&strata, number, slice); own.count--; own.items++, size++) {
                    const uint32_t touched[] = {
                        own.items->head, own.items->tail,
                        kgp_draw_impostor(&match, own.items->tail, (uint32_t)kgp_random_bits(random))};
                    dealt[own.items->relation]++;
                    for (size_t i = 0; i < KGP_LENGTH(touched); i++) {
                        /* Its last user is this match, or one of an earlier round. */
                        CHECK(touched[i] == HUB || user[touched[i]] == number + 1 ||
                              user[touched[i]] <= number / pairs * pairs);
                        user[touched[i]] = number + 1;
                    }
                }
            CHECK(size < 3 * TRIPLES / 2 / matches);
        }
        for (size_t i = 0; i < TRIPLES; i++)
            CHECK(dealt[i] == 1);
    }
}

TEST(changes_to_a_hot_row_add_up_until_they_would_overshoot)
{
    const KgpMatrix shared = kgp_matrix(pool, 3, 5);
    const KgpRowView *views = kgp_row_views(pool, &shared, (KgpHeat){(float[]){0.001F, 0.01F, 1}, 0.01F, 100}, 4);
    for (int worker = 0; worker < 4; worker++) {
        kgp_view_begin(&views[worker]);
        for (uint32_t row = 0; row < 3; row++)
            kgp_view_row(&views[worker], row)[4] += 1;
    }
    CHECK(kgp_row(&shared, 0)[4] == 4 && kgp_row(&shared, 1)[4] == 0);
    for (int worker = 0; worker < 4; worker++)
        kgp_view_end(&views[worker], 1000);
    CHECK(kgp_row(&shared, 0)[4] == 4 && kgp_row(&shared, 1)[4] == 4 && kgp_row(&shared, 2)[4] == 1);
}
