-- Fuzzes what is stored. An input is a list of edits to the rows of the workspace w, which the calls in fuzz.calls then
-- meet. They may give any error but an internal one.
--
-- An edit has 16 bytes: 2 choose a value, 1 a way to change it, 3 a place in it, 1 a length, 1 a call, and 8 are data.

CREATE SCHEMA fuzz;
CREATE PROCEDURE fuzz.run(target text, seconds integer, arguments text) AS 'kgpredict', 'kgp_fuzz' LANGUAGE c;

CREATE TABLE fuzz.calls (target text, call text);
INSERT INTO fuzz.calls VALUES
    ('model', $$predict_triples('w.films', 'Title3 is a western made by Blue Gate. It tells of a hero.', 5, 'Dusk')$$),
    ('model', $$classify_novelty('w.films', 'Title7 is a western made by Blue Gate.', 'Title7')$$),
    ('model', $$similar_entities('w.films', 'a comedy')$$),
    ('model', $$rank_triples('w.films', embed('w.films', 'a comedy'), options => '{"bm25": true}')$$),
    ('model', $$loss_stats('w.graph', entity_embedding('w.graph', 'film1'))$$),
    ('model', $$evaluate_links('w.films', 'SELECT * FROM films.triples LIMIT 2')$$),
    ('model', $$propose('w.films', 'SELECT ''dusk'' AS doc_id, ''a musical by Fox Tower'' AS body')$$),
    ('model', $$complete_entity('w.films', 'film2', 5, 'a comedy'), relation_confidence('w.films', 'genre')$$),
    ('model', $$update_model('w.films', 'SELECT ''film1'' AS head, ''cites'' AS relation, ''noon'' AS tail',
                'SELECT ''noon'' AS entity, ''Noon, a sequel of Title1'' AS body', 'SELECT ''noon'' AS entity, ''Noon'' AS label',
                'SELECT * FROM films.triples LIMIT 1')$$),
    ('model', $$classify_novelty('w.paper', 'a western'), predict_triples('w.paper', 'a western'), feedback_next('w.sunset')$$),
    ('model', $$predict_triples('w.starspace', 'a western'), rank_triples('w.complex', entity_embedding('w.complex', 'film1'))$$),
    ('model', $$feedback_next('w.sunrise')$$),
    ('session', $$feedback_choose('w.sunrise', 'genre', 'out'), feedback_next('w.sunset')$$),
    ('session', $$cal_next('w.westerns', 3, 'ann'), cal_status('w.westerns')$$),
    ('session', $$cal_next('w.makers', 3, 'bob'), cal_status('w.makers')$$),
    ('session', $$cal_undo('w.makers'), cal_add_pair('w.makers', 'film1', 'comedy'), cal_remove_keywords('w.makers', '{made by}')$$),
    ('session', $$cal_simulate('w.westerns', 'SELECT ''film8'' AS doc_id', 3, '{"after_judgements": true}'),
                  cal_recall_at('w.westerns', 1, 5, 15)$$),
    ('session', $$cal_add_documents('w.makers', 'SELECT 1 AS doc_id, ''A comedy, B'' AS body',
                  'SELECT 1 AS doc_id, * FROM (VALUES (0, 1, ''film0'', ''film''), (2, 8, ''comedy'', ''genre''))
                   t (start_char, end_char, entity, entity_type)')$$);
DELETE FROM fuzz.calls WHERE target <> :'target';

-- The values to edit: every array, and each column in the first few rows of the other tables.
CREATE TABLE fuzz.cells (number integer GENERATED ALWAYS AS IDENTITY (MINVALUE 0) PRIMARY KEY,
                         relation regclass, row_id tid, name text, type text);
SELECT format('INSERT INTO fuzz.cells (relation, row_id, name, type) SELECT %L, ctid, %L, %L FROM %1$s '
              'ORDER BY ctid DESC LIMIT %4$s', r.id, attname, atttypid::regtype,
              CASE attname WHEN 'bytes' THEN 1000 ELSE 5 END)
FROM kgpredict._workspace_relations('w') r JOIN pg_attribute ON attrelid = r.id AND attnum > 0 AND attidentity = '' AND attgenerated = ''
WHERE r.is_table AND r.name ~ '^(review|feedback)_' = (:'target' = 'session') AND r.name !~ '^(history|calibration|accuracy)_'
\gexec

-- The owner of a workspace can drop these.
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)
FROM pg_constraint WHERE connamespace = 'w'::regnamespace AND contype IN ('c', 'f')
\gexec
SELECT format('ALTER TABLE %s ALTER %I DROP NOT NULL', relation, name)
FROM fuzz.cells JOIN pg_index ON indrelid = relation AND indisprimary
JOIN pg_attribute ON (attrelid, attname) = (relation, name) AND attnum <> ALL (indkey) GROUP BY relation, name
\gexec

CREATE FUNCTION fuzz.number(bytes bytea) RETURNS bigint IMMUTABLE
RETURN ('x' || lpad(encode(bytes, 'hex'), 16, '0'))::bit(64)::bigint;

-- An expression for the new value. %I is the old one.
CREATE FUNCTION fuzz.new_value(type text, way integer, place bigint, data bytea) RETURNS text IMMUTABLE
RETURN CASE
    WHEN way = 1 THEN 'NULL'
    WHEN type IN ('bytea', 'text') THEN format(CASE way
        WHEN 2 THEN 'substr(%%1$I, 1, %s %%%% (length(%%1$I) + 1))'
        WHEN 3 THEN '%%1$I || %2$s'
        WHEN 4 THEN '%2$s'
        WHEN 5 THEN 'overlay(%%1$I PLACING %2$s FROM %1$s %%%% (length(%%1$I) + 1) + 1 FOR 8)'
        ELSE 'overlay(%%1$I PLACING %2$s FROM %1$s %%%% greatest(length(%%1$I) - length(%2$s) + 1, 1) + 1)' END,
        place, format(CASE type WHEN 'text' THEN 'convert_from(%L, ''UTF8'')' ELSE '%L::bytea' END, data))
    WHEN type IN ('integer', 'bigint', 'real') THEN
        format(CASE WHEN way < 8 THEN '%s' WHEN way < 11 THEN '-(%s)' ELSE '%%I + %s %%%% 9 - 4' END, fuzz.number(data))
    WHEN type = 'jsonb' THEN format('%%1$I || jsonb_build_object((ARRAY(SELECT jsonb_object_keys(%%1$I)))[%s], %s)',
        place % 24 + 1, CASE WHEN way < 12 THEN fuzz.number(data)::text WHEN way < 14 THEN 'NULL' ELSE
        quote_literal(('{dm,l1,margin,simple,bmi,autotar,keyword_pool}'::text[])[way % 2 + place / 24 % 6 + 1]) END)
    WHEN type LIKE '%[]' THEN
        CASE WHEN way < 6 THEN '%1$I || %1$I' WHEN way < 9 THEN 'array_append(%I, NULL)' WHEN way < 11 THEN 'ARRAY[%I]'
             ELSE format('%%I[%s:%s]', place % 4, place / 4 % 4) END
    WHEN type LIKE '%kgvector' THEN format('array_fill(%s::real, ''{%s}'')::kgvector', fuzz.number(data), place % 9 + 1)
    WHEN type LIKE 'timestamp%' THEN quote_literal(('{infinity,-infinity,294276-12-31}'::text[])[way % 3 + 1])
    WHEN type = 'boolean' THEN 'NOT %I'
    ELSE 'gen_random_uuid()' END;

CREATE PROCEDURE fuzz.try(input bytea) LANGUAGE plpgsql AS $$
DECLARE
    calls text[] := ARRAY(SELECT call FROM fuzz.calls);
    cell_count integer := (SELECT max(number) + 1 FROM fuzz.cells);
    edit bytea;
    cell fuzz.cells;
    statement text;
BEGIN
    BEGIN
        FOR start IN 1 .. length(input) - 15 BY 16 LOOP
            edit := substr(input, start, 16);
            SELECT * INTO cell FROM fuzz.cells WHERE number = (fuzz.number(substr(edit, 1, 2)) % cell_count)::integer;
            statement := CASE get_byte(edit, 2) % 16 WHEN 0 THEN format('DELETE FROM %s', cell.relation) ELSE
                format('UPDATE %s SET %I = ', cell.relation, cell.name) ||
                format(fuzz.new_value(cell.type, get_byte(edit, 2) % 16, fuzz.number(substr(edit, 4, 3)),
                                      substr(edit, 9, get_byte(edit, 6) % 8 + 1)), cell.name) END;
            RAISE DEBUG '% WHERE ctid = %', statement, cell.row_id;
            EXECUTE statement || ' WHERE ctid = $1' USING cell.row_id;
        END LOOP;
        IF get_byte(edit, 6) >= 192 THEN
            DELETE FROM w.review_arrays; -- the features are then made from the documents
        END IF;
        IF edit IS NOT NULL THEN
            statement := 'SELECT FROM ' || calls[get_byte(edit, 7) % cardinality(calls) + 1];
            RAISE DEBUG '%', statement;
            EXECUTE statement;
        END IF;
    EXCEPTION WHEN OTHERS THEN
        IF SQLSTATE = 'XX000' OR SQLSTATE = '42601' THEN
            RAISE;
        END IF;
    END;
    ROLLBACK;
END $$;

-- A call that fails on an undamaged workspace would test nothing.
BEGIN;
SELECT 'SELECT FROM ' || call FROM fuzz.calls
\gexec
ROLLBACK;

-- The first inputs: a small change to each array with each call, and to each other value with some call.
SELECT 'seed ' || encode(int2send(number::smallint) || '\x0c00000100'::bytea || set_byte('\x00', 0, call)
                         || '\x0100000000000000'::bytea, 'base64')
FROM fuzz.cells, (SELECT count(*)::integer FROM fuzz.calls) c (calls), generate_series(0, calls - 1) call
WHERE name = 'bytes' OR call = number % calls;
