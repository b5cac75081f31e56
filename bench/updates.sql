-- The figures of update_model in docs/updates.md. A tenth of a graph's entities come late, and the updated model is
-- compared with one that was trained on everything, on 1,000 other entities that neither has.
--
--   psql -f bench/updates.sql [-v options='{"dim": 64}']
--
-- It reads the tables triples (head, relation, tail), documents (doc_id, entity, body) and entities (entity, label).
\set ON_ERROR_STOP on
\if :{?options} \else \set options {} \endif
SET search_path = public, kgpredict;

CREATE TEMP TABLE graph AS SELECT DISTINCT head, relation, tail FROM triples WHERE head <> tail;
CREATE TEMP TABLE texts AS SELECT entity, body, label FROM documents JOIN entities USING (entity) WHERE doc_id LIKE '%#1.%';
CREATE TEMP TABLE held AS
SELECT * FROM texts WHERE entity IN (SELECT head FROM graph UNION SELECT tail FROM graph) ORDER BY md5('u' || entity) LIMIT 1000;
-- The turn in which each entity arrives, or 0 if it is there from the start.
CREATE TEMP TABLE kept AS
SELECT entity, label, CASE WHEN n <= (SELECT count(*) / 10 FROM entities) THEN n ELSE 0 END AS turn
FROM (SELECT *, row_number() OVER (ORDER BY md5('late' || entity)) AS n FROM entities WHERE entity NOT IN (SELECT entity FROM held)) e;
CREATE TEMP TABLE kept_texts AS SELECT entity, body, turn FROM texts JOIN kept USING (entity);
CREATE TEMP TABLE kept_graph AS
SELECT g.*, greatest(h.turn, t.turn) AS turn FROM graph g JOIN kept h ON h.entity = head JOIN kept t ON t.entity = tail;
CREATE INDEX ON kept (turn);
CREATE INDEX ON kept_texts (turn);
CREATE INDEX ON kept_graph (turn);
ANALYZE kept, kept_texts, kept_graph;
CREATE FUNCTION pg_temp.rows_of(source text, turns text) RETURNS text RETURN format('SELECT * FROM %s WHERE turn %s', source, turns);

SELECT seconds AS training FROM train('bench.whole', 'kept_graph', 'kept_texts', 'kept', options => :'options', replace => true);
SELECT model FROM train('bench.early', pg_temp.rows_of('kept_graph', '= 0'), pg_temp.rows_of('kept_texts', '= 0'),
                        pg_temp.rows_of('kept', '= 0'), options => :'options', replace => true);
SELECT copy_model('bench.early', name, replace => true) FROM unnest('{bench.at_once,bench.one_by_one}'::text[]) name;

SELECT * FROM update_model('bench.at_once', pg_temp.rows_of('kept_graph', '> 0'), pg_temp.rows_of('kept_texts', '> 0'),
                           pg_temp.rows_of('kept', '> 0'));

CREATE TEMP TABLE times (ms double precision);
DO $$
DECLARE
    started timestamptz;
BEGIN
    FOR turn IN 1..1000 LOOP
        started := clock_timestamp();
        PERFORM update_model('bench.one_by_one', pg_temp.rows_of('kept_graph', '= ' || turn),
                             pg_temp.rows_of('kept_texts', '= ' || turn), pg_temp.rows_of('kept', '= ' || turn));
        COMMIT;
        INSERT INTO times VALUES (1000 * extract(epoch FROM clock_timestamp() - started));
    END LOOP;
END $$;
SELECT percentile_disc('{0.5,0.99,1}'::double precision[]) WITHIN GROUP (ORDER BY ms) AS median_p99_and_worst_ms FROM times;

SELECT model, triple_precision, triple_recall, calibration_error
FROM unnest('{whole,at_once}'::text[]) model, evaluate_entities('bench.' || model, 'held', 'graph');

-- Prediction, and then the first call of a new connection, before and after the thousand updates.
\timing on
SELECT count(*) FROM predict_triples('bench.early', 'A film.');
SELECT count(*) AS before FROM held, predict_triples('bench.early', body, 10, label);
SELECT count(*) AS after FROM held, predict_triples('bench.one_by_one', body, 10, label);
\connect
SELECT count(*) AS first_before FROM kgpredict.predict_triples('bench.early', 'A film by Ridley Scott.');
\connect
SELECT count(*) AS first_after FROM kgpredict.predict_triples('bench.one_by_one', 'A film by Ridley Scott.');
