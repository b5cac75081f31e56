EXTENSION = kgpredict
RELEASE := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" kgpredict.control)
PG_CONFIG ?= pg_config

# These goals install what is missing first, so they must work before PGXS exists.
SCRIPTED = demo test test-long fuzz lint bench reproduce dist deb
ifneq ($(filter $(SCRIPTED),$(MAKECMDGOALS)),)

.PHONY: $(SCRIPTED)
$(SCRIPTED):
	@MAKEFLAGS= PG_CONFIG='$(PG_CONFIG)' DATA='$(DATA)' RELEASE='$(RELEASE)' scripts/$@.sh

else

include src/sources.mk

MODULE_big = kgpredict
# What was compiled against one server's headers would crash another, so each release of it has a folder.
SERVER := build/$(word 2,$(shell $(PG_CONFIG) --version))
OBJS = $(CORE_OBJECTS) $(patsubst %.c,$(SERVER)/%.o,$(wildcard src/pg/*/*.c))
# The update scripts. Without override, PGXS would take the DATA of "make bench DATA=..." for files to install.
override DATA = $(wildcard sql/kgpredict--*--*.sql)
DATA_built = sql/kgpredict--$(RELEASE).sql
# As system headers, the server's are spared our stricter warnings.
PG_CPPFLAGS = $(CORE_CPPFLAGS) -DKGP_VERSION='"$(RELEASE)"' -isystem $(includedir_server)
SHLIB_LINK = $(CORE_LIBS)
EXTRA_CLEAN = $(OBJS:.o=.d) build

REGRESS = setup $(filter-out setup,$(sort $(basename $(notdir $(wildcard test/regress/*.sql)))))
REGRESS_OPTS = --inputdir=build/regress --outputdir=build/regress --encoding=UTF8 --no-locale
REGRESS_PREP = regress-input

# The JIT has nothing to gain from inlining our functions, and would miss the choice of instruction set.
override with_llvm = no
PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error PostgreSQL's development files are missing. "make demo" installs them on Debian and Ubuntu)
endif
include $(PGXS)

# After the server's own flags, so that these win. GCC 13 and older lack the warning that 18 may ask for.
override CFLAGS := $(filter-out -Wmissing-variable-declarations,$(CFLAGS)) $(CORE_CFLAGS) \
	-Wno-declaration-after-statement -Wno-unused-parameter -MMD -MP
-include $(OBJS:.o=.d)

$(SERVER)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(CPPFLAGS) -c -o $@ $<

# This file changes with the server, and has the library linked again.
$(shlib): build/server
.PHONY: always
build/server: always
	@mkdir -p build
	@echo $(SERVER) | cmp -s - $@ || echo $(SERVER) > $@

SQL_FIRST = sql/extension.sql sql/vector.sql sql/workspace.sql
$(DATA_built): $(SQL_FIRST) $(filter-out $(SQL_FIRST) sql/kgpredict--%,$(sort $(wildcard sql/*.sql)))
	cat $^ > $@

# pg_regress wants its input in a folder called sql, and ours holds the extension.
.PHONY: regress-input
regress-input:
	mkdir -p build/regress
	ln -sfn ../../test/regress build/regress/sql
	ln -sfn ../../expected build/regress/expected

endif
