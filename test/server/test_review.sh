#!/usr/bin/env bash
# Review sessions across connections, roles, rollbacks, a crash, a dump and another encoding.
source test/server/harness.sh

sql <<'SQL'
CREATE TABLE papers AS
SELECT n AS doc_id, concat_ws(' ', CASE WHEN n % 10 = 0 THEN 'comet' END, 'w' || n % 7, 'x' || n % 31, 'y' || n % 53) AS body
FROM generate_series(1, 600) n;
SELECT FROM kgpredict.cal_start('sky', 'papers', 'comet');
SQL

# judge_batch SESSION N REVIEWER
judge_batch() {
    echo "SELECT kgpredict.cal_judge_many('$1', array_agg(item), array_agg(item::int % 10 = 0), '$3')
          FROM kgpredict.cal_next('$1', $2, '$3')"
}

upcoming="SELECT string_agg(item || ':' || score, ' ') FROM kgpredict.cal_next('sky', 20)"
peek() {
    sql -c BEGIN -c "$upcoming" -c ROLLBACK "$@"
}

open_session
for _ in 1 2 3 4 5; do in_session "$(judge_batch sky 4 ann)" >/dev/null; done
expected=$(in_session "BEGIN; $upcoming; ROLLBACK")
is "$(peek)" "$expected" "a new connection ranks like the one that has been reviewing"

in_session "BEGIN; $(judge_batch sky 30 ann);
            SELECT FROM kgpredict.cal_add_documents('sky', 'SELECT 0 AS doc_id, ''comet'' AS body'); ROLLBACK" >/dev/null
is "$(in_session "BEGIN; $upcoming; ROLLBACK")" "$expected" "a rollback leaves no trace"

sql -c "SELECT FROM kgpredict.cal_add_documents('sky', 'SELECT 1000 AS doc_id, ''comet w1'' AS body')"
is "$(in_session "BEGIN; $upcoming; ROLLBACK")" "$(peek)" "a connection follows documents that another has added"

in_session "BEGIN; CREATE TEMP TABLE held AS SELECT item FROM kgpredict.cal_next('sky', 10, 'ann')"
sql -c "CREATE TABLE second AS SELECT item FROM kgpredict.cal_next('sky', 10, 'bob')" &
await "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
in_session COMMIT
wait $!
is "$(in_session "SELECT count(DISTINCT item) FROM (TABLE held UNION ALL TABLE second) t")" 20 \
    "a reviewer waits for another's open transaction, and gets other items"

in_session "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM kgpredict.cal_status('sky')"
sql -c "$(judge_batch sky 10 bob)" >/dev/null
refusal=$(in_session "SELECT FROM kgpredict.cal_next('sky', 5, 'cy')")
is "${refusal%%$'\n'*}" "ERROR:  could not serialize access due to concurrent update" \
    "a writer with an old snapshot is told to retry"
in_session ROLLBACK

sql -c "SELECT FROM kgpredict.cal_start('team', 'papers', 'comet')"
reviewers=()
for reviewer in a b c d; do
    for _ in $(seq 15); do echo "$(judge_batch team 3 $reviewer);"; done | sql >/dev/null &
    reviewers+=($!)
done
wait "${reviewers[@]}"
is "$(sql -c "SELECT count(*), count(DISTINCT item) FROM kgp.cal_history WHERE session = 'team' AND action = 'judge'")" \
    "180|180" "four reviewers at once never get the same item"

sql -c "SELECT FROM kgpredict.cal_start('brief', 'papers', 'comet', '{\"lease_seconds\": 1}')"
abandoned=$(sql -F' ' -c "SELECT item, leased_until FROM kgpredict.cal_next('brief', 1, 'ann')")
await "SELECT now() > '${abandoned#* }'"
is "$(sql -c "SELECT item FROM kgpredict.cal_next('brief', 1, 'bob')")" "${abandoned%% *}" \
    "an item whose lease has run out goes to the next reviewer"

sql <<'SQL'
CREATE ROLE review_guest;
GRANT USAGE ON SCHEMA kgp TO review_guest;
GRANT SELECT ON ALL TABLES IN SCHEMA kgp TO review_guest;
SQL
as_guest() {
    sql -c 'SET ROLE review_guest' -c "$1" 2>&1 | sed -n 1p || true
}
is "$(as_guest "SELECT judged FROM kgpredict.cal_status('sky')")" 30 "reading privileges are enough for the status"
is "$(as_guest "SELECT kgpredict.cal_next('sky')")" "ERROR:  permission denied for table review_store" "but not for serving"
sql <<'SQL'
GRANT UPDATE (token) ON kgp.review_store TO review_guest;
GRANT INSERT (session_id, item, action, verdict, undoes, score, reviewer) ON kgp.review_log TO review_guest;
GRANT INSERT ON kgp.review_passages TO review_guest;
GRANT INSERT (session_id, keyword, origin, judged_before), UPDATE (origin, removed, judged_before)
    ON kgp.review_keywords TO review_guest;
SQL
is "$(as_guest "$(judge_batch sky 3 dee)")" 3 "a reviewer needs no privilege to change or delete history"
is "$(as_guest "SELECT kgpredict.cal_undo('sky') IS NOT NULL")" t "not even to undo"
is "$(sql -c "SELECT DISTINCT role FROM kgp.cal_history WHERE reviewer = 'dee'")" review_guest "the role is on record"

is "$(sql -c 'SET statement_timeout = 200' -c "SELECT kgpredict.cal_start('endless',
          'SELECT generate_series(1, 1000000000) AS doc_id, md5(random()::text) AS body', 'q')" 2>&1 | sed -n 1p || true)" \
    "ERROR:  canceling statement due to statement timeout" "a long start can be cancelled"

expected=$(peek)
control_cluster restart -m immediate
is "$(peek)" "$expected" "the session goes on after a crash"

createdb restored_review
pg_dump | sql -d restored_review >/dev/null
is "$(peek -d restored_review)" "$expected" "and after a dump and restore"
is "$(sql -d restored_review -c "SELECT FROM kgpredict.cal_start('fresh', 'papers', 'comet')" -c "$(judge_batch fresh 2 ann)" \
    -c "$(judge_batch sky 2 ann)" -c "SELECT judged FROM kgpredict.cal_status('fresh')" | xargs)" "2 2 2" \
    "new sessions and judgements collide with no restored one"

shown=$(sql -f examples/review_linked.sql)
is "$(grep -c '^[A-Za-z ]*|born in|' <<<"$shown")" 3 "the example with link_mentions finds three births"

# Normalising turns µ into a Greek letter that LATIN1 lacks.
createdb -E LATIN1 -T template0 latin_review
is "$(sql -d latin_review <<'SQL'
CREATE EXTENSION kgpredict;
CREATE TABLE notes AS SELECT n AS doc_id, 'Zoë prit dix µgrammes à Orléans.' AS body FROM generate_series(1, 9) n;
CREATE TABLE mentions AS
SELECT doc_id, start_char, end_char, name || doc_id AS entity
FROM notes, (VALUES (0, 3, 'zoë'), (24, 31, 'orléans')) t (start_char, end_char, name);
SELECT FROM kgpredict.trr_start('s', 'notes', 'mentions', 'où', '{prît}', options => '{"language": "french"}');
SELECT FROM kgpredict.cal_simulate('s', 'SELECT ''zoë'' || doc_id AS head, ''orléans'' || doc_id AS tail FROM notes');
SELECT count(*), min(passage) FROM kgp.found_triples;
SQL
)" "9|[[Zoë]] prit dix µgrammes à {{Orléans}}." "offsets and keys are right in a LATIN1 database"

done_testing
