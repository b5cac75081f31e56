-- The tables and views that hold models. docs/storage.md describes the format.

CREATE FUNCTION _model_script() RETURNS text IMMUTABLE RETURN $script$

CREATE TABLE @.model_store (
    name text PRIMARY KEY,
    version uuid NOT NULL,
    parts uuid[] NOT NULL,
    method text NOT NULL,
    options jsonb NOT NULL,
    dim integer NOT NULL,
    entities integer NOT NULL,
    relations integer NOT NULL,
    triples bigint NOT NULL,
    documents integer NOT NULL,
    loss real,
    seconds real NOT NULL,
    held_out_entities integer NOT NULL,
    held_out_precision real,
    held_out_recall real,
    baseline_precision real,
    baseline_recall real,
    trained_by text NOT NULL DEFAULT current_user,
    trained_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE @.model_store IS 'each model''s current version, and the parts that make it up';

CREATE TABLE @.entity_store (
    part uuid, position integer, entity text NOT NULL, label text, embedding kgpredict.kgvector NOT NULL,
    PRIMARY KEY (part, position)
);
COMMENT ON TABLE @.entity_store IS 'the entities of each part; read them through entity_embeddings';

CREATE TABLE @.relation_store (
    part uuid, position integer, relation text NOT NULL, embedding kgpredict.kgvector NOT NULL,
    PRIMARY KEY (part, position)
);
COMMENT ON TABLE @.relation_store IS 'the relations of each part; read them through relation_embeddings';

CREATE TABLE @.document_store (
    part uuid, position integer, doc_id text, entity_position integer, embedding kgpredict.kgvector,
    PRIMARY KEY (part, position)
);
COMMENT ON TABLE @.document_store IS 'the documents of each part; read them through document_embeddings';

CREATE TABLE @.array_store (
    part uuid, name text, chunk integer, bytes bytea NOT NULL,
    PRIMARY KEY (part, name, chunk)
);
COMMENT ON TABLE @.array_store IS 'the rest of each part, as binary arrays: graph, words and learned weights';

CREATE TABLE @.history_store (
    part uuid, phase text, epoch integer, loss real NOT NULL, examples bigint NOT NULL, seconds real NOT NULL,
    PRIMARY KEY (part, phase, epoch)
);
COMMENT ON TABLE @.history_store IS 'the epochs that made each part; read them through training_history';

CREATE TABLE @.calibration_store (
    part uuid, bin integer, predictions integer NOT NULL, correct integer NOT NULL, probability real NOT NULL,
    PRIMARY KEY (part, bin)
);
COMMENT ON TABLE @.calibration_store IS 'the held-out predictions by probability; read them through model_calibration';

CREATE TABLE @.accuracy_store (
    part uuid, position integer, relation text NOT NULL, direction text NOT NULL, true_triples integer NOT NULL,
    predictions integer NOT NULL, correct integer NOT NULL, baseline_correct integer NOT NULL,
    PRIMARY KEY (part, position)
);
COMMENT ON TABLE @.accuracy_store IS 'the held-out predictions by relation; read them through relation_accuracy';

-- Vectors stay in their rows, where they read fastest. The arrays barely compress.
ALTER TABLE @.entity_store ALTER embedding SET STORAGE main;
ALTER TABLE @.relation_store ALTER embedding SET STORAGE main;
ALTER TABLE @.document_store ALTER embedding SET STORAGE main;
ALTER TABLE @.array_store ALTER bytes SET STORAGE external;

CREATE VIEW @.models AS
SELECT name AS model, method, dim, entities, relations, triples, documents, loss, seconds,
       held_out_entities, held_out_precision, held_out_recall, baseline_precision, baseline_recall,
       options::text, trained_by, trained_at, version::text
FROM @.model_store;
COMMENT ON VIEW @.models IS 'the models in this workspace';

CREATE VIEW @.training_history AS
SELECT m.name AS model, h.phase, h.epoch, h.loss, h.examples, h.seconds
FROM @.model_store m JOIN @.history_store h ON h.part = ANY (m.parts);
COMMENT ON VIEW @.training_history IS 'the mean loss and the time of each epoch';

CREATE VIEW @.model_calibration AS
SELECT m.name AS model, (c.bin / 10.0)::real AS probability_from, c.probability, c.predictions, c.correct,
       c.correct::real / c.predictions::real AS share_correct
FROM @.model_store m JOIN @.calibration_store c ON c.part = ANY (m.parts);
COMMENT ON VIEW @.model_calibration IS 'how often the held-out entities'' ten best triples were true, by tenth of probability';

CREATE VIEW @.relation_accuracy AS
SELECT m.name AS model, a.relation, a.direction, a.true_triples, a.predictions, a.correct,
       a.correct::real / NULLIF(a.predictions, 0)::real AS triple_precision,
       a.correct::real / NULLIF(a.true_triples, 0)::real AS triple_recall,
       a.baseline_correct::real / NULLIF(a.true_triples, 0)::real AS baseline_recall
FROM @.model_store m JOIN @.accuracy_store a ON a.part = ANY (m.parts);
COMMENT ON VIEW @.relation_accuracy IS 'the held-out entities'' ten best triples against the truth, by relation and direction';

CREATE VIEW @.entity_embeddings AS
SELECT m.name AS model, e.entity, e.label, e.embedding
FROM @.model_store m JOIN @.entity_store e ON e.part = ANY (m.parts);
COMMENT ON VIEW @.entity_embeddings IS 'each entity''s vector';

CREATE VIEW @.relation_embeddings AS
SELECT m.name AS model, r.relation, r.embedding
FROM @.model_store m JOIN @.relation_store r ON r.part = ANY (m.parts);
COMMENT ON VIEW @.relation_embeddings IS 'each relation''s vector';

CREATE VIEW @.document_embeddings AS
SELECT m.name AS model, d.doc_id, e.entity, e.label, d.embedding
FROM @.model_store m
JOIN @.document_store d ON d.part = ANY (m.parts)
LEFT JOIN @.entity_store e ON e.part = ANY (m.parts) AND e.position = d.entity_position;
COMMENT ON VIEW @.document_embeddings IS 'each training document''s vector; a surplus document has no entity';

$script$;
COMMENT ON FUNCTION _model_script IS 'internal: the statements that make a workspace''s model tables';
