-- Experiments 1 to 5 of "Entity Prediction in Knowledge Graphs with Joint Embeddings" (Baumgartner, Dell'Aglio and
-- Bernstein) on one graph. Its schema is :graph, and has the tables triples, entities and documents.

SET search_path = :graph, public, kgpredict;
SET jit = off;
\o /dev/null

-- Section 5.1. Every word of an entity's label is masked in its texts, and k entities leave the graph.
CREATE TABLE texts AS
SELECT entity, mask_label(body, label) AS body, doc_id LIKE '%#1.%' AS is_main FROM documents JOIN entities USING (entity)
WHERE doc_id LIKE '%#1.%' OR doc_id LIKE '%#2.%' AND doc_id NOT LIKE '%.wd';
CREATE TABLE edges AS SELECT DISTINCT head, relation, tail FROM triples WHERE head <> tail;
CREATE TABLE sample AS
SELECT entity, row_number() OVER (ORDER BY md5(entity)) AS number FROM texts
WHERE is_main AND entity IN (SELECT head FROM edges UNION SELECT tail FROM edges);
-- Experiment 1 takes a second text from 2k entities, of which k more leave. Only better known entities have one.
CREATE TABLE surplus AS
SELECT entity, body, row_number() OVER (ORDER BY number) <= :k AS is_novel FROM sample JOIN texts USING (entity)
WHERE number > :k AND NOT is_main ORDER BY number LIMIT 2 * :k;
CREATE TABLE kept AS
SELECT * FROM entities WHERE entity NOT IN (SELECT entity FROM sample WHERE number <= :k UNION SELECT entity FROM surplus WHERE is_novel);
CREATE TABLE kept_texts AS SELECT entity, body FROM texts JOIN kept USING (entity) WHERE is_main;
CREATE TABLE kept_edges AS SELECT e.* FROM edges e JOIN kept h ON h.entity = head JOIN kept t ON t.entity = tail;
CREATE TABLE truth AS
SELECT * FROM edges WHERE (head IN (SELECT entity FROM kept)) <> (tail IN (SELECT entity FROM kept))
                      AND relation IN (SELECT relation FROM kept_edges);
CREATE TABLE facts AS
SELECT f.* FROM (SELECT head AS entity, 'out' AS direction, relation, tail AS other FROM truth
                 UNION ALL SELECT tail, 'in', relation, head FROM truth) f JOIN sample USING (entity) WHERE number <= :k;
CREATE TABLE new_entities AS
SELECT entity, body, (number % 10)::integer AS fold FROM sample JOIN texts USING (entity)
WHERE is_main AND entity IN (SELECT entity FROM facts);
ANALYZE;
SELECT count(*) > 0 AS has_surplus FROM surplus \gset

-- The paper gives the dimensions, the epochs, λ and StarSpace's inner product. The margin loss is that of the methods it cites.
CREATE TABLE plan (settings, method, options) AS
VALUES ('paper', 'transe', jsonb_build_object('dim', 100, 'epochs', :epochs, 'loss', 'margin')),
       ('paper', 'kade', jsonb_build_object('dim', 100, 'epochs', :epochs, 'loss', 'margin', 'document_pull', 0.01, 'entity_pull', 0.01)),
       ('paper', 'starspace', jsonb_build_object('dim', 100, 'epochs', :epochs, 'loss', 'margin', 'similarity', 'dot')),
       ('default', 'transe', '{}'), ('default', 'kade', '{}'), ('default', 'starspace', '{}'), ('default', 'auto', '{}');
CREATE FUNCTION model(settings text, method text) RETURNS text RETURN format('%s.%s_%s', :'graph', settings, method);
\warn :graph: training
SELECT train(model(settings, method), 'kept_edges', 'kept_texts', 'kept', method, options) FROM plan;

\if :has_surplus
\warn :graph: experiment 1, novelty
INSERT INTO novelty
SELECT :'graph', settings, name, accuracy, type_i_error, type_ii_error, novel_precision, novel_recall
FROM (VALUES ('paper', 'BoW', 'kade', 'bag_of_words'), ('paper', 'KADE', 'kade', 'embedding'),
             ('default', 'KADE', 'kade', 'embedding'), ('default', 'auto', 'auto', 'predictor')) v (settings, name, method, detector),
     train_novelty(model(settings, method), 'surplus', jsonb_build_object('detector', detector, 'folds', 10));
\endif

\warn :graph: experiment 2, joint embeddings
SELECT setseed(0);
-- The reference to n makes each entity draw its own vector, of about unit length.
SELECT format('CALL top_n(%L, %L, %L, %L)', settings, name, model(settings, method), vector)
FROM (VALUES ('paper'), ('default')) s (settings),
     (VALUES ('Random', 'transe', $$ARRAY(SELECT (random() - 0.5 + 0 * n.fold) / 3 FROM generate_series(1, 100))::kgvector$$),
             ('StarSpace', 'starspace', 'embed($1, body)'),
             ('TopN', 'kade', 'embed($1, body)'),
             ('Oracle', 'transe', $$embed_facts($1, format('SELECT * FROM facts WHERE entity = %L', n.entity))$$)) v (name, method, vector)
\gexec
SELECT format('CALL record(%L, %L, %L, %L)', 'default', name, features,
              ARRAY(SELECT (entity, direction, relation, other)::proposal FROM new_entities, predict_triples(model('default', method), body)))
FROM (VALUES ('StarSpace', 'frequency', 'starspace'), ('TopN', 'frequency', 'kade'), ('auto', 'none', 'auto')) v (name, features, method)
\gexec

\warn :graph: experiments 3 to 5, feedback and graph features
SELECT format('CALL upper_bound(%1$L, %2$L, ''Vanilla'', ''{}'')', settings, model(settings, 'kade')),
       format('CALL upper_bound(%1$L, %2$L, ''BM'', ''{"bm25": true}'')', settings, model(settings, 'kade')),
       format('CALL paper_feedback(%L, %L)', settings, model(settings, 'kade'))
FROM (VALUES ('paper'), ('default')) s (settings)
\gexec
CALL feedback('default', 'auto', 'feedback', model('default', 'auto'), '{}', NULL);
