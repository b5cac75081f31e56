-- Workspaces: ordinary schemas whose ordinary tables hold the models and sessions. The extension owns no data.

CREATE FUNCTION create_workspace(name text, owner text DEFAULT current_user) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_create_workspace' LANGUAGE c;
COMMENT ON FUNCTION create_workspace IS 'makes a workspace, in a new or an existing schema; false if it is there already';

-- Each subject's file supplies the statements for its own tables and views, with "@." for the schema.
CREATE FUNCTION _workspace_script() RETURNS text LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN 'CREATE TABLE @.kgpredict_workspace (format integer PRIMARY KEY);
            COMMENT ON TABLE @.kgpredict_workspace IS ''marks this schema as a workspace, and gives its format'';'
        || kgpredict._model_script() || kgpredict._proposal_script() || kgpredict._review_script();
END $$;
COMMENT ON FUNCTION _workspace_script IS 'internal: the statements that make a workspace';

CREATE FUNCTION _build_workspace(workspace text, owner text, format_version integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    schema_id oid := to_regnamespace(quote_ident(workspace));
    earlier oid[] := ARRAY(SELECT oid FROM pg_class WHERE relnamespace = schema_id);
    made regclass;
BEGIN
    -- Every bare name resolves to kgp, so whoever owns it sees everyone's models.
    IF workspace = 'kgp' AND NOT pg_has_role('pg_database_owner', 'USAGE') THEN
        RAISE insufficient_privilege USING MESSAGE = 'permission denied to create the workspace "kgp"',
            DETAIL = 'Only the database''s owner or a superuser can make the default workspace.',
            HINT = 'Put a schema of your own before the name, as in ''my_schema.my_model''.';
    END IF;
    IF workspace IN ('kgpredict', 'information_schema') OR workspace LIKE 'pg\_%' THEN
        RAISE reserved_name USING MESSAGE = format('schema "%s" cannot be a workspace', workspace),
            HINT = 'Use a bare name, or a schema of your own.';
    END IF;
    -- IF NOT EXISTS would need CREATE on the database even where the schema exists.
    IF schema_id IS NULL THEN
        EXECUTE format('CREATE SCHEMA %I AUTHORIZATION %I', workspace, owner);
    END IF;
    EXECUTE replace(kgpredict._workspace_script(), '@.', quote_ident(workspace) || '.');
    EXECUTE format('INSERT INTO %I.kgpredict_workspace VALUES ($1)', workspace) USING format_version;
    FOR made IN SELECT oid FROM pg_class WHERE relnamespace = to_regnamespace(quote_ident(workspace))
                AND relkind IN ('r', 'v') AND oid <> ALL (earlier) AND owner <> current_user LOOP
        EXECUTE format('ALTER TABLE %s OWNER TO %I', made, owner);
    END LOOP;
EXCEPTION WHEN duplicate_table OR duplicate_object THEN
    RAISE duplicate_table USING MESSAGE = format('schema "%s" cannot become a workspace', workspace),
        DETAIL = format('A name that it needs is taken: %s.', SQLERRM),
        HINT = 'Rename that object, or use another schema.';
END $$;
COMMENT ON FUNCTION _build_workspace IS 'internal: makes a workspace''s schema, tables and views';
