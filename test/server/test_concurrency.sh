#!/usr/bin/env bash
# 32 clients predict, judge, update and replace together, at each isolation level. Then one connection's memory is
# watched over many calls.
source test/server/harness.sh

settings='-c search_path=public,kgpredict -c client_min_messages=warning -c kgpredict.max_threads=2 -c jit=off'
export PGOPTIONS=$settings
sql -f test/server/sources.sql
scripts=()
for script in predict@20 review@10 judge@4 propose@2 feedback@3 update@6 replace@1; do
    scripts+=(-f "test/server/pgbench/${script/@/.sql@}")
done

for level in 'read committed' 'repeatable read' serializable; do
    database=${level/ /_}
    createdb -T "$PGDATABASE" "$database"
    sql -d "$database" -f test/server/pgbench/setup.sql >/dev/null
    log_start=$(wc -l <"$CLUSTER/log")
    # A serialization failure is retried, as any client must. So is a deadlock, which the log then shows.
    report=$(PGOPTIONS="$settings -c default_transaction_isolation=${level/ /\\ }" pgbench -n -c 32 -j 2 --random-seed=1 \
        -t $((${LONG:-0} ? 150 : 10)) --max-tries=50 "${scripts[@]}" "$database" 2>&1) && status=0 || status=$?
    echo "# $level: $(grep -E '^(number of (transactions|failed)|tps)' <<<"$report" | xargs)"
    is "$status $(tail -n +"$log_start" "$CLUSTER/log" | grep -E 'ERROR|WARNING|PANIC|by signal' |
        grep -v 'could not serialize access' || true)" "0 " "$level: no crash, deadlock or mixed version"
    is "$(sql -d "$database" -c "SELECT count(*) > 0, count(*) FILTER (WHERE clients > 1)
                                 FROM (SELECT count(DISTINCT client) AS clients FROM served GROUP BY item) t")" "t|0" \
        "no item went to two reviewers"
    is "$(sql -d "$database" -c 'SELECT check_answers()' \
        -c 'SELECT count(*) FROM kgp.entity_store WHERE part NOT IN (SELECT part FROM kgp.part_store)' | xargs)" 0 \
        "and a new connection finds the model whole"
done

# A feedback session starts during one replacement, and a trigger holds it up until another is done too.
fill_workspace w
open_session
replace="SELECT FROM train('w.paper', 'films.triples', 'films.documents', NULL, 'kade', '{\"dim\": 4, \"epochs\": 1}', true)"
sql -c 'CREATE FUNCTION hold_up() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END $$' \
    -c 'CREATE TRIGGER hold_up BEFORE INSERT ON w.feedback_store FOR EACH ROW EXECUTE FUNCTION hold_up()' \
    -c "SELECT FROM drop_session('w.sunset')"
in_session "SELECT pg_advisory_lock(1); BEGIN; $replace" >/dev/null
sql -c "SELECT FROM feedback_start('w.late', 'w.paper', 'noon', 'a western')" &
await 'SELECT count(*) = 1 FROM pg_locks WHERE NOT granted'
in_session COMMIT
await "SELECT count(*) = 1 FROM pg_locks WHERE NOT granted AND locktype = 'advisory'"
in_session "$replace; SELECT pg_advisory_unlock(1)" >/dev/null
wait $! || true
is "$(sql -c "SELECT count(*) > 0 FROM feedback_next('w.late')")" t "a feedback session keeps the version that it starts with"

# Each step makes ten calls, of which one fails. Writes are taken back, so that every step has the same work to do.
sql >/dev/null <<'SQL'
CREATE PROCEDURE steps(count integer) LANGUAGE plpgsql AS $$
BEGIN
    FOR step IN 1 .. count LOOP
        PERFORM FROM predict_triples('w.films', 'a western by Blue Gate, part' || step, 1),
                     classify_novelty('w.films', 'part' || step), similar_entities('w.films', 'a comedy', 1),
                     rank_triples('w.films', embed('w.films', 'a comedy'), 1), cal_status('w.makers');
        BEGIN
            PERFORM cal_judge('w.westerns', item, true) FROM cal_next('w.westerns', 1);
            IF step % 30 = 0 THEN
                PERFORM update_model('w.films', 'films.news', 'films.inbox');
            ELSIF step % 30 = 15 THEN
                PERFORM train('w.graph', 'films.triples', options => '{"epochs": 1}', replace => true);
            ELSE
                PERFORM judge_triple('w.films', 'film1', 'genre', 'western', true);
            END IF;
            PERFORM entity_embedding('w.films', 'nobody');
        EXCEPTION WHEN undefined_object THEN
        END;
        IF step % 100 = 0 THEN
            COMMIT;
        END IF;
    END LOOP;
END $$;
SQL
steps=$((${LONG:-0} ? 10000 : 500))
pid=$(in_session 'SELECT pg_backend_pid()')
# Prints the connection's own resident memory in kB, and the bytes that it has in use.
held_after() {
    local output
    output=$(in_session "CALL steps($1); SELECT cached_bytes + working_bytes + (SELECT sum(used_bytes) FROM pg_backend_memory_contexts)
                         FROM memory_use()")
    echo "$(awk '/^RssAnon/ { print $2 }' "/proc/$pid/status") $output"
}
read -r resident used <<<"$(held_after 300)" # by which time the server has settled on its plans
read -r resident_later used_later <<<"$(held_after $steps)"
echo "# over $((steps * 10)) calls: resident $resident to $resident_later kB, in use $used to $used_later bytes"
is "$((resident_later - resident < 2048)) $((${used_later:?} - used < 32768))" "1 1" "memory is flat over $((steps * 10)) calls"

# Within one statement too, where nothing is freed by a statement's end.
grown=$(in_session "SELECT max(size) - min(size) FROM (
    SELECT CASE WHEN n % 100 = 0 THEN (SELECT sum(total_bytes) FROM pg_get_backend_memory_contexts() WHERE n > 0) END AS size
    FROM generate_series(1, $steps) n, predict_triples('w.films', 'a western, part' || n, 1), embed('w.films', 'a comedy' || n) e) t")
is "$((grown < 65536))" 1 "and over the rows of one statement"

done_testing
