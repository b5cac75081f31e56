-- Reviews of documents: exact behaviour and messages. Scores are trained floats, so none is shown.
\set SHOW_CONTEXT never
SET search_path = kgpredict, public;
CREATE SCHEMA library;
CREATE TABLE library.papers ("Doc_ID" bigint, body text, shelf text);
INSERT INTO library.papers VALUES
    (1, 'Comets and their tails'), (2, 'A comet seen by telescope'), (3, 'Telescopes for the night sky'),
    (4, 'Baking bread at home'), (5, 'Sourdough bread'), (6, 'The history of rope'),
    (7, NULL), (8, NULL), (9, 'Same text'), (10, 'Same text'), (NULL, NULL);
CREATE VIEW library.state AS SELECT items, judged, relevant, unread, waiting, skipped, can_stop, advice FROM cal_status('library.sky');

SELECT items, document_count FROM cal_start('library.sky', 'library.papers', 'The COMETS');
SELECT keyword, origin FROM library.cal_keywords;

-- Leases: the same reviewer gets the same items, and another gets others.
SELECT item, passages, doc_ids, head, leased_until > now() AS leased FROM cal_next('library.sky', 2, 'ann') ORDER BY 1;
SELECT item FROM cal_next('library.sky', 2, 'ann') ORDER BY 1;
SELECT count(*), count(*) FILTER (WHERE item IN ('1', '2')) AS taken FROM cal_next('library.sky', 100, 'bob');
SELECT count(*) AS left_for_a_third FROM cal_next('library.sky', 5, 'cy');
-- Asking for fewer gives the rest back.
SELECT count(*) FROM cal_next('library.sky', 0, 'bob');
TABLE library.state;

-- Judging, changing one's mind, and taking both back.
SELECT cal_judge('library.sky', '1', true, 'ann');
SELECT cal_judge('library.sky', '2', false, 'ann');
SELECT cal_judge('library.sky', '2', true, 'bob');
SELECT item, verdict, relevant, reviewer, role = current_user AS own_role FROM library.cal_judgements ORDER BY 1;
SELECT cal_undo('library.sky', reviewer => 'bob');
SELECT item, verdict FROM library.cal_judgements ORDER BY 1;
SELECT cal_undo('library.sky');
SELECT item AS offered_again FROM cal_next('library.sky', 1, 'ann');
SELECT cal_undo('library.sky', '2');
SELECT cal_undo('library.sky', reviewer => 'cy');
SELECT action, verdict, reviewer FROM library.cal_history WHERE item = '2' ORDER BY entry;

-- Imports, with opposite judgements on equal texts and on NULL ones. An import that is undone is unread again.
SELECT cal_judge_many('library.sky', '{2,7,8,9,10,6}', '{t,t,f,t,f,f}');
SELECT cal_undo('library.sky', '6');
SELECT cal_skip('library.sky', '3');
TABLE library.state;
SELECT item FROM cal_next('library.sky', 100) ORDER BY 1;
SELECT cal_judge_many('library.sky', '{3,4,5,6}', '{t,f,f,f}');
TABLE library.state;
SELECT count(*) AS after_the_end FROM cal_next('library.sky');
SELECT judged, found, recall, item, relevant FROM library.cal_gain_curve ORDER BY judged;
SELECT cal_recall_at('library.sky', 1, 0, 5), cal_recall_at('library.sky', 2, 100, 10);
SELECT cal_recall_at('library.sky', 1, 0);
SELECT cal_recall_at('library.sky', 1, 0, 2);

-- Late documents. One that the session has already is passed over.
SELECT * FROM cal_add_documents('library.sky', $$SELECT * FROM library.papers UNION SELECT 11, 'A new comet', NULL$$);
SELECT * FROM cal_add_documents('library.sky', 'library.papers');
SELECT * FROM cal_add_documents('library.sky', $$SELECT 1 AS doc_id, 'Another text' AS body$$);
SELECT can_stop, p_value, outside FROM cal_status('library.sky');
SELECT item FROM cal_next('library.sky');
SELECT session, kind, query, strategy, documents, items, judged, relevant, skipped, simulated FROM library.cal_sessions;

-- Keywords steer the first items. Spellings of one word are one keyword.
SELECT items FROM cal_start('library.food', 'library.papers', 'comet');
SELECT cal_add_keywords('library.food', ARRAY[' Sourdough ', 'SOURDOUGHS', '', NULL, 'comets']);
SELECT cal_remove_keywords('library.food', '{Comets}');
SELECT keyword, origin FROM library.cal_keywords WHERE session = 'food';
SELECT item FROM cal_next('library.food');
SELECT cal_remove_keywords('library.food', '{rye}');
SELECT cal_add_keywords('library.food', '{?!}');

-- A keyword pool holds only the hits, grows with the keywords, and gets no guarantee.
SELECT items FROM cal_start('library.pool', 'library.papers', 'comet', '{"strategy": "keyword_pool"}');
SELECT cal_add_keywords('library.pool', '{"baking bread"}');
SELECT cal_judge('library.pool', item, true) FROM cal_next('library.pool', 100);
SELECT items, judged, can_stop, p_value, advice, outside FROM cal_status('library.pool');
SELECT items FROM cal_start('library.none', 'library.papers', 'zebra', '{"strategy": "keyword_pool"}');

-- Items are offered whatever the query and the judgements so far.
SELECT count(*) FROM unnest('{zebra,"",the}'::text[]) query, unnest('{auto,BMI,autotar}'::text[]) strategy,
     cal_start('library.odd ' || query || strategy, 'library.papers', query, jsonb_build_object('strategy', strategy));
SELECT count(*) FROM library.cal_sessions, cal_next('library.' || session, 10) WHERE session LIKE 'odd%';
SELECT count(*) FROM library.cal_sessions, drop_session('library.' || session) WHERE session LIKE 'odd%';

-- Keys come back as they went in, and text stays text.
CREATE TABLE library.keys AS
SELECT unnest(ARRAY['nan', 'NULL', '007', '7', '', 'O''Brien', '$$', '@.x', 'http://a.b/c.d#e', repeat('k', 100) || 'a',
                    repeat('k', 100) || 'b']) AS doc_id, 'x''); DROP TABLE library.keys; --' AS body;
SELECT items FROM cal_start('library.it''s', 'library.keys', '''); DROP TABLE library.keys; --');
SELECT count(cal_judge('library.it''s', item, true, '%s $1')::text) FROM cal_next('library.it''s', 100);
SELECT count(*) FROM library.keys JOIN library.cal_judgements USING (doc_id) WHERE session = 'it''s';

-- A simulation.
SELECT items FROM cal_start('library.trial', 'library.papers', 'bread');
SELECT judged, relevant, total_relevant, recall, truth_outside FROM cal_simulate('library.trial',
    'SELECT * FROM (VALUES (4, 1), (5, 1), (6, 0), (99, 1)) t (doc_id, relevant)', budget => 1);
SELECT judged, relevant, recall FROM cal_simulate('library.trial', 'SELECT unnest(ARRAY[4, 5]) AS doc_id');
SELECT cal_recall_at('library.trial', 0, 1), cal_recall_at('library.trial', 1, 0);
SELECT judged FROM cal_simulate('library.sky', 'SELECT 11 AS doc_id');
SELECT judged FROM cal_simulate('library.pool', 'SELECT 3 AS doc_id', 0, '{"after_judgements": true}');

-- Dropping.
SELECT drop_session('library.trial'), drop_session('library.trial', if_exists => true), drop_session('nowhere.x', true);
SELECT drop_session('library.sky');
SELECT drop_session('library.trial');

-- Bad input.
SELECT cal_start('library.sky', 'library.papers', 'again');
SELECT cal_start('library.x', 'SELECT * FROM library.papers WHERE false', 'q');
SELECT cal_start('library.x', 'SELECT NULL AS doc_id, ''text'' AS body', 'q');
SELECT cal_start('library.x', 'SELECT repeat(''k'', 1001) AS doc_id, ''text'' AS body', 'q');
SELECT cal_start('library.x', 'library.papers', NULL);
SELECT cal_start('library.x', 'library.papers', 'q', '{"max_sentence_gap": 1}');
SELECT cal_start('library.x', 'library.papers', 'q', '{"strategy": "best"}');
SELECT cal_start('library.x', 'library.papers', 'q', '{"without": ["words", "shape"]}');
SELECT cal_start('library.x', 'library.papers', 'q', '{"without": [1]}');
SELECT cal_start('library.x', 'library.papers', 'q', '{"language": "klingon"}');
SELECT cal_next('library.sky', -1);
SELECT cal_judge('library.sky', '007', true);
SELECT cal_judge('library.sky', '1', NULL);
SELECT cal_judge('library.sky', NULL, true);
SELECT cal_judge_many('library.sky', '{1,2}', '{t}');
SELECT cal_judge_many('library.sky', NULL, NULL);
SELECT cal_add_pair('library.sky', 'a', 'b');
SELECT cal_add_documents('library.sky', 'library.papers', 'library.papers');
SELECT cal_status('library.sky', 95);

-- Past the memory limit nothing is started.
SET kgpredict.max_memory = '2MB';
SELECT cal_start('library.x', 'SELECT n AS doc_id, repeat(''word '', 200) AS body FROM generate_series(1, 100000) n', 'q');
RESET kgpredict.max_memory;

-- Stored rows are not trusted, and a damaged session can still be dropped.
BEGIN;
DELETE FROM library.review_documents WHERE doc_id = '4';
UPDATE library.review_store SET corpus = gen_random_uuid();
SELECT count(*) FROM cal_next('library.food', 5);
ROLLBACK;
UPDATE library.review_store SET options = '{"strategy": 7}' WHERE name = 'food';
SELECT count(*) FROM cal_next('library.food');
SELECT bool_and(drop_session('library.' || name, force => true)) FROM library.review_store;
SELECT (SELECT count(*) FROM library.review_log) + (SELECT count(*) FROM library.review_documents)
     + (SELECT count(*) FROM library.review_keywords) AS rows_left;

SET client_min_messages = warning;
DROP SCHEMA library CASCADE;
