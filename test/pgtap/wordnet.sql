-- Quality floors for entity prediction, on the graph that make demo builds. They lie well below the measured figures.
BEGIN;
SET client_min_messages = warning;
SET search_path = kgpredict, public;
\i demo/wordnet.sql
SELECT plan(22);

CREATE TABLE summary AS
SELECT * FROM train('wordnet.auto', 'wordnet.known_triples', 'wordnet.known_documents', 'wordnet.known_labels');
CREATE TABLE scores AS SELECT * FROM evaluate_entities('wordnet.auto', 'wordnet.new_documents', 'wordnet.triples');
SELECT cmp_ok(triple_recall, '>', 0.6::float8, 'auto finds most triples of new entities') FROM scores;
SELECT cmp_ok(triple_recall, '>', 4 * baseline_recall, 'far more than the commonest facts do') FROM scores;
SELECT cmp_ok(calibration_error, '<', 0.04::float8, 'its probabilities are calibrated') FROM scores;
SELECT cmp_ok(abs(held_out_recall - triple_recall), '<', 0.15::float8, 'train''s own estimate is close') FROM summary, scores;

CREATE TABLE predicted AS
SELECT d.entity, p.*, EXISTS (SELECT FROM wordnet.triples t WHERE t.relation = p.relation AND (t.head, t.tail) =
           (CASE direction WHEN 'out' THEN d.entity ELSE other END, CASE direction WHEN 'out' THEN other ELSE d.entity END)) AS is_true
FROM wordnet.new_documents d, predict_triples('wordnet.auto', d.body, 10, d.label) p;
SELECT is(count(*) FILTER (WHERE is_true), (SELECT round(triple_precision * 10 * documents)::bigint FROM scores),
          'evaluate_entities counts what predict_triples returns') FROM predicted;
SELECT cmp_ok(avg(is_true::int), '>', 0.75, 'confident triples are mostly true') FROM predicted WHERE probability > 0.8;
SELECT ok(bool_and(length(evidence) BETWEEN 10 AND 400), 'every triple has a short reason') FROM predicted;
SELECT cmp_ok(triple_recall, '<', (SELECT triple_recall FROM scores), 'masking the labels costs recall')
FROM evaluate_entities('wordnet.auto', 'wordnet.new_documents', 'wordnet.triples', options => '{"mask": true}');

SELECT cmp_ok(new, '>', 200::bigint, 'propose calls most new entities new') FROM propose('wordnet.auto', 'wordnet.new_documents');
SELECT set_eq('SELECT doc_id, rank, p.probability FROM wordnet.proposal_store p JOIN wordnet.verdict_store USING (doc_id) WHERE verdict = ''new''',
              'SELECT entity, rank, p.probability FROM predicted p JOIN wordnet.document_verdicts USING (entity) WHERE verdict = ''new''',
              'on all threads, it proposes what predict_triples predicts');
SELECT cmp_ok(avg((NOT is_novel AND best_match = entity)::int), '>', 0.7, 'a reworded known entity is matched')
FROM (SELECT * FROM wordnet.known_documents WHERE length(body) > 60 ORDER BY md5(entity) LIMIT 200) d,
     classify_novelty('wordnet.auto', label || ' is ' || left(body, length(body) * 3 / 4));

SELECT count(*) AS models FROM train('wordnet.kade', 'wordnet.known_triples', 'wordnet.known_documents', method => 'kade') \gset
SELECT cmp_ok(triple_recall, '>', 1.5 * baseline_recall, 'KADE beats the commonest facts')
FROM evaluate_entities('wordnet.kade', 'wordnet.new_documents', 'wordnet.triples');

SELECT count(*) AS models FROM train('wordnet.star', 'wordnet.known_triples', 'wordnet.known_documents', method => 'starspace') \gset
SELECT cmp_ok(triple_recall, '>', 1.5 * baseline_recall, 'and so does StarSpace')
FROM evaluate_entities('wordnet.star', 'wordnet.new_documents', 'wordnet.triples');

CREATE TABLE sessions AS
SELECT model, entity, 'wordnet.' || session AS session
FROM (SELECT * FROM wordnet.new_documents d WHERE embed('wordnet.kade', body) IS NOT NULL AND EXISTS (
          SELECT FROM predicted p WHERE p.entity = d.entity AND is_true) ORDER BY md5(entity) LIMIT 60) d,
     unnest('{auto,kade}'::text[]) model, feedback_start(format('wordnet.%s_%s', model, md5(entity)), 'wordnet.' || model, entity, body);
CREATE TABLE played AS
SELECT model, avg(coalesce(triple_precision, 0)) AS p, avg(triple_recall) AS r, sum(decisions) AS decisions
FROM sessions, feedback_simulate(session, format('SELECT * FROM wordnet.triples WHERE %L IN (head, tail)', entity)) GROUP BY model;
SELECT cmp_ok(p, '>', 2 * (SELECT triple_precision FROM scores), 'feedback makes auto far more precise') FROM played WHERE model = 'auto';
SELECT ok(a.p > k.p AND a.r > k.r, 'and it beats UF-s') FROM played a, played k WHERE (a.model, k.model) = ('auto', 'kade');
SELECT is(sum(decisions)::bigint, (SELECT sum(decisions)::bigint FROM played), 'the view counts the same decisions') FROM wordnet.feedback_sessions;

-- The held-out triples are those whose heads keep another one.
CREATE TABLE tested AS SELECT DISTINCT ON (head) * FROM wordnet.triples
WHERE head IN (SELECT head FROM wordnet.triples GROUP BY 1 HAVING count(*) > 1 ORDER BY md5(head) LIMIT 500) ORDER BY head, md5(tail);
CREATE TABLE variants (name, options) AS
VALUES ('softmax_l2', '{}'), ('softmax_l1', '{"norm": "l1"}'), ('margin_l2', '{"loss": "margin"}'), ('margin_l1', '{"loss": "margin", "norm": "l1"}');
SELECT count(*) AS models FROM variants v,
     train('wordnet.' || name, 'TABLE wordnet.triples EXCEPT TABLE tested', method => 'transe', options => v.options::jsonb) \gset
SELECT cmp_ok(hits_at_10, '>', 0.1::float8, 'TransE predicts links with ' || name) FROM variants, evaluate_links('wordnet.' || name, 'tested');

SELECT count(*) AS models FROM train('wordnet.complex', 'TABLE wordnet.triples EXCEPT TABLE tested', method => 'complex', options => '{"dim": 64}') \gset
SELECT cmp_ok(hits_at_10, '>', 0.05::float8, 'and so does ComplEx') FROM evaluate_links('wordnet.complex', 'tested');
CREATE TABLE few AS SELECT * FROM tested JOIN (SELECT entity AS tail FROM wordnet.entity_embeddings WHERE model = 'complex') e USING (tail) LIMIT 1;
SELECT is(mean_rank, (
    SELECT 1 + count(*) / 2.0 FROM few, LATERAL (VALUES (head, tail, 'out'), (tail, head, 'in')) q (entity, answer, direction),
         loss_row('wordnet.complex', entity_embedding('wordnet.complex', entity), relation, direction)
    WHERE loss < triple_loss('wordnet.complex', head, relation, tail, direction) AND NOT EXISTS (
        SELECT FROM wordnet.triples t WHERE t.relation = few.relation
        AND (t.head, t.tail) = (CASE direction WHEN 'out' THEN entity ELSE other END, CASE direction WHEN 'out' THEN other ELSE entity END)))::float8,
    'evaluate_links ranks as the loss rows do') FROM evaluate_links('wordnet.complex', 'few', 'wordnet.triples');

SELECT * FROM finish();
ROLLBACK;
