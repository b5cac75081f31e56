-- The long functions, in the table long_calls, and what they work on. At a :scale of 1 each takes some seconds.
SET search_path = public, kgpredict;
CREATE FUNCTION text_of(n integer) RETURNS text IMMUTABLE
RETURN format('Name%s is a w%s of w%s and w%s. ', n, n % 7, n % 101, n % 1009) || repeat(format('It met Name%s near w%s. ', n / 2, n % 53), 5);

CREATE TABLE edges AS
SELECT n % 20000 AS head, n % 7 AS relation, n * 31 % 19997 AS tail FROM generate_series(1, (100000 * :scale)::integer) n;
CREATE TABLE texts AS
SELECT n AS doc_id, n AS entity, text_of(n) AS body, n % 2 = 0 AS is_novel FROM generate_series(1, (50000 * :scale)::integer) n;
CREATE VIEW some_texts AS SELECT * FROM texts WHERE doc_id <= 100;
CREATE VIEW more_texts AS SELECT doc_id + 1000000 AS doc_id, repeat(body, 4) AS body FROM texts;
CREATE VIEW names AS SELECT entity, 'Name' || entity AS label FROM texts;
CREATE VIEW spans AS
SELECT doc_id, 10 * slot AS start_char, 10 * slot + 5 AS end_char, doc_id + slot AS entity FROM texts, generate_series(0, 7) slot;
SELECT FROM train('graph', 'edges', options => '{"epochs": 1}');
SELECT FROM train('small', 'SELECT * FROM edges WHERE head <= 100', 'some_texts', options => '{"dim": 16, "epochs": 1}');
SELECT FROM cal_start('small', 'some_texts', 'w1');
SELECT FROM cal_start('large', 'texts', 'w1');

CREATE TABLE long_calls (name text, call text);
INSERT INTO long_calls VALUES
    ('train', $$train('new', 'edges', 'texts', 'names', 'kade', '{"epochs": 2}')$$),
    ('train auto', $$train('new', 'SELECT * FROM edges WHERE head <= 1000', 'SELECT * FROM texts WHERE doc_id <= 1000',
                           options => '{"epochs": 2}')$$),
    ('train complex', $$train('new', 'edges', method => 'complex', options => '{"epochs": 1}')$$),
    ('train starspace', $$train('new', 'edges', 'texts', method => 'starspace', options => '{"epochs": 1}')$$),
    ('train_relations', $$train_relations('small', 'SELECT * FROM texts WHERE doc_id % 4 = 0',
                                          'SELECT entity AS head, entity % 7 AS relation, 1 AS tail FROM texts')$$),
    ('copy_model', $$copy_model('graph', 'new')$$),
    ('update_model', $$update_model('small', 'edges', 'texts', 'names')$$),
    ('propose', $$propose('small', 'SELECT * FROM more_texts WHERE doc_id % 4 = 0')$$),
    ('train_novelty', $$train_novelty('small', 'texts')$$),
    ('evaluate_entities', $$evaluate_entities('small', 'SELECT * FROM texts WHERE doc_id % 4 = 0',
                                              'SELECT entity AS head, 1 AS relation, 1 AS tail FROM texts')$$),
    ('evaluate_links', $$evaluate_links('graph', 'edges')$$),
    ('link_mentions', $$link_mentions('SELECT * FROM more_texts, generate_series(1, 2)', 'names')$$),
    ('cal_start', $$cal_start('new', 'SELECT doc_id * 4 + n AS doc_id, body FROM more_texts, generate_series(0, 3) n', 'w1')$$),
    ('trr_start', $$trr_start('new', 'texts', 'spans', 'met', '{met}')$$),
    ('cal_add_documents', $$cal_add_documents('small', 'SELECT doc_id * 4 + n AS doc_id, body FROM more_texts, generate_series(0, 3) n')$$),
    ('cal_simulate', $$cal_simulate('large', 'SELECT doc_id FROM texts WHERE doc_id % 13 = 0')$$);
