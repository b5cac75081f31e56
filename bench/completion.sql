-- The figures of complete_entity in docs/updates.md: its ten best triples for 1,000 entities, against those that the
-- model was not trained on.
--
--   psql -f bench/completion.sql -v model=NAME [-v unlinked=true] [-v reports=true]
--
-- The model was trained on the rows of triples (head, relation, tail, split) whose split is 'train'. unlinked leaves out
-- the pairs that some training triple links: FB15k-237 dropped those from its other splits, true or not. reports passes
-- each entity's second text from documents (doc_id, entity, body).
\set ON_ERROR_STOP on
\if :{?unlinked} \else \set unlinked false \endif
\if :{?reports} \else \set reports false \endif

CREATE TEMP TABLE pairs AS
SELECT head, tail FROM triples WHERE split = 'train' UNION SELECT tail, head FROM triples WHERE split = 'train';
CREATE INDEX ON pairs (head, tail);
CREATE TEMP TABLE subjects AS
SELECT entity, report
FROM (SELECT head AS entity FROM pairs GROUP BY 1 ORDER BY md5('c' || head) LIMIT 1000) e
LEFT JOIN (SELECT entity, min(body) AS report FROM documents WHERE doc_id LIKE '%#2.%' GROUP BY 1) d USING (entity);
CREATE TEMP TABLE missing AS SELECT DISTINCT head, relation, tail FROM triples WHERE split <> 'train';
ANALYZE pairs, subjects, missing;

CREATE TEMP TABLE answers AS
SELECT c.probability, c.place, ((c.head, c.relation, c.tail) IN (TABLE missing))::integer AS hit
FROM subjects s, LATERAL (
    SELECT *, row_number() OVER (ORDER BY rank) AS place
    FROM kgpredict.complete_entity(:'model', s.entity, 100, CASE WHEN :reports THEN s.report END) c
    WHERE NOT :unlinked OR NOT EXISTS (SELECT FROM pairs p WHERE (p.head, p.tail) = (c.head, c.tail))
    ORDER BY rank LIMIT 10) c;

SELECT round(sum(hit) FILTER (WHERE place = 1) / 1000.0, 3) AS precision_at_1, round(sum(hit) / 10000.0, 3) AS precision_at_10,
       round(sum(hit)::numeric / (SELECT count(*) FROM missing, unnest(ARRAY[head, tail]) entity JOIN subjects USING (entity)), 3) AS recall,
       (SELECT round((sum(gap) / sum(n))::numeric, 3)
        FROM (SELECT count(*) AS n, abs(sum(probability - hit)) AS gap FROM answers GROUP BY floor(probability * 10)) bins) AS calibration_error,
       round(avg((probability - hit) ^ 2)::numeric, 3) AS brier, round(var_pop(hit), 3) AS brier_of_a_constant
FROM answers;
