SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set SHOW_CONTEXT never

-- A model whose vectors are set by hand, so that every loss can be worked out on paper.
CREATE TEMP TABLE edges (head text, relation text, tail text);
INSERT INTO edges VALUES ('a', 'r', 'b'), ('c', 'r', 'b'), ('d', 'r', 'b'), ('a', 'r', 'c'), ('b', 'r_inverse', 'a');
SELECT model FROM unnest('{l2,l1}'::text[]) norm,
     train('losses.' || norm, 'edges', NULL, $$SELECT 'b' AS entity, 'Bee' AS label$$, 'transe', jsonb_build_object('dim', 2, 'norm', norm));
UPDATE losses.entity_store SET embedding = (ARRAY['[0,0]', '[3,4]', '[3,0]', '[0,-1]'])[position + 1]::kgvector;
UPDATE losses.relation_store SET embedding = (ARRAY['[3,0]', '[-3,-4]'])[position + 1]::kgvector;

SELECT triple_loss('losses.l2', 'a', 'r', 'b'), triple_loss('losses.l2', 'a', 'r', 'b', 'in'), triple_loss('losses.l2', 'b', 'r', 'a'),
       triple_loss('losses.l2', 'b', 'r_inverse', 'a'), triple_loss('losses.l1', 'a', 'r', 'd'), triple_loss('losses.l2', NULL, 'r', 'b');
SELECT * FROM loss_row('losses.l1', entity_embedding('losses.l1', 'a'), 'r');
SELECT * FROM loss_row('losses.l1', '[0,0]', 'r', 'IN');
SELECT * FROM rank_triples('losses.l1', '[0,0]', 4);
SELECT * FROM rank_triples('losses.l1', '[0,0]', 2, 'r_inverse', 'out');
SELECT (SELECT count(*) FROM rank_triples('losses.l2', '[0,0]', NULL)) AS no_limit,
       (SELECT count(*) FROM rank_triples('losses.l2', '[0,0]', 0)) AS none,
       (SELECT count(*) FROM rank_triples('losses.l2', NULL)) AS no_vector;

-- Rows, rankings and single triples agree.
SELECT model, bool_and(t.loss = r.loss AND t.loss = CASE t.direction WHEN 'out' THEN triple_loss(model, 'd', t.relation, t.other)
                                                    ELSE triple_loss(model, t.other, t.relation, 'd', 'in') END) AS agree, count(*)
FROM unnest('{losses.l1,losses.l2}'::text[]) model, rank_triples(model, '[0,-1]', NULL) t, loss_row(model, '[0,-1]', t.relation, t.direction) r
WHERE r.other = t.other GROUP BY 1 ORDER BY 1;

-- Three entities have (r, b). Of 4 entities, 2 are tails of r; b's degree is 4 and the mean is 2.5.
SELECT other, round(loss::numeric, 4) AS loss,
       round(CASE other WHEN 'b' THEN 4 / (1 + ln(1 + 2.5 / 2.5) * 3 * 3 / (3 + 2 * (0.25 + 0.75 * 4 / 2.5))) END, 4) AS by_hand
FROM rank_triples('losses.l2', '[0,0]', NULL, 'r', 'out', '{"bm25": true}');
SELECT round(loss::numeric, 4) AS loss, round(4 / (1 + ln(4.0)), 4) AS by_hand
FROM rank_triples('losses.l2', '[0,0]', NULL, 'r', 'out', '{"log_frequency": true}') WHERE other = 'b';

-- The statistics are SQL's own.
SELECT s.relation, s.direction, abs(s.mean - t.mean) + abs(s.variance - t.variance) + abs(s.min - t.min) + abs(s.max - t.max)
       + (s.quantiles::kgvector <+> t.quantiles::kgvector) + abs(s.entropy - t.entropy) + abs(s.skew - t.skew) < 1e-3 AS agree
FROM loss_stats('losses.l2', '[1,1]') s, LATERAL (
    SELECT avg(loss) AS mean, var_pop(loss) AS variance, min(loss), max(loss),
           percentile_cont('{0.1,0.25,0.5,0.75,0.9}'::float8[]) WITHIN GROUP (ORDER BY loss) AS quantiles,
           -sum(p * ln(p)) AS entropy, avg(gap ^ 3) / var_pop(loss) ^ 1.5 AS skew
    FROM (SELECT loss, loss - avg(loss) OVER () AS gap, exp(-loss) / sum(exp(-loss)) OVER () AS p
          FROM loss_row('losses.l2', '[1,1]', s.relation, s.direction)) r) t;

SELECT triple_loss('losses.l2', 'a', 'r', 'nobody');
SELECT * FROM loss_row('losses.l2', '[0,0]', 'R');
SELECT * FROM loss_row('losses.l2', '[0,0]', 'r', 'sideways');
SELECT * FROM loss_row('losses.l2', '[0,0,0]', 'r');
SELECT * FROM loss_stats('losses.l2', '[1e30,0]');
SELECT * FROM rank_triples('losses.l2', '[0,0]', -1);
SELECT * FROM rank_triples('losses.l2', '[0,0]', options => '{"k1": 1}');

-- Link prediction. For (d, r, c) the tail ranks first. The head ranks first too, once a, which is also true, is set aside.
SELECT * FROM evaluate_links('losses.l2', $$SELECT 'd' AS head, 'r' AS relation, 'c' AS tail FROM generate_series(1, 3)
    UNION ALL SELECT 'x', 'r', 'c' FROM generate_series(1, 2) UNION ALL SELECT 'a', 's', 'c'$$);
SELECT triples, mrr, hits_at_10 FROM evaluate_links('losses.l2', 'SELECT * FROM edges WHERE false');
SELECT mean_rank FROM evaluate_links('losses.l2', $$SELECT 'a' AS head, 'r' AS relation, 'd' AS tail$$);
SELECT mean_rank FROM evaluate_links('losses.l2', $$SELECT 'a' AS head, 'r' AS relation, 'd' AS tail$$,
                                     $$SELECT 'a' AS head, 'r' AS relation, 'a' AS tail$$);

-- Eleven candidates that all tie put the answer sixth.
SELECT entities FROM train('losses.tied', 'SELECT i AS head, 1 AS relation, i AS tail FROM generate_series(1, 11) i
                                           UNION ALL SELECT 1, 2, 2', options => '{"dim": 3}');
UPDATE losses.entity_store SET embedding = '[0.1,0.7,0.3]' WHERE kgvector_dims(embedding) = 3;
SELECT mean_rank, hits_at_3 FROM evaluate_links('losses.tied', 'SELECT 3 AS head, 2 AS relation, 4 AS tail');

-- Stored rows that are not what we wrote give an error.
CREATE FUNCTION pg_temp.after(change text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE detail text;
BEGIN
    EXECUTE change;
    UPDATE losses.model_store SET version = gen_random_uuid();
    PERFORM FROM rank_triples('losses.l2', '[0,0]', options => '{"bm25": true}');
    RAISE 'no error';
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    RETURN SQLERRM || ': ' || detail;
END $$;
SELECT pg_temp.after(change) FROM unnest(ARRAY[
    'DELETE FROM losses.entity_store WHERE position = 1', 'UPDATE losses.entity_store SET position = -1 WHERE position = 1',
    'UPDATE losses.entity_store SET entity = ''same''', 'UPDATE losses.relation_store SET embedding = ''[1]''',
    'UPDATE losses.entity_store SET embedding = ''[1e30,0]''', 'UPDATE losses.model_store SET entities = -5',
    'UPDATE losses.array_store SET bytes = bytes || ''x''', 'UPDATE losses.array_store SET bytes = set_byte(bytes, 3, 99)',
    'DELETE FROM losses.array_store', 'UPDATE losses.model_store SET options = options || ''{"dim": 0}''',
    'DROP VIEW losses.relation_embeddings; ALTER TABLE losses.relation_store ALTER embedding TYPE integer USING 1']) change;

SET client_min_messages = warning;
DROP SCHEMA losses CASCADE;
