#include "check.h"
#include "core/base/sort.h"
#include "core/numeric/blas.h"
#include "core/numeric/kernels.h"
#include "core/numeric/row_kernels.h"
#include "core/numeric/sparse.h"
#include "core/numeric/topk.h"

static KgpMatrix random_matrix(KgpPool *pool, KgpRandom *random, uint32_t rows, uint32_t columns)
{
    KgpMatrix matrix = kgp_matrix(pool, rows, columns);
    kgp_matrix_randomize(&matrix, random, 1);
    return matrix;
}

TEST(kernels_match_plain_loops_at_every_length)
{
    for (size_t count = 1; count <= 70; count++) {
        /* One float in, so unaligned, and with more floats after the end. */
        float *a = random_matrix(pool, random, 1, 100).values + 1, *b = random_matrix(pool, random, 1, 100).values + 1;
        double dot = 0, squared = 0, l1 = 0, sum = 0;
        for (size_t i = 0; i < count; i++) {
            dot += (double)a[i] * b[i];
            squared += pow(a[i] - b[i], 2);
            l1 += fabsf(a[i] - b[i]);
            sum += 0.5 * (a[i] + 2.0 * b[i]);
        }
        CHECK_NEAR(kgp_kernels->dot(a, b, count), dot, 1e-4);
        CHECK_NEAR(kgp_kernels->squared_distance(a, b, count), squared, 1e-4);
        CHECK_NEAR(kgp_kernels->l1_distance(a, b, count), l1, 1e-4);
        float dots[3];
        kgp_kernels->three_dots(a, b, count, dots);
        CHECK_NEAR(dots[0], dot, 1e-4);
        CHECK_NEAR(dots[1] + dots[2] - 2 * dots[0], squared, 1e-4);
        CHECK_NEAR(dots[1], kgp_kernels->precise_square(a, count), 1e-4);
        float beyond = a[count];
        kgp_kernels->add_scaled(a, 2, b, count);
        kgp_kernels->scale(a, 0.5F, count);
        CHECK_NEAR(kgp_kernels->sum(a, count), sum, 1e-4);
        CHECK(a[count] == beyond);
    }
}

TEST(row_kernels_match_a_loop_over_the_rows)
{
    const KgpSparseRow rows = {(uint32_t[]){4, 0, 4, 9}, (float[]){0.5F, -2, 1, 3}, 4};
    for (uint32_t columns = 3; columns < 300; columns += 71) {
        const KgpMatrix matrix = random_matrix(pool, random, 10, columns),
                        vectors = random_matrix(pool, random, 1, columns);
        float *expected = kgp_duplicate(pool, vectors.values, columns, sizeof(float));
        for (size_t i = 0; i < rows.count; i++)
            kgp_kernels->add_scaled(expected, rows.values[i], kgp_row(&matrix, rows.ids[i]), columns);
        kgp_row_kernels->gather(vectors.values, &matrix, rows);
        CHECK(kgp_kernels->l1_distance(expected, vectors.values, columns) < 1e-3);
        memcpy(expected, kgp_row(&matrix, 4), columns * sizeof(float));
        kgp_kernels->add_scaled(expected, 1.5F, vectors.values, columns);
        kgp_row_kernels->scatter(vectors.values, &matrix, rows);
        CHECK(kgp_kernels->l1_distance(expected, kgp_row(&matrix, 4), columns) < 1e-3);
    }
}

TEST(solving_undoes_multiplying)
{
    KgpMatrix factor = random_matrix(pool, random, 9, 33), gram = kgp_matrix(pool, 9, 9);
    KgpMatrix x = random_matrix(pool, random, 2, 9), b = kgp_matrix(pool, 2, 9);
    kgp_multiply(KGP_A_BT, 1, factor, factor, 0, gram);
    CHECK_NEAR(kgp_row(&gram, 2)[5], kgp_kernels->dot(kgp_row(&factor, 2), kgp_row(&factor, 5), 33), 1e-4);
    kgp_multiply(KGP_A_B, 1, x, gram, 0, b);
    kgp_row(&gram, 0)[8] = NAN; /* the upper triangle is not read */
    CHECK(kgp_solve_symmetric(gram, b));
    for (int i = 0; i < 9; i++)
        CHECK_NEAR(kgp_row(&b, 1)[i], kgp_row(&x, 1)[i], 1e-3);
    CHECK(!kgp_solve_symmetric(kgp_matrix(pool, 9, 9), b));
}

TEST(top_k_is_the_start_of_the_full_order)
{
    KgpTopK all = kgp_topk(pool, SIZE_MAX), some = kgp_topk(pool, 17), none = kgp_topk(pool, 0);
    uint32_t *ids = kgp_identity(pool, 500);
    kgp_shuffle(random, ids, 500);
    for (int i = 0; i < 500; i++) {
        float score = i == 7 ? NAN : (float)kgp_random_below(random, 40);
        kgp_topk_offer(&all, ids[i], score);
        kgp_topk_offer(&some, ids[i], score);
        kgp_topk_offer(&none, ids[i], score);
    }
    CHECK(kgp_topk_sort(&all) == 499 && kgp_topk_sort(&some) == 17 && kgp_topk_sort(&none) == 0);
    for (size_t i = 1; i < 499; i++) {
        KgpScored before = all.best.items[i - 1], after = all.best.items[i];
        CHECK(before.score > after.score || (before.score == after.score && before.id < after.id));
        CHECK(i > 17 || some.best.items[i - 1].id == before.id);
    }
}

TEST(sparse_matrices_count_pairs_and_transpose)
{
    float counts[20][30] = {{0}};
    uint64_t pairs[400];
    for (size_t i = 0; i < KGP_LENGTH(pairs); i++) {
        pairs[i] = kgp_pair(kgp_random_below(random, 19), kgp_random_below(random, 29));
        counts[kgp_first(pairs[i])][kgp_second(pairs[i])]++;
    }
    KgpSparse matrix = kgp_sparse_from_pairs(pool, pairs, KGP_LENGTH(pairs), 20, true);
    KgpSparse flipped = kgp_sparse_transpose(pool, &matrix, 30);
    for (uint32_t column = 0; column < 30; column++) {
        float dense[20] = {0};
        kgp_sparse_add_to(dense, 1, kgp_sparse_row(&flipped, column));
        for (uint32_t row = 0; row < 20; row++)
            CHECK(dense[row] == counts[row][column]);
    }
}
