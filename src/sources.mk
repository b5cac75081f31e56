# How to build the core. The extension and the core's tests share it.

CORE_SIMD := $(wildcard src/core/*/*.simd.c)
CORE_PLAIN := $(filter-out $(CORE_SIMD),$(wildcard src/core/*/*.c))
X86 := $(filter x86_64%,$(shell $(CC) -dumpmachine))
INSTRUCTION_SETS := portable $(if $(X86),avx2 avx512)
CORE_OBJECTS := $(CORE_PLAIN:.c=.o) $(foreach set,$(INSTRUCTION_SETS),$(CORE_SIMD:.simd.c=.$(set).o))

# OpenBLAS is opened at run time (see core/numeric/blas.c), so the build only needs to know where it is.
OPENBLAS_FOLDER := $(shell pkg-config --variable=libdir openblas)
OPENBLAS_NAME := $(if $(filter Darwin,$(shell uname)),libopenblas.dylib,libopenblas.so.0)
OPENBLAS ?= $(firstword $(wildcard $(OPENBLAS_FOLDER:/=)/$(OPENBLAS_NAME)) $(OPENBLAS_NAME))

CORE_CPPFLAGS := -iquote src -D_GNU_SOURCE -DKGP_OPENBLAS='"$(OPENBLAS)"' $(shell pkg-config --cflags libutf8proc)
# A processor without the prefetch for writing passes over it.
CORE_CFLAGS = -std=gnu11 $(if $(X86),-mprfchw) -O3 -fno-math-errno -fno-semantic-interposition -pthread \
	-Wall -Wextra -Wno-missing-field-initializers $(WERROR)
CORE_LIBS := $(shell pkg-config --libs libutf8proc || echo -lutf8proc) -pthread -ldl -lm

FLAGS_portable =
FLAGS_avx2 = -DKGP_AVX2 -mavx2 -mfma
FLAGS_avx512 = -DKGP_AVX512 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma

define SIMD_RULE
$(BUILD)%.$(1).o: %.simd.c
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $$(CPPFLAGS) -ffp-contract=fast $$(FLAGS_$(1)) -c -o $$@ $$<
endef
$(foreach set,$(INSTRUCTION_SETS),$(eval $(call SIMD_RULE,$(set))))
