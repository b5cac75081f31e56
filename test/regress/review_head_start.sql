-- A relation review that starts from a model.
\set SHOW_CONTEXT never
SET search_path = kgpredict, public;
CREATE SCHEMA head;
-- Every text says the same, so only the graph can tell that a person's mentor is the one who hired them.
CREATE TABLE head.texts AS SELECT n AS doc_id, 'Ann met Bob.' AS body FROM generate_series(1, 200) n;
CREATE VIEW head.early AS SELECT * FROM head.texts WHERE doc_id <= 100;
CREATE TABLE head.mentions AS
SELECT doc_id, start_char, start_char + 3 AS end_char, entity_type || doc_id AS entity, entity_type
FROM head.texts, (VALUES (0, 'a'), (8, 'b')) m (start_char, entity_type);
CREATE TABLE head.truth AS SELECT n, 'a' || n AS head, 'mentor' AS relation, 'b' || n AS tail FROM generate_series(5, 200, 5) n;
CREATE TABLE head.graph AS
SELECT head, relation, tail FROM head.truth WHERE n % 10 = 0
UNION ALL SELECT tail, 'hired', head FROM head.truth
UNION ALL SELECT 'b' || n, 'phoned', 'a' || n FROM generate_series(1, 200) n WHERE n % 5 > 0
UNION ALL VALUES ('far', 'mentor', 'away');
SELECT triples FROM train('head.m', 'head.graph', method => 'transe', options => '{"epochs": 1}');
CREATE VIEW head.state AS SELECT items, judged, relevant, unread, can_stop, outside FROM cal_status('head.s');

SET client_min_messages = warning;
SELECT name, items, known
FROM (VALUES ('s', '{}'), ('twin', '{"store_features": "always"}'), ('blind', '{"without": "graph"}'),
             ('pool', '{"strategy": "keyword_pool"}')) t (name, options),
     trr_start('head.' || name, 'head.early', 'head.mentions', 'is guided by', '{met}', 'a', 'b', model => 'head.m',
               options => options::jsonb || '{"model_relation": "mentor"}');
SELECT relation, count(*) FROM head.review_triples WHERE session_id = 1 GROUP BY 1 ORDER BY 1;
SELECT items FROM cal_status('head.pool');
SELECT name, judged, relevant, total_relevant
FROM unnest('{twin,blind}'::text[]) name, cal_simulate('head.' || name, 'SELECT head, tail FROM head.truth', 10)
WHERE relevant > 6;

-- Without the model, and on another connection, the first ten are still the ten that the graph lacks.
BEGIN;
SELECT drop_model('head.m');
CREATE TABLE head.first AS SELECT item, score FROM cal_next('head.s', 10);
SELECT count(*) FROM cal_next('head.s', 0);
COMMIT;
\connect
SET search_path = kgpredict, public;
SET client_min_messages = warning;
SELECT count(*) FROM cal_next('head.s', 10) n JOIN head.first USING (item, score) JOIN head.truth t USING (head, tail) WHERE t.n % 10 = 5;
SELECT count(cal_judge('head.s', item, true)) FROM head.first;
TABLE head.state;

-- A known pair becomes an item while it has a verdict of a reviewer's. No other is served or listed as found.
SELECT cal_judge('head.s', '(a10,b10)', false);
TABLE head.state;
SELECT cal_undo('head.s');
SELECT cal_judge_many('head.s', array_agg(item), array_agg(false)) FROM cal_next('head.s', 1000);
TABLE head.state;
SELECT count(*) FROM head.found_triples WHERE session = 's';

-- New documents keep the old copy, until a model is given again. This one has what the review found, too.
SELECT * FROM cal_add_documents('head.s', 'head.texts', 'head.mentions');
SELECT triples FROM train('head.m', 'TABLE head.graph UNION SELECT head, ''mentor'', tail FROM head.found_triples WHERE session = ''s''',
                          method => 'transe', options => '{"epochs": 1}');
SELECT * FROM cal_add_documents('head.s', 'head.texts', 'head.mentions', model => 'head.m');
TABLE head.state;
SELECT judged, relevant, total_relevant FROM cal_simulate('head.s', 'SELECT head, tail FROM head.truth', 10, '{"after_judgements": true}');

-- Bad input.
SELECT trr_start('head.x', 'head.texts', 'head.mentions', 'mentor', '{}', model => 'head.none');
SELECT trr_start('head.x', 'head.texts', 'head.mentions', 'Mentor', '{}', model => 'head.m');
SELECT items, known FROM trr_start('head.x', 'head.texts', 'SELECT doc_id, start_char, end_char, upper(entity) AS entity FROM head.mentions',
                                   'mentor', '{}', model => 'head.m');
SELECT items FROM cal_start('head.d', 'head.texts', 'met');
SELECT cal_add_documents('head.d', 'head.texts', model => 'head.m');
SELECT count(drop_session('head.' || session, force => true)) FROM head.cal_sessions;
SELECT count(*) FROM head.review_triples;

DROP SCHEMA head CASCADE;
