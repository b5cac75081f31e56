\set ECHO none
\i test/fixtures/films.sql
\set ECHO all
SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set SHOW_CONTEXT never
\set story '''Sunrise is a western made by Blue Gate. It tells of a farmer and a storm.'''

SELECT method, entities, held_out_entities, held_out_recall > baseline_recall AS beats_baseline
FROM train('films.m', 'films.triples', 'films.documents', 'films.labels', options => '{"threads": 1}');
SELECT model FROM train('films.kade', 'films.triples', 'films.documents', 'films.labels', 'kade', '{"threads": 1}');

SELECT direction, relation, other, probability > 0.5 AS likely, substring(evidence FROM 'named[^;]*after[^;]*') AS named
FROM predict_triples('films.m', :story, 3) ORDER BY relation;

-- The evidence about neighbours is true: it can be counted again from similar_entities.
SELECT count(*) > 0 AS checked, bool_and(claim[1]::int = (
    SELECT count(*) FROM similar_entities('films.m', :story, claim[2]::int) s
    JOIN films.triples t ON (t.head, t.relation, t.tail) = (s.entity, p.relation, p.other))) AS all_true
FROM predict_triples('films.m', :story, 13, direction => 'out') p, regexp_match(evidence, '(\d+) of the (\d+) most similar') claim
WHERE claim IS NOT NULL;

-- Limits and filters. A filter changes no probability, and with a relation there are k answers wherever k exist.
SELECT count(*) AS answers, count(evidence) AS reasons, bool_and(probability BETWEEN 0 AND 1) AS in_range,
       array_agg(rank ORDER BY probability DESC, rank) = array_agg(rank ORDER BY rank) AS ordered
FROM predict_triples('films.m', :story);
SELECT (SELECT count(*) FROM predict_triples('films.m', :story, NULL)) > 10 AS no_limit,
       (SELECT count(*) FROM predict_triples('films.m', :story, 0)) AS none,
       (SELECT count(*) FROM predict_triples('films.m', :story, NULL, min_probability => 0.5)) AS likely;
SELECT k, count(DISTINCT other) AS others, count(*), array_agg(DISTINCT relation || ' ' || direction) AS roles
FROM unnest('{50,1000,NULL}'::int[]) k, predict_triples('films.m', :story, k, relation => 'based in', direction => 'in')
GROUP BY 1 ORDER BY 1;
SELECT other, a.probability = b.probability AS same
FROM predict_triples('films.m', :story, 1, relation => 'genre') a JOIN predict_triples('films.m', :story) b USING (direction, relation, other);

-- The ways of typing a text agree, and the same text always gives the same vector.
SELECT ARRAY(SELECT (other, probability) FROM predict_triples('films.m', :story))
     = ARRAY(SELECT (other, probability) FROM predict_triples('films.m', U&'\FEFF  ' || replace(:story, '. ', E'.\r\n'))) AS same;
SELECT bool_and(e.embedding = embed('films.' || model, d.body)) AS same FROM films.document_embeddings e JOIN films.documents d USING (doc_id);

-- A text may open with a letter that shows nothing.
SELECT substring(evidence FROM 'named[^;]*') AS named FROM predict_triples('films.m', U&'\3164 Blue Gate', 1, relation => 'studio');

-- Nothing to go on gives no answer.
SELECT model, body, embed(model, body), (SELECT count(*) FROM predict_triples(model, body)) AS predicted,
       (SELECT count(*) FROM similar_entities(model, body)) AS alike
FROM unnest('{films.m,films.kade}'::text[]) model, unnest(ARRAY['', NULL, 'it is of the', 'qwxz 🙂']) body;
SELECT body, n.* FROM unnest(ARRAY['', NULL, 'it is of the', 'qwxz 🙂']) body, classify_novelty('films.m', body) n;

-- A training document is not novel, and is matched to its entity.
SELECT count(*) FILTER (WHERE NOT is_novel AND best_match = entity) AS matched,
       count(*) FILTER (WHERE entity = (SELECT entity FROM similar_entities('films.m', body, 1))) AS by_words,
       count(*) FILTER (WHERE entity = (SELECT entity FROM similar_entities('films.kade', body, 1))) AS by_vector
FROM films.documents, classify_novelty('films.m', body);
SELECT is_novel FROM classify_novelty('films.m', :story);
SELECT is_novel, best_match, match_label FROM classify_novelty('films.m', 'Title7 is a western about a hero' || md5('film7'));

-- KADE has neither probabilities nor reasons.
SELECT count(*), count(probability) + count(evidence) AS extras FROM predict_triples('films.kade', :story);
SELECT * FROM predict_triples('films.kade', :story, min_probability => 0.5);
SELECT * FROM predict_triples('films.m', :story, min_probability => 50);
SELECT * FROM predict_triples('films.m', :story, relation => 'director');

-- Evaluation
CREATE TEMP TABLE new_texts AS
SELECT 'sunrise' AS entity, :story AS body UNION ALL SELECT 'film1', 'known' UNION ALL SELECT 'unlinked', 'a comedy' UNION ALL SELECT 'blank', '';
CREATE TEMP TABLE truth (head, relation, tail) AS
VALUES ('sunrise', 'genre', 'western'), ('sunrise', 'genre', 'western'), ('sunrise', 'studio', 'Blue Gate'), ('sunrise', 'genre', 'noir'),
       ('film3', 'genre', 'sunrise'), ('blank', 'genre', 'comedy');
SELECT documents, already_known, without_truth, triple_precision, round(triple_recall::numeric, 3) AS triple_recall
FROM evaluate_entities('films.m', 'new_texts', 'truth', 4);
SELECT * FROM evaluate_entities('films.m', 'new_texts', 'SELECT * FROM truth WHERE false');

-- Other languages are stemmed by their own rules.
SELECT t.model FROM unnest('{German,simple}'::text[]) language,
     train('films.' || language, 'SELECT 1 AS head, 1 AS relation, 2 AS tail',
           $$SELECT * FROM (VALUES (1, 'eine Katze'), (2, 'ein Hund')) t (entity, body)$$,
           options => jsonb_build_object('language', language)) t;
SELECT (SELECT entity FROM similar_entities('films.German', 'die Katzen', 1)) AS stemmed,
       (SELECT entity FROM similar_entities('films.simple', 'die Katzen', 1)) AS unstemmed;

SET client_min_messages = warning;
DROP SCHEMA films CASCADE;
