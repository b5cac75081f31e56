-- The tables and views that hold feedback sessions. A session's state is its row and its answers; its triples are in
-- proposal_store.

CREATE FUNCTION _feedback_script() RETURNS text IMMUTABLE RETURN $script$

CREATE TABLE @.feedback_store (
    name text PRIMARY KEY,
    model text NOT NULL, entity text NOT NULL, label text, body text NOT NULL,
    settings jsonb NOT NULL,
    opening bytea NOT NULL,
    -- The model's row as it was at the start. The foreign keys keep its parts.
    version uuid NOT NULL, parts uuid[] NOT NULL, revision integer NOT NULL, method text NOT NULL,
    options jsonb NOT NULL, entities integer NOT NULL, relations integer NOT NULL, triples bigint NOT NULL,
    documents integer NOT NULL,
    trained_part uuid GENERATED ALWAYS AS (parts[1]) STORED REFERENCES @.part_store,
    taught_part uuid GENERATED ALWAYS AS (parts[2]) STORED REFERENCES @.part_store,
    token uuid NOT NULL DEFAULT gen_random_uuid(),
    started_by text NOT NULL DEFAULT current_user,
    started_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON @.feedback_store (trained_part);
CREATE INDEX ON @.feedback_store (taught_part);
COMMENT ON TABLE @.feedback_store IS 'each feedback session and the model version it began with; read feedback_sessions';

CREATE TABLE @.feedback_log (
    session text REFERENCES @.feedback_store, step integer,
    relation text, direction text, decisions integer NOT NULL, triples integer NOT NULL,
    finishes boolean NOT NULL, simulated boolean NOT NULL,
    chosen_by text NOT NULL DEFAULT current_user,
    chosen_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (session, step)
);
COMMENT ON TABLE @.feedback_log IS 'every answer in a feedback session; read them through feedback_choices';

CREATE VIEW @.feedback_sessions AS
SELECT name AS session, model, entity, label, settings ->> 'variant' AS variant, l.*, settings::text AS options,
       version::text AS model_version, started_by, started_at
FROM @.feedback_store
CROSS JOIN LATERAL (
    SELECT count(relation)::integer AS chosen, coalesce(sum(decisions), 0)::integer AS decisions,
           coalesce(sum(triples), 0)::integer AS triples, coalesce(bool_or(finishes), false) AS finished,
           coalesce(bool_or(simulated), false) AS simulated, max(chosen_at) AS last_answer_at
    FROM @.feedback_log WHERE session = name) l;
COMMENT ON VIEW @.feedback_sessions IS 'each feedback session: relations chosen, relations read, and triples proposed';

CREATE VIEW @.feedback_choices AS
SELECT l.session, s.model, s.entity, l.step, l.direction, l.relation, l.decisions, l.triples, l.simulated, l.chosen_by,
       l.chosen_at
FROM @.feedback_log l JOIN @.feedback_store s ON s.name = l.session;
COMMENT ON VIEW @.feedback_choices IS 'each answer in order; the relation is NULL where none of those offered fitted';

CREATE VIEW @.feedback_triples AS
SELECT s.name AS session, s.model, s.entity, p.head, p.relation, p.tail, p.head_label, p.tail_label, p.rank,
       p.probability, p.evidence, p.proposed_at
FROM @.feedback_store s JOIN @.proposal_store p ON (p.model, p.doc_key) = (s.model, kgpredict._feedback_key(s.name));
COMMENT ON VIEW @.feedback_triples IS 'the triples that each feedback session added to proposed_triples';

$script$;
COMMENT ON FUNCTION _feedback_script IS 'internal: the statements that make a workspace''s feedback tables';

CREATE FUNCTION _feedback_grants() RETURNS TABLE (relation text, privileges text) IMMUTABLE
BEGIN ATOMIC
    VALUES ('feedback_store', 'UPDATE (token)'),
           ('feedback_log', 'INSERT (session, step, relation, direction, decisions, triples, finishes, simulated)'),
           ('proposal_store', 'INSERT (model, doc_key, triple_key, doc_id, head, relation, tail, head_label, tail_label,'
                              ' rank, probability, evidence)');
END;
COMMENT ON FUNCTION _feedback_grants IS 'internal: what a reviewer may write for feedback sessions';
