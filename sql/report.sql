-- How the reports read a workspace. They run as the caller, and only read, so they work on a standby too.

CREATE FUNCTION _locate(given text, kind text, store text, OUT workspace text, OUT name text)
AS 'MODULE_PATHNAME', 'kgp_locate' LANGUAGE c STABLE;
COMMENT ON FUNCTION _locate IS 'internal: the workspace and name of a model or a session, which must be in that table';

-- In the query, "@." stands for the workspace, $1 is the name and $2 the number. Without rows the result is NULL.
CREATE FUNCTION _report_rows(workspace text, name text, query text, number double precision DEFAULT NULL) RETURNS json
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    result json;
BEGIN
    EXECUTE format('SELECT json_agg(q) FROM (%s) q', replace(query, '@.', quote_ident(workspace) || '.'))
    INTO result USING name, number;
    RETURN result;
END $$;
COMMENT ON FUNCTION _report_rows IS 'internal: the rows of a report''s query, as JSON';

CREATE FUNCTION _report_limit(max_rows integer, total bigint) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF max_rows < 1 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'argument "max_rows" must be at least 1', HINT = 'Pass NULL for no limit.';
    END IF;
    RETURN CASE WHEN total > max_rows THEN
        format('These are the first %s of %s.', kgpredict._shown_count(max_rows), kgpredict._shown_count(total)) END;
END $$;
COMMENT ON FUNCTION _report_limit IS 'internal: checks max_rows, and says if it cuts a table short';
