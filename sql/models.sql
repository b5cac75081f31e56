-- Training and dropping models, and reading their vectors.

CREATE FUNCTION train(model text, triples text, documents text DEFAULT NULL, labels text DEFAULT NULL,
                      method text DEFAULT 'auto', options jsonb DEFAULT '{}', replace boolean DEFAULT false,
                      OUT model text, OUT method text, OUT dim integer, OUT entities integer, OUT relations integer,
                      OUT triples bigint, OUT documents integer, OUT epochs integer, OUT loss real, OUT seconds real,
                      OUT held_out_entities integer, OUT held_out_precision real, OUT held_out_recall real,
                      OUT baseline_precision real, OUT baseline_recall real)
AS 'MODULE_PATHNAME', 'kgp_train' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION train IS 'trains a model on a graph and its texts, and stores it in a workspace';

CREATE FUNCTION drop_model(model text, if_exists boolean DEFAULT false, force boolean DEFAULT false) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_drop_model' LANGUAGE c;
COMMENT ON FUNCTION drop_model IS 'removes a model, and says whether there was one';

CREATE FUNCTION _delete_model(workspace text, model text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    unused uuid[];
    store text;
BEGIN
    EXECUTE format('DELETE FROM %I.model_store WHERE name = $1 RETURNING parts', workspace) INTO unused USING model;
    -- Never TRUNCATE: other connections may still be reading these rows under an older snapshot.
    FOREACH store IN ARRAY ARRAY['entity_store', 'relation_store', 'document_store', 'array_store', 'history_store',
                                 'calibration_store', 'accuracy_store'] LOOP
        EXECUTE format('DELETE FROM %I.%I WHERE part = ANY ($1)', workspace, store) USING unused;
    END LOOP;
END $$;
COMMENT ON FUNCTION _delete_model IS 'internal: deletes a model''s row and its parts';

CREATE FUNCTION embed(model text, body text) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_embed' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 10000;
COMMENT ON FUNCTION embed IS 'a text''s vector; NULL if the model knows none of its words';

CREATE FUNCTION entity_embedding(model text, entity text) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_entity_embedding' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 20;
COMMENT ON FUNCTION entity_embedding IS 'a known entity''s vector';

CREATE FUNCTION similar_entities(model text, body text, k integer DEFAULT 10)
RETURNS TABLE (rank integer, entity text, label text, similarity real)
AS 'MODULE_PATHNAME', 'kgp_similar_entities_to_text' LANGUAGE c STABLE PARALLEL RESTRICTED COST 10000 ROWS 10;
COMMENT ON FUNCTION similar_entities IS 'the known entities that are most like a text';

CREATE FUNCTION _forget_model(workspace text, model text, force boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    store text;
    deleted bigint;
BEGIN
    FOREACH store IN ARRAY ARRAY['triple_judgement_store', 'novelty_example_store', 'proposal_store', 'verdict_store'] LOOP
        EXECUTE format('DELETE FROM %I.%I WHERE model = $1', workspace, store) USING model;
        GET DIAGNOSTICS deleted = ROW_COUNT;
        IF deleted > 0 AND store IN ('triple_judgement_store', 'novelty_example_store') AND force IS NOT TRUE THEN
            RAISE dependent_objects_still_exist USING
                MESSAGE = format('model "%I.%s" holds work that people did', workspace, model),
                DETAIL = format('Its rows in %s would be lost: %s.', store, deleted),
                HINT = 'Pass force => true to drop them too. train with replace => true keeps them.';
        END IF;
    END LOOP;
END $$;
COMMENT ON FUNCTION _forget_model IS 'internal: deletes a model''s proposals and what people taught it';
