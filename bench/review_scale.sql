-- Generates the two large corpora of bench/review.sh: :documents texts of 200 words, and linked texts with :pairs pairs.
-- Words follow Zipf's law over a vocabulary of half a million, so the vocabulary and the bigrams grow as real ones do.
CREATE FUNCTION random_word() RETURNS text VOLATILE
RETURN translate(to_hex(floor(power(500000, random()))::integer * 17), '0123456789', 'ghiklmnopr');

SELECT setseed(0.5) AS seeded \gset
CREATE UNLOGGED TABLE sentences AS
SELECT n, string_agg(random_word(), ' ') AS words FROM generate_series(0, 999999) n, generate_series(1, 10) GROUP BY n;
CREATE UNIQUE INDEX ON sentences (n);
ANALYZE sentences;

-- One document in a thousand is relevant, and has some of twenty telling words.
CREATE UNLOGGED TABLE large_documents AS
SELECT doc_id,
       (SELECT string_agg(words, '. ') FROM sentences WHERE n = ANY (picks))
       || CASE WHEN doc_id % 1000 = 0 THEN format(' clue%s clue%s.', floor(20 * random()), floor(20 * random())) ELSE '.' END AS body
FROM generate_series(1, :documents) doc_id,
     LATERAL (SELECT array_agg(floor(1000000 * random())::integer) FROM generate_series(1, 20) WHERE doc_id > 0) p (picks);
CREATE VIEW large_answers AS SELECT doc_id::text AS item FROM generate_series(1000, :documents, 1000) doc_id;

-- A linked text has 5 people and 10 places, which make 50 pairs. Each of its 5 sentences has a person and two places.
CREATE UNLOGGED TABLE lines AS
SELECT doc_id, line, format('P%s', doc_id * 5 + line) AS person, born,
       format('L%s', floor(power(100000, random())) * 10 + line) AS place,
       format('L%s', floor(power(100000, random())) * 10 + line + 5) AS other_place,
       CASE WHEN born THEN format('clue%s', floor(20 * random())) ELSE random_word() END AS verb,
       (SELECT words FROM sentences WHERE n = (doc_id * 10 + line) % 1000000) AS opening,
       (SELECT words FROM sentences WHERE n = (doc_id * 10 + line + 5) % 1000000) AS middle
FROM generate_series(1, :pairs / 50) doc_id, generate_series(0, 4) line, LATERAL (SELECT doc_id % 100 = line) b (born);
CREATE UNLOGGED TABLE spans AS
SELECT *, (sum(length(sentence) + 1) OVER (PARTITION BY doc_id ORDER BY line) - length(sentence) - 1)::integer AS start
FROM lines, format('%s %s %s %s %s %s.', opening, person, verb, place, middle, other_place) sentence;
CREATE UNLOGGED TABLE linked_documents AS SELECT doc_id, string_agg(sentence, E'\n' ORDER BY line) AS body FROM spans GROUP BY 1;
CREATE UNLOGGED TABLE linked_mentions AS
SELECT doc_id, start + strpos(sentence, entity) - 1 AS start_char, start + strpos(sentence, entity) - 1 + length(entity) AS end_char,
       entity, left(entity, 1) AS entity_type
FROM spans, unnest(ARRAY[person, place, other_place]) entity;
CREATE UNLOGGED TABLE linked_answers AS SELECT (person, place)::text AS item FROM lines WHERE born;
DROP TABLE sentences, lines, spans;

-- The mean and the longest of some rounds, each of which serves a batch and judges it.
CREATE FUNCTION time_rounds(session text, answers regclass, rounds integer, batch integer) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    relevant jsonb;
    started timestamptz;
    times float8[];
BEGIN
    EXECUTE format('SELECT jsonb_object_agg(item, true) FROM %s', answers) INTO relevant;
    FOR round IN 1..rounds LOOP
        started := clock_timestamp();
        PERFORM kgpredict.cal_judge_many(session, array_agg(item), array_agg(relevant ? item)) FROM kgpredict.cal_next(session, batch);
        times := times || extract(epoch FROM clock_timestamp() - started)::float8;
    END LOOP;
    RETURN (SELECT format('mean %s s, longest %s s', round(avg(t)::numeric, 3), round(max(t)::numeric, 3)) FROM unnest(times) t);
END $$;
