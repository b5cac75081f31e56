#include "core/numeric/dispatch.h"

KgpInstructions kgp_instructions = KGP_PORTABLE_SET;

#ifdef __x86_64__
__attribute__((constructor)) static void detect_instructions(void)
{
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return;
    bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    kgp_instructions = wide ? KGP_AVX512_SET : KGP_AVX2_SET;
}
#endif

const char *kgp_instructions_name(void)
{
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return names[kgp_instructions];
}

bool kgp_multiplies_bytes(void)
{
#ifdef __x86_64__
    return kgp_instructions == KGP_AVX512_SET && __builtin_cpu_supports("avx512vnni");
#else
    return false;
#endif
}
