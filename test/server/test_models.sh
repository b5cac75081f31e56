#!/usr/bin/env bash
# Models across connections: snapshots, locks and encodings.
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
