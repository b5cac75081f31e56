/* OpenBLAS, single-threaded: callers split the work into tiles over our own threads, and poll between them. */
#ifndef KGP_BLAS_H
#define KGP_BLAS_H

#include "core/numeric/matrix.h"

/* Call it on the host's thread before anything below. Later calls cost nothing. */
void kgp_blas_load(void);
const char *kgp_blas_description(void); /* version and kernel */

typedef enum KgpProduct { KGP_A_B, KGP_A_BT, KGP_AT_B } KgpProduct; /* T marks the transposed factor */

/* c = factor * product + keep * c. The shapes of a and b decide how much of c is written. */
void kgp_multiply(KgpProduct product, float factor, KgpMatrix a, KgpMatrix b, float keep, KgpMatrix c);
uint64_t kgp_multiplied(void); /* the floating-point operations of all products so far, for the benchmarks */

/*
 * Solves a x = b for a symmetric positive definite a, of which it reads and overwrites the lower triangle. Each row of
 * b is one right-hand side, and becomes its solution. Returns false if a is not positive definite.
 */
bool kgp_solve_symmetric(KgpMatrix a, KgpMatrix b);

#endif
