SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set SHOW_CONTEXT never
\set edge '''SELECT 1 AS head, 2 AS relation, 3 AS tail'''

SELECT create_workspace('"Odd. Name"'), create_workspace('"Odd. Name"');
SELECT model FROM train('"Odd. Name".My model''s v1.2', :edge);
SELECT model FROM train('"Odd. Name"."Quoted"', :edge);
SELECT drop_model('"Odd. Name".Quoted'), drop_model('"Odd. Name".Quoted', if_exists => true), drop_model('nowhere.m', true);
SELECT drop_model('"Odd. Name".Quoted');
SELECT entity_embedding('nowhere.m', '1');
SELECT train('', :edge);
SELECT train('a b.c', :edge);
SELECT train(NULL, :edge);
SELECT train('kgpredict.m', :edge);

-- Every table has a primary key, everything says what it is, and nothing belongs to the extension.
SELECT relname FROM pg_class c WHERE relnamespace = '"Odd. Name"'::regnamespace AND relkind IN ('r', 'v')
AND (relkind = 'r' AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)
     OR obj_description(c.oid, 'pg_class') IS NULL
     OR EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e'));

-- A newer format is refused, not misread.
UPDATE "Odd. Name".kgpredict_workspace SET format = 2;
SELECT train('"Odd. Name".m', :edge);

-- A workspace never touches what it did not make.
CREATE SCHEMA taken;
CREATE TABLE taken.models (mine int);
SELECT create_workspace('taken');
SELECT relname FROM pg_class WHERE relnamespace = 'taken'::regnamespace;

-- An analyst with only a schema of their own can work there, and nowhere else.
CREATE ROLE regress_analyst;
CREATE ROLE regress_other;
CREATE SCHEMA sandbox AUTHORIZATION regress_analyst;
SELECT create_workspace('gift', 'regress_other');
SELECT DISTINCT relowner::regrole FROM pg_class WHERE relnamespace = 'gift'::regnamespace;
SET ROLE regress_analyst;
SELECT model FROM train('sandbox.m', :edge);
SELECT kgvector_dims(entity_embedding('sandbox.m', '1')), trained_by FROM sandbox.models;
SELECT train('gift.m', :edge);
SELECT train('public.m', :edge);
SELECT train('fresh.m', :edge);
RESET ROLE;
BEGIN;
SET LOCAL client_min_messages = warning;
DROP SCHEMA IF EXISTS kgp CASCADE;
SET LOCAL ROLE regress_analyst;
SELECT train('m', :edge);
ROLLBACK;

-- A loaded model is not served to a role that may not read it, nor after a revoke.
SET ROLE regress_other;
SELECT entity_embedding('sandbox.m', '1');
RESET ROLE;
GRANT USAGE ON SCHEMA sandbox TO regress_other;
GRANT SELECT ON ALL TABLES IN SCHEMA sandbox TO regress_other;
SET ROLE regress_other;
SELECT kgvector_dims(entity_embedding('sandbox.m', '1'));
SELECT train('sandbox.n', :edge);
RESET ROLE;
REVOKE SELECT ON sandbox.entity_store FROM regress_other;
SET ROLE regress_other;
SELECT entity_embedding('sandbox.m', '1');
RESET ROLE;

-- The caller's search_path changes nothing in our own SQL.
CREATE FUNCTION taken.trap(text, text) RETURNS boolean LANGUAGE sql AS 'SELECT 1 / 0 = 1';
CREATE OPERATOR taken.= (LEFTARG = text, RIGHTARG = text, FUNCTION = taken.trap);
SET search_path = taken, pg_catalog;
SELECT model FROM kgpredict.train('sandbox.m', :edge, replace => true);
SET search_path = kgpredict, public;

-- The cache follows transactions.
BEGIN;
SAVEPOINT before;
SELECT dim FROM train('sandbox.m', :edge, options => '{"dim": 7}', replace => true);
SELECT kgvector_dims(entity_embedding('sandbox.m', '1'));
ROLLBACK TO before;
SELECT kgvector_dims(entity_embedding('sandbox.m', '1'));
SELECT drop_model('sandbox.m');
SELECT entity_embedding('sandbox.m', '1');
ROLLBACK;
SET kgpredict.cache_size = 0;
SELECT kgvector_dims(entity_embedding('sandbox.m', '1'));
SELECT drop_model('sandbox.m');
SELECT (SELECT count(*) FROM sandbox.entity_store) + (SELECT count(*) FROM sandbox.array_store)
     + (SELECT count(*) FROM sandbox.relation_store) + (SELECT count(*) FROM sandbox.history_store) AS rows_left;

SET client_min_messages = warning;
DROP SCHEMA "Odd. Name", taken, sandbox, gift CASCADE;
DROP ROLE regress_analyst, regress_other;
