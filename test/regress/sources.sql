SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL

CREATE FUNCTION pg_temp.keys_of(source text) RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM train('sources.m', source, options => '{"epochs": 1}', replace => true);
    RETURN QUERY SELECT entity FROM sources.entity_embeddings ORDER BY entity COLLATE "C";
END $$;

-- Keys are compared exactly and come back unchanged.
CREATE TEMP TABLE odd AS
SELECT head, 'r' AS relation, 'nan' AS tail
FROM unnest(ARRAY['NA', 'NULL', '007', '7', 'http://a.b/c.d#e', 'O''Brien', '$$', '', ' 7', '@.', repeat('k', 100) || 'a',
                  repeat('k', 100) || 'b']) head;
SELECT pg_temp.keys_of('odd');
SELECT length(pg_temp.keys_of($$SELECT string_agg(md5(i::text), '') AS head, 1 AS relation, 2 AS tail FROM generate_series(1, 500) i$$));

-- Keys of any type read as their cast to text, whatever the session's settings.
CREATE DOMAIN pg_temp.code AS varchar(5);
CREATE TYPE pg_temp.colour AS ENUM ('red');
SELECT pg_temp.keys_of($$SELECT 9007199254740993 AS head, 'red'::pg_temp.colour AS relation, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid AS tail$$);
SELECT pg_temp.keys_of($$SELECT 'ab'::char(5) AS head, true AS relation, 'cd'::pg_temp.code AS tail$$);
SET TimeZone = 'Asia/Tokyo';
SET bytea_output = escape;
SELECT pg_temp.keys_of($$SELECT '2020-01-02 09:00'::timestamptz AS head, 1.50 AS relation, 'a'::bytea AS tail$$);
SELECT '2020-01-02 09:00'::timestamptz AS unchanged;

-- Tables and queries, with columns in any order and letter case
CREATE SCHEMA "My Schema";
CREATE TABLE "My Schema"."T 1" ("TAIL" text, note text, "Head" text, relation text);
INSERT INTO "My Schema"."T 1" VALUES ('b', 'x', 'a', 'r'), (NULL, NULL, NULL, NULL);
SELECT pg_temp.keys_of(' "My Schema"."T 1" ');
SELECT pg_temp.keys_of('table "My Schema"."T 1";');
SELECT pg_temp.keys_of(E'-- a comment\nWITH t AS (TABLE "My Schema"."T 1") SELECT * FROM t');
SELECT pg_temp.keys_of($$(SELECT * FROM (VALUES (1, 2, 3)) v (head, relation, tail))$$);

-- What files leave in a table: RDF's names, a header's mark and spaces, a row of empty texts, and the header as a row
\set SHOW_CONTEXT never
SELECT pg_temp.keys_of($$SELECT 's' AS "Subject", 'p' AS predicate, 'o' AS object$$);
SELECT pg_temp.keys_of($$SELECT 's' AS subject, 'o' AS object, 'h' AS head, 'r' AS relation, 't' AS tail$$);
SELECT pg_temp.keys_of($$SELECT 'h' AS U&"\FEFFHead", 'r' AS " relation", 't' AS "tail "$$);
SELECT pg_temp.keys_of($$SELECT * FROM (VALUES (U&'\FEFFSubject', 'Predicate', 'Object'), ('', '', ''), ('head', 'relation', 'b'))
                         v (head, relation, tail)$$);

SELECT train('sources.n', '/data/triples.csv');
SELECT train('sources.n', 'My Schema.T 1');
SELECT train('sources.n', 'missing');
SELECT train('sources.n', '');
SELECT train('sources.n', NULL);
SELECT train('sources.n', 'SELECT 1 AS head, 2 AS relation, 3 AS object');
SELECT train('sources.n', 'SELECT 1 AS head, 2 AS relation, 3 AS tail, 4 AS "Tail"');
SELECT train('sources.n', 'SELECT 1 AS head, NULL AS relation, 3 AS tail');
SELECT train('sources.n', 'SELECT * FROM odd WHERE false');

-- Keys that miss the graph's
CREATE TEMP VIEW cities AS SELECT 'Paris' AS head, 'in' AS relation, 'Île-de-France' AS tail;
SELECT entities FROM train('sources.m', 'cities', replace => true, labels => $$
    SELECT unnest(ARRAY['Paris ', 'paris', U&'\FEFFParis', 'ÎLE-DE-FRANCE', 'Paris', 'Rome']) AS entity, 'x' AS label$$);
SELECT entities FROM train('sources.m', 'cities', $$SELECT 'Q90' AS entity, 'A city' AS body$$, method => 'kade', replace => true);
SELECT entities FROM train('sources.m', 'cities', replace => true, labels => $$
    SELECT unnest(ARRAY['Paris', 'Rome', 'rome']) AS entity, 'x' AS label$$);

-- A source cannot write, and leaves no setting behind.
CREATE TABLE "My Schema".log (n int);
CREATE FUNCTION "My Schema".sneak() RETURNS int LANGUAGE sql AS 'INSERT INTO "My Schema".log VALUES (1) RETURNING n';
SELECT train('sources.n', 'SELECT 1 AS head, 2 AS relation, "My Schema".sneak() AS tail');
SELECT train('sources.n', 'WITH gone AS (DELETE FROM odd RETURNING *) TABLE gone');
SELECT train('sources.n', 'TABLE odd; DROP TABLE odd');
SELECT train('sources.n', 'SELECT * INTO stolen FROM odd');
SELECT train('sources.n', 'DELETE FROM odd RETURNING *');
SELECT pg_temp.keys_of($$SELECT set_config('application_name', 'changed', false) AS head, 1 AS relation, 2 AS tail$$);
SELECT current_setting('application_name') = 'changed' AS changed, (SELECT count(*) FROM odd) AS odd,
       (SELECT count(*) FROM "My Schema".log) AS logged, (SELECT array_agg(model) FROM sources.models) AS models;

SET client_min_messages = warning;
DROP SCHEMA sources, "My Schema" CASCADE;
