#!/usr/bin/env bash
# How soon each long function answers an interrupt. SCALE multiplies the inputs; name some functions to time only those.
#
# A few cancels would miss a deaf stretch. So each call first runs to its end while another connection keeps asking it to
# log its memory contexts, which it does wherever it would notice a cancel. The longest gap in the log is the longest
# that a cancel could wait. Then a statement_timeout halfway adds the time to stop the threads and free the memory.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

sql() {
    psql -XqAt -v ON_ERROR_STOP=1 "$@"
}

need_packages mawk
start_cluster
export PGOPTIONS='-c search_path=public,kgpredict -c jit=off'
sql -v scale="${SCALE:-1}" -c "ALTER SYSTEM SET log_line_prefix = '%n '" -c 'SELECT pg_reload_conf()' \
    -c 'CREATE EXTENSION kgpredict' -f test/server/long_calls.sql -c ANALYZE -f - >/dev/null <<'SQL'
CREATE PROCEDURE probe() LANGUAGE plpgsql AS $$
DECLARE
    target integer;
BEGIN
    WHILE target IS NULL LOOP
        target := (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1);
    END LOOP;
    WHILE NOT pg_try_advisory_lock(1) LOOP
        PERFORM pg_log_backend_memory_contexts(target), pg_sleep(0.02);
    END LOOP;
END $$;
SQL

[ $# -gt 0 ] || { mapfile -t names < <(sql -c 'SELECT name FROM long_calls') && set -- "${names[@]}"; }
printf '%-20s %8s %16s %16s\n' function seconds 'longest gap, ms' 'stopping, ms'
for name in "$@"; do
    call="SELECT FROM $(sql -c "SELECT call FROM long_calls WHERE name = '$name'")"
    : >"$CLUSTER/log"
    sql -c 'CALL probe()' &
    sql -c 'BEGIN; SELECT pg_advisory_xact_lock(1), pg_sleep(0.1)' -c "$call" -c 'SELECT pg_sleep(0.03); ROLLBACK' >/dev/null
    wait
    read -r seconds gap < <(awk '/logging memory contexts/ { if (!first) first = $1; else if ($1 - last > gap) gap = $1 - last; last = $1 }
                                 END { print last - first - 0.1, 1000 * gap }' "$CLUSTER/log")
    half=$(awk "BEGIN { print int(500 * $seconds) + 1 }")
    stopping=$(psql -XqAt -c "SET statement_timeout = $half" -c BEGIN -c '\timing' -c "$call" 2>/dev/null |
        awk "/^Time/ { print \$2 - $half }" || true)
    printf '%-20s %8.1f %16.0f %16.0f\n' "$name" "$seconds" "$gap" "$stopping"
done
