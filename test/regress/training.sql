SET search_path = kgpredict, public;
\pset format unaligned
\pset null NULL
\set SHOW_CONTEXT never

-- Degenerate graphs train under every method and loss, and can be asked.
CREATE TEMP TABLE shapes AS
SELECT 'one triple' AS shape, 1 AS head, 'r' AS relation, 2 AS tail UNION ALL
SELECT 'self-loop', 1, 'r', 1 UNION ALL
SELECT 'chain of five', i, 'r', i + 1 FROM generate_series(1, 5) i UNION ALL
SELECT 'star', i, 'r', 0 FROM generate_series(1, 20) i UNION ALL
SELECT 'complete', i, 'r', j FROM generate_series(1, 4) i, generate_series(1, 4) j UNION ALL
SELECT 'repeated', 1, 'r', 2 FROM generate_series(1, 3);
CREATE TEMP TABLE trained AS
SELECT shape, t.* FROM (SELECT DISTINCT shape FROM shapes) s,
     (VALUES ('transe', '{}'), ('transe', '{"loss": "margin"}'), ('transe', '{"norm": "L1", "dim": 1}'),
             ('kade', '{"loss": "margin", "norm": "l1", "text_model": "dm", "dim": 33}'), ('auto', '{}')) m (method, options),
     train(format('training.%s %s %s', shape, method, md5(options)), format('SELECT * FROM shapes WHERE shape = %L', shape),
           'SELECT 1 AS entity, ''the first thing'' AS body', NULL, method, options::jsonb) t;
SELECT shape, entities, triples, count(*) AS models, bool_and(loss >= 0) AS has_loss FROM trained GROUP BY 1, 2, 3 ORDER BY 1;
SELECT count(*) AS answering FROM trained
WHERE method <> 'transe' AND EXISTS (SELECT FROM predict_triples('training.' || model, 'first things', relation => 'r'));

-- An entity that has only a label or a document is an entity too. Surplus documents train along.
CREATE TEMP TABLE edges AS SELECT i AS head, 'r' || i % 3 AS relation, (i * 7) % 30 AS tail FROM generate_series(0, 29) i;
CREATE TEMP TABLE texts (entity text, doc_id text, body text);
INSERT INTO texts SELECT i, 'd' || i, format('thing w%s of group g%s', i, i % 3) FROM generate_series(0, 29) i;
INSERT INTO texts VALUES ('0', 'second', 'another thing'), ('text only', NULL, 'a lonely thing'), (NULL, 'surplus', 'a stray thing'),
                         ('no body', 'none', NULL), ('1', 'empty', '');
CREATE TEMP TABLE names (entity text, label text);
INSERT INTO names VALUES ('0', 'Zero'), ('0', 'Alias of zero'), ('label only', 'Label'), ('1', NULL);
SELECT model, method, dim, entities, relations, triples, documents, epochs, held_out_entities, held_out_precision
FROM train('training.m', 'edges', 'texts', 'names', 'KADE', '{"epochs": 3, "dim": "9", "threads": 1, "seed": null}');
SELECT entity, label, kgvector_dims(embedding) FROM training.entity_embeddings WHERE model = 'm' AND entity !~ '^[1-9]' ORDER BY 1;
SELECT doc_id, entity, label, embedding IS NOT NULL AS has_vector FROM training.document_embeddings
WHERE model = 'm' AND coalesce(doc_id !~ '^d', true) ORDER BY 1;
SELECT relation FROM training.relation_embeddings WHERE model = 'm' ORDER BY 1;
SELECT phase, array_agg(epoch ORDER BY epoch) FROM training.training_history WHERE model = 'm' GROUP BY 1 ORDER BY 1;
SELECT options FROM training.models WHERE model = 'm';

-- One thread and one seed give one model, in whatever order the rows come.
CREATE FUNCTION pg_temp.digest(direction text, method text, seed int) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM train('training.d', 'SELECT * FROM edges ORDER BY 1 ' || direction, 'SELECT * FROM texts ORDER BY body ' || direction,
                  'names', method, jsonb_build_object('threads', 1, 'seed', seed, 'epochs', 5), replace => true);
    RETURN (SELECT md5(string_agg(entity || embedding::text, '' ORDER BY entity)) FROM training.entity_embeddings WHERE model = 'd')
        || (SELECT md5(string_agg(bytes, '' ORDER BY a.name, chunk)) FROM training.array_store a
            JOIN training.model_store m ON part = ANY (parts) WHERE m.name = 'd');
END $$;
SELECT method, pg_temp.digest('ASC', method, 1) = pg_temp.digest('DESC', method, 1) AS same_seed,
       pg_temp.digest('ASC', method, 1) = pg_temp.digest('ASC', method, 2) AS other_seed
FROM unnest('{transe,kade,auto}'::text[]) method;

-- A failure leaves the earlier model as it was.
SELECT version AS before FROM training.models WHERE model = 'm' \gset
SELECT train('training.m', 'edges');
SELECT train('training.m', 'edges', options => '{"learning_rate": 1e6}', replace => true);
SELECT train('training.m', 'edges', options => '{"learning_rate": "NaN"}', replace => true);
\set VERBOSITY terse
SELECT train('training.m', 'edges', 'SELECT 1 AS entity, repeat(''a1 b2 c3 d4 e5 '', 2000) AS body', NULL, 'kade',
             '{"text_learning_rate": 10, "document_pull": 0, "text_model": "dm"}', replace => true);
SET kgpredict.max_memory = '2MB';
SELECT train('training.m', 'SELECT i AS head, 1 AS relation, 1 AS tail FROM generate_series(1, 5000) i', replace => true);
RESET kgpredict.max_memory;
\set VERBOSITY default
SELECT train('training.m', 'edges', options => '{"dims": 5}', replace => true);
SELECT train('training.m', 'edges', options => '{"dim": 2.5}', replace => true);
SELECT train('training.m', 'edges', method => 'transe', options => '{"loss": "hinge"}', replace => true);
SELECT train('training.m', 'edges', options => '[]', replace => true);
SELECT train('training.m', 'edges', method => 'rotate', replace => true);
SELECT train('training.m', 'edges', method => 'kade', replace => true);
SELECT train('training.m', 'edges', 'texts', options => '{"language": "klingon"}', replace => true);
SELECT train('training.m', 'edges', 'SELECT 1 AS entity, repeat(''x'', 70000000) AS body', replace => true);
SELECT version = :'before' AS unchanged, count(*) AS entities FROM training.models JOIN training.entity_embeddings USING (model)
WHERE model = 'm' GROUP BY 1;

-- A model of the graph alone reads no text.
SELECT method, documents FROM train('training.graph', 'edges');
SELECT embed('training.graph', 'a thing');

SET client_min_messages = warning;
DROP SCHEMA training CASCADE;
