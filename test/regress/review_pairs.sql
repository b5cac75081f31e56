-- Reviews of entity pairs: exact behaviour and messages.
\set SHOW_CONTEXT never
\pset format unaligned
SET search_path = kgpredict, public;
CREATE SCHEMA lives;
CREATE TABLE lives.texts (doc_id text, body text, late boolean DEFAULT false);
INSERT INTO lives.texts VALUES
    ('ada', 'Ada was born in London. She loved numbers. Later she saw Paris.', false),
    ('zoe', E'\uFEFFZoë 🙂 was born in Москва.\r\nShe met Ada.', false),
    ('bob', 'Bob, Jr. visited Paris.', false),
    ('none', NULL, false),
    ('late', 'Bob, Jr. was in fact born in Paris. Ada was born in London.', true);
CREATE VIEW lives.early AS SELECT * FROM lives.texts WHERE NOT late;
CREATE TABLE lives.mentions AS
SELECT doc_id, strpos(body, name) - 1 AS start_char, strpos(body, name) - 1 + length(name) AS end_char, entity, entity_type
FROM lives.texts, (VALUES ('Ada', 'ada', 'person'), ('Zoë', 'zoë', 'person'), ('Bob, Jr.', 'Bob, "Jr."', 'person'),
                          ('London', 'london', 'city'), ('Paris', 'paris', 'city'), ('Москва', 'NULL', 'capital'))
                  names (name, entity, entity_type)
WHERE strpos(body, name) > 0;

SELECT items, document_count
FROM trr_start('lives.born', 'lives.early', 'lives.mentions', 'born in', '{born}', 'person', 'city',
               options => '{"tail_types": ["capital"]}');
SELECT passages, outside FROM cal_status('lives.born');
SELECT session, kind, relation, head_types, tail_types FROM lives.cal_sessions;

-- A pair can be judged before it is served, by its ends or by its item in any spelling of a row.
SELECT cal_add_pair('lives.born', 'ada', 'london');
SELECT cal_judge('lives.born', '("zoë","NULL")', true);
SELECT item, item = (head, tail)::text AS is_row, head_label, tail_label, doc_ids, passages
FROM cal_next('lives.born', 10) ORDER BY item;
SELECT cal_judge('lives.born', item, false) FROM cal_next('lives.born', 10);
SELECT cal_judge('lives.born', '(london,ada)', true);
SELECT cal_judge('lives.born', 'ada', true);

-- A pair that the linker missed becomes an item.
SELECT cal_add_pair('lives.born', 'cy', 'rome', reviewer => 'ann');
SELECT items, judged, relevant, documents_read, share_read, passages_read, can_stop FROM cal_status('lives.born');
SELECT head, relation, tail, head_label, tail_label, doc_id, passage, reviewer = 'ann' AS by_ann
FROM lives.found_triples ORDER BY head COLLATE "C";

-- New evidence reopens a rejected pair, and leaves an accepted one alone.
SELECT * FROM cal_add_documents('lives.born', 'lives.texts');
SELECT * FROM cal_add_documents('lives.born', 'lives.texts', 'lives.mentions');
SELECT item, unnest(doc_ids), unnest(passages) FROM cal_next('lives.born', 10) ORDER BY 1, 2;
SELECT action, verdict FROM lives.cal_history WHERE item = ('Bob, "Jr."', 'paris')::text ORDER BY entry;
SELECT cal_undo('lives.born', ('Bob, "Jr."', 'paris')::text);
SELECT items, judged, relevant, waiting, can_stop FROM cal_status('lives.born');

-- Which pairs are items. Repeated mentions count once.
SELECT name, items FROM (VALUES ('all', '{}'), ('near', '{"max_sentence_gap": 0}'), ('pool', '{"strategy": "keyword_pool"}'),
                                ('bare', '{"without": ["shape", "between", "context", "names", "related"]}'),
                                ('bmi', '{"strategy": "bmi"}')) t (name, options),
     trr_start('lives.' || name, 'lives.texts', 'TABLE lives.mentions UNION ALL TABLE lives.mentions', 'visited', NULL,
               options => options::jsonb);
SELECT keyword, origin FROM lives.cal_keywords WHERE session = 'pool';
SELECT outside FROM cal_status('lives.near');
SELECT count(*) FROM cal_next('lives.bare', 100);

-- A simulation counts the answers that the documents hold, also those that the options hide.
CREATE TABLE lives.facts (head, relation, tail) AS
VALUES ('ada', 'visited', 'paris'), ('Bob, "Jr."', 'visited', 'paris'), ('ada', 'visited', 'mars'), ('ada', 'met', 'zoë');
SELECT name, relevant, total_relevant, truth_outside
FROM unnest('{all,bmi,pool}'::text[]) name, cal_simulate('lives.' || name, 'lives.facts');
SELECT relevant, total_relevant FROM cal_simulate('lives.near', 'SELECT ''ada'' AS head, ''zoë'' AS tail');
SELECT judged FROM cal_simulate('lives.born', 'lives.facts', options => '{"after_judgements": true}');

-- Bad input.
SELECT trr_start('lives.x', 'lives.texts', 'lives.mentions', 'r', '{}', 'Person');
SELECT trr_start('lives.x', 'lives.texts', 'SELECT doc_id, start_char, end_char, entity FROM lives.mentions', 'r', '{}', 'person');
SELECT trr_start('lives.x', 'lives.texts', 'lives.mentions', 'r', '{}', 'capital', 'city');
SELECT trr_start('lives.x', 'lives.texts', $$SELECT 'bob' doc_id, 17 start_char, 24 end_char, 'e' entity$$, 'r', '{}');
SELECT trr_start('lives.x', 'lives.texts', $$SELECT 'bob' doc_id, 3 start_char, 3 end_char, 'e' entity$$, 'r', '{}');
SELECT trr_start('lives.x', 'lives.texts', $$SELECT 'bob' doc_id, 0 start_char, 3 end_char, NULL entity$$, 'r', '{}');
SELECT trr_start('lives.x', 'lives.texts', $$SELECT 'Bob' doc_id, 0 start_char, 3 end_char, 'e' entity$$, 'r', '{}');
SELECT trr_start('lives.x', 'lives.texts', 'lives.mentions', 'r', '{}', tokens => $$SELECT 'bob' doc_id, 0 start_char$$);
SELECT trr_start('lives.x', 'lives.texts', 'lives.mentions', NULL, '{}');

-- Too many pairs are refused before any is made, and the hint's remedy works.
CREATE VIEW lives.book AS SELECT 1 AS doc_id, repeat(E'one two\n', 2500) AS body;
CREATE VIEW lives.crowd AS SELECT 1 AS doc_id, 4 * n AS start_char, 4 * n + 3 AS end_char, n AS entity FROM generate_series(0, 4999) n;
SET kgpredict.max_memory = '64MB';
DO $$
DECLARE
    detail text; hint text;
BEGIN
    PERFORM trr_start('lives.x', 'lives.book', 'lives.crowd', 'r', '{}');
EXCEPTION WHEN configuration_limit_exceeded THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    RAISE NOTICE '% %', regexp_replace(detail, '(\d\d)\d\d MB', '\1xx MB'), hint;
END $$;
SELECT items FROM trr_start('lives.x', 'lives.book', 'lives.crowd', 'r', '{}', options => '{"max_sentence_gap": 1}');
RESET kgpredict.max_memory;

-- Stored rows are not trusted.
BEGIN;
UPDATE lives.review_mentions SET end_char = -5;
UPDATE lives.review_store SET corpus = gen_random_uuid();
SELECT count(*) FROM cal_next('lives.x');
ROLLBACK;
SELECT count(*) FROM cal_next('lives.x', 1, 'ann');
UPDATE lives.review_documents SET body = 'o';
\set VERBOSITY terse
SELECT count(*) FROM cal_next('lives.x', 1, 'bob');

SET client_min_messages = warning;
DROP SCHEMA lives CASCADE;
