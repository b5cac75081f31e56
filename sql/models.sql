-- Training, updating, copying and dropping models, and reading their vectors.

CREATE FUNCTION train(model text, triples text, documents text DEFAULT NULL, labels text DEFAULT NULL,
                      method text DEFAULT 'auto', options jsonb DEFAULT '{}', replace boolean DEFAULT false,
                      validation text DEFAULT NULL, start_from text DEFAULT NULL,
                      OUT model text, OUT method text, OUT dim integer, OUT entities integer, OUT relations integer,
                      OUT triples bigint, OUT documents integer, OUT epochs integer, OUT loss real, OUT seconds real,
                      OUT held_out_entities integer, OUT held_out_precision real, OUT held_out_recall real,
                      OUT baseline_precision real, OUT baseline_recall real)
AS 'MODULE_PATHNAME', 'kgp_train' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION train IS 'trains a model on a graph and its texts, and stores it in a workspace';

CREATE FUNCTION update_model(model text, triples text DEFAULT NULL, documents text DEFAULT NULL,
                             labels text DEFAULT NULL, remove_triples text DEFAULT NULL, options jsonb DEFAULT '{}',
                             OUT model text, OUT changed boolean, OUT added_entities integer,
                             OUT added_relations integer, OUT added_triples bigint, OUT removed_triples bigint,
                             OUT added_documents integer, OUT added_labels integer, OUT added_words integer,
                             OUT seconds real)
AS 'MODULE_PATHNAME', 'kgp_update_model' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION update_model IS 'adds triples, documents and labels to a model, or removes triples, without training';

CREATE FUNCTION copy_model(model text, new_name text, replace boolean DEFAULT false) RETURNS text
AS 'MODULE_PATHNAME', 'kgp_copy_model' LANGUAGE c COST 1000000;
COMMENT ON FUNCTION copy_model IS 'copies a model, in its workspace or into another, and returns the copy''s full name';

-- One statement copies every table, so that an update or a training that commits meanwhile cannot mix two versions.
CREATE FUNCTION _copy_model(workspace text, model text, new_workspace text, new_name text) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    copies text;
    model_columns text;
    copied bigint;
BEGIN
    SELECT string_agg(format('%1$I AS (INSERT INTO %2$I.%1$I (part, %4$s) SELECT renamed.new, %4$s '
                             'FROM renamed JOIN %3$I.%1$I ON part = renamed.old)', store, new_workspace, workspace, list),
                      ', ') FILTER (WHERE store <> 'model_store'),
           min(list) FILTER (WHERE store = 'model_store')
    INTO copies, model_columns
    FROM unnest(kgpredict._part_tables() || 'model_store'::text) store,
    LATERAL (SELECT string_agg(quote_ident(attname), ', ') AS list FROM pg_attribute
             WHERE attrelid = format('%I.%I', new_workspace, store)::regclass AND attnum > 0 AND NOT attisdropped
               AND attname <> ALL (CASE store WHEN 'model_store' THEN '{name,version,parts}' ELSE '{part}' END::name[])) a;
    EXECUTE format('WITH original AS (SELECT * FROM %1$I.model_store WHERE name = $1), '
                   'renamed AS (SELECT old, place, gen_random_uuid() AS new '
                   '            FROM original, unnest(parts) WITH ORDINALITY p (old, place)), %3$s '
                   'INSERT INTO %2$I.model_store (name, version, parts, %4$s) '
                   'SELECT $2, gen_random_uuid(), ARRAY(SELECT new FROM renamed ORDER BY place), %4$s FROM original',
                   workspace, new_workspace, copies, model_columns) USING model, new_name;
    GET DIAGNOSTICS copied = ROW_COUNT;
    RETURN copied > 0;
END $$;
COMMENT ON FUNCTION _copy_model IS 'internal: copies a model''s row and its parts; false if there is no such model';

CREATE FUNCTION drop_model(model text, if_exists boolean DEFAULT false, force boolean DEFAULT false) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_drop_model' LANGUAGE c;
COMMENT ON FUNCTION drop_model IS 'removes a model, and says whether there was one';

CREATE FUNCTION _delete_unused_parts(workspace text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    unused uuid;
    store text;
BEGIN
    -- A locked part is being taken up by a feedback session, or deleted by someone else.
    FOR unused IN EXECUTE format('SELECT part FROM %1$I.part_store '
                                 'WHERE part NOT IN (SELECT unnest(parts) FROM %1$I.model_store) AND NOT EXISTS '
                                 '(SELECT FROM %1$I.feedback_store WHERE part IN (trained_part, taught_part)) '
                                 'FOR UPDATE SKIP LOCKED', workspace) LOOP
        BEGIN
            -- Never TRUNCATE: other connections may still be reading these rows under an older snapshot.
            FOREACH store IN ARRAY kgpredict._part_tables() LOOP
                EXECUTE format('DELETE FROM %I.%I WHERE part = $1', workspace, store) USING unused;
            END LOOP;
        EXCEPTION WHEN foreign_key_violation THEN
            CONTINUE; -- a session that began after this transaction's snapshot keeps it
        END;
    END LOOP;
END $$;
COMMENT ON FUNCTION _delete_unused_parts IS 'internal: deletes the parts that no model or session has; nothing else deletes any';

CREATE FUNCTION _delete_model(workspace text, model text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('DELETE FROM %I.model_store WHERE name = $1', workspace) USING model;
    PERFORM kgpredict._delete_unused_parts(workspace);
END $$;
COMMENT ON FUNCTION _delete_model IS 'internal: deletes a model''s row and its parts';

CREATE FUNCTION embed(model text, body text) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_embed' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 10000;
COMMENT ON FUNCTION embed IS 'a text''s vector; NULL if the model knows none of its words';

CREATE FUNCTION entity_embedding(model text, entity text) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_entity_embedding' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED COST 20;
COMMENT ON FUNCTION entity_embedding IS 'a known entity''s vector';

CREATE FUNCTION embed_facts(model text, facts text) RETURNS kgvector
AS 'MODULE_PATHNAME', 'kgp_embed_facts' LANGUAGE c STABLE STRICT COST 10000;
COMMENT ON FUNCTION embed_facts IS 'the vector that best fits an entity''s facts; NULL if there are none';

CREATE FUNCTION similar_entities(model text, body text, k integer DEFAULT 10)
RETURNS TABLE (rank integer, entity text, label text, similarity real)
AS 'MODULE_PATHNAME', 'kgp_similar_entities_to_text' LANGUAGE c STABLE PARALLEL RESTRICTED COST 10000 ROWS 10;
COMMENT ON FUNCTION similar_entities IS 'the known entities that are most like a text';

CREATE FUNCTION _forget_model(workspace text, model text, force boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    store text;
    deleted bigint;
    sessions text[];
BEGIN
    EXECUTE format('SELECT array_agg(name) FROM %I.feedback_store WHERE model = $1', workspace) INTO sessions USING model;
    PERFORM kgpredict._drop_feedback(workspace, sessions, force);
    FOREACH store IN ARRAY ARRAY['triple_judgement_store', 'novelty_example_store', 'relation_example_store',
                                 'proposal_store', 'verdict_store'] LOOP
        EXECUTE format('DELETE FROM %I.%I WHERE model = $1', workspace, store) USING model;
        GET DIAGNOSTICS deleted = ROW_COUNT;
        IF deleted > 0 AND store NOT IN ('proposal_store', 'verdict_store') AND force IS NOT TRUE THEN
            RAISE dependent_objects_still_exist USING
                MESSAGE = format('model "%I.%s" holds work that people did', workspace, model),
                DETAIL = format('Its rows in %s would be lost: %s.', store, deleted),
                HINT = 'Pass force => true to drop them too. train with replace => true keeps them.';
        END IF;
    END LOOP;
END $$;
COMMENT ON FUNCTION _forget_model IS 'internal: deletes a model''s proposals and what people taught it';
