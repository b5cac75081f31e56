#!/usr/bin/env bash
# Who may do what: the three levels, sources, caches, history, and the caller's search_path and names.
source test/server/harness.sh

export PGOPTIONS='-c search_path=kgpredict,public -c client_min_messages=warning'
sql -f test/server/sources.sql -f - <<'SQL'
CREATE ROLE analyst LOGIN;
CREATE ROLE guest LOGIN;
CREATE ROLE stranger LOGIN;
CREATE SCHEMA sandbox AUTHORIZATION analyst;
SQL
set_level() {
    sql -U analyst -c "SELECT grant_access('sandbox', 'guest', '$1')" >/dev/null
}

is "$(sql -c "SELECT proname FROM pg_proc WHERE pronamespace = 'kgpredict'::regnamespace AND proname !~ '^_'
              AND proargnames[1] IN ('model', 'session', 'workspace')" |
    grep -vxFf <(sed -nE 's/^[a-z]+ (\w+)\(.*/\1/p' test/server/calls.txt) || true)" "" "calls.txt lacks no function"

fill_workspace sandbox -U analyst
is "$(failing_calls sandbox -U analyst)" "" "an analyst with only a schema can do everything"
expected=$(answers sandbox -U analyst)

denied=42501
is "$(failing_calls sandbox -U guest)" "$(calls_needing $denied read review write owner)" "without access, nothing works"
set_level write
is "$(failing_calls sandbox -U guest)" "$(calls_needing $denied owner)" "a writer can do all but grant"
set_level review
is "$(failing_calls sandbox -U guest)" "$(calls_needing $denied write owner)" "a lower level replaces it: a reviewer"
set_level read
is "$(failing_calls sandbox -U guest)" "$(calls_needing $denied review write owner)" "and a reader"
is "$(answers sandbox -U guest)" "$expected" "who sees what the owner sees"
sql -U analyst -c "SELECT revoke_access('sandbox', 'guest')" >/dev/null
is "$(failing_calls sandbox -U guest)" "$(calls_needing $denied read review write owner)" "after a revoke, nothing works"
is "$(failure -c 'BEGIN; DROP ROLE guest; ROLLBACK')" "" "and no grant is left"

sql -U analyst -c "CREATE TABLE sandbox.private AS SELECT 1 AS secret"
set_level write
is "$(failure -U guest -c 'TABLE sandbox.private')" "permission denied for table private" "the schema's other tables stay private"
is "$(sql -U guest -c "SELECT * FROM list_access('sandbox')")" "guest|write" "list_access shows the level"
sql -U guest -c "SELECT drop_model('sandbox.' || model, force => true) FROM sandbox.models" \
    -c "SELECT drop_session('sandbox.' || session, force => true) FROM sandbox.cal_sessions" >/dev/null
fill_workspace sandbox -U guest
is "$(sql -c "SELECT DISTINCT role FROM sandbox.cal_history")" guest "a writer can fill a workspace, under its own name"

# History
records=$(sql -c "SELECT name FROM _workspace_relations('sandbox') WHERE is_table AND EXISTS (
    SELECT FROM pg_attribute WHERE attrelid = id AND attacl::text ~ 'guest=a')")
stamps="SELECT DISTINCT format('%s.%s', attrelid::regclass, attname) FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
        WHERE attrelid::regclass::text IN (SELECT 'sandbox.' || string_to_table('$records', E'\n'))
          AND (attidentity <> '' OR pg_get_expr(adbin, adrelid) ~* 'current_user|timestamp')"
is "$(sql -c "$stamps" | grep -cE 'review_log.(id|role|logged_at)|triple_judgement_store.(id|judged_by|judged_at)')" 6 \
    "judgements carry an id, a role and a time"
is "$(sql -c "$stamps AND has_column_privilege('guest', attrelid, attnum, 'INSERT, UPDATE')")" "" \
    "which not even a writer can supply or change"
set_level review
is "$(sql -c "SELECT name FROM _workspace_relations('sandbox') WHERE has_table_privilege('guest', id, 'UPDATE, DELETE, TRUNCATE, TRIGGER')")" \
    "" "a reviewer can overwrite no table or view"
is "$(failure -U guest -c "UPDATE sandbox.review_log SET verdict = 'relevant'"
    failure -U guest -c "UPDATE sandbox.triple_judgement_store SET accepted = true"
    failure -U guest -c "UPDATE sandbox.review_store SET name = 'mine'"
    failure -U guest -c "INSERT INTO sandbox.review_log (session_id, item, action, reviewer, role) VALUES (1, 'x', 'judge', 'x', 'analyst')")" \
    "$(printf 'permission denied for table %s\n' review_log triple_judgement_store review_store review_log)" \
    "nor alter history, nor write as another role"
is "$(sql -U guest -c "SELECT FROM cal_judge('sandbox.westerns', 'film9', true, 'analyst')" \
    -c "SELECT reviewer, role FROM sandbox.cal_judgements WHERE item = 'film9'" | xargs)" "analyst|guest" \
    "a reviewer's name is free, but the role is on record"
found=$(sql -c 'TABLE sandbox.found_triples')
sql -U guest -c "INSERT INTO sandbox.review_passages (session_id, item, edition, rank, head, tail, passage)
                 SELECT session_id, item, 9, 1, 'forged', 'forged', 'forged' FROM sandbox.review_passages WHERE rank = 1"
is "$(sql -c 'TABLE sandbox.found_triples')" "${found:?}" "a passage that is added later does not change what was confirmed"
accepted="SELECT head, relation, tail FROM sandbox.proposed_triples WHERE accepted"
found=$(sql -c "$accepted")
sql -U guest -c "INSERT INTO sandbox.proposal_store (model, doc_key, triple_key, doc_id, head, relation, tail, rank, probability)
                 SELECT model, 'forged', triple_key, '', 'forged', relation, tail, 1, 1 FROM sandbox.triple_judgement_store"
is "$(sql -c "$accepted")" "${found:?}" "nor does a proposal"

# Sources
sql -f - <<'SQL'
CREATE TABLE notes AS SELECT * FROM (VALUES ('open', 'a comet'), ('sealed', 'a comet too')) t (doc_id, body);
CREATE VIEW note_triples WITH (security_invoker) AS SELECT doc_id AS head, 'r' AS relation, 'x' AS tail FROM notes;
GRANT SELECT ON note_triples TO analyst;
SQL
start="SELECT items FROM cal_start('sandbox.notes', 'notes', 'comet')"
is "$(failure -U analyst -c "$start")" "permission denied for table notes" "a source needs the caller's own grant"
sql -c "GRANT SELECT ON notes TO analyst; ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
        CREATE POLICY only_open ON notes USING (doc_id = 'open')"
is "$(sql -U analyst -c "$start" -c "SELECT FROM train('sandbox.notes', 'note_triples')" \
    -c "SELECT entity FROM sandbox.entity_embeddings WHERE model = 'notes' ORDER BY 1" | xargs)" "1 open x" "and obeys row security"

# Caches, in one connection that has loaded everything
open_session
predict="SELECT count(*) FROM predict_triples('sandbox.films', 'a western', 3)"
serve="SELECT count(*) FROM cal_next('sandbox.westerns', 2)"
both() {
    local output
    output=$(in_session "SET ROLE $1; $predict; $serve; RESET ROLE")
    grep -oE '^[0-9]+$|permission denied|does not exist' <<<"$output" | xargs
}
refused="permission denied permission denied"
is "$(both guest)" "3 2" "a model and a session are cached"
is "$(both stranger)" "$refused" "but not for another role"
sql -c "SELECT grant_access('sandbox', 'stranger', 'review')" -c "REVOKE USAGE ON SCHEMA sandbox FROM stranger" >/dev/null
is "$(both guest) $(both stranger)" "3 2 $refused" "nor for one that may read the tables but not use the schema"
in_session "BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL ROLE guest; $predict" >/dev/null
sql -c "SELECT revoke_access('sandbox', 'guest')" >/dev/null
in_session COMMIT
is "$(both guest)" "$refused" "nor after a revoke"
set_level review
sql -c "CREATE FUNCTION peek() RETURNS bigint SECURITY DEFINER LANGUAGE sql AS \$\$$predict\$\$"
is "$(failure -U stranger -c "SELECT peek(), ($predict)")" "permission denied for schema sandbox" "nor within one statement"
both guest >/dev/null
sql -c "ALTER TABLE sandbox.model_store ENABLE ROW LEVEL SECURITY; ALTER TABLE sandbox.review_store ENABLE ROW LEVEL SECURITY"
is "$(both guest)" "does not exist does not exist" "nor once row security hides them"
sql -c "ALTER TABLE sandbox.model_store DISABLE ROW LEVEL SECURITY; ALTER TABLE sandbox.review_store DISABLE ROW LEVEL SECURITY"

# A schema at the head of the search_path, in which every function, operator and catalog is a trap.
sql >/dev/null <<'SQL'
CREATE SCHEMA traps;
SELECT format('CREATE FUNCTION traps.%I(%s) RETURNS %s LANGUAGE plpgsql AS $$BEGIN RAISE division_by_zero; END$$',
              proname, pg_get_function_identity_arguments(oid), prorettype::regtype)
FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace AND prokind IN ('f', 'a') AND pronargs = cardinality(coalesce(proallargtypes, proargtypes))
AND pg_get_function_identity_arguments(oid) !~ 'ORDER BY' AND NOT EXISTS (
    SELECT FROM pg_type WHERE oid = ANY (proargtypes::oid[] || prorettype) AND typtype = 'p'
       AND typname NOT IN ('anyarray', 'anyelement', 'anynonarray', 'anycompatible', 'anycompatiblearray'))
AND (prorettype::regtype::text !~ '^any' OR pg_get_function_identity_arguments(oid) ~ 'any')
\gexec
SELECT format('CREATE OPERATOR traps.%s (LEFTARG = %s, RIGHTARG = %s, FUNCTION = traps.%I)',
              oprname, oprleft::regtype, oprright::regtype, trap.proname)
FROM pg_operator JOIN pg_proc real ON real.oid = oprcode
JOIN pg_proc trap ON (trap.proname, trap.proargtypes, trap.pronamespace) = (real.proname, real.proargtypes, 'traps'::regnamespace)
WHERE oprleft <> 0 AND oprnamespace = 'pg_catalog'::regnamespace
\gexec
SELECT format('CREATE VIEW traps.%I AS SELECT', name)
FROM unnest('{pg_class,pg_attribute,pg_namespace,pg_proc,pg_depend,text,uuid,jsonb,regclass}'::text[]) name
\gexec
SQL
trapped=(-c 'SET search_path = traps, pg_catalog')
is "$(failure "${trapped[@]}" -c "SELECT 'a'::pg_catalog.text = 'b'")" division_by_zero "the traps are set"
is "$(failing_calls sandbox "${trapped[@]}")" "" "the caller's search_path changes nothing in any call"
is "$(failure "${trapped[@]}" -c "SELECT kgpredict.create_workspace('made'), kgpredict.upgrade_workspace('made')")" "" \
    "nor in making a workspace"

# Names that would end a quote, a comment or a placeholder
odd=$'"x""; DROP SCHEMA films; -- \' $$ $1 %s %I @. \\ \n"'
odd_role='o'\''"; %s $$ --'
fill_workspace "$odd"
is "$(failing_calls "$odd")" "" "any workspace's name stays a name"
is "$(sql -v workspace="$odd" -v role="$odd_role" -f - <<'SQL'
CREATE ROLE :"role";
SELECT FROM grant_access(:'workspace', :'role', 'review');
SET ROLE :"role";
SELECT role = current_user, level FROM list_access(:'workspace');
SQL
)" "t|review" "and any role's"

done_testing
