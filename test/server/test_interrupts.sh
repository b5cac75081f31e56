#!/usr/bin/env bash
# Every long function answers cancel, statement_timeout and terminate, and leaves nothing behind. How soon it answers is
# for bench/interrupts.sh to say.
source test/server/harness.sh

RANDOM=1
export PGOPTIONS='-c search_path=public,kgpredict -c client_min_messages=warning -c kgpredict.max_threads=3'
sql -v scale=0.04 -f test/server/long_calls.sql -f - >/dev/null <<'SQL'
-- However fast the machine, an interrupt finds the call running.
CREATE PROCEDURE repeat_call(wanted text) LANGUAGE plpgsql AS $$
BEGIN
    LOOP
        BEGIN
            EXECUTE 'SELECT FROM ' || (SELECT call FROM long_calls WHERE name = wanted);
            RAISE 'undo it';
        EXCEPTION WHEN raise_exception THEN
        END;
    END LOOP;
END $$;
SQL
stored="SELECT (SELECT string_agg(version, '' ORDER BY model) FROM kgp.models), (SELECT sum(items + judged) FROM kgp.cal_sessions)"
before=$(sql -c "$stored")
log_start=$(wc -l <"$CLUSTER/log")

# interrupt FUNCTION CONDITION: signals the backend, a while after the condition holds for it.
interrupt() {
    await "SELECT count(*) = 1 FROM pg_stat_activity WHERE datname = current_database() AND state = 'active'
           AND backend_type = 'client backend' AND pid <> pg_backend_pid() AND $2"
    sql -c "SELECT pg_sleep($pause / 1000.0)" -c "SELECT $1(pid) FROM pg_stat_activity WHERE datname = current_database()
            AND state = 'active' AND backend_type = 'client backend' AND pid <> pg_backend_pid()" >/dev/null
}

open_session
pid=$(in_session 'SELECT pg_backend_pid()')
left_behind() {
    echo "$(find "/proc/$pid/task" -mindepth 1 -maxdepth 1 | wc -l) thread," \
        "$(in_session "SELECT working_bytes || ' bytes, ' || application_name FROM memory_use(), pg_stat_activity WHERE pid = $pid")"
}

mapfile -t names < <(sql -c 'SELECT name FROM long_calls')
for name in "${names[@]}"; do
    call="CALL repeat_call('$name')" pause=$((RANDOM % 200 + 20))
    interrupt pg_cancel_backend "query LIKE 'CALL%'" &
    outcomes=$(head -n 1 <<<"$(in_session "$call")")
    wait $!
    outcomes+="; $(left_behind); $(head -n 1 <<<"$(in_session "BEGIN; SET LOCAL statement_timeout = $((pause * 2)); $call; ROLLBACK")")"
    outcomes+="; $(left_behind)"
    interrupt pg_terminate_backend "query LIKE 'CALL%'" &
    outcomes+="; $(head -n 1 <<<"$(sql -c "$call" 2>&1 || true)")"
    wait $!
    clean="1 thread, 0 bytes, psql"
    is "$outcomes" "ERROR:  canceling statement due to user request; $clean; ERROR:  canceling statement due to statement timeout; \
$clean; FATAL:  terminating connection due to administrator command" "$name"
done

pause=0
interrupt pg_cancel_backend "pid IN (SELECT pid FROM progress WHERE task = 'train' AND phase = 'graph')" &
is "$(head -n 1 <<<"$(in_session "SELECT train('new', 'edges', options => '{\"epochs\": 1000000}')")")" \
    "ERROR:  canceling statement due to user request" "a training that would take days shows its progress, and stops"
wait $!
is "$(sql -c "$stored")" "$before" "the workspace is as it was"
is "$(tail -n +"$log_start" "$CLUSTER/log" | grep -E 'WARNING|PANIC|by signal|exit code [^1]' || true)" "" \
    "and the server saw no leak or crash"

done_testing
