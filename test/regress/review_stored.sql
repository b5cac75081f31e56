-- A review's stored features: they change no ranking, and can be deleted.
\set SHOW_CONTEXT never
SET search_path = kgpredict, public;
CREATE SCHEMA stored;
CREATE TABLE stored.texts AS
SELECT n AS doc_id, format('P%s was %s in L%s. %s', n % 90 + 10, (ARRAY['born', 'seen', 'paid'])[n % 3 + 1], n % 7, md5(n::text)) AS body
FROM generate_series(1, 300) n;
CREATE TABLE stored.mentions AS
SELECT doc_id, start_char, start_char + length AS end_char, substr(body, start_char + 1, length) AS entity
FROM stored.texts, (VALUES (0, 3), (16, 2)) spans (start_char, length);
CREATE VIEW stored.early AS SELECT * FROM stored.texts WHERE doc_id <= 200;

SELECT storing, d.items AS documents, p.items AS pairs
FROM unnest('{if_large,always,never}'::text[]) storing, jsonb_build_object('store_features', storing) options,
     cal_start('stored.documents ' || storing, 'stored.early', 'born', options) d,
     trr_start('stored.pairs ' || storing, 'stored.early', 'stored.mentions', 'born', NULL, options => options) p;
SELECT session, added FROM stored.cal_sessions,
     cal_add_documents('stored.' || session, 'stored.texts', CASE kind WHEN 'pairs' THEN 'stored.mentions' END) ORDER BY 1;
SELECT name AS with_arrays FROM stored.review_store WHERE id IN (SELECT session_id FROM stored.review_arrays) ORDER BY 1;

\connect
SET search_path = kgpredict, public;
CREATE TABLE stored.served AS
SELECT kind, n.ordinality, n.item, n.score, n.passages FROM stored.cal_sessions, cal_next('stored.' || session, 50) WITH ORDINALITY n;
SELECT kind, count(*) AS rows, count(DISTINCT served) AS different FROM stored.served GROUP BY 1 ORDER BY 1;

\connect
SET search_path = kgpredict, public;
BEGIN;
DELETE FROM stored.review_arrays WHERE name = 'features.0' AND start = 0;
SELECT count(*) FROM cal_next('stored.pairs always', 1, 'ann');
ROLLBACK;
BEGIN;
DELETE FROM stored.review_arrays;
SELECT count(*) FROM cal_next('stored.pairs always', 1, 'ann');
ROLLBACK;
SELECT drop_session('stored.pairs always');
SELECT count(DISTINCT session_id) FROM stored.review_arrays;
SELECT cal_start('stored.x', 'stored.texts', 'born', '{"store_features": true}');

-- A large review appends its last documents to the stored features. Their new words count, however they came.
CREATE TABLE stored.many AS
SELECT n AS doc_id, CASE WHEN n % 33050 < 3 AND n > 3 THEN 'a quokka ' ELSE 'a wombat ' END || n % 97 AS body
FROM generate_series(1, 33300) n;
SELECT d.items FROM unnest('{always,never}'::text[]) storing,
     cal_start('stored.large ' || storing, format('SELECT * FROM stored.many WHERE doc_id <= %s', CASE storing WHEN 'never' THEN 33100 ELSE 33000 END),
               'quokka', jsonb_build_object('store_features', storing)) d;
CREATE VIEW stored.rows_in_arrays AS
SELECT total / 4 AS rows FROM stored.review_arrays JOIN stored.review_store s ON s.id = session_id
WHERE s.name = 'large always' AND review_arrays.name = 'rows.counts' AND start = 0;
TABLE stored.rows_in_arrays;
SELECT * FROM cal_add_documents('stored.large always', 'SELECT * FROM stored.many WHERE doc_id <= 33030');
SELECT * FROM cal_add_documents('stored.large always', 'SELECT * FROM stored.many WHERE doc_id BETWEEN 33020 AND 33100');
SELECT * FROM cal_add_documents('stored.large always', $$SELECT 7 AS doc_id, 'another text' AS body$$);
TABLE stored.rows_in_arrays;
\connect
SET search_path = kgpredict, public;
SELECT count(DISTINCT (item, score)) AS different, array_agg(DISTINCT item) FILTER (WHERE ordinality <= 3) AS first
FROM unnest('{always,never}'::text[]) storing, cal_next('stored.large ' || storing, 20) WITH ORDINALITY;

SET client_min_messages = warning;
DROP SCHEMA stored CASCADE;
