#!/usr/bin/env bash
# make lint: formatting, static analysis and compiler warnings, for C, shell, Python and PL/pgSQL.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

files() {
    git ls-files --cached --others --exclude-standard "$@"
}

need_packages git clang-format clang-tidy shellcheck mypy python3-pytest python3-psycopg postgresql-@-plpgsql-check
cores=$(getconf _NPROCESSORS_ONLN)

echo "== clang-format"
files '*.c' '*.h' | xargs clang-format --dry-run --Werror

echo "== shellcheck"
files '*.sh' .ci/run | xargs shellcheck --external-sources

echo "== ruff and mypy"
# Debian 12 has no ruff, and conda-forge does.
PATH=$PATH:$PWD/build/ruff/bin
if ! command -v ruff >/dev/null; then
    command -v micromamba >/dev/null || { echo "Install ruff, or micromamba to fetch it." >&2 && exit 1; }
    micromamba create -q -y -p "$PWD/build/ruff" -c conda-forge ruff >/dev/null
fi
files '*.py' | xargs ruff check --quiet --no-cache --line-length 120 --select E,F,W,B,I,UP,ANN --ignore ANN401
files '*.py' | xargs ruff format --quiet --no-cache --line-length 120 --diff
files '*.py' | xargs mypy --strict --ignore-missing-imports --cache-dir build/mypy

echo "== compiler"
make -s -B -j"$cores" PG_CONFIG="$PG_CONFIG" WERROR=-Werror all

echo "== clang-tidy"
files '*.c' | xargs -P "$cores" -I{} clang-tidy --quiet {} -- -std=gnu11 -iquote src -D_GNU_SOURCE \
    -DKGP_OPENBLAS='""' -DKGP_VERSION='""' -isystem "$("$PG_CONFIG" --includedir-server)" 2> >(grep -v ' generated\.$' >&2)

echo "== plpgsql_check"
start_cluster
psql -XqAt -v ON_ERROR_STOP=1 -f scripts/plpgsql_check.sql
