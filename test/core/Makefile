# Builds the core's tests with ASan and UBSan. Run it from the top: make -f test/core/Makefile
BUILD = build/core/
.DEFAULT_GOAL = $(BUILD)tests
include src/sources.mk

OBJECTS = $(addprefix $(BUILD),$(CORE_OBJECTS) $(patsubst %.c,%.o,$(wildcard test/core/*.c)))
CPPFLAGS = $(CORE_CPPFLAGS)
CFLAGS = $(CORE_CFLAGS) -Wno-unused-parameter -Werror -O1 -g -MMD -MP \
	-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

$(BUILD)tests: $(OBJECTS)
	$(CC) $(CFLAGS) -o $@ $^ $(CORE_LIBS)

$(BUILD)%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(CPPFLAGS) -c -o $@ $<

-include $(OBJECTS:.o=.d)
