-- The made-up film archive that the manual's examples use:  psql -f examples/sample.sql
--
--   triples (head, relation, tail)            the graph: 400 films, with their directors, studios, genres and countries
--   documents (doc_id, entity, label, body)   a text for each of those films
--   labels (entity, label, entity_type)       the name of everything in the graph, and of some towns
--   inbox (doc_id, label, body)               texts about 20 films that the graph lacks; doc_id is the film's key
--   inbox_triples (head, relation, tail)      the truth about those
--   sea_films (doc_id)                        the answers for a review of documents: films about the sea
--   locations (head, tail)                    the answers for a review of the relation "shot in", which the graph lacks
--
-- A text never gives a film's country and may leave out its genre or its studio, so a model has something to infer.

\set was_quiet :QUIET
\set QUIET on

-- Hashes stand in for chance, so that every machine makes the same archive.
CREATE FUNCTION pg_temp.pick(film integer, what text, choices text) RETURNS text IMMUTABLE
RETURN split_part(choices, '|', 1 + ('x' || left(md5(what || film), 7))::bit(28)::integer
                                    % cardinality(string_to_array(choices, '|')));
CREATE FUNCTION pg_temp.key(label text) RETURNS text IMMUTABLE RETURN replace(lower(label), ' ', '_');

CREATE TEMP TABLE sample_studios (studio, country, directors) AS VALUES
    ('Amber Hill', 'Norway', 'Ingrid Solvik|Per Aldren|Liv Tormod'),
    ('Blue Gate', 'Norway', 'Nils Havberg|Astrid Fjelde'),
    ('Copper Lane', 'Chile', 'Rosa Quilan|Mateo Arvena|Ines Calbo'),
    ('Delta Moon', 'Chile', 'Pablo Yerro|Luz Maderos'),
    ('Elm Yard', 'Kenya', 'Amani Kirobi|Zuri Wandeto|Baraka Olemo'),
    ('Fox Tower', 'Kenya', 'Imara Njoki|Juma Teleki');

CREATE TEMP TABLE sample_genres (genre, heroes, plots) AS VALUES
    ('western', 'sheriff|rancher|bounty hunter|gunslinger', 'guards a frontier town|drives cattle west|hunts an outlaw'),
    ('comedy', 'clumsy waiter|best man|hapless clerk', 'ruins a wedding|is mistaken for a duke|inherits a goat'),
    ('musical', 'singer|dancer|street fiddler', 'joins a chorus line|stages a last show|writes one great song'),
    ('thriller', 'detective|spy|witness', 'uncovers a conspiracy|is framed for murder|races to stop a bomb');

CREATE TEMP TABLE sample_films AS
SELECT n, pg_temp.key(label) AS film, label, studio, country, genre, director, shot_in, set_in, voyage IS NOT NULL AS at_sea,
       concat_ws(' ',
           format(pg_temp.pick(n, 'opening', '%s is a %s %s directed by %s.|%s is a %s %s by %s.|%s is a %s film by %4$s.'),
                  label, 1950 + n * 7 % 70, genre, director),
           format('A %s %s.', pg_temp.pick(n, 'hero', heroes), pg_temp.pick(n, 'plot', plots)), voyage,
           format(NULLIF(pg_temp.pick(n, 'studio named', 'It was made by %s.|%s released it.|'), ''), studio),
           format(pg_temp.pick(n, 'set', 'The story is set in %s.|It opened in %s.|Critics in %s praised it.'), set_in),
           CASE WHEN shot_in IS NOT NULL THEN
               format(pg_temp.pick(n, 'shot', 'It was shot in %s.|Filming took place in %s.|The crew spent a year in %s.'), shot_in)
           END) AS body
FROM generate_series(0, 419) n
CROSS JOIN LATERAL (VALUES ('Alderby|Brindle|Corvo|Dunmere|Eskar|Farrow|Glenholt|Harrowgate|Isolde|Juniper Falls')) t (towns)
CROSS JOIN LATERAL (SELECT
    (string_to_array('Silent Golden Broken Distant Last Hidden Crimson Winter Northern Paper Iron Velvet Hollow Burning '
                     'Quiet Wild Second Glass Midnight Lonely Bitter', ' '))[n % 21 + 1] || ' ' ||
    (string_to_array('Road Promise Garden Letter Summer Bridge Crown Mirror Harvest Shadow Valley Lantern Orchard '
                     'Station Echo Feast Window Meadow Signal Hour', ' '))[n % 20 + 1] AS label,
    pg_temp.pick(n, 'set in', towns) AS set_in,
    CASE WHEN pg_temp.pick(n, 'has location', 'yes|no|no') = 'yes'
         THEN NULLIF(pg_temp.pick(n, 'shot in', towns), pg_temp.pick(n, 'set in', towns)) END AS shot_in,
    CASE WHEN pg_temp.pick(n, 'at sea', 'yes|||||||||') = 'yes' THEN
        pg_temp.pick(n, 'voyage', 'Most of it happens on a ship at sea.|A storm wrecks the ship on a reef.|'
                                  'Sailors mutiny on a long voyage.|It ends with a voyage across the sea.|'
                                  'A whaler and its sailors are lost in a storm.') END AS voyage) f
JOIN sample_studios ON studio = pg_temp.pick(n, 'studio', 'Amber Hill|Blue Gate|Copper Lane|Delta Moon|Elm Yard|Fox Tower')
JOIN sample_genres ON genre = pg_temp.pick(n, 'genre', 'western|comedy|musical|thriller')
CROSS JOIN pg_temp.pick(n, 'director', directors) AS director;

CREATE TEMP VIEW sample_facts AS
SELECT n, film AS head, relation, pg_temp.key(name) AS tail
FROM sample_films,
     LATERAL (VALUES ('director', director), ('studio', studio), ('genre', genre), ('country', country)) f (relation, name);

CREATE TABLE triples AS
SELECT head, relation, tail FROM sample_facts WHERE n < 400
UNION SELECT pg_temp.key(studio), 'based in', pg_temp.key(country) FROM sample_films
UNION SELECT pg_temp.key(director), 'works for', pg_temp.key(studio) FROM sample_films
ORDER BY 1, 2;

CREATE TABLE documents AS SELECT film AS doc_id, film AS entity, label, body FROM sample_films WHERE n < 400 ORDER BY n;

CREATE TABLE labels AS
SELECT DISTINCT pg_temp.key(name) AS entity, name AS label, entity_type
FROM sample_films, LATERAL (VALUES (label, 'film'), (director, 'person'), (studio, 'studio'), (genre, 'genre'),
                                   (country, 'country'), (set_in, 'town')) l (name, entity_type)
WHERE n < 400 ORDER BY 1;

CREATE TABLE inbox AS SELECT film AS doc_id, label, body FROM sample_films WHERE n >= 400 ORDER BY n;
CREATE TABLE inbox_triples AS SELECT head, relation, tail FROM sample_facts WHERE n >= 400 ORDER BY n, relation;
CREATE TABLE sea_films AS SELECT film AS doc_id FROM sample_films WHERE at_sea AND n < 400 ORDER BY n;
CREATE TABLE locations AS
SELECT film AS head, pg_temp.key(shot_in) AS tail FROM sample_films WHERE shot_in IS NOT NULL AND n < 400 ORDER BY n;

DROP TABLE sample_studios, sample_genres CASCADE;
DROP VIEW sample_facts;
DROP TABLE sample_films;
DROP FUNCTION pg_temp.pick, pg_temp.key;
\set QUIET :was_quiet
