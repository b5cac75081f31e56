# shellcheck shell=bash
# For tests that need several connections or a restart. Each sources this, gets a database of its own on the cluster
# that scripts/test.sh started, and prints TAP.
set -euo pipefail
source scripts/cluster.sh

PGDATABASE=$(basename "$0" .sh)
createdb "$PGDATABASE"
checks=0

sql() {
    psql -XqAt -v ON_ERROR_STOP=1 "$@"
}

# is ACTUAL EXPECTED DESCRIPTION
is() {
    checks=$((checks + 1))
    if [ "$1" = "$2" ]; then
        echo "ok $checks - $3"
    else
        echo "not ok $checks - $3"
        echo "# $3: got '$1', expected '$2'" >&2
    fi
}

# Waits until a query returns true.
await() {
    local deadline=$((SECONDS + 120))
    until [ "$(sql -c "$1")" = t ]; do
        [ $SECONDS -lt $deadline ] || { echo "Bail out! Timed out on: $1" && exit 1; }
        sleep 0.05
    done
}

# A second connection that stays open: open_session, then in_session SQL prints that statement's output.
open_session() {
    coproc SESSION { psql -XqAt 2>&1; }
}

in_session() {
    local line
    printf '%s;\n\\echo END-OF-OUTPUT\n' "$1" >&"${SESSION[1]}"
    while read -r -t 120 line <&"${SESSION[0]}" && [ "$line" != END-OF-OUTPUT ]; do echo "$line"; done
}

done_testing() {
    echo "1..$checks"
}

sql -c 'CREATE EXTENSION kgpredict'
