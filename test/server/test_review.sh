#!/usr/bin/env bash
# Review sessions across connections, rollbacks and another encoding.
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
    sql -c BEGIN -c "$upcoming" -c ROLLBACK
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
