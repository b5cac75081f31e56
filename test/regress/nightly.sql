\set ECHO none
CREATE SCHEMA archive;
SET search_path = archive, kgpredict;
\i examples/sample.sql
\i examples/nightly.sql
\set ECHO all
\pset format unaligned
\pset null NULL
SET kgpredict.max_threads = 1;

-- The first night trains, and proposes triples for the inbox.
CALL nightly();
SELECT count(DISTINCT doc_id) > 15 AS most_have_proposals FROM kgp.proposed_triples;

-- During the day, one film is judged, a wrong triple of the graph is rejected, and a review finds where two were shot.
SELECT count(judge_triple('films', head, relation, tail, true)) AS accepted FROM inbox_triples WHERE head = 'golden_road';
SELECT judge_triple('films', head, relation, tail, false) FROM triples WHERE (head, relation) = ('silent_road', 'genre');
SELECT document_count FROM trr_start('shot', 'documents', $$SELECT * FROM link_mentions('documents', 'labels')$$, 'shot in',
                                     ARRAY['shot'], 'film', 'town');
SELECT count(cal_add_pair('shot', head, tail)) AS found FROM (SELECT * FROM locations WHERE head IN (SELECT entity FROM documents) ORDER BY 1 LIMIT 2) l;
SELECT entity, is_novel FROM inbox, classify_novelty('films', body, label), LATERAL (SELECT doc_id AS entity) e WHERE doc_id = 'golden_road';

-- The second night folds that in without training.
CALL nightly();
SELECT updates, added_entities, added_relations, added_documents, added_labels, removed_triples FROM kgp.models;
SELECT is_novel, best_match FROM documents, classify_novelty('films', body) WHERE entity = 'golden_road';
SELECT count(*) AS shot_in FROM triples, triple_loss('films', head, relation, tail) WHERE relation = 'shot in';
SELECT documents FROM kgp.cal_sessions;
SELECT changed FROM update_model('films', 'kgp.found_triples');

-- A quiet day changes nothing, and enough change brings a new training.
CALL nightly();
SELECT updates FROM kgp.models;
CALL nightly(retrain_at => 0.001);
SELECT updates, triples = (SELECT count(*) FROM triples) AS complete FROM kgp.models;

SET client_min_messages = warning;
DROP SCHEMA archive, kgp CASCADE;
