-- Feedback on one new entity: the user says which relations it has, and the model finds their other ends.

CREATE FUNCTION feedback_start(session text, model text, entity text, body text, options jsonb DEFAULT '{}',
                               label text DEFAULT NULL, OUT session text, OUT variant text)
AS 'MODULE_PATHNAME', 'kgp_feedback_start' LANGUAGE c COST 100000;
COMMENT ON FUNCTION feedback_start IS 'starts a session about the new entity that a text describes';

CREATE FUNCTION feedback_next(session text) RETURNS TABLE (rank integer, direction text, relation text, likelihood real)
AS 'MODULE_PATHNAME', 'kgp_feedback_next' LANGUAGE c STABLE COST 20000 ROWS 10;
COMMENT ON FUNCTION feedback_next IS 'the relations to choose from, likeliest first; none once the session is finished';

CREATE FUNCTION feedback_choose(session text, relation text, direction text DEFAULT NULL)
RETURNS TABLE (rank integer, direction text, relation text, other text, label text, probability real, evidence text,
               head text, tail text)
AS 'MODULE_PATHNAME', 'kgp_feedback_choose' LANGUAGE c COST 20000 ROWS 3;
COMMENT ON FUNCTION feedback_choose IS 'says that the entity has a relation, or with NULL none of those offered, and proposes its triples';

CREATE FUNCTION feedback_simulate(session text, truth text, OUT triple_precision double precision,
                                  OUT triple_recall double precision, OUT decisions integer, OUT chosen integer,
                                  OUT triples integer)
AS 'MODULE_PATHNAME', 'kgp_feedback_simulate' LANGUAGE c COST 100000;
COMMENT ON FUNCTION feedback_simulate IS 'plays a user who always chooses the first true relation, and scores the session';

CREATE FUNCTION relation_confidence(model text, relation text, direction text DEFAULT 'out')
RETURNS TABLE (direction text, relation text, confidence real)
AS 'MODULE_PATHNAME', 'kgp_relation_confidence' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 10000 ROWS 100;
COMMENT ON FUNCTION relation_confidence IS 'of the entities that have a relation, the share that have each other one';

CREATE FUNCTION train_relations(model text, documents text, triples text, options jsonb DEFAULT '{}',
                                OUT documents integer, OUT already_known integer, OUT without_truth integer)
AS 'MODULE_PATHNAME', 'kgp_train_relations' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION train_relations IS 'fits the relation classifier of UF and UF-s on new entities whose triples are known';

-- A document's key has one part, so this cannot be one. The session's name is the doc_id of its proposals.
CREATE FUNCTION _feedback_key(session text) RETURNS bytea LANGUAGE sql STABLE PARALLEL SAFE
AS $$ SELECT kgpredict._key('feedback', session) $$;
COMMENT ON FUNCTION _feedback_key IS 'internal: the key under which a feedback session''s proposals are stored';

CREATE FUNCTION _drop_feedback(workspace text, sessions text[], force boolean) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    answered text;
    dropped bigint;
BEGIN
    -- The row locks wait for answers that are being given.
    EXECUTE format('SELECT FROM %I.feedback_store WHERE name = ANY ($1) ORDER BY name FOR UPDATE', workspace) USING sessions;
    EXECUTE format('WITH gone AS (DELETE FROM %I.feedback_log WHERE session = ANY ($1) RETURNING *) '
                   'SELECT min(session) FROM gone WHERE NOT simulated', workspace) INTO answered USING sessions;
    IF answered IS NOT NULL AND force IS NOT TRUE THEN
        RAISE dependent_objects_still_exist USING
            MESSAGE = format('feedback session "%I.%s" holds a person''s answers', workspace, answered),
            HINT = 'Save what you need from feedback_choices and feedback_triples, then pass force => true.';
    END IF;
    EXECUTE format('DELETE FROM %1$I.proposal_store p USING %1$I.feedback_store s '
                   'WHERE s.name = ANY ($1) AND (p.model, p.doc_key) = (s.model, kgpredict._feedback_key(s.name))',
                   workspace) USING sessions;
    EXECUTE format('DELETE FROM %I.feedback_store WHERE name = ANY ($1)', workspace) USING sessions;
    GET DIAGNOSTICS dropped = ROW_COUNT;
    IF dropped > 0 THEN
        PERFORM kgpredict._delete_unused_parts(workspace);
    END IF;
    RETURN dropped;
END $$;
COMMENT ON FUNCTION _drop_feedback IS 'internal: deletes feedback sessions with their answers and proposals, and counts them';
