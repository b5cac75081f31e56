-- Access to a workspace, as plain grants.
--
--   read     SELECT on every table and view
--   review   also what each subject's _SUBJECT_grants() lists
--   write    also INSERT, UPDATE and DELETE on every table. A table that reviewers add to is a record of who did what,
--            so there a writer gains only DELETE, and cannot supply a role or a time either.

CREATE FUNCTION grant_access(workspace text, role text, level text) RETURNS void
AS 'MODULE_PATHNAME', 'kgp_grant_access' LANGUAGE c;
COMMENT ON FUNCTION grant_access IS 'sets a role''s access to a workspace: read, review or write';

CREATE FUNCTION revoke_access(workspace text, role text) RETURNS void
AS 'MODULE_PATHNAME', 'kgp_revoke_access' LANGUAGE c;
COMMENT ON FUNCTION revoke_access IS 'takes away a role''s access to a workspace';

CREATE FUNCTION list_access(workspace text DEFAULT 'kgp') RETURNS TABLE (role text, level text)
AS 'MODULE_PATHNAME', 'kgp_list_access' LANGUAGE c STABLE ROWS 10;
COMMENT ON FUNCTION list_access IS 'the roles that were granted access to a workspace, and their levels';

CREATE FUNCTION _level(workspace text, role text) RETURNS text STABLE
RETURN CASE WHEN has_table_privilege(role, format('%I.model_store', workspace), 'INSERT') THEN 'write'
            WHEN has_any_column_privilege(role, format('%I.review_log', workspace), 'INSERT') THEN 'review'
            WHEN has_table_privilege(role, format('%I.model_store', workspace), 'SELECT') THEN 'read' END;
COMMENT ON FUNCTION _level IS 'internal: the level that a role has in effect, through other roles too';

-- The grants are the only record of a level, so they cannot disagree with one, and a dump carries it.
CREATE FUNCTION _granted_levels(workspace text) RETURNS TABLE (role text, level text) STABLE
BEGIN ATOMIC
    SELECT CASE grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(grantee)::text END,
           CASE WHEN bool_or(relname = 'model_store' AND privilege_type = 'INSERT') THEN 'write'
                WHEN bool_or(relname = 'review_log' AND privilege_type = 'INSERT') THEN 'review' ELSE 'read' END
    FROM pg_catalog.pg_class c
    LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attname = 'verdict',
    aclexplode(c.relacl || a.attacl)
    WHERE relnamespace = to_regnamespace(quote_ident(workspace)) AND relname IN ('model_store', 'review_log')
      AND grantee <> relowner
    GROUP BY grantee
    HAVING count(DISTINCT relname) FILTER (WHERE privilege_type = 'SELECT') = 2;
END;
COMMENT ON FUNCTION _granted_levels IS 'internal: the level that each role was granted by name';

CREATE FUNCTION _grant_level(workspace text, role text, level text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    relation regclass;
    is_store boolean;
    for_review text;
BEGIN
    FOR relation, is_store, for_review IN EXECUTE format(
        $sql$SELECT r.id, r.is_table AND name <> 'kgpredict_workspace', g.privileges
             FROM kgpredict._workspace_relations($1) r LEFT JOIN (%s) g (name, privileges) USING (name)$sql$,
        (SELECT string_agg('SELECT * FROM ' || call, ' UNION ALL ') FROM kgpredict._subject_functions('grants') call))
        USING workspace
    LOOP
        EXECUTE format('GRANT %s ON %s TO %I', concat_ws(', ', 'SELECT',
            CASE WHEN level <> 'read' THEN for_review END,
            CASE WHEN level <> 'write' OR NOT is_store THEN NULL
                 WHEN for_review LIKE '%INSERT%' THEN 'DELETE' ELSE 'INSERT, UPDATE, DELETE' END),
            relation, role);
    END LOOP;
END $$;
COMMENT ON FUNCTION _grant_level IS 'internal: adds a level''s privileges on the tables and views';

CREATE FUNCTION _set_schema_usage(workspace text, role text, wanted boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    schema_id oid := to_regnamespace(quote_ident(workspace));
BEGIN
    IF NOT has_schema_privilege(schema_id, 'USAGE WITH GRANT OPTION') THEN
        IF wanted AND NOT has_schema_privilege(role, schema_id, 'USAGE') THEN
            RAISE insufficient_privilege USING MESSAGE = format('role "%s" may not use schema "%s"', role, workspace),
                HINT = format('Ask the schema''s owner to run GRANT USAGE ON SCHEMA %I TO %I.', workspace, role);
        END IF;
    ELSIF wanted THEN
        EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', workspace, role);
    -- Where the schema holds anything else, the role may need it for that.
    ELSIF NOT EXISTS (SELECT classid, objid FROM pg_depend WHERE (refclassid, refobjid) = ('pg_namespace'::regclass, schema_id)
                      EXCEPT SELECT 'pg_class'::regclass, id FROM kgpredict._workspace_relations(workspace)
                      EXCEPT SELECT classid, objid FROM pg_depend WHERE deptype = 'i')
          AND role <> (SELECT pg_get_userbyid(nspowner) FROM pg_namespace WHERE oid = schema_id) THEN
        EXECUTE format('REVOKE USAGE ON SCHEMA %I FROM %I', workspace, role);
    END IF;
END $$;
COMMENT ON FUNCTION _set_schema_usage IS 'internal: lets a role into a workspace''s schema, or shuts it out';

CREATE FUNCTION _set_access(workspace text, role text, level text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF role = kgpredict._require_owner(workspace) THEN
        RAISE invalid_grant_operation USING MESSAGE = format('role "%s" owns workspace "%s"', role, workspace),
            DETAIL = 'An owner always has full access.';
    END IF;
    EXECUTE format('REVOKE ALL ON %s FROM %I CASCADE',
                   (SELECT string_agg(id::text, ', ') FROM kgpredict._workspace_relations(workspace)), role);
    PERFORM kgpredict._set_schema_usage(workspace, role, level IS NOT NULL);
    IF level IS NOT NULL THEN
        PERFORM kgpredict._grant_level(workspace, role, level);
    END IF;
    IF kgpredict._level(workspace, role) IS DISTINCT FROM level THEN
        RAISE WARNING 'role "%" still has % access to workspace "%"', role, kgpredict._level(workspace, role), workspace
            USING DETAIL = 'It is a superuser, or has that access through another role or through PUBLIC.',
                  HINT = 'list_access shows the roles that were granted it.';
    END IF;
END $$;
COMMENT ON FUNCTION _set_access IS 'internal: replaces a role''s privileges by a level''s, or by none';
