\set ECHO none
\i test/fixtures/films.sql
\set ECHO all
SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set SHOW_CONTEXT never

SELECT t.model FROM unnest('{auto,kade,starspace,transe,complex}'::text[]) m,
     train('films.' || m, 'films.triples', 'films.documents', 'films.labels', m, '{"threads": 1}') t;
CREATE TABLE films.new_triples (head, relation, tail) AS
VALUES ('gull', 'based in', 'Chile'), ('sunrise', 'studio', 'gull'), ('sunrise', 'genre', 'western'),
       ('sunrise', 'sequel of', 'film7'), ('film0', 'genre', 'comedy'), ('film0', 'genre', 'western');
CREATE TABLE films.new_documents (entity, doc_id, body) AS
VALUES ('sunrise', 'a', 'Sunrise is a western made by Gull Rock. It tells of a zeppelin and a quokka.'),
       ('sunrise', 'b', 'Sunrise is a western made by Gull Rock. It tells of a zeppelin and a quokka.'),
       ('film1', 'c', 'The marmot scene was cut.'), (NULL, 'd', 'Nobody''s text.'), ('ghost', 'e', NULL);
CREATE TABLE films.new_labels (entity, label) AS
VALUES ('sunrise', 'Sunrise'), ('gull', 'Gull Rock'), ('Chile', 'Republic of Chile'), ('film1', 'Other Name');
CREATE TEMP VIEW updating AS
SELECT u.model, changed, added_entities, added_relations, added_triples, removed_triples, added_documents, added_labels, added_words
FROM unnest('{auto,kade,starspace,transe,complex}'::text[]) m,
     update_model('films.' || m, 'films.new_triples', 'films.new_documents', 'films.new_labels',
                  $$SELECT 'film2' AS head, 'genre' AS relation, 'comedy' AS tail UNION SELECT 'no', 'such', 'triple'$$) u;

-- Everything that a model can be asked, as one value.
CREATE FUNCTION films.answers(m text) RETURNS text BEGIN ATOMIC
SELECT md5(concat(
    (SELECT array_agg(p) FROM predict_triples(m, 'Noon is a western made by Gull Rock, with a quokka.', NULL, 'Sunrise 2') p),
    classify_novelty(m, 'Sunrise tells of a zeppelin.'), embed(m, 'a marmot comedy'),
    (SELECT array_agg(s) FROM similar_entities(m, 'the marmot') s),
    (SELECT array_agg(r) FROM rank_triples(m, entity_embedding(m, 'film2'), NULL, options => '{"bm25": true}') r)));
END;
-- Another role has a copy of its own, which follows the updates as another connection's would.
CREATE ROLE regress_follower;
SELECT grant_access('films', 'regress_follower', 'read');
SET ROLE regress_follower;
SELECT films.answers('films.auto') AS untouched, (SELECT count(*) FROM similar_entities('films.kade', 'comedy')) AS kade \gset
RESET ROLE;

-- Only what is new counts, and only that is written. The same update again changes nothing.
SELECT is_novel FROM classify_novelty('films.auto', (SELECT body FROM films.new_documents WHERE doc_id = 'a'));
TABLE updating;
SELECT max(bytes) < 20000 AS small FROM (SELECT sum(length(bytes)) AS bytes FROM films.array_store WHERE revision > 0 GROUP BY part) p;
SELECT DISTINCT entity FROM films.entity_store WHERE revision > 0 ORDER BY 1;
SELECT string_agg(version, '' ORDER BY model) AS versions FROM films.models \gset
TABLE updating;
SELECT changed FROM update_model('films.auto');
SELECT changed FROM update_model('films.auto', 'films.triples', 'films.documents', 'films.labels',
                                 $$SELECT 'film2' AS head, 'genre' AS relation, 'comedy' AS tail$$);
SELECT string_agg(version, '' ORDER BY model) = :'versions' AS same_versions FROM films.models;
SELECT model, entities, relations, triples, documents, updates, added_entities, added_triples, removed_triples,
       round(changed_share::numeric, 3) AS changed_share FROM films.models ORDER BY 1;
SELECT revision, added_triples, updated_by = current_user AS by_me FROM films.model_updates WHERE model = 'auto';

-- It takes effect at once.
SELECT m, is_novel, best_match, (SELECT count(*) FROM predict_triples('films.' || m, body, 3)) AS predicted
FROM unnest('{auto,kade,starspace}'::text[]) m, films.new_documents, classify_novelty('films.' || m, body) WHERE doc_id = 'a';
SELECT m, (SELECT count(*) FROM feedback_start('films.' || m, 'films.' || m, 'noon', 'Noon is a western with a quokka.')) AS started
FROM unnest('{auto,kade}'::text[]) m;
SELECT m, count(*) > 0 AS offered FROM unnest('{auto,kade}'::text[]) m, feedback_next('films.' || m) GROUP BY 1 ORDER BY 1;
SELECT other, label, evidence ~ 'named in the text' AS named
FROM predict_triples('films.auto', 'Noon is a comedy made by Gull Rock. It tells of a hero.', 1, relation => 'studio', direction => 'out');
SELECT m, entity FROM unnest('{auto,kade,starspace}'::text[]) m, similar_entities('films.' || m, 'quokkas and zeppelins', 1);
SELECT count(*) FROM predict_triples('films.auto', 'A western with a zeppelin.', 3, relation => 'sequel of');
SELECT model, triple_loss('films.' || model, 'sunrise', 'genre', 'western') < triple_loss('films.' || model, 'sunrise', 'genre', 'musical') AS placed,
       triple_loss('films.' || model, 'sunrise', 'sequel of', 'film7') < triple_loss('films.' || model, 'sunrise', 'sequel of', 'Kenya') AS relation_placed
FROM films.models ORDER BY 1;
SELECT entity, label FROM films.entity_embeddings WHERE model = 'auto' AND entity IN ('Chile', 'film0', 'film1', 'ghost', 'gull') ORDER BY 1;
SELECT doc_id, entity, label FROM films.document_embeddings WHERE model = 'auto' AND doc_id < 'f' ORDER BY 1;
SELECT count(*) AS vectors, count(*) FILTER (WHERE embedding = entity_embedding('films.' || model, entity)) AS agreeing
FROM films.entity_embeddings;

-- A copy that follows, one that is loaded afresh and the one that was changed all answer alike.
SELECT removed_triples FROM update_model('films.auto', remove_triples => 'films.new_triples');
SELECT added_triples, added_labels
FROM update_model('films.auto', 'films.new_triples', labels => $$SELECT 'ghost' AS entity, 'Noon' AS label$$);
SELECT films.answers('films.auto') AS updated \gset
SET ROLE regress_follower;
SELECT films.answers('films.auto') = :'updated' AS followed, :'updated' <> :'untouched' AS differs,
       (SELECT entity FROM similar_entities('films.kade', 'quokkas and zeppelins', 1)) AS kade;
RESET ROLE;
SELECT copy_model('films.auto', 'elsewhere.copy');
SELECT films.answers('elsewhere.copy') = :'updated' AS copied;

-- A rolled-back or failed update leaves no trace.
BEGIN;
SELECT added_entities FROM update_model('films.auto', labels => $$SELECT 'mirage' AS entity, 'Gull Rock' AS label$$);
SELECT films.answers('films.auto') <> :'updated' AS seen_inside;
ROLLBACK;
SET ROLE regress_follower;
SELECT update_model('films.auto', 'films.triples');
RESET ROLE;
SELECT update_model('films.auto', $$SELECT 'x' AS head, 'r' AS relation, NULL AS tail$$);
SELECT update_model('films.missing', 'films.triples');
SELECT films.answers('films.auto') = :'updated' AS as_before;

-- Nor does it when other updates take its revision and the next.
BEGIN;
SELECT changed FROM update_model('films.auto', labels => $$SELECT 'mirage' AS entity, 'Gull Rock' AS label$$);
ROLLBACK;
SELECT grant_access('films', 'regress_follower', 'write');
SET ROLE regress_follower;
SELECT changed FROM generate_series(1, 2) i, update_model('films.auto', labels => format($$SELECT 'late%s' AS entity, 'Late' AS label$$, i));
SELECT films.answers('films.auto') AS theirs \gset
RESET ROLE;
SELECT films.answers('films.auto') = :'theirs' AS same;

-- A source may predict with the model that it updates, and a statement may hold on to the version it began with.
SELECT added_triples FROM update_model('films.auto', $$SELECT 'noon' AS head, relation, other AS tail
                                                      FROM predict_triples('films.auto', 'Noon is a comedy made by Elm Yard.', 2)$$);
SELECT entity_embedding('films.auto', 'noon') IS NOT NULL AS before, (update_model('films.auto', labels => $$SELECT 'z' AS entity, 'Z' AS label$$)).changed,
       entity_embedding('films.auto', 'noon') IS NOT NULL AS after;

-- Of proposed_triples only the accepted count, and they bring their labels.
SELECT new FROM propose('films.auto', $$SELECT 'dusk' AS doc_id, 'Dusk' AS label, 'Dusk is a musical made by Elm Yard. It tells of a bell.' AS body$$,
                        '{"novelty_threshold": 0}');
SELECT judge_triple('films.auto', 'dusk', 'genre', 'musical', true), judge_triple('films.auto', 'dusk', 'studio', 'Elm Yard', false);
SELECT added_entities, added_triples, added_labels FROM update_model('films.auto', 'films.proposed_triples');
SELECT label FROM films.entity_embeddings WHERE entity = 'dusk';

-- A new key that looks like a slip gets a warning.
SELECT added_entities FROM update_model('films.kade', $$SELECT 'film1 ' AS head, 'genre' AS relation, 'comedy' AS tail$$,
                                        $$SELECT 'FILM2' AS entity, 'A text.' AS body$$);

-- Islands, chains and an emptied graph.
SELECT added_entities, added_relations FROM update_model('films.transe', $$SELECT 'link' || i AS head, 'next' AS relation, 'link' || i + 1 AS tail
                                                                           FROM generate_series(1, 50) i UNION SELECT 'loop', 'self', 'loop'$$);
SELECT count(DISTINCT embedding) AS distinct_vectors FROM films.entity_embeddings WHERE entity ~ '^(link|loop)';
SELECT model FROM train('films.tiny', $$SELECT 1 AS head, 2 AS relation, 3 AS tail$$, $$SELECT 1 AS entity, 'one thing' AS body$$);
SELECT removed_triples FROM update_model('films.tiny', remove_triples => $$SELECT 1 AS head, 2 AS relation, 3 AS tail$$);
SELECT copy_model('films.tiny', 'elsewhere.tiny');
SELECT count(*) FROM predict_triples('elsewhere.tiny', 'one thing', relation => '2');

-- A large model's first few vectors are looked up by key, and they are those that loading it gives.
SELECT model FROM train('films.wide', 'SELECT i AS head, i % 3 AS relation, i / 2 AS tail FROM generate_series(1, 600) i', options => '{"dim": 4, "epochs": 1}', method => 'complex');
SELECT added_triples FROM update_model('films.wide', $$SELECT '7' AS head, '1' AS relation, '400' AS tail UNION SELECT 'new', 'r', '7'$$);
SELECT copy_model('films.wide', 'films.wide2');
SELECT triple_loss('films.wide2', '7', '1', 'nobody');
SELECT triple_loss('films.wide2', '7', 'nothing', '7');
SELECT count(*) FILTER (WHERE triple_loss('films.wide2', 'new', 'r', e) = triple_loss('films.wide', 'new', 'r', e)
                          AND entity_embedding('films.wide2', e) = entity_embedding('films.wide', e)) AS agreeing
FROM unnest('{7,new,400,1,2,3}'::text[]) e;

-- A copy stands on its own, and keeps a lesson in novelty. Training starts the count again.
SELECT examples FROM train_novelty('films.auto', 'SELECT body, entity < ''film3'' AS is_novel FROM films.documents');
SELECT changed FROM update_model('films.auto', labels => $$SELECT 'y' AS entity, 'Y' AS label$$);
SELECT films.answers('films.auto') AS taught \gset
SELECT copy_model('films.auto', 'elsewhere.copy');
SELECT copy_model('films.auto', 'films.auto', true);
SELECT copy_model('films.missing', 'elsewhere.copy', true);
SELECT copy_model('nowhere.auto', 'elsewhere.other');
SELECT copy_model('films.auto', 'elsewhere.copy', replace => true);
SELECT drop_model('films.auto', force => true);
SELECT films.answers('elsewhere.copy') = :'taught' AS copied, (SELECT count(*) FROM elsewhere.model_updates WHERE model = 'copy') AS updates;
SELECT model FROM train('elsewhere.copy', 'films.triples', method => 'transe', replace => true);
SELECT updates, added_triples, changed_share FROM elsewhere.models WHERE model = 'copy';
SELECT count(DISTINCT part) AS parts FROM elsewhere.array_store;

SET client_min_messages = warning;
DROP SCHEMA films, elsewhere CASCADE;
DROP ROLE regress_follower;
