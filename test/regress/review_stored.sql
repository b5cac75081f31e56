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

SET client_min_messages = warning;
DROP SCHEMA stored CASCADE;
