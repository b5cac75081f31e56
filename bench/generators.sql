-- Generators of large inputs. Each is seeded, and makes its tables in the first schema of the search_path:
--     CALL generate_graph(1000000);       triples, documents, labels and inbox
--     CALL generate_documents(1000000);   documents, topics and qrels
--     CALL generate_linked(5000000);      documents, mentions, relations and truth, with that many pairs

-- Their plans are generic, or the planner would copy the pool of sentences again and again.

-- From 1 to n by Zipf's law: the k-th is drawn 1/k times as often as the first.
CREATE FUNCTION zipf(n integer) RETURNS integer VOLATILE RETURN floor(power(n + 1, random()));

CREATE FUNCTION word(rank integer) RETURNS text IMMUTABLE RETURN translate(to_hex(rank * 17::bigint), '0123456789', 'ghiklmnopr');

-- Sentences of ten words from a vocabulary of half a million, which grows with the corpus as a real one does.
-- They are padded to one length and joined, since picking from that is many times faster than from a table.
CREATE FUNCTION sentences(count integer) RETURNS bytea VOLATILE
RETURN (SELECT string_agg(rpad(words, 70)::bytea, '') FROM generate_series(1, count) n,
        LATERAL (SELECT string_agg(word(zipf(500000)), ' ') FROM generate_series(1, 10) WHERE n > 0) s (words));

CREATE FUNCTION any_sentence(pool bytea) RETURNS text VOLATILE
RETURN rtrim(encode(substr(pool, 1 + 70 * floor(length(pool) / 70 * random())::integer, 70), 'escape'));

-- Each entity heads ten triples, and has a label and a text of about 40 words. There is something to learn: an entity
-- has a topic, which its text names and which decides half of its tails, and its text names two of those. Three tails
-- are drawn by Zipf's law, so that the first entity is in 1.5% of a million entities' triples, and the commonest of the
-- 200 relations has 13% of them. The commonest word is in most texts. inbox holds texts about 1,000 further entities.
CREATE PROCEDURE generate_graph(entities integer) LANGUAGE plpgsql SET work_mem = '256MB' SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    topics CONSTANT integer := ceil(sqrt(entities));
    pool bytea;
BEGIN
    PERFORM setseed(0.5);
    pool := sentences(greatest(entities, 100000));
    CREATE TEMP TABLE drawn ON COMMIT DROP AS
    SELECT n, ARRAY(SELECT CASE WHEN slot <= 5 THEN (hashint4(n % topics * 10 + slot) & 2147483647)::bigint + zipf(20)
                                WHEN slot <= 8 THEN zipf(entities) - 1
                                ELSE floor(entities * random()) END::bigint % entities
                    FROM generate_series(1, 10) slot)::integer[] AS tails
    FROM generate_series(0, entities + 999) n;
    CREATE UNLOGGED TABLE triples AS
    SELECT 'e' || n AS head, 'r' || floor(power(201, (hashint8(3::bigint * tail + slot % 3) & 65535) / 65536::float8)) AS relation,
           'e' || tail AS tail
    FROM drawn, unnest(tails) WITH ORDINALITY t (tail, slot) WHERE n < entities;
    CREATE UNLOGGED TABLE labels AS SELECT 'e' || n AS entity, initcap(word(n + 500001)) AS label FROM generate_series(0, entities - 1) n;
    CREATE UNLOGGED TABLE documents AS
    SELECT d.n AS doc_id, 'e' || d.n AS entity,
           format('%s is a topic%s of %s and %s. %s. %s. %s.', initcap(word(d.n + 500001)), d.n % topics,
                  initcap(word(tails[1] + 500001)), initcap(word(tails[10] + 500001)),
                  any_sentence(pool), any_sentence(pool), any_sentence(pool)) AS body
    FROM drawn d;
    CREATE UNLOGGED TABLE inbox AS SELECT doc_id, body FROM documents WHERE doc_id >= entities;
    DELETE FROM documents WHERE doc_id >= entities;
    ANALYZE triples, labels, documents, inbox;
END $$;

-- Texts of 200 words. One in a thousand is relevant, or about fifty in a smaller corpus, and has some of twenty telling words.
CREATE PROCEDURE generate_documents(count integer) LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    spacing CONSTANT integer := least(1000, count / 50);
    pool bytea;
BEGIN
    PERFORM setseed(0.5);
    pool := sentences(greatest(count, 100000));
    CREATE UNLOGGED TABLE documents AS
    SELECT doc_id,
           (SELECT string_agg(any_sentence(pool), '. ') FROM generate_series(1, 20) WHERE doc_id > 0)
           || CASE WHEN doc_id % spacing = 0 THEN (SELECT string_agg(' clue' || floor(20 * random()), '') FROM generate_series(1, 8)
                                                WHERE doc_id > 0) ELSE '' END || '.' AS body
    FROM generate_series(1, count) doc_id;
    CREATE TABLE topics AS SELECT 'clues' AS topic, 'clue1 clue2' AS query;
    CREATE TABLE qrels AS SELECT 'clues' AS topic, doc_id::text FROM generate_series(spacing, count, spacing) doc_id;
END $$;

-- A text has 5 people and 10 places, which make 50 pairs. Each of its 5 sentences has a person and two places.
CREATE PROCEDURE generate_linked(pairs integer) LANGUAGE plpgsql SET work_mem = '256MB' SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    pool bytea;
BEGIN
    PERFORM setseed(0.5);
    pool := sentences(pairs / 5);
    CREATE TEMP TABLE lines ON COMMIT DROP AS
    SELECT doc_id, line, format('P%s', doc_id * 5 + line) AS person, born,
           format('L%s', zipf(100000) * 10 + line) AS place, format('L%s', zipf(100000) * 10 + line + 5) AS other_place,
           CASE WHEN born THEN format('clue%s', floor(20 * random())) ELSE word(zipf(500000)) END AS verb,
           any_sentence(pool) AS opening, any_sentence(pool) AS middle
    FROM generate_series(1, pairs / 50) doc_id, generate_series(0, 4) line, LATERAL (SELECT doc_id % 100 = line) b (born);
    CREATE TEMP TABLE spans ON COMMIT DROP AS
    SELECT *, (sum(length(sentence) + 1) OVER (PARTITION BY doc_id ORDER BY line) - length(sentence) - 1)::integer AS start
    FROM lines, format('%s %s %s %s %s %s.', opening, person, verb, place, middle, other_place) sentence;
    CREATE UNLOGGED TABLE documents AS SELECT doc_id, string_agg(sentence, E'\n' ORDER BY line) AS body FROM spans GROUP BY 1;
    CREATE UNLOGGED TABLE mentions AS
    SELECT doc_id, start + strpos(sentence, entity) - 1 AS start_char,
           start + strpos(sentence, entity) - 1 + length(entity) AS end_char, entity, left(entity, 1) AS entity_type
    FROM spans, unnest(ARRAY[person, place, other_place]) entity;
    CREATE TABLE relations AS
    SELECT 'born' AS relation, 'clue1' AS label, 'P' AS head_type, 'L' AS tail_type, 'clue2' AS aliases;
    CREATE TABLE truth AS SELECT person AS head, 'born' AS relation, place AS tail FROM lines WHERE born;
END $$;
