\echo
\echo '== Training on the known part of the graph. It also tries itself on entities that it holds out.'
SELECT entities, triples, documents, round(seconds::numeric, 1) AS seconds,
       round(held_out_recall::numeric, 3) AS held_out_recall, round(baseline_recall::numeric, 3) AS baseline_recall
FROM kgpredict.train('wordnet', 'wordnet.known_triples', 'wordnet.known_documents', 'wordnet.known_labels');

\echo '== Entities that the model has never seen, and the triples that it predicts from their descriptions'
\pset format unaligned
\pset tuples_only on
SELECT format(E'%s: %s\n%s\n', d.label, d.body, string_agg(
           format(E'  %-5s %s  %s\n              %s', (t.head IS NOT NULL)::text, round(p.probability::numeric, 2),
                  CASE p.direction WHEN 'out' THEN concat_ws(' -> ', d.label, p.relation, p.label)
                                   ELSE concat_ws(' -> ', p.label, p.relation, d.label) END, p.evidence),
           E'\n' ORDER BY p.rank))
FROM (SELECT * FROM wordnet.new_documents ORDER BY md5(entity) LIMIT 6) d
CROSS JOIN kgpredict.predict_triples('wordnet', d.body, 2, d.label) p
LEFT JOIN wordnet.triples t ON t.relation = p.relation
     AND (t.head, t.tail) = (CASE direction WHEN 'out' THEN d.entity ELSE other END,
                             CASE direction WHEN 'out' THEN other ELSE d.entity END)
GROUP BY d.entity, d.label, d.body ORDER BY md5(d.entity);
\pset format aligned
\pset tuples_only off

\echo '== The score over all of them, for the best guess and the best ten, beside always guessing the commonest facts'
SELECT k, documents, round(triple_precision::numeric, 3) AS precision, round(triple_recall::numeric, 3) AS recall,
       round(baseline_precision::numeric, 3) AS baseline_precision, round(baseline_recall::numeric, 3) AS baseline_recall,
       round(calibration_error::numeric, 3) AS calibration_error
FROM unnest('{1,10}'::int[]) k, kgpredict.evaluate_entities('wordnet', 'wordnet.new_documents', 'wordnet.triples', k);

\echo '== Is it new? A few examples teach the model what such texts look like, and each gets its best match.'
CREATE VIEW wordnet.reworded AS
SELECT 'again: ' || doc_id AS doc_id, label || ' is ' || left(body, length(body) * 3 / 4) AS body
FROM wordnet.known_documents ORDER BY md5(entity) LIMIT 300;
SELECT examples, round(accuracy_before::numeric, 3) AS accuracy_before, round(accuracy::numeric, 3) AS accuracy
FROM kgpredict.train_novelty('wordnet', $$
    (SELECT label || ' is ' || body AS body, true AS is_novel FROM wordnet.new_documents ORDER BY doc_id LIMIT 100)
    UNION ALL (SELECT body, false FROM wordnet.reworded ORDER BY doc_id LIMIT 100)$$);
SELECT body, is_novel, round(probability::numeric, 2) AS probability, match_label
FROM unnest(ARRAY['Paris is the capital of France', 'a small blue heron that nests on the moons of Saturn', 'of the']) body,
     kgpredict.classify_novelty('wordnet', body);

\echo '== The whole job over a table of new, known and empty documents. A person then judges the proposals.'
CREATE VIEW wordnet.inbox AS
SELECT doc_id, body, label FROM wordnet.new_documents
UNION ALL SELECT doc_id, body, NULL FROM wordnet.reworded UNION ALL SELECT 'blank', '', NULL;
SELECT documents, new, known, too_little_text, triples FROM kgpredict.propose('wordnet', 'wordnet.inbox', '{"min_probability": 0.5}');
SELECT count(kgpredict.judge_triple(model, head, relation, tail, (head, relation, tail) IN (TABLE wordnet.triples), 'demo')) AS judged
FROM kgp.proposed_triples \gset
SELECT count(*) FILTER (WHERE accepted) AS accepted, count(*) FILTER (WHERE NOT accepted) AS rejected FROM kgp.proposed_triples;

\echo '== Finding known names in a text, and hiding one'
\set sentence '''Storks nest between Salzburg and Vienna, the home of the strudel.'''
SELECT mention, start_char, entity, entity_type
FROM kgpredict.link_mentions(format('SELECT 1 AS doc_id, %L AS body', :sentence), 'wordnet.labels');
SELECT kgpredict.mask_label(:sentence, 'Vienna');
