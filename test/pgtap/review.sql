-- The quality of reviews, and the promises that hold over a whole one.
BEGIN;
SET client_min_messages = warning;
SET search_path = kgpredict, public;
CREATE SCHEMA recall;
SELECT plan(23);

-- Documents: the glosses of WordNet's nouns for foods, among those for plants, animals and substances.
CREATE TEMP TABLE lines (line text);
\copy lines FROM PROGRAM 'grep -E "^[0-9]{7}[0-2] (05|13|20|27) " "${WNSEARCHDIR:-/usr/share/wordnet}/data.noun"' (FORMAT csv, DELIMITER E'\x01', QUOTE E'\x02')
CREATE TABLE recall.glosses AS
SELECT left(line, 8) AS doc_id, split_part(line, ' | ', 2) AS body, split_part(line, ' ', 2) = '13' AS relevant FROM lines;

SELECT count(*) AS sessions FROM unnest('{auto,bmi,autotar,keyword_pool}'::text[]) strategy,
     cal_start('recall.' || strategy, 'recall.glosses', 'food or drink', jsonb_build_object('strategy', strategy)) \gset
SELECT count(*) AS sessions FROM recall.review_store, cal_simulate('recall.' || name, 'recall.glosses', 2000) \gset
SELECT cmp_ok(cal_recall_at('recall.' || name, 2, 100), '>', least_recall, name || ' finds most foods')
FROM (VALUES ('auto', 0.94::float8), ('bmi', 0.9), ('autotar', 0.9), ('keyword_pool', 0.7)) t (name, least_recall);
SELECT ok(count(*) >= 2, 'feedback discovers words for food') FROM recall.cal_keywords
WHERE session = 'auto' AND origin = 'discovered' AND keyword ~ '^(made|cook|flavor|meat|sauce|sweet|wine|serv|fruit|bak)';
SELECT cmp_ok(s.items, '>', 3 * r.items, 'and they widen a keyword pool')
FROM cal_status('recall.keyword_pool') s, recall.review_store r WHERE r.name = 'keyword_pool';

-- A simulation serves what a reviewer would have been served.
SELECT items FROM cal_start('recall.by_hand', 'recall.glosses', 'food or drink') \gset
CREATE FUNCTION recall.review(session text, rounds integer, n integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR round IN 1..rounds LOOP
        EXIT WHEN (cal_status(session)).can_stop;
        PERFORM cal_judge_many(session, array_agg(item ORDER BY ordinality), array_agg(relevant ORDER BY ordinality))
        FROM cal_next(session, n) WITH ORDINALITY JOIN recall.glosses ON doc_id = item;
    END LOOP;
END $$;
SELECT recall.review('recall.by_hand', 130, NULL) AS done \gset
SELECT results_eq($$SELECT item FROM recall.cal_gain_curve WHERE session = 'by_hand' AND judged <= 160 ORDER BY judged$$,
                  $$SELECT item FROM recall.cal_gain_curve WHERE session = 'auto' AND judged <= 160 ORDER BY judged$$,
                  'cal_simulate and cal_next agree');
SELECT ok(bool_and(score >= next_score), 'items come best first')
FROM (SELECT score, lead(score) OVER (ORDER BY ordinality) AS next_score FROM cal_next('recall.by_hand', 50) WITH ORDINALITY) t;
SELECT ok(NOT can_stop AND p_value > 0.5 AND NOT knee_reached, 'early on, nothing says stop') FROM cal_status('recall.by_hand');

SELECT recall.review('recall.by_hand', 1000, 50) AS done \gset
SELECT ok(can_stop AND unread > items / 4, 'the test stops well before the end') FROM cal_status('recall.by_hand');
SELECT cmp_ok(relevant::float8 / (SELECT count(*) FROM recall.glosses WHERE relevant), '>=', 0.95::float8, 'at the target')
FROM cal_status('recall.by_hand');
SELECT ok(knee_reached, 'and the knee has been passed') FROM cal_status('recall.by_hand');
SELECT ok(NOT can_stop, 'a higher target asks for more') FROM cal_status('recall.by_hand', 1);
SELECT added FROM cal_add_documents('recall.by_hand', $$SELECT -n AS doc_id, 'soup' AS body FROM generate_series(1, 50) n$$) \gset
SELECT is(p_value, 1::float8, 'late documents start the test again') FROM cal_status('recall.by_hand');

-- Pairs. A third of the births are told without the keyword, and in the next sentence.
CREATE TABLE recall.people AS
SELECT n AS doc_id, 'P' || n AS person, 'B' || n % 41 AS birthplace, 'V' || n % 37 AS visited, 'W' || n % 31 AS workplace,
       (ARRAY['%1$s was born in %2$s. Later %1$s toured %3$s and worked in %4$s.',
              'After a tour of %3$s, %1$s, born a native of %2$s, worked in %4$s.',
              '%1$s worked in %4$s and toured %3$s. She is a native of %2$s.'])[1 + n % 3] AS pattern
FROM generate_series(1, 300) n;
CREATE TABLE recall.stories AS
SELECT doc_id, format(pattern, person, birthplace, visited, workplace) AS body FROM recall.people;
CREATE TABLE recall.words AS
SELECT doc_id, regexp_instr(body, '\w+', 1, n) - 1 AS start_char, regexp_instr(body, '\w+', 1, n, 1) - 1 AS end_char,
       regexp_substr(body, '\w+', 1, n) AS word
FROM recall.stories, generate_series(1, regexp_count(body, '\w+')) n;
CREATE VIEW recall.mentions AS
SELECT *, word AS entity, CASE WHEN word LIKE 'P%' THEN 'person' ELSE 'place' END AS entity_type
FROM recall.words WHERE word ~ '^[PBVW]\d';
CREATE VIEW recall.births AS SELECT person AS head, birthplace AS tail FROM recall.people;

SELECT items FROM trr_start('recall.born', 'recall.stories', 'recall.mentions', 'born in', '{born}', 'person', 'place') \gset
SELECT is(:items, 900, 'each person and place of a story make a pair');
SELECT alike(passages[1], '[[P%]] was born in {{B%}}.', 'the first item is a keyword hit') FROM cal_next('recall.born');
SELECT count(*) AS released FROM cal_next('recall.born', 0) \gset
SELECT ok(recall = 1 AND judged < 360, 'every birth is found, in any wording') FROM cal_simulate('recall.born', 'recall.births');
SELECT set_eq($$SELECT head, tail FROM recall.found_triples WHERE session = 'born'$$, 'TABLE recall.births', 'found_triples lists them');

-- A wording that shares nothing with the others stays hidden, until a user thinks of its keyword.
CREATE VIEW recall.retold AS SELECT doc_id, replace(body, 'She is a native of', 'Her cradle stood by') AS body FROM recall.stories;
CREATE VIEW recall.retold_mentions AS
SELECT doc_id, strpos(body, entity) - 1 AS start_char, strpos(body, entity) - 1 + length(entity) AS end_char, entity, entity_type
FROM recall.mentions JOIN recall.retold USING (doc_id);
SELECT items FROM trr_start('recall.hidden', 'recall.retold', 'recall.retold_mentions', 'born in', '{born}', 'person', 'place') \gset
SELECT is(relevant, 200, 'an unlike wording is not found at once') FROM cal_simulate('recall.hidden', 'recall.births', 230);
SELECT cal_add_keywords('recall.hidden', '{cradle}') AS added \gset
SELECT is(relevant, 300, 'a keyword brings it up') FROM cal_simulate('recall.hidden', 'recall.births', 110);

-- With the text's own features off, only the tokens can tell: a birthplace has a label of its own in the parse.
CREATE VIEW recall.tokens AS
SELECT doc_id, start_char, end_char, CASE WHEN word LIKE 'B%' THEN 'origin' ELSE 'other' END AS dep, 'X' AS pos,
       lower(word) AS lemma, min(start_char) FILTER (WHERE word ~ '^worked') OVER (PARTITION BY doc_id) AS head_start_char
FROM recall.words;
CREATE TABLE recall.ablation AS
SELECT name, (SELECT recall FROM cal_simulate('recall.' || name, 'recall.births', 210) WHERE items > 0)
FROM (VALUES ('parse', '["lemmas", "pos"]'::jsonb), ('words', '["dependencies"]'), ('nothing', '["lemmas", "pos", "dependencies"]'))
     t (name, more),
     trr_start('recall.' || name, 'recall.stories', 'recall.mentions', 'born in', '{born}', 'person', 'place', 'recall.tokens',
               jsonb_build_object('max_sentence_gap', 0,
                                  'without', '["shape", "between", "context", "names", "related"]' || more));
SELECT cmp_ok(recall::float8, '>', 0.6::float8, 'dependencies are features') FROM recall.ablation WHERE name = 'parse';
SELECT cmp_ok(recall::float8, '>', 0.4::float8, 'lemmas and tags too') FROM recall.ablation WHERE name = 'words';
SELECT cmp_ok(recall::float8, '<', 0.2::float8, 'and all can be switched off') FROM recall.ablation WHERE name = 'nothing';

SELECT * FROM finish();
ROLLBACK;
