\set ECHO none
\i test/fixtures/films.sql
\set ECHO all
SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set SHOW_CONTEXT never

-- film0 lacks its country, which its studio gives away. film1 lacks its genre and has no text. Twins go both ways,
-- but for one.
DELETE FROM films.triples WHERE (head, relation) IN (('film0', 'country'), ('film1', 'genre'));
DELETE FROM films.documents WHERE entity = 'film1';
INSERT INTO films.triples SELECT 'film' || i, 'twin of', 'film' || 59 - i FROM generate_series(0, 59) i WHERE i <> 2;
SELECT model FROM train('films.texts', 'films.triples', 'films.documents', 'films.labels', options => '{"threads": 1}');
SELECT model FROM train('films.graph', 'films.triples', labels => 'films.labels', options => '{"threads": 1, "dim": 32}');
SELECT t.model FROM unnest('{transe,complex,kade,starspace}'::text[]) m,
     train('films.' || m, 'films.triples', 'films.documents', 'films.labels', m, '{"threads": 1, "dim": 32}') t;

SELECT model, head, relation, tail, direction, other, probability > 0.1 AS likely
FROM films.models, complete_entity('films.' || model, 'film0', 1) ORDER BY 1;
SELECT m, head, relation, tail, label, probability > 0.1 AS likely, substring(evidence FROM 'the two[^;]*') AS evidence
FROM unnest('{texts,graph}'::text[]) m, complete_entity('films.' || m, 'film57', 1);
SELECT substring(evidence FROM 'linked by[^;]*') AS evidence FROM complete_entity('films.graph', 'film0', 1);

-- It never gives what the entity has, or the entity itself. With a relation, every other entity is an answer.
SELECT model, count(*) FILTER (WHERE (head, relation, tail) IN (TABLE films.triples) OR head = tail) AS known,
       bool_and(evidence <> '') AS explained
FROM films.entity_embeddings, complete_entity('films.' || model, entity, NULL) GROUP BY 1 ORDER BY 1;
SELECT model, count(*), count(DISTINCT other) AS others
FROM films.models, complete_entity('films.' || model, 'film3', NULL, relation => 'genre', direction => 'out') GROUP BY 1 ORDER BY 1;
SELECT count(*) AS below FROM complete_entity('films.graph', 'film0', NULL, min_probability => 0.3) WHERE probability < 0.3;

-- A report adds to the evidence.
SELECT g AS reported, other, substring(evidence FROM 'named[^;]*') AS evidence
FROM unnest('{western,musical}'::text[]) g,
     complete_entity('films.texts', 'film1', 1, format('Title1 is a %s made by Blue Gate.', g), 'genre', 'out');
SELECT count(*) FROM complete_entity('films.kade', 'film1', 3, 'Title1 is a western.');
SELECT count(*) FROM complete_entity('films.texts', 'film1', 3, '?!');

-- A rejected triple is left out, from either end, until the judgement is withdrawn.
SELECT judge_triple('films.texts', 'film0', 'country', 'Norway', false);
CREATE TEMP VIEW offered AS
SELECT count(*) AS answers, count(*) FILTER (WHERE (head, relation, tail) = ('film0', 'country', 'Norway')) AS offered
FROM unnest('{film0,Norway}'::text[]) e, complete_entity('films.texts', e, 5);
TABLE offered;
SELECT judge_triple('films.texts', 'film0', 'country', 'Norway', NULL);
TABLE offered;

-- propose completes the known entity that a document is about.
CREATE TEMP VIEW inbox AS
SELECT 'copy' AS doc_id, NULL AS entity, body FROM films.documents WHERE entity = 'film0' UNION ALL
SELECT 'filed', 'film1', 'Title1 is a western made by Blue Gate.';
SELECT known, triples FROM propose('films.texts', 'inbox', '{"k": 1}');
SELECT doc_id, head, relation, tail, head_label FROM films.proposed_triples ORDER BY 1;

-- Updates count at once.
SELECT added_triples FROM update_model('films.graph', $$SELECT 'film0' AS head, 'country' AS relation, 'Norway' AS tail
                                                       UNION SELECT 'new', 'studio', 'Elm Yard'$$);
SELECT e, other FROM unnest('{film0,new}'::text[]) e, complete_entity('films.graph', e, 1, relation => 'country', direction => 'out')
WHERE e = 'new' OR other = 'Norway';

SELECT count(*) FROM complete_entity('films.graph', NULL);
SELECT count(*) FROM complete_entity('films.graph', 'film0', 0);
SELECT * FROM complete_entity('films.graph', 'film99');
SELECT * FROM complete_entity('films.graph', 'film0', body => 'A western.');
SELECT * FROM complete_entity('films.transe', 'film0', min_probability => 0.5);

SET client_min_messages = warning;
DROP SCHEMA films CASCADE;
