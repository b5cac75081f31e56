/* Each target takes one input. It returns, or aborts if it has found a fault. */
#ifndef KGP_FUZZ_TARGETS_H
#define KGP_FUZZ_TARGETS_H

#include "core/base/strings.h"

#define EXPECT(condition) ((condition) ? (void)0 : fuzz_abort(#condition))

_Noreturn void fuzz_abort(const char *expectation);

void fuzz_vector_text(KgpText input);
void fuzz_vector_binary(KgpText input);
void fuzz_tokenizer(KgpText input);
void fuzz_csv(KgpText input);

#endif
