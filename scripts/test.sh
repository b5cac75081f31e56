#!/usr/bin/env bash
# make test: the core under sanitizers, then pg_regress, pgTAP and the multi-connection tests on a private cluster.
# Every other folder test/NAME that has a run.sh is a suite too, and runs from the top with that cluster.
# Name some suites, or some of test/server/test_*.sh, to run only those; or leave one out with --without NAME.
# POSTGRES=18 tests conda-forge's build of that version instead of the system's.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

test_core() {
    make -s -j"$(getconf _NPROCESSORS_ONLN)" -f test/core/Makefile
    build/core/tests
}

test_regress() {
    make_extension installcheck || {
        cat build/regress/regression.diffs
        return 1
    }
}

test_pgtap() {
    # pgTAP is plain SQL, so the system's serves a server that has none.
    local scripts=(/usr/share/postgresql/*/extension/pgtap.control)
    [ -e "$(mirrored --sharedir)/extension/pgtap.control" ] ||
        cp "${scripts[0]%.control}"* "$(mirrored --sharedir)/extension"
    createdb pgtap
    psql -Xq -d pgtap -c 'CREATE EXTENSION kgpredict' -c 'CREATE EXTENSION pgtap'
    prove --exec 'psql -XqAt -v ON_ERROR_STOP=1 -d pgtap -f' test/pgtap/*.sql
}

test_server() {
    prove --exec bash test/server/test_*.sh
}

if [ $# = 0 ] || [ "$1" = --without ]; then
    mapfile -t suites < <({ printf '%s\n' core regress pgtap server && find test -mindepth 2 -maxdepth 2 -name run.sh |
        cut -d/ -f2 | sort; } | grep -vx -e "${2:-}")
    set -- "${suites[@]}"
fi
need_packages perl postgresql-@-pgtap wordnet-base
start_cluster
for suite in "$@"; do
    echo "== $suite"
    if [ -f "$suite" ]; then
        prove --verbose --exec bash "$suite"
    elif [ -f "test/$suite/run.sh" ]; then
        bash "test/$suite/run.sh"
    else
        "test_$suite"
    fi
done
