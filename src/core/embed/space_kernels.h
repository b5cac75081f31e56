/* The inner loops of scoring, for each instruction set. Matrix rows are padded (see matrix.h). */
#ifndef KGP_SPACE_KERNELS_H
#define KGP_SPACE_KERNELS_H

#include "core/embed/space.h"
#include "core/numeric/dispatch.h"

/* A cell is constant + own × its first term + product × its second, and then perhaps the square root of that. */
typedef struct KgpRowTerms {
    float constant, own, product;
    bool takes_root;
} KgpRowTerms;

typedef struct KgpSpaceKernels {
    void (*l1_distances)(KgpMatrix queries, KgpMatrix ends, KgpMatrix distances);
    /* Turns -2 query·end into the distance. */
    void (*finish_l2_distances)(KgpMatrix queries, const float *squared_norms, uint32_t ends, KgpMatrix distances);
    /* On count / 2 complex numbers: to += a × b, and to += a × the conjugate of b. */
    void (*add_product)(float *to, const float *a, const float *b, size_t count);
    void (*add_conjugate_product)(float *to, const float *a, const float *b, size_t count);
    /* A row's cells, and the least of them. The arrays are padded. */
    void (*add_terms)(KgpRowTerms terms, const float *own, const float *products, uint32_t count, float *cells);
    float (*least_sum)(KgpRowTerms terms, const float *own, const float *products, uint32_t count);
} KgpSpaceKernels;

KGP_DECLARE_VARIANTS(KgpSpaceKernels, kgp_space_kernels);
#define kgp_space_kernels KGP_DISPATCH(kgp_space_kernels)

#endif
