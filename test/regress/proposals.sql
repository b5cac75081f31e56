\set ECHO none
\i test/fixtures/films.sql
\set ECHO all
SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set SHOW_CONTEXT never

SELECT model FROM train('films.m', 'films.triples', 'films.documents', 'films.labels', options => '{"threads": 1, "seed": 1}');
CREATE TEMP TABLE inbox (doc_id int, body text, label text, entity text);
INSERT INTO inbox VALUES
    (1, 'Sunrise is a western made by Blue Gate. It tells of a farmer and a storm.', 'Sunrise', 'sunrise'),
    (2, 'Dusk is a musical made by Elm Yard. It tells of a singer and a bell.', NULL, NULL),
    (3, (SELECT body FROM films.documents WHERE entity = 'film7'), NULL, NULL),
    (4, NULL, NULL, NULL), (5, '?!', NULL, NULL), (5, '?!', NULL, NULL),
    (6, 'A western that the user has filed under a known key.', NULL, 'film9');
CREATE TEMP VIEW run AS SELECT documents, new, known, too_little_text, triples FROM propose('films.m', 'inbox', '{"k": 3}');
CREATE TEMP VIEW proposals AS
SELECT doc_id, head, relation, tail, head_label, accepted, nullif(reviewer, judged_by) AS reviewer
FROM films.proposed_triples ORDER BY 2, 3, 4;
TABLE run;
SELECT doc_id, verdict, entity, label, probability IS NULL AS no_probability FROM films.document_verdicts ORDER BY 1;
TABLE proposals;

-- Running it again adds nothing. A rejected triple is not proposed again, and the next best takes its place.
TABLE run;
SELECT count(*) FROM proposals;
SELECT judge_triple('films.m', 'sunrise', 'genre', 'western', true, 'first'), judge_triple('films.m', '2', 'genre', 'musical', false);
TABLE run;
SELECT head, count(*), count(*) FILTER (WHERE accepted IS NOT false) AS standing FROM proposals GROUP BY 1 ORDER BY 1;

-- The latest judgement counts, NULL withdraws it, and all are kept.
SELECT judge_triple('films.m', 'sunrise', 'genre', 'western', false, 'second'), judge_triple('films.m', '2', 'genre', 'musical', NULL);
SELECT judge_triple('films.m', 'sunrise', 'genre', 'film3', true) AS was_proposed;
SELECT * FROM proposals WHERE accepted IS NOT NULL;
SELECT count(*) FROM films.triple_judgement_store;
SELECT judge_triple('films.m', 'sunrize', 'genre', 'western', true);
SELECT judge_triple('films.m', 'sunrise', 'gnere', 'western', true);
SELECT judge_triple('films.other', 'sunrise', 'genre', 'western', true);

-- A document that has changed loses its unjudged proposals. Two about one entity share theirs.
UPDATE inbox SET body = '' WHERE doc_id = 1;
INSERT INTO inbox SELECT 7, body, NULL, '2' FROM inbox WHERE doc_id = 2;
TABLE run;
SELECT head, relation, tail, accepted FROM proposals;

SELECT * FROM propose('films.m', 'SELECT 1 AS doc_id, body FROM inbox');
SELECT * FROM propose('films.m', 'SELECT body FROM inbox');
SELECT * FROM propose('films.m', 'SELECT ''film1'' AS doc_id, body FROM inbox WHERE doc_id = 2');
SELECT documents, triples FROM propose('films.m', 'SELECT * FROM inbox WHERE false');
SELECT new, triples FROM propose('films.m', 'SELECT string_agg(md5(i::text), '''') AS doc_id, ''a comedy'' AS body FROM generate_series(1, 500) i',
                                 '{"novelty_threshold": 0, "min_probability": 0.000001, "k": 1}');

-- Examples change the verdicts, and later ones replace them. These say that comedies are known and westerns new.
CREATE TEMP VIEW examples AS
SELECT format('Thing%s is a %s made by %s.', entity, genre, studio) AS body, genre = 'western' AS is_novel FROM films.facts WHERE genre < 'm' OR genre > 'w';
CREATE TEMP VIEW verdict AS SELECT probability FROM classify_novelty('films.m', 'Noon is a western made by Fox Tower.');
SELECT probability AS untaught FROM verdict \gset
SELECT examples, novel, too_little_text FROM train_novelty('films.m', 'SELECT body, is_novel FROM examples UNION ALL SELECT NULL, true');
SELECT probability AS taught, probability <> :untaught::real AS changed FROM verdict \gset
SELECT examples FROM train_novelty('films.m', 'SELECT body, ''no'' AS is_novel FROM examples UNION ALL SELECT ''a comedy'', ''YES''');
SELECT :'changed' AS changed, probability < 0.5 AS mostly_known FROM verdict;
SELECT examples FROM train_novelty('films.m', 'SELECT body, is_novel FROM examples UNION ALL SELECT NULL, true');
SELECT probability = :taught::real AS as_before, (SELECT cardinality(parts) FROM films.model_store) AS parts FROM verdict;
SELECT * FROM train_novelty('films.m', 'SELECT * FROM examples WHERE is_novel');
SELECT * FROM train_novelty('films.m', 'SELECT body, ''maybe'' AS is_novel FROM examples');

-- What people taught survives a replace, and dropping it takes force.
SELECT model FROM train('films.m', 'films.triples', 'films.documents', 'films.labels', options => '{"threads": 1, "seed": 1}', replace => true);
SELECT probability = :taught::real AS as_before, (SELECT count(accepted) FROM proposals) AS judged FROM verdict;
SELECT drop_model('films.m');
SELECT drop_model('films.m', force => true);
SELECT (SELECT count(*) FROM proposals) + (SELECT count(*) FROM films.document_verdicts) + (SELECT count(*) FROM films.array_store)
     + (SELECT count(*) FROM films.novelty_example_store) AS rows_left;

SET client_min_messages = warning;
DROP SCHEMA films CASCADE;
