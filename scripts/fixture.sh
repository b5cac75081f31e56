#!/usr/bin/env bash
# Dumps a workspace of the current format to test/fixtures, where the tests have every later release open it.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

need_packages gzip
start_cluster
psql -Xq -v ON_ERROR_STOP=1 -v workspace=kept -c 'CREATE EXTENSION kgpredict' -f test/fixtures/films.sql \
    -f test/fixtures/workspace.sql >/dev/null
dump=test/fixtures/format-$(psql -XAt -c 'TABLE kept.kgpredict_workspace').sql.gz
# Older releases of psql do not know \restrict.
pg_dump --no-owner -n kept | grep -vE '^\\(un)?restrict ' | gzip -9n >"$dump"
psql -XqAt -v ON_ERROR_STOP=1 -f test/fixtures/kept.sql >"${dump%.sql.gz}.out"
ls -l "$dump"
