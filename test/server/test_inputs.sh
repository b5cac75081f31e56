#!/usr/bin/env bash
# The kinds of input that have broken similar tools, under every method and through every way in. The messages
# themselves are pinned in test/regress.
source test/server/harness.sh

export PGOPTIONS='-c search_path=public,kgpredict -c client_min_messages=error -c statement_timeout=300s -c kgpredict.max_threads=1'
sql -f test/server/sources.sql
fill_workspace w

# Each argument of each function in turn takes the odd values of its type, while the others hold good ones.
sql -f test/server/odd_arguments.sql >/dev/null
is "$(sql -c "SELECT call || ': ' || outcome FROM good_calls, outcome(call) WHERE outcome <> 'ok'")" "" \
    "every function has good arguments to start from"
is "$(sql -c "SELECT count(*) > 1000, string_agg(left(call, 200) || ': ' || outcome, E'\n') FILTER (WHERE outcome LIKE 'XX%')
              FROM odd_calls, outcome(call)")" "t|" "no odd argument gives an internal error"

sql >/dev/null <<'SQL'
CREATE TABLE methods AS SELECT unnest('{auto,transe,complex,kade,starspace}'::text[]) AS method;
CREATE VIEW readers AS SELECT method FROM methods WHERE method NOT IN ('transe', 'complex');
CREATE TABLE keys AS SELECT * FROM unnest(ARRAY['nan', 'NA', 'NULL', '007', '7', 'http://a.b/c.d#e', 'O''Brien', '$$', 'a,b', '"',
                                                 repeat('k', 100) || 'a', repeat('k', 100) || 'b']) WITH ORDINALITY k (key, n);
CREATE VIEW key_triples AS SELECT key AS head, key AS relation, 'hub' AS tail FROM keys;
CREATE VIEW key_texts AS SELECT key AS doc_id, key AS entity, format('Thing%s is a western by Blue Gate.', n) AS body FROM keys;
CREATE VIEW key_mentions AS SELECT key AS doc_id, 0 AS start_char, 5 AS end_char, key AS entity FROM keys
                            UNION ALL SELECT key, 12, 19, 'hub' FROM keys;
SELECT FROM methods, train(method, 'films.triples', 'films.documents', 'films.labels', method, '{"dim": 8, "epochs": 2}');
SQL
# has_keys DESCRIPTION STATEMENTS QUERY: after the statements, the query's column holds every key.
has_keys() {
    is "$(sql -c "BEGIN; $2" -c "SELECT count(*) FROM (SELECT key FROM keys INTERSECT $3) t" | tail -n 1)" 12 "odd keys come back from $1"
}
has_keys update_model "SELECT FROM methods, update_model(method, 'key_triples')" \
    "SELECT entity FROM kgp.entity_embeddings JOIN kgp.relation_embeddings r USING (model) WHERE relation = entity
     GROUP BY entity HAVING count(*) = 5"
has_keys "propose and judge_triple" "SELECT FROM propose('auto', 'key_texts', '{\"novelty_threshold\": 0}');
    SELECT judge_triple('auto', key, 'genre', 'western', true) FROM keys" \
    "SELECT head FROM kgp.proposed_triples WHERE accepted AND doc_id = head"
has_keys "feedback" "SELECT FROM keys, feedback_start('s' || n, 'auto', key, 'a western by Blue Gate');
    SELECT FROM keys, feedback_choose('s' || n, 'genre', 'out')" "SELECT head FROM kgp.feedback_triples"
has_keys "a review of pairs" "SELECT FROM trr_start('s', 'key_texts', 'key_mentions', 'r', '{is}');
    SELECT cal_judge('s', item, true) FROM cal_next('s', 100) WHERE tail = 'hub'" "SELECT head FROM kgp.found_triples WHERE doc_id = head"

# every DESCRIPTION FROM CONDITION: it holds for each row, and there are some.
every() {
    is "$(sql -c "SELECT count(*) > 0, string_agg(DISTINCT method, ', ') FILTER (WHERE ($3) IS NOT TRUE) FROM $2")" "t|" "$1"
}
sql >/dev/null <<'SQL'
CREATE TABLE shapes AS
SELECT 'one' AS shape, 1 AS head, 'r' AS relation, 2 AS tail UNION ALL SELECT 'loop', 1, 'r', 1 UNION ALL
SELECT 'five', i, 'r', i + 1 FROM generate_series(1, 5) i UNION ALL SELECT 'star', i, 'r', 0 FROM generate_series(1, 20) i UNION ALL
SELECT 'complete', i, 'r', j FROM generate_series(1, 4) i, generate_series(1, 4) j UNION ALL
SELECT 'thrice', 1, 'r', 2 FROM generate_series(1, 3) UNION ALL SELECT 'inverse', 1, 'r', 2 UNION ALL SELECT 'inverse', 3, 'r_inverse', 1;
CREATE TABLE tiny AS
SELECT method, shape, source, 'tiny.' || t.model AS model, t.triples
FROM methods, (SELECT shape, format('SELECT * FROM shapes WHERE shape = %L', shape) AS source,
                      ('{2,8,10,34}'::int[])[row_number() OVER (ORDER BY shape) % 4 + 1] AS dim FROM shapes GROUP BY 1) s,
     LATERAL (SELECT model, triples FROM train(format('tiny.%s %s', method, shape), source, 'SELECT 1 AS entity, ''a thing'' AS body', NULL,
              method, jsonb_build_object('epochs', 3, 'dim', dim - (method <> 'complex')::int))) t;
SQL
every "degenerate graphs train in odd dimensions, and a repeated triple counts once, with a rank of at least 1" \
    "tiny t, evaluate_links(model, source) e" \
    "e.triples = t.triples AND mean_rank >= 1 AND t.triples = (SELECT count(DISTINCT s) FROM shapes s WHERE s.shape = t.shape)"
every "row, top-k and single-triple losses agree, and r stays apart from r_inverse" \
    "tiny, entity_embedding(model, '1') e, rank_triples(model, e, NULL) t, loss_row(model, e, t.relation, t.direction) r WHERE r.other = t.other" \
    "abs(t.loss - r.loss) + abs(t.loss - CASE t.direction WHEN 'out' THEN triple_loss(model, '1', t.relation, t.other)
                                         ELSE triple_loss(model, t.other, t.relation, '1', 'in') END) < 1e-4"
every "removing every triple leaves a model that answers" \
    "tiny, update_model(model, remove_triples => source) u" "u.removed_triples = tiny.triples"
every "also in a new connection" "tiny" "(SELECT count(*) FROM loss_stats(model, entity_embedding(model, '1'))) >= 2"
every "unknown keys in a test set are skipped and counted, and what is left gives NULL" \
    "methods, evaluate_links(method, 'key_triples')" "(triples, skipped) = (0, 12) AND mrr IS NULL"
every "an unknown entity is named" "methods, outcome(format('triple_loss(%L, ''nobody'', ''genre'', ''western'')', method))" \
    "outcome LIKE '42704%\"nobody\"%'"
every "a wild learning rate is an error" "methods, unnest('{1e6,NaN}'::text[]) rate,
    outcome(format('train(%L, ''films.triples'', ''films.documents'', NULL, %1\$L, %L, true)', method, jsonb_build_object('learning_rate', rate)))" \
    "outcome LIKE '22023%'"
every "a text with no known word gets no vector and no prediction" "readers, unnest(ARRAY['', ' ', 'qwxz 🙂', E'\\uFEFF\\r\\n']) body" \
    "embed(method, body) IS NULL AND NOT EXISTS (SELECT FROM predict_triples(method, body))
     AND NOT EXISTS (SELECT FROM similar_entities(method, body))"
every "a training document finds its entity" "readers" \
    "(SELECT count(*) FROM films.documents d, similar_entities(method, body, 1) s WHERE s.entity = d.entity) = 60"
predicted() {
    sql -c "SELECT method, entity, embed(method, body), ARRAY(SELECT p FROM predict_triples(method, body, 3) p)
            FROM readers, (SELECT entity, left(body, 45) AS body FROM films.documents ORDER BY entity $1 OFFSET 0) d" | sort | md5sum
}
is "$(predicted ASC)" "$(predicted DESC)" "a text gives the same answers in another order and connection"

sql >/dev/null <<'SQL'
SELECT FROM methods, train('tied.' || method, 'SELECT i AS head, 1 AS relation, i AS tail FROM generate_series(1, 11) i UNION ALL SELECT 1, 2, 2',
                           'SELECT 1 AS entity, ''a thing'' AS body', NULL, method, '{"dim": 4, "epochs": 1}');
UPDATE tied.entity_store SET embedding = '[0.5,0.5,0.5,0.5]';
SQL
every "eleven candidates that tie put the answer sixth" \
    "methods, evaluate_links('tied.' || method, 'SELECT 3 AS head, 2 AS relation, 4 AS tail')" "mean_rank = 6 AND protocol <> ''"

done_testing
