EXTENSION = kgpredict
RELEASE := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" kgpredict.control)
PG_CONFIG ?= pg_config

# These goals install what is missing first, so they must work before PGXS exists.
SCRIPTED = demo test lint bench reproduce
ifneq ($(filter $(SCRIPTED),$(MAKECMDGOALS)),)

.PHONY: $(SCRIPTED)
$(SCRIPTED):
	@MAKEFLAGS= PG_CONFIG='$(PG_CONFIG)' DATA='$(DATA)' scripts/$@.sh

else

include src/sources.mk

MODULE_big = kgpredict
OBJS = $(CORE_OBJECTS) $(patsubst %.c,%.o,$(wildcard src/pg/*/*.c))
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

# After the server's own flags, so that these win.
override CFLAGS += $(CORE_CFLAGS) -Wno-declaration-after-statement -Wno-unused-parameter -MMD -MP
-include $(OBJS:.o=.d)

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
