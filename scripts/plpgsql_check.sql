-- Fails if plpgsql_check finds an error or a warning in any of the extension's PL/pgSQL functions.
CREATE EXTENSION kgpredict;
CREATE EXTENSION plpgsql_check;

DO $$
DECLARE
    findings text := (
        SELECT string_agg(format('%s line %s: %s', p.proname, c.lineno, c.message), E'\n')
        FROM pg_proc p, plpgsql_check_function_tb(p.oid, fatal_errors => false, extra_warnings => true) c
        WHERE p.pronamespace = 'kgpredict'::regnamespace AND p.prorettype <> 'trigger'::regtype
          AND p.prolang = (SELECT oid FROM pg_language WHERE lanname = 'plpgsql'));
BEGIN
    ASSERT findings IS NULL, findings;
END $$;
