-- The tables and views that hold models. Training makes a part, and each update appends rows with the next revision to
-- it. A version is some parts, up to a revision. Where an entity has several rows, the latest counts.

CREATE FUNCTION _part_tables() RETURNS text[] IMMUTABLE
RETURN ARRAY['part_store', 'entity_store', 'relation_store', 'document_store', 'array_store', 'update_store',
             'role_store', 'history_store', 'calibration_store', 'accuracy_store'];
COMMENT ON FUNCTION _part_tables IS 'internal: the tables whose rows belong to a part of a model';

CREATE FUNCTION _model_script() RETURNS text IMMUTABLE RETURN $script$

CREATE TABLE @.model_store (
    name text PRIMARY KEY,
    version uuid NOT NULL,
    parts uuid[] NOT NULL,
    revision integer NOT NULL DEFAULT 0,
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

CREATE TABLE @.part_store (part uuid PRIMARY KEY, made_at timestamptz NOT NULL DEFAULT clock_timestamp());
COMMENT ON TABLE @.part_store IS 'every part; one that a model has given up stays while a feedback session needs it';

CREATE TABLE @.entity_store (
    part uuid, revision integer, position integer, entity text NOT NULL, label text,
    embedding kgpredict.kgvector NOT NULL,
    PRIMARY KEY (part, position, revision)
);
CREATE INDEX ON @.entity_store (part, revision) WHERE revision > 0;
CREATE INDEX ON @.entity_store USING hash (entity);
COMMENT ON TABLE @.entity_store IS 'the entities of each part; read them through entity_embeddings';

CREATE TABLE @.relation_store (
    part uuid, revision integer, position integer, relation text NOT NULL, embedding kgpredict.kgvector NOT NULL,
    PRIMARY KEY (part, revision, position)
);
CREATE INDEX ON @.relation_store USING hash (relation);
COMMENT ON TABLE @.relation_store IS 'the relations of each part; read them through relation_embeddings';

CREATE TABLE @.role_store (
    part uuid, revision integer, position integer, triples integer NOT NULL, heads integer NOT NULL, tails integer NOT NULL,
    PRIMARY KEY (part, position, revision)
);
COMMENT ON TABLE @.role_store IS 'each relation''s counts, and again whenever they change; read them through relation_stats';

CREATE TABLE @.document_store (
    part uuid, revision integer, position integer, doc_id text, entity_position integer, embedding kgpredict.kgvector,
    PRIMARY KEY (part, revision, position)
);
COMMENT ON TABLE @.document_store IS 'the documents of each part; read them through document_embeddings';

CREATE TABLE @.array_store (
    part uuid, revision integer, name text, chunk integer, bytes bytea NOT NULL,
    PRIMARY KEY (part, name, revision, chunk)
);
COMMENT ON TABLE @.array_store IS 'the rest of each part, as binary arrays: graph, words and learned weights';

CREATE TABLE @.update_store (
    part uuid, revision integer, previous uuid NOT NULL,
    added_entities integer NOT NULL, added_relations integer NOT NULL, added_triples bigint NOT NULL,
    removed_triples bigint NOT NULL, added_documents integer NOT NULL, added_labels integer NOT NULL,
    added_words integer NOT NULL, seconds real NOT NULL,
    updated_by text NOT NULL DEFAULT current_user,
    updated_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (part, revision)
);
COMMENT ON TABLE @.update_store IS 'each update of a part, and the version it was made from; read them through model_updates';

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
ALTER TABLE @.array_store ALTER bytes SET STORAGE external, SET (toast_tuple_target = 8160); -- an update's stay in line

CREATE VIEW @.models AS
SELECT name AS model, method, dim, entities, relations, triples, documents, loss, seconds,
       held_out_entities, held_out_precision, held_out_recall, baseline_precision, baseline_recall,
       options::text, trained_by, trained_at, version::text, revision AS updates, u.*,
       ((added_triples + removed_triples + added_documents)::real
        / (triples - added_triples + removed_triples + documents - added_documents))::real AS changed_share
FROM @.model_store
CROSS JOIN LATERAL (
    SELECT max(updated_at) AS updated_at, coalesce(sum(added_entities), 0)::integer AS added_entities,
           coalesce(sum(added_relations), 0)::integer AS added_relations,
           coalesce(sum(added_triples), 0)::bigint AS added_triples,
           coalesce(sum(removed_triples), 0)::bigint AS removed_triples,
           coalesce(sum(added_documents), 0)::integer AS added_documents,
           coalesce(sum(added_labels), 0)::integer AS added_labels, coalesce(sum(added_words), 0)::integer AS added_words
    FROM @.update_store WHERE part = parts[1]) u;
COMMENT ON VIEW @.models IS 'the models in this workspace, and how much each has changed since its training';

CREATE VIEW @.model_updates AS
SELECT m.name AS model, u.revision, u.added_entities, u.added_relations, u.added_triples, u.removed_triples,
       u.added_documents, u.added_labels, u.added_words, u.seconds, u.updated_by, u.updated_at
FROM @.model_store m JOIN @.update_store u ON u.part = m.parts[1];
COMMENT ON VIEW @.model_updates IS 'each update_model that changed a model since its training';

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
FROM @.model_store m JOIN @.entity_store e ON e.part = m.parts[1]
WHERE NOT EXISTS (SELECT FROM @.entity_store later
                  WHERE (later.part, later.position) = (e.part, e.position) AND later.revision > e.revision
                    AND later.revision > 0);
COMMENT ON VIEW @.entity_embeddings IS 'each entity''s vector';

CREATE VIEW @.relation_embeddings AS
SELECT m.name AS model, r.relation, r.embedding
FROM @.model_store m JOIN @.relation_store r ON r.part = ANY (m.parts);
COMMENT ON VIEW @.relation_embeddings IS 'each relation''s vector';

CREATE VIEW @.relation_stats AS
SELECT m.name AS model, r.relation, d.direction, c.triples, d.entities, d.other_ends,
       c.triples::real / NULLIF(d.entities, 0)::real AS triples_per_entity,
       ln(1 + (m.entities - d.other_ends + 0.5) / (d.other_ends + 0.5))::real AS bm25_idf
FROM @.model_store m
JOIN @.relation_store r ON r.part = m.parts[1]
CROSS JOIN LATERAL (SELECT * FROM @.role_store WHERE (part, position) = (r.part, r.position) ORDER BY revision DESC LIMIT 1) c
CROSS JOIN LATERAL (VALUES ('out', c.heads, c.tails), ('in', c.tails, c.heads)) d (direction, entities, other_ends);
COMMENT ON VIEW @.relation_stats IS 'for each relation and direction: the entities that have it, and their mean number of its triples';

CREATE VIEW @.document_embeddings AS
SELECT m.name AS model, d.doc_id, e.entity, e.label, d.embedding
FROM @.model_store m
JOIN @.document_store d ON d.part = m.parts[1]
LEFT JOIN LATERAL (SELECT entity, label FROM @.entity_store WHERE (part, position) = (d.part, d.entity_position)
                   ORDER BY revision DESC LIMIT 1) e ON true;
COMMENT ON VIEW @.document_embeddings IS 'each document''s vector; a surplus document has no entity';

$script$;
COMMENT ON FUNCTION _model_script IS 'internal: the statements that make a workspace''s model tables';
