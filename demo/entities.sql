\echo
\echo '== Training on the known part of the graph'
SELECT entities, relations, triples, documents, round(seconds::numeric, 1) AS seconds
FROM kgpredict.train('wordnet', 'wordnet.known_triples', 'wordnet.known_documents', 'wordnet.known_labels');

\echo '== Entities that the model has never seen, and the triples that it predicts from their descriptions'
CREATE TABLE predictions AS
SELECT d.entity, d.body, p.*, t.head IS NOT NULL AS is_true
FROM wordnet.new_documents d
CROSS JOIN kgpredict.predict_triples('wordnet', d.body, 3, d.label) p
LEFT JOIN wordnet.triples t ON t.relation = p.relation
     AND (t.head, t.tail) = (CASE direction WHEN 'out' THEN d.entity ELSE other END,
                             CASE direction WHEN 'out' THEN other ELSE d.entity END);
SELECT CASE rank WHEN 1 THEN left(body, 60) END AS description, direction, relation, label, is_true
FROM predictions WHERE entity IN (SELECT entity FROM wordnet.new_documents LIMIT 6) ORDER BY entity, rank;
SELECT round(avg(is_true::int), 3) AS best_guess_is_true FROM predictions WHERE rank = 1;
