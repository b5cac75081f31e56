\set ECHO none
\i test/fixtures/films.sql
\set ECHO all
SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set SHOW_CONTEXT never
SET kgpredict.max_threads = 1;

-- Each method's losses follow from its stored vectors.
SELECT t.model, dim FROM (VALUES ('complex', 'complex', '{"dim": 6}'), ('dot', 'starspace', '{"similarity": "dot", "loss": "margin"}'),
                                 ('cosine', 'starspace', '{}'), ('kade', 'kade', '{}')) v (name, method, options),
     train('films.' || name, 'films.triples', 'films.documents', 'films.labels', method, options::jsonb) t;
CREATE TEMP VIEW worked AS
SELECT model, h.embedding::real[] AS h, r.embedding::real[] AS r, t.embedding::real[] AS t, kgvector_dims(h.embedding) AS dim
FROM films.entity_embeddings h JOIN films.relation_embeddings r USING (model) JOIN films.entity_embeddings t USING (model)
WHERE (h.entity, relation, t.entity) = ('film1', 'genre', 'comedy');
SELECT abs(triple_loss('films.complex', 'film1', 'genre', 'comedy')
           + sum((h[i] * r[i] - h[i + 1] * r[i + 1]) * t[i] + (h[i] * r[i + 1] + h[i + 1] * r[i]) * t[i + 1])) < 1e-4 AS complex
FROM worked, generate_series(1, 5, 2) i WHERE model = 'complex';
SELECT abs(triple_loss('films.dot', 'film1', 'genre', 'comedy', 'in') - (t::kgvector + r[dim + 1:]::kgvector <#> h::kgvector)) < 1e-4 AS dot
FROM worked WHERE model = 'dot';
SELECT abs(triple_loss('films.cosine', 'film1', 'genre', 'comedy') - (h::kgvector + r[:dim]::kgvector <=> t::kgvector)) < 1e-4 AS cosine
FROM worked WHERE model = 'cosine';

-- The Oracle. One fact under TransE has an exact answer, and repeats count once.
\set fact '$$SELECT ''out'' AS direction, ''genre'' AS relation, ''comedy'' AS other FROM generate_series(1, 2)$$'
SELECT embed_facts('films.kade', :fact) <-> (t::kgvector - r::kgvector) < 1e-5 AS exact FROM worked WHERE model = 'kade';
SELECT model, other FROM films.models, rank_triples('films.' || model, embed_facts('films.' || model, :fact), 1, 'genre', 'out') ORDER BY 1;
SELECT embed_facts('films.kade', :fact || ' WHERE false');
SELECT embed_facts('films.kade', $$SELECT 'out' AS direction, 'genre' AS relation, 'farce' AS other$$);

-- The paper's novelty features are those of the distances to the stored documents.
\set body '''Sunrise is a western made by Blue Gate. It tells of a farmer and a storm.'''
SELECT model, abs(mean - avg(distance)) + abs(variance - var_pop(distance)) + abs(span - max(distance) + min(distance))
              + abs(quantiles[2] - percentile_cont(0.25) WITHIN GROUP (ORDER BY distance)) < 1e-4 AS agree
FROM (VALUES ('kade'), ('cosine')) m (model), novelty_features('films.' || model, :body) f,
     LATERAL (SELECT d.embedding <-> f.embedding AS distance FROM films.document_embeddings d WHERE d.model = m.model) d
GROUP BY model, mean, variance, span, quantiles ORDER BY 1;
SELECT mean, embedding FROM novelty_features('films.kade', 'Qwerty.');

CREATE TEMP TABLE examples AS
SELECT replace(body, 'Critics liked', 'Nobody liked') || ' Another western.' AS body, false AS is_novel FROM films.documents UNION ALL
SELECT format('A %s made by %s.', genre, studio), true FROM films.facts UNION ALL SELECT NULL, true;
CREATE TEMP VIEW verdicts AS
SELECT c.is_novel, CASE WHEN NOT c.is_novel THEN best_match END AS best_match
FROM (VALUES ((SELECT body FROM films.documents WHERE entity = 'film7')), ('A comedy made by Elm Yard.'), ('')) v (body),
     classify_novelty('films.kade', body) c;
SELECT examples, novel, too_little_text, accuracy > 0.9 AS learned, abs(accuracy + type_i_error + type_ii_error - 1) < 1e-6 AS adds_up,
       abs(novel_recall - 1 + 2 * type_ii_error) < 1e-6 AS recall_fits
FROM (VALUES ('embedding'), ('bag_of_words')) d (detector),
     train_novelty('films.kade', 'examples', jsonb_build_object('detector', detector, 'folds', 10));
TABLE verdicts;
SELECT train_novelty('films.kade', 'examples', '{"detector": "predictor"}');
-- The bag of words follows an update, and the examples outlast the model.
SELECT count(*) FROM update_model('films.kade', documents => $$SELECT 'late' AS entity, 'A comedy made by Elm Yard.' AS body$$);
TABLE verdicts;
SELECT model FROM train('films.kade', 'films.triples', 'films.documents', method => 'kade', replace => true);
TABLE verdicts;
SELECT documents, new, triples FROM propose('films.kade', $$SELECT 1 AS doc_id, 'A comedy made by Elm Yard.' AS body$$, '{"k": 2}');

-- Training stops when the validation triples gain no more, and keeps the best vectors.
CREATE TEMP TABLE held AS SELECT * FROM films.triples WHERE relation = 'country' AND head LIKE 'film1_';
CREATE TEMP TABLE rest AS TABLE films.triples EXCEPT TABLE held;
SELECT epochs < 5000 AS stopped FROM train('films.early', 'rest', method => 'complex', validation => 'held', options => '{"epochs": 5000, "patience": 3}');
SELECT abs(1 - min(loss) - (SELECT mrr FROM evaluate_links('films.early', 'held'))) < 1e-6 AS kept_the_best,
       max(epoch) - (array_agg(epoch ORDER BY loss, epoch))[1] AS waited
FROM films.training_history WHERE model = 'early' AND phase = 'validation';
SELECT train('films.early', 'rest', validation => 'rest', replace => true);

-- One more epoch from a trained model is far ahead of one from nothing, and words carry over too.
SELECT count(*) FROM train('films.on', 'films.triples', 'films.documents', method => 'kade', options => '{"epochs": 1}', start_from => 'films.kade') resumed,
                     train('films.fresh', 'films.triples', 'films.documents', method => 'kade', options => '{"epochs": 1}');
SELECT model, entity_embedding('films.' || model, 'film1') <=> entity_embedding('films.kade', 'film1') < 0.1 AS near_entity,
       embed('films.' || model, :body) <=> embed('films.kade', :body) < 0.1 AS near_text
FROM films.models WHERE model IN ('on', 'fresh') ORDER BY 1;
SELECT model FROM train('films.kade', 'films.triples', method => 'transe', start_from => 'films.kade', replace => true);
SELECT train('films.other', 'films.triples', method => 'complex', start_from => 'films.complex');
SELECT train('films.other', 'films.triples', method => 'transe', start_from => 'films.complex');

SET client_min_messages = warning;
DROP SCHEMA films CASCADE;
