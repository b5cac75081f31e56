#!/usr/bin/env bash
# Kills a backend with SIGKILL at random points in training, updating and judging.
source test/server/harness.sh

kills=$((${LONG:-0} ? 100 : 6))
RANDOM=1
server=$CLUSTER/crashing
start_server crashing "search_path = 'public, kgpredict'" 'kgpredict.max_threads = 2' "checkpoint_timeout = '30s'"
export PGHOST=$server
sql -c 'CREATE EXTENSION kgpredict' -f test/server/sources.sql -f - >/dev/null <<'SQL'
CREATE SEQUENCE numbers;
SELECT FROM train('trained', 'films.triples'), train('judged', 'films.triples') j,
            train('updated', 'films.triples', 'films.documents', options => '{"dim": 8, "epochs": 1}') u,
            cal_start('review', 'films.documents', 'western');

-- Each does one piece of work, and returns a receipt for it.
CREATE FUNCTION training(number bigint) RETURNS text RETURN (
    SELECT model FROM train('trained', 'films.triples', 'films.documents', method => ('{auto,kade,kade,kade}'::text[])[number % 4 + 1],
                            options => jsonb_build_object('dim', number % 50 + 1, 'epochs', 2), replace => true));
CREATE FUNCTION updating(number bigint) RETURNS text RETURN (
    SELECT 'new' || number FROM update_model('updated',
        format('SELECT ''new%s'' AS head, ''genre'' AS relation, ''western'' AS tail', number),
        format('SELECT ''new%s'' AS entity, ''a western about word%1$s'' AS body', number)));
CREATE FUNCTION judging(number bigint) RETURNS text RETURN (
    SELECT 'judge' || number FROM cal_judge('review', 'film' || number % 60, number % 3 = 0, 'judge' || number),
                                  judge_triple('judged', 'film' || number % 60, 'genre', 'western', true, 'judge' || number));
SQL

# psql prints a receipt only once its transaction has committed. The work ends when the server crashes.
work() {
    yes "SELECT $1(nextval('numbers'));" | PGAPPNAME=$1 sql >>"$server/$1.receipts" 2>/dev/null || true
}

# A model is whole if it has all its rows, and loads. No row may belong to no model.
read -r -d '' faults <<'SQL' || true
SELECT model || ' is not whole' FROM kgp.models m
WHERE (entities, relations, documents) <> (
    (SELECT count(*) FROM kgp.entity_embeddings e WHERE e.model = m.model AND kgvector_dims(embedding) = m.dim),
    (SELECT count(*) FROM kgp.relation_embeddings r WHERE r.model = m.model),
    (SELECT count(*) FROM kgp.document_embeddings d WHERE d.model = m.model))
   OR documents > 0 AND NOT EXISTS (SELECT FROM predict_triples(model, 'a western made by Blue Gate'));
SELECT 'a model is gone' FROM kgp.models HAVING count(*) <> 3;
SELECT format('SELECT %L FROM kgp.%I WHERE part NOT IN (SELECT unnest(parts) FROM kgp.model_store) LIMIT 1', 'stray rows in ' || store, store)
FROM unnest(_part_tables()) store \gexec
SELECT 'half an update' FROM kgp.models WHERE model = 'updated' AND (entities, triples, documents) <> (73 + updates, 186 + updates, 60 + updates);
SELECT 'half a transaction' WHERE (SELECT count(*) FROM kgp.cal_history) <> (SELECT count(*) FROM kgp.triple_judgement_store);
SQL

activities=(training updating judging)
found=
for ((kill = 0; kill < kills; kill++)); do
    for activity in "${activities[@]}"; do work "$activity" & done
    victim="FROM pg_stat_activity WHERE query LIKE 'SELECT ${activities[kill % 3]}(%'"
    await "SELECT count(*) = 1 $victim"
    pid=$(sql -c "SELECT pid $victim")
    sleep "$(printf '0.%03d' $((RANDOM % 600)))"
    kill -KILL "$pid"
    wait
    await "SELECT count(*) = 0 FROM pg_stat_activity WHERE query LIKE 'SELECT %ing(%' AND pid <> pg_backend_pid()"
    found+=$(sql <<<"$faults")
done
is "$(grep -c 'terminated by signal' "$server/log") $(grep -c 'terminated by signal 9' "$server/log")" "$kills $kills" \
    "a backend was killed $kills times, and crashed in no other way"
is "$(grep ERROR "$server/log" || true)" "" "no call failed"
is "$found" "" "no half model was ever visible"

# lost ACTIVITY QUERY: the receipts that the query lacks.
lost() {
    [ -s "$server/$1.receipts" ] || echo "nothing was committed"
    comm -23 <(sort "$server/$1.receipts") <(sql -c "$2" | sort)
}
echo "# committed: $(cd "$server" && wc -l -- *.receipts | xargs)"
is "$(lost judging 'SELECT reviewer FROM kgp.cal_history')" "" "every committed judgement of an item is there"
is "$(lost judging 'SELECT reviewer FROM kgp.triple_judgement_store')" "" "and of a triple"
is "$(lost updating "SELECT entity FROM kgp.entity_embeddings WHERE model = 'updated'")" "" "and every committed update"
is "$(sql -c "SELECT judged = (SELECT count(*) FROM kgp.cal_judgements) FROM cal_status('review')")" t "the review goes on"
remove_server "$server"

done_testing
