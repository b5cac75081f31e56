-- Workspaces: ordinary schemas whose ordinary tables hold the models and sessions. The extension owns no data.

CREATE FUNCTION create_workspace(name text, owner text DEFAULT current_user) RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_create_workspace' LANGUAGE c;
COMMENT ON FUNCTION create_workspace IS 'makes a workspace, in a new or an existing schema; false if it is there already';

-- A subject adds to workspaces by defining functions, which are found by their names:
--
--   _SUBJECT_script()   the statements for its tables and views, with "@." for the schema
--   _SUBJECT_grants()   what reviewers may write (see access.sql)
--
-- Models, proposals and reviews come first, so that other subjects may build on them.
CREATE FUNCTION _subject_functions(suffix text) RETURNS SETOF text STABLE
BEGIN ATOMIC
    SELECT format('kgpredict.%I()', proname)
    FROM pg_catalog.pg_proc, substring(proname::text FROM '^_(\w+)_' || suffix || '$') AS subject
    WHERE pronamespace = to_regnamespace('kgpredict') AND pronargs = 0 AND subject <> 'workspace'
    ORDER BY array_position('{model,proposal,review}', subject), subject;
END;
COMMENT ON FUNCTION _subject_functions IS 'internal: a call of each subject''s function of one kind';

CREATE FUNCTION _workspace_script() RETURNS text LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    script text;
BEGIN
    EXECUTE (SELECT 'SELECT ' || string_agg(call, ' || ') FROM kgpredict._subject_functions('script') call) INTO script;
    RETURN 'CREATE TABLE @.kgpredict_workspace (format integer PRIMARY KEY);
            COMMENT ON TABLE @.kgpredict_workspace IS ''marks this schema as a workspace, and gives its format'';'
        || script;
END $$;
COMMENT ON FUNCTION _workspace_script IS 'internal: the statements that make a workspace';

-- The schema may hold the user's own tables too, so only the script can say which are ours.
CREATE FUNCTION _workspace_relations(workspace text) RETURNS TABLE (name text, id regclass, is_table boolean) STABLE
BEGIN ATOMIC
    SELECT made[2], format('%I.%I', workspace, made[2])::regclass, made[1] = 'TABLE'
    FROM regexp_matches(_workspace_script(), 'CREATE (TABLE|VIEW) @\.(\w+)', 'g') AS made;
END;
COMMENT ON FUNCTION _workspace_relations IS 'internal: the tables and views that make up a workspace';

CREATE FUNCTION _hand_over(workspace text, owner text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    relation regclass;
BEGIN
    FOR relation IN SELECT id FROM kgpredict._workspace_relations(workspace) LOOP
        EXECUTE format('ALTER TABLE %s OWNER TO %I', relation, owner);
    END LOOP;
END $$;
COMMENT ON FUNCTION _hand_over IS 'internal: gives a workspace''s tables and views to a role';

CREATE FUNCTION _build_workspace(workspace text, owner text, format_version integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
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
    IF NOT coalesce(has_schema_privilege(to_regnamespace(quote_ident(workspace)), 'CREATE'),
                    has_database_privilege(current_database(), 'CREATE')) THEN
        RAISE insufficient_privilege USING MESSAGE = format('permission denied to create the workspace "%s"', workspace),
            DETAIL = 'That takes CREATE on the schema, or on the database for a new schema.',
            HINT = format('Use a schema of your own, or ask an administrator to run kgpredict.create_workspace(''NAME'', %L).', owner);
    END IF;
    -- IF NOT EXISTS would need CREATE on the database even where the schema exists.
    IF to_regnamespace(quote_ident(workspace)) IS NULL THEN
        EXECUTE format('CREATE SCHEMA %I AUTHORIZATION %I', workspace, owner);
    END IF;
    EXECUTE replace(kgpredict._workspace_script(), '@.', quote_ident(workspace) || '.');
    EXECUTE format('INSERT INTO %I.kgpredict_workspace VALUES ($1)', workspace) USING format_version;
    PERFORM kgpredict._hand_over(workspace, owner);
EXCEPTION WHEN duplicate_table OR duplicate_object THEN
    RAISE duplicate_table USING MESSAGE = format('schema "%s" cannot become a workspace', workspace),
        DETAIL = format('A name that it needs is taken: %s.', SQLERRM),
        HINT = 'Rename that object, or use another schema.';
END $$;
COMMENT ON FUNCTION _build_workspace IS 'internal: makes a workspace''s schema, tables and views';

CREATE FUNCTION _require_owner(workspace text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner text := (SELECT pg_get_userbyid(c.relowner) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                   WHERE n.nspname = workspace AND c.relname = 'kgpredict_workspace');
BEGIN
    -- Anyone else's GRANT or REVOKE would only warn, and change nothing.
    IF NOT pg_has_role(owner, 'USAGE') THEN
        RAISE insufficient_privilege USING MESSAGE = format('must be owner of workspace "%s"', workspace),
            DETAIL = format('It belongs to role "%s".', owner);
    END IF;
    RETURN owner;
END $$;
COMMENT ON FUNCTION _require_owner IS 'internal: a workspace''s owner, whose privileges the caller must have';

CREATE FUNCTION upgrade_workspace(name text DEFAULT 'kgp') RETURNS boolean
AS 'MODULE_PATHNAME', 'kgp_upgrade_workspace' LANGUAGE c;
COMMENT ON FUNCTION upgrade_workspace IS 'brings a workspace to this release''s format; false if it is there already';

-- A release that raises the format to N defines _upgrade_to_N(), which returns statements like a subject's script.
CREATE FUNCTION _upgrade_workspace(workspace text, old_format integer, new_format integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    owner text := kgpredict._require_owner(workspace);
    script text;
BEGIN
    -- Every call reads this table first, so the lock waits for those that are running and holds up new ones.
    EXECUTE format('LOCK TABLE %I.kgpredict_workspace', workspace);
    FOR step IN old_format + 1 .. new_format LOOP
        IF to_regprocedure(format('kgpredict.%I()', '_upgrade_to_' || step)) IS NULL THEN
            RAISE feature_not_supported USING
                MESSAGE = format('workspace "%s" cannot be upgraded from format %s', workspace, step - 1),
                HINT = 'If a newer kgpredict was installed, run ALTER EXTENSION kgpredict UPDATE first.';
        END IF;
        EXECUTE format('SELECT kgpredict.%I()', '_upgrade_to_' || step) INTO script;
        EXECUTE replace(script, '@.', quote_ident(workspace) || '.');
    END LOOP;
    EXECUTE format('UPDATE %I.kgpredict_workspace SET format = $1', workspace) USING new_format;
    PERFORM kgpredict._hand_over(workspace, owner);
    PERFORM kgpredict._grant_level(workspace, role, level) FROM kgpredict._granted_levels(workspace);
END $$;
COMMENT ON FUNCTION _upgrade_workspace IS 'internal: runs the upgrade steps, and extends each role''s access to what they made';
