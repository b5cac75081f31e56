-- Trained numbers differ between processors, and between runs on several threads. So this prints none of them: it
-- prints counts, answers that win by a wide margin, and whether a score clears a floor. Every result has an order.
\set ECHO none
\i ../sample.sql
\set ECHO all
SET search_path = public, kgpredict;

-- All of the data arrived, and the model beats guessing the commonest facts.
SELECT entities, relations, triples, documents, held_out_recall > baseline_recall + 0.2 AS beats_baseline
FROM train('films', 'triples', 'documents', 'labels');

-- Quality floors on films that the model has not seen, set well below the usual figures
SELECT documents, triple_recall >= 0.9 AS recall_holds, calibration_error <= 0.1 AS calibration_holds
FROM evaluate_entities('films', 'inbox', 'inbox_triples', k => 4);

-- An answer that must stay right. It is ordered by key, since close probabilities swap ranks.
SELECT relation, other
FROM predict_triples('films', 'Sunrise is a western by Rosa Quilan. It was made by Copper Lane.', min_probability => 0.5)
ORDER BY relation, other;

-- A rule of the domain, as a query that must find nothing: no film gets two countries.
SELECT doc_id FROM inbox, predict_triples('films', body, relation => 'country', min_probability => 0.5)
GROUP BY doc_id HAVING count(*) > 1 ORDER BY doc_id;

-- A training document is recognised.
SELECT is_novel, best_match FROM documents, classify_novelty('films', body) WHERE entity = 'silent_road';

-- A review with this query finds nine in ten of the answers in a quarter of the documents.
SELECT items FROM cal_start('sea', 'documents', 'ship at sea');
SELECT recall >= 0.9 AS recall_holds FROM cal_simulate('sea', 'sea_films', budget => 100);
