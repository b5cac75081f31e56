#!/usr/bin/env bash
# make lint: formatting, static analysis and compiler warnings, for C, shell and PL/pgSQL.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

files() {
    git ls-files --cached --others --exclude-standard "$@"
}

need_packages git clang-format clang-tidy shellcheck postgresql-@-plpgsql-check
cores=$(getconf _NPROCESSORS_ONLN)

echo "== clang-format"
files '*.c' '*.h' | xargs clang-format --dry-run --Werror

echo "== shellcheck"
files '*.sh' .ci/run | xargs shellcheck --external-sources

echo "== compiler"
make -s -B -j"$cores" PG_CONFIG="$PG_CONFIG" WERROR=-Werror all

echo "== clang-tidy"
files '*.c' | xargs -P "$cores" -I{} clang-tidy --quiet {} -- -std=gnu11 -iquote src -D_GNU_SOURCE \
    -DKGP_OPENBLAS='""' -DKGP_VERSION='""' -isystem "$("$PG_CONFIG" --includedir-server)" 2> >(grep -v ' generated\.$' >&2)

echo "== plpgsql_check"
start_cluster
psql -XqAt -v ON_ERROR_STOP=1 -f scripts/plpgsql_check.sql
