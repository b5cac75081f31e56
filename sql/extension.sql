-- The Makefile joins the files in this folder into the extension's script, starting with this one.
\echo Use "CREATE EXTENSION kgpredict" to load this file. \quit

-- Everything runs with the caller's own privileges, so anyone may call it.
GRANT USAGE ON SCHEMA kgpredict TO PUBLIC;

CREATE FUNCTION build_info(OUT version text, OUT instructions text, OUT blas text)
AS 'MODULE_PATHNAME', 'kgp_build_info' LANGUAGE c STABLE;
COMMENT ON FUNCTION build_info IS 'the release, and the vector instructions and OpenBLAS kernel in use on this server';

CREATE FUNCTION memory_use(OUT cached integer, OUT cached_bytes bigint, OUT working_bytes bigint)
AS 'MODULE_PATHNAME', 'kgp_memory_use' LANGUAGE c;
COMMENT ON FUNCTION memory_use IS 'what this connection holds for loaded models and sessions, and for calls that are running';

CREATE FUNCTION _multiplied() RETURNS bigint
AS 'MODULE_PATHNAME', 'kgp_operations_multiplied' LANGUAGE c;
COMMENT ON FUNCTION _multiplied IS 'internal: the floating-point operations in this connection''s matrix products, for the benchmarks';

CREATE VIEW progress AS
SELECT pid, datname::text AS database, usename::text AS role, part[1] AS task, part[2] AS phase,
       part[3]::real AS percent, part[4]::integer AS seconds_left, query_start AS started_at
FROM pg_catalog.pg_stat_activity,
     pg_catalog.regexp_match(application_name, '^kgpredict (\w+) (\w+) (\d{1,3}\.\d)%(?: (\d{1,9})s left)?$') AS part
WHERE part IS NOT NULL;
COMMENT ON VIEW progress IS 'long work that is running in any connection, and the time left';
GRANT SELECT ON progress TO PUBLIC;
