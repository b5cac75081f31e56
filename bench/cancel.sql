-- How long train takes to stop: it is given a statement_timeout at many points of its run, and the worst delay counts.
-- It runs after bench/models.sql, whose tables, models and function report it uses.
CREATE TEMP TABLE stops (method text, allowed double precision, started timestamptz, stopped timestamptz);
\set ON_ERROR_STOP off
\set VERBOSITY sqlstate
SELECT format('INSERT INTO stops VALUES (%L, %s, clock_timestamp())', method, allowed),
       format('SET statement_timeout = %s', round(1000 * allowed)),
       format('SELECT FROM kgpredict.train(''stopped'', ''triples'', ''documents'', ''labels'', %L, replace => true)', method),
       'RESET statement_timeout', 'UPDATE stops SET stopped = clock_timestamp() WHERE stopped IS NULL'
FROM kgp.models, unnest('{0.002,0.01,0.03,0.1,0.2,0.5,0.8}'::double precision[]) share, round((seconds * share)::numeric, 3) allowed
WHERE model IN ('softmax', 'kade', 'auto') \gexec
\set ON_ERROR_STOP on
SELECT report(format('cancelling train, worst of %s', count(*)), 1000 * max(extract(epoch FROM stopped - started) - allowed), 'ms') FROM stops;
