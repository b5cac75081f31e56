-- Calls of every public function, on the workspace w: with good arguments, and with one odd one at a time.

-- Takes the call back, and returns "ok" or its error.
CREATE FUNCTION outcome(call text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE 'SELECT FROM ' || call;
    RAISE 'ok' USING ERRCODE = 'KG000';
EXCEPTION WHEN OTHERS THEN
    RETURN CASE SQLSTATE WHEN 'KG000' THEN '' ELSE SQLSTATE || ' ' END || SQLERRM;
END $$;

-- The first whose patterns match a function and its argument counts. An argument that has none keeps its default.
CREATE TABLE good_values (number serial, function text, argument text, value text);
INSERT INTO good_values (function, argument, value) VALUES
    ('^train$', 'model', 'w.fresh'), ('^train$', 'options', '{"dim": 2, "epochs": 1}'), ('^train$', 'documents', NULL),
    ('train_relations|novelty_features', 'model', 'w.paper'), ('', 'model', 'w.films'), ('', 'new_name', 'w.fresh'),
    ('_start', 'session', 'w.fresh'), ('feedback', 'session', 'w.sunset'), ('pair|add_doc', 'session', 'w.makers'),
    ('', 'session', 'w.westerns'), ('', 'workspace', 'w'), ('workspace', 'name', 'w'), ('', 'name', 'loaded'),
    ('train_relations', 'documents', 'films.documents'), ('', 'documents', 'films.inbox'), ('', 'triples', 'films.triples'),
    ('link', 'labels', 'films.labels'), ('', 'mentions', 'films.inbox_mentions'), ('', 'examples', 'films.examples'),
    ('', 'facts', 'films.hints'), ('feedback', 'truth', 'films.news'), ('', 'truth', 'films.inbox'),
    ('cal_simulate', 'options', '{"after_judgements": true}'), ('feedback', 'entity', 'noon'), ('', 'entity|head', 'film1'),
    ('', 'relation', 'genre'), ('feedback', 'direction', 'out'), ('', 'tail', 'western'), ('', 'body|query', 'a western'),
    ('mask', 'label', 'western'), ('', 'embedding', '[1,0,0,0,0,0,0,0]'), ('', 'item', 'film6'), ('', 'items', '{film6}'),
    ('many', 'relevant', '{t}'), ('', 'relevant|accepted|force', 't'), ('', 'keywords', '{western}'), ('', 'a|b', '1'),
    ('', 'total_relevant', '20'), ('', 'role', 'pg_monitor'), ('', 'level', 'read'), ('', 'content', E'a\n1');

CREATE TABLE odd_values (type regtype, value text);
INSERT INTO odd_values SELECT type::regtype, unnest(list || NULL::text) FROM (VALUES
    ('text', ARRAY['', ' ', '.', 'w.', '"', 'SELECT', 'TABLE pg_am', '%s%n$1\', U&'\FEFF\0301\+01F642', repeat('é.', 3000)]),
    ('integer', '{0,-1,1,2147483647,-2147483648}'), ('double precision', '{0,-1,1,5e-324,1e308,NaN,Infinity,-Infinity}'),
    ('boolean', '{t,f}'), ('jsonb', ARRAY['null', '[]', '7', '{"": {}}', '{"threads": [1]}', '{"seed": 1e400}']),
    ('text[]', ARRAY['{}', '{NULL}', '{""}', '{{film6},{film7}}', '[-5:-5]={film6}']), ('boolean[]', ARRAY['{}', '{NULL}', '{{t}}']),
    ('kgvector', ARRAY['[0]', '[0,0,0,0,0,0,0,0]', '[3e38,-3e38,0,0,0,0,0,0]', '[1e-45,0,0,0,0,0,0,0]'])) t (type, list);

CREATE VIEW arguments AS
SELECT proname AS function, name, type, good.value, good.number IS NOT NULL AS is_given
FROM pg_proc, unnest(proargtypes::regtype[], proargnames[:pronargs]) a (type, name)
LEFT JOIN LATERAL (SELECT * FROM good_values g WHERE proname ~ g.function AND name ~ ('^(' || argument || ')$') ORDER BY number LIMIT 1) good ON true
WHERE pronamespace = 'kgpredict'::regnamespace AND proname !~ '^_' AND proargtypes[0] = 'text'::regtype;

CREATE FUNCTION call_of(wanted text, odd_name text, odd_value text) RETURNS text STABLE RETURN (
    SELECT format('%s(%s)', wanted, string_agg(format('%I => %L', name, CASE name WHEN odd_name THEN odd_value ELSE value END), ', '))
    FROM arguments WHERE function = wanted::name AND (is_given OR name = odd_name));

CREATE TABLE good_calls AS SELECT call_of(function, NULL, NULL) AS call FROM arguments GROUP BY function;
CREATE TABLE odd_calls AS SELECT call_of(function, name, o.value) AS call FROM arguments JOIN odd_values o USING (type);
