-- Builds a knowledge graph in the schema "wordnet" from the nouns of WordNet 3.0 (Princeton University): its animals,
-- foods and places, each with its names and its gloss. WNSEARCHDIR names the folder of WordNet's files.
CREATE SCHEMA wordnet;

CREATE TEMP TABLE lines (line text);
\copy lines FROM PROGRAM 'grep -v "^ " "${WNSEARCHDIR:-/usr/share/wordnet}/data.noun"' (FORMAT csv, DELIMITER E'\x01', QUOTE E'\x02')

-- A line is: offset, subject file, n, a hexadecimal count of names, the names, the pointers, a bar and the gloss.
CREATE TEMP TABLE synsets AS
SELECT field[1] AS synset, lower(field[5]) || '.' || field[1] AS entity, field, ('x' || field[4])::bit(8)::int AS names,
       trim(split_part(line, ' | ', 2)) AS gloss,
       CASE field[2] WHEN '05' THEN 'animal' WHEN '13' THEN 'food' ELSE 'place' END AS subject
FROM lines, string_to_array(split_part(line, ' | ', 1), ' ') AS field
WHERE split_part(line, ' ', 2) IN ('05', '13', '15');

CREATE TABLE wordnet.labels AS
SELECT entity, replace(field[3 + 2 * n], '_', ' ') AS label, subject AS entity_type
FROM synsets, generate_series(1, names) AS n ORDER BY entity, n;

CREATE TABLE wordnet.documents AS
SELECT entity AS doc_id, entity, replace(field[5], '_', ' ') AS label, gloss AS body FROM synsets;

CREATE TABLE wordnet.triples AS
SELECT DISTINCT head.entity AS head, relation, tail.entity AS tail
FROM synsets head
CROSS JOIN generate_series(6 + 2 * head.names, cardinality(head.field), 4) AS pointer
JOIN (VALUES ('@', 'kind of'), ('@i', 'instance of'), ('#m', 'member of'), ('#p', 'part of'), ('#s', 'ingredient of'),
             (';r', 'region')) AS kinds (symbol, relation) ON symbol = head.field[pointer]
JOIN synsets tail ON tail.synset = head.field[pointer + 1] AND head.field[pointer + 2] = 'n';

DROP TABLE lines, synsets;

-- 300 entities are held back as if they were new, with the triples that tie them to the rest.
CREATE TABLE wordnet.new_documents AS
SELECT * FROM wordnet.documents WHERE entity IN (SELECT head FROM wordnet.triples) ORDER BY md5(entity) LIMIT 300;

CREATE VIEW wordnet.known_documents AS
SELECT * FROM wordnet.documents WHERE entity NOT IN (SELECT entity FROM wordnet.new_documents);

CREATE VIEW wordnet.known_labels AS
SELECT * FROM wordnet.labels WHERE entity NOT IN (SELECT entity FROM wordnet.new_documents);

CREATE VIEW wordnet.known_triples AS
SELECT * FROM wordnet.triples
WHERE head NOT IN (SELECT entity FROM wordnet.new_documents) AND tail NOT IN (SELECT entity FROM wordnet.new_documents);

ANALYZE wordnet.labels, wordnet.documents, wordnet.triples, wordnet.new_documents;
