-- The films, and the further sources that calls.txt reads. Anyone may read them.
\ir ../fixtures/films.sql
CREATE TABLE films.inbox AS SELECT 'noon' AS doc_id, 'noon' AS entity, 'Noon is a musical made by Elm Yard.' AS body;
CREATE TABLE films.news (head, relation, tail) AS VALUES ('noon', 'genre', 'musical'), ('sunset', 'genre', 'comedy');
CREATE TABLE films.hints AS SELECT 'out' AS direction, 'genre' AS relation, 'musical' AS other;
CREATE TABLE films.inbox_mentions (doc_id, start_char, end_char, entity, entity_type) AS
VALUES ('noon', 0, 4, 'noon', 'film'), ('noon', 10, 17, 'musical', 'genre');
CREATE TABLE films.examples AS SELECT left(body, 50) AS body, entity < 'film3' AS is_novel FROM films.documents;
GRANT USAGE ON SCHEMA films TO PUBLIC;
GRANT SELECT ON ALL TABLES IN SCHEMA films TO PUBLIC;
