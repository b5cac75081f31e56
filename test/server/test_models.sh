#!/usr/bin/env bash
# Models across connections: snapshots, locks, progress, cancelling, dumps and encodings.
source test/server/harness.sh

export PGOPTIONS='-c search_path=kgpredict,public -c client_min_messages=warning'
sql -f test/fixtures/films.sql
train="SELECT dim FROM train('m', 'films.triples', 'films.documents', 'films.labels', replace => true, options =>"
dimensions="SELECT kgvector_dims(entity_embedding('m', 'film1'))"
answers="SELECT md5(string_agg(p::text || embed('m', body)::text || classify_novelty('m', body)::text, '' ORDER BY entity, rank))
         FROM (SELECT entity, left(body, 60) AS body FROM films.documents) d, predict_triples('m', body) p"

error_of() {
    head -n 1 <<<"$(in_session "$1")"
}

# Two first uses at once both get the workspace.
sql -c "BEGIN; $train '{\"dim\": 8}'); SELECT pg_sleep(0.5); COMMIT" >/dev/null &
sql -c "SELECT dim FROM train('n', 'films.triples')" >/dev/null
wait $!
is "$(sql -c 'SELECT count(*) FROM kgp.models')" 2 "two connections create the workspace at once"

open_session
is "$(in_session "$answers")" "$(sql -c "$answers")" "another connection gives the same answers"

# The snapshot is older than the replace, and the model is first loaded after it.
in_session "$train '{\"dim\": 9}')" >/dev/null
in_session 'BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1' >/dev/null
sql -c "$train '{\"dim\": 10}')" >/dev/null
is "$(in_session "$dimensions")" 9 "a snapshot keeps its version through a replace"
sql -c "SELECT drop_model('m')" >/dev/null
is "$(in_session "SELECT count(*) FROM predict_triples('m', 'a western')")" 10 "and through a drop"
in_session COMMIT
is "$(error_of "$dimensions")" 'ERROR:  model "kgp.m" does not exist' "the drop shows after it"
sql -c "$train '{\"dim\": 11}')" >/dev/null
in_session "BEGIN; $train '{\"dim\": 12}')" >/dev/null
is "$(sql -c "$dimensions")" 11 "an uncommitted replace is not seen"
is "$(sql -c "SET lock_timeout = '60s'" -c "SELECT judge_triple('m', 'film1', 'genre', 'western', true)")" f \
    "and does not hold up judging"
sql -c "$train '{\"dim\": 13}')" >/dev/null &
await "SELECT count(*) = 1 FROM pg_locks WHERE NOT granted"
in_session COMMIT
wait $!
is "$(sql -c "$dimensions" -c 'SELECT count(DISTINCT part) FROM kgp.entity_store' | xargs)" "13 2" \
    "a second replace waits, and leaves no rows of the first"

# Long work shows its progress, and stops without a trace.
pid=$(in_session 'SELECT pg_backend_pid()')
endless="$train '{\"epochs\": 1000000, \"threads\": 2}')"
in_session 'SET kgpredict.max_threads = 2'
(await "SELECT count(*) = 1 FROM progress WHERE pid = $pid AND task = 'train' AND phase IN ('graph', 'text')" &&
    sql -c "SELECT pg_cancel_backend($pid)" >/dev/null) &
is "$(error_of "$endless")" "ERROR:  canceling statement due to user request" "training can be cancelled"
wait $!
is "$(find "/proc/$pid/task" -mindepth 1 -maxdepth 1 | wc -l)" 1 "no thread is left"
is "$(sql -c "SELECT application_name FROM pg_stat_activity WHERE pid = $pid" -c "$dimensions" | xargs)" "psql 13" \
    "the application name and the model are as before"
sql -c "$endless" >/dev/null 2>&1 &
await "SELECT pg_terminate_backend(pid) FROM progress WHERE phase IN ('graph', 'text')"
wait $! || true
is "$(in_session "$dimensions")" 13 "terminating it disturbs no other connection"

# A dump restores to the same answers, and work goes on.
sql -c "SELECT 1 FROM train_novelty('m', 'SELECT left(body, 50) AS body, entity < ''film3'' AS is_novel FROM films.documents')" >/dev/null
createdb restored
pg_dump | sql -d restored >/dev/null
is "$(sql -d restored -c "$answers")" "$(sql -c "$answers")" "a restored dump gives the same answers"
is "$(sql -d restored -c "$train '{}')" -c "SELECT judge_triple('m', 'film2', 'genre', 'western', true)" \
    -c 'SELECT count(accepted) FROM kgp.proposed_triples' | xargs)" "100 f 2" "and can be trained and judged again"

sql -c "CREATE TABLE vectors AS SELECT embedding FROM kgp.entity_embeddings; CREATE TABLE copied (LIKE vectors)"
sql -c 'COPY vectors TO STDOUT (FORMAT binary)' | sql -c 'COPY copied FROM STDIN (FORMAT binary)'
is "$(sql -c 'SELECT count(*) FROM (TABLE copied INTERSECT TABLE vectors) t')" 146 "vectors survive a binary COPY"

# The micro sign normalises to a Greek letter, which LATIN1 lacks.
createdb -E LATIN1 -T template0 latin
is "$(sql -d latin -c 'CREATE EXTENSION kgpredict' \
    -c "CREATE TABLE texts AS SELECT * FROM (VALUES (1, 'Zoë', 'cafés of 5 µm'), (2, 'x', 'a café for Zoë')) t (doc_id, entity, body)" \
    -c "SELECT entities FROM train('m', 'SELECT entity AS head, ''é'' AS relation, ''ß'' AS tail FROM texts', 'texts')" \
    -c "SELECT entity FROM similar_entities('m', 'µm', 1)" \
    -c "SELECT relation || other FROM predict_triples('m', 'CAFÉS', 1)" \
    -c "SELECT start_char || mention FROM link_mentions('texts', 'SELECT entity, entity AS label FROM texts')" | xargs)" \
    "3 Zoë éß 11Zoë" "a LATIN1 database works"

done_testing
