/* Picks, at run time, among the builds of a *.simd.c file (see simd.h). */
#ifndef KGP_DISPATCH_H
#define KGP_DISPATCH_H

#include "core/base/host.h"

typedef enum KgpInstructions { KGP_PORTABLE_SET, KGP_AVX2_SET, KGP_AVX512_SET } KgpInstructions;

/* The best that the processor has, from when the program loads. Tests lower it. */
extern KgpInstructions kgp_instructions;

const char *kgp_instructions_name(void);
bool kgp_multiplies_bytes(void); /* whether the set in use also has VNNI, which only early AVX-512 processors lack */

#ifdef __x86_64__
#define KGP_DECLARE_VARIANTS(type, name) extern const type name##_portable, name##_avx2, name##_avx512
#define KGP_DISPATCH(name)                               \
    (kgp_instructions == KGP_AVX512_SET ? &name##_avx512 \
     : kgp_instructions == KGP_AVX2_SET ? &name##_avx2   \
                                        : &name##_portable)
#else
#define KGP_DECLARE_VARIANTS(type, name) extern const type name##_portable
#define KGP_DISPATCH(name) (&name##_portable)
#endif

#endif
