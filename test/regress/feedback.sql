\set ECHO none
\i test/fixtures/films.sql
\set ECHO all
SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set SHOW_CONTEXT never

SELECT model FROM train('films.m', 'films.triples', 'films.documents', 'films.labels', options => '{"threads": 1}');
\set body '''Sunrise is a western made by Blue Gate. It tells of a farmer and a storm.'''
SELECT * FROM feedback_start('films.s', 'films.m', 'sunrise', :body, '{"m": 3}', 'Sunrise');
SELECT direction, relation, likelihood > 0.8 AS likely FROM feedback_next('films.s') ORDER BY 2;

-- The direction may be left out where the offer settles it. A rejected triple is not proposed.
SELECT rank, other, probability > 0.5 AS likely, evidence IS NOT NULL AS explained, head, tail FROM feedback_choose('films.s', 'studio');
SELECT * FROM feedback_choose('films.s', 'studio', 'out');
SELECT * FROM feedback_choose('films.s', 'stdio', 'out');
SELECT judge_triple('films.m', 'sunrise', 'studio', 'Blue Gate', true), judge_triple('films.m', 'sunrise', 'country', 'Norway', false);
SELECT count(*) FROM feedback_choose('films.s', 'country', 'out');

-- The session keeps its version through an update, a lesson and a replacement, and its parts go with it.
CREATE TEMP TABLE offer AS SELECT * FROM feedback_next('films.s');
SELECT count(*) FROM update_model('films.m', $$SELECT 'sunrise' AS head, 'cites' AS relation, 'film1' AS tail$$);
SELECT count(*) FROM (SELECT * FROM feedback_next('films.s') EXCEPT TABLE offer) changed;
SELECT model FROM train('films.m', 'films.triples', 'films.documents', 'films.labels', 'kade', '{"threads": 1}', true);
SELECT count(*) FROM (SELECT * FROM feedback_next('films.s') EXCEPT TABLE offer) changed;
SELECT count(*) AS parts FROM films.part_store;
SELECT other FROM feedback_choose('films.s', 'genre', 'out');
SELECT * FROM feedback_choose('films.s', NULL);
SELECT (SELECT count(*) FROM feedback_next('films.s')) AS offered, (SELECT count(*) FROM feedback_choose('films.s', NULL));
SELECT * FROM feedback_choose('films.s', 'based in');
SELECT session, model, entity, label, variant, chosen, triples, finished, simulated FROM films.feedback_sessions;
SELECT step, direction, relation, triples, chosen_by = current_user AS own FROM films.feedback_choices ORDER BY step;
SELECT doc_id, head, relation, tail, head_label, accepted FROM films.proposed_triples ORDER BY relation;
SELECT drop_session('films.s');
SELECT drop_model('films.m');
SELECT drop_session('films.s', force => true);
SELECT (SELECT count(*) FROM films.part_store) AS parts, (SELECT count(*) FROM films.proposal_store) AS proposals;

-- Without the predictor the default is UF-s with its best features. A named variant has only the features named.
SELECT variant FROM feedback_start('films.best', 'films.m', 'sunrise', :body);
SELECT variant FROM feedback_start('films.plain', 'films.m', 'sunrise', :body, '{"variant": "uf", "theta": 20}');
SELECT session, options FROM films.feedback_sessions ORDER BY 1;
CREATE TEMP TABLE truth (head, relation, tail) AS
VALUES ('sunrise', 'genre', 'western'), ('sunrise', 'studio', 'Blue Gate'), ('sunrise', 'country', 'Norway'), ('dusk', 'genre', 'comedy');
SELECT chosen, decisions, triple_recall <= 2.0 / 3 AS lacks_the_rejected FROM feedback_simulate('films.best', 'truth');
SELECT * FROM feedback_simulate('films.plain', $$SELECT * FROM truth WHERE head = 'dusk'$$);
SELECT drop_session('films.best'), drop_session('films.plain'), drop_session('films.plain', if_exists => true);

SELECT feedback_start('films.s', 'films.m', 'film1', :body);
SELECT feedback_start('films.s', 'films.m', 'sunrise', 'Qwerty zxcvb.');
SELECT feedback_start('films.s', 'films.m', 'sunrise', NULL);
SELECT feedback_start('s', 'films.m', 'sunrise', :body);
SELECT feedback_start('films.s', 'films.m', 'sunrise', :body, '{"variant": "guided"}');
SELECT feedback_start('films.s', 'films.m', 'sunrise', :body, '{"m": 0}');
SELECT feedback_next('films.s');
SELECT count(*) FROM cal_start('films.review', 'films.documents', 'western');
SELECT feedback_start('films.review', 'films.m', 'sunrise', :body);
SELECT count(*) FROM feedback_start('films.s', 'films.m', 'sunrise', :body);
SELECT count(*) FROM cal_start('films.s', 'films.documents', 'western');

-- A session's stored state is not trusted.
BEGIN;
UPDATE films.feedback_store SET opening = '\x00';
SELECT feedback_next('films.s');
ROLLBACK;

-- The relation classifier learns from new entities, and their examples outlast the model.
CREATE TEMP TABLE news (entity, body) AS VALUES ('sunrise', :body), ('dusk', 'A comedy made by Elm Yard.'), ('film1', 'A comedy.'), ('noon', 'A musical.');
SELECT * FROM train_relations('films.m', 'news', 'truth');
SELECT * FROM train_relations('films.m', $$SELECT * FROM news WHERE entity IN ('film1', 'noon')$$, 'truth');
SELECT model FROM train('films.m', 'films.triples', 'films.documents', method => 'starspace', replace => true);
SELECT cardinality(parts) FROM films.model_store;
SELECT relation, direction, triples, entities, other_ends, triples_per_entity FROM films.relation_stats ORDER BY 1, 2;
SELECT * FROM relation_confidence('films.m', 'country', 'in') ORDER BY 2;
SELECT count(*) FROM update_model('films.m', remove_triples => $$SELECT * FROM films.triples WHERE tail = 'comedy'$$);
SELECT direction, triples, entities FROM films.relation_stats WHERE relation = 'genre' ORDER BY 1;
SELECT drop_model('films.m', force => true);
SELECT (SELECT count(*) FROM films.part_store) AS parts, (SELECT count(*) FROM films.feedback_sessions) AS sessions;

SET client_min_messages = warning;
DROP SCHEMA films CASCADE;
