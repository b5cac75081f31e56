# Builds the extension and the fuzzers as one library, with ASan, UBSan and coverage. scripts/fuzz.sh runs it.
BUILD = build/fuzz/
CC = clang
.DEFAULT_GOAL = $(BUILD)kgpredict.so
include src/sources.mk

OBJECTS = $(addprefix $(BUILD),$(CORE_OBJECTS) $(patsubst %.c,%.o,$(wildcard src/pg/*/*.c test/fuzz/*.c)))
SANITIZE = -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link -fno-sanitize-recover=all -shared-libasan
CPPFLAGS := $(CORE_CPPFLAGS) -DKGP_VERSION='"fuzz"' -D__SANITIZE_ADDRESS__ \
	-isystem $(shell $(PG_CONFIG) --includedir-server)
CFLAGS = $(CORE_CFLAGS) -w -O1 -g -fPIC -fno-strict-aliasing -MMD -MP $(SANITIZE)

# Tracing every comparison makes arithmetic ten times slower, and says nothing about the input.
$(BUILD)src/core/numeric/% $(BUILD)src/core/embed/% $(BUILD)src/core/learn/%: CFLAGS += -fno-sanitize-coverage=trace-cmp

# An empty library that starts ASan before all others. Started by the first malloc, inside gettext, it deadlocks.
$(BUILD)first.so:
	@mkdir -p $(@D)
	$(CC) -shared -fsanitize=address -shared-libasan -Wl,-z,initfirst -o $@ -x c /dev/null

# Without -Bsymbolic, coverage would go to the empty hooks in ASan instead of to libFuzzer.
$(BUILD)kgpredict.so: $(OBJECTS) | $(BUILD)first.so
	$(CC) -shared $(SANITIZE) -Wl,-Bsymbolic,--wrap=palloc -o $@ $^ $(CORE_LIBS) \
		$(shell $(CC) -print-file-name=libclang_rt.fuzzer_no_main-$(shell uname -m).a) -lstdc++

$(BUILD)%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(CPPFLAGS) -c -o $@ $<

-include $(OBJECTS:.o=.d)
