# A pg_regress suite over a model of your own. With a running server that has kgpredict:  make installcheck
# After a change that you meant, copy results/films.out to expected/.
REGRESS = films
REGRESS_OPTS = --load-extension=kgpredict --encoding=UTF8 --no-locale

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)
