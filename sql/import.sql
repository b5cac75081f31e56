-- Loading CSV and TSV files that COPY would refuse or misread. docs/loading.md is the manual.

CREATE FUNCTION _csv_columns(content text, options jsonb) RETURNS text[]
AS 'MODULE_PATHNAME', 'kgp_csv_columns' LANGUAGE c STABLE;
COMMENT ON FUNCTION _csv_columns IS 'internal: the names of a file''s columns';

CREATE FUNCTION _csv_rows(content text, options jsonb) RETURNS TABLE (line bigint, fields text[])
AS 'MODULE_PATHNAME', 'kgp_csv_rows' LANGUAGE c STABLE ROWS 10000;
COMMENT ON FUNCTION _csv_rows IS 'internal: a file''s rows';

-- It keeps the caller's search_path, by which the table is found or made.
CREATE FUNCTION import_csv(name text, content text, options jsonb DEFAULT '{}', OUT rows bigint, OUT columns text)
LANGUAGE plpgsql AS $$
DECLARE
    names text[] := kgpredict._csv_columns(content, options);
    target text;
    unknown text;
    fields text;
BEGIN
    IF name IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'argument "name" must not be NULL';
    END IF;
    target := (SELECT string_agg(quote_ident(part), '.') FROM unnest(parse_ident(name)) part);
    IF to_regclass(target) IS NULL THEN
        EXECUTE format('CREATE TABLE %s (%s)', target, (SELECT string_agg(format('%I text', n), ', ') FROM unnest(names) n));
    END IF;
    -- The casts leave out a column's length, so that a value that is too long is an error and is not cut short.
    SELECT string_agg(quote_ident(a.attname), ', ' ORDER BY f.number),
           string_agg(format('fields[%s]::%s', f.number, format_type(a.atttypid, -1)), ', ' ORDER BY f.number),
           min(f.header) FILTER (WHERE a.attname IS NULL)
    INTO columns, fields, unknown
    FROM unnest(names) WITH ORDINALITY f (header, number)
    LEFT JOIN LATERAL (
        SELECT attname, atttypid FROM pg_catalog.pg_attribute
        WHERE attrelid = to_regclass(target) AND attnum > 0 AND NOT attisdropped
          AND lower(translate(attname, ' -', '__')) = lower(translate(f.header::name, ' -', '__'))
        ORDER BY attname = f.header::name DESC LIMIT 1) a ON true;
    IF unknown IS NOT NULL THEN
        RAISE undefined_column USING MESSAGE = format('table %s has no column "%s"', target, unknown),
            DETAIL = format('The file''s columns are %s.', array_to_string(names, ', ')),
            HINT = 'Load it into a new table, or name its columns with the option "columns" and pass "skip": 1 for a header.';
    END IF;
    EXECUTE format('INSERT INTO %s (%s) SELECT %s FROM kgpredict._csv_rows($1, $2)', target, columns, fields)
    USING content, options;
    GET DIAGNOSTICS rows = ROW_COUNT;
END $$;
COMMENT ON FUNCTION import_csv IS 'loads the text of a CSV or TSV file into a table, which it makes from the header if need be';
