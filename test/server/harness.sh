# shellcheck shell=bash
# For tests that need several connections or a restart. Each sources this, gets a database of its own on the cluster
# that scripts/test.sh started, and prints TAP. With LONG=1 they run at full length.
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

skip() {
    echo "ok $((checks += 1)) # skip $1"
}

# await QUERY [OPTION...]: waits until it returns true.
await() {
    local deadline=$((SECONDS + 120))
    until [ "$(sql "${@:2}" -c "$1" 2>/dev/null)" = t ]; do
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
    while read -r -t 1200 line <&"${SESSION[0]}" && [ "$line" != END-OF-OUTPUT ]; do echo "$line"; done
}

# failure OPTION...: the first error's message.
failure() {
    { sql "$@" 2>&1 >/dev/null || true; } | sed -n '/ERROR:  /{s/.*ERROR:  //p;q}'
}

# start_server NAME [SETTING...]: another server, which psql reaches with -h "$CLUSTER/NAME".
start_server() {
    create_server "$CLUSTER/$1" "${@:2}"
    control_server "$CLUSTER/$1" start
    createdb -h "$CLUSTER/$1" "$PGDATABASE"
}

# The next four take a workspace, and then options for psql.

fill_workspace() {
    sql -v workspace="$1" "${@:2}" -f test/fixtures/workspace.sql >/dev/null
}

answers() {
    sql -v workspace="$1" "${@:2}" -f test/server/answers.sql
}

# What its reviews would serve next.
upcoming() {
    sql -v workspace="$1" "${@:2}" -f test/server/calls.sql -f - <<'SQL'
BEGIN;
SELECT item, score FROM kgpredict.cal_next(:'westerns', 10) UNION ALL SELECT item, score FROM kgpredict.cal_next(:'makers', 10);
ROLLBACK;
SQL
}

# Tries each of calls.txt and takes it back. Prints the level, the SQLSTATE and the name of those that fail.
failing_calls() {
    sed -nE 's/^([a-z]+) ((\w+)\(.*)/BEGIN; SELECT FROM kgpredict.\2;\n\\echo \1 :SQLSTATE \3\nROLLBACK;/p' test/server/calls.txt |
        psql -XqAt -v workspace="$1" "${@:2}" -f test/server/calls.sql -f - 2>"$CLUSTER/calls.log" |
        awk 'NF && $2 != "00000"; NF { tried++ } END { if (tried < 30) print "the calls did not run" }'
}

# calls_needing SQLSTATE LEVEL...: what failing_calls prints if the calls of those levels fail so.
calls_needing() {
    sed -nE "s/^($(IFS='|' && echo "${*:2}")) (\\w+).*/\\1 $1 \\2/p" test/server/calls.txt
}

done_testing() {
    echo "1..$checks"
}

sql -c 'CREATE EXTENSION kgpredict'
