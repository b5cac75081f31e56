#!/usr/bin/env bash
# ALTER EXTENSION UPDATE, upgrade_workspace, and pg_upgrade.
source test/server/harness.sh

export PGOPTIONS='-c client_min_messages=warning'
sql -f test/server/sources.sql -c 'CREATE ROLE upgrader LOGIN; CREATE ROLE helper LOGIN; CREATE SCHEMA w AUTHORIZATION upgrader'
fill_workspace w -U upgrader
sql -c "SELECT kgpredict.grant_access('w', 'helper', 'review')" >/dev/null
expected=$(answers w)

# A made-up format 0, which lacked a table and a view, and a release whose script brings the step from it to format 1.
release=$(sql -c "SELECT extversion FROM pg_extension WHERE extname = 'kgpredict'")
script=$(mirrored --sharedir)/extension/kgpredict--$release--next.sql
cat >"$script" <<'SQL'
CREATE FUNCTION _upgrade_to_1() RETURNS text IMMUTABLE
RETURN substring(_workspace_script() FROM 'CREATE TABLE @.review_keywords [^;]*;')
    || 'INSERT INTO @.review_keywords OVERRIDING SYSTEM VALUE TABLE @.old_keywords; DROP TABLE @.old_keywords;
        ALTER TABLE @.review_keywords ALTER id RESTART 100;'
    || substring(_workspace_script() FROM 'CREATE VIEW @.cal_keywords [^;]*;');
SQL
sql -U upgrader -c 'CREATE TABLE w.old_keywords AS TABLE w.review_keywords; DROP TABLE w.review_keywords CASCADE;
                    UPDATE w.kgpredict_workspace SET format = 0'
upgrade="SELECT kgpredict.upgrade_workspace('w')"
is "$(failing_calls w | grep -v ' 0A000 ')" "" "an older format is refused"
is "$(failure -c "$upgrade")" 'workspace "w" cannot be upgraded from format 0' "and waits for the extension's update"
sql -c "ALTER EXTENSION kgpredict UPDATE TO 'next'"
rm "$script"
is "$(failure -U helper -c "$upgrade")" 'must be owner of workspace "w"' "only its owner can upgrade it"
is "$(sql -c "$upgrade" -c "$upgrade" | xargs)" "t f" "which happens once"
is "$(answers w -U helper)" "$expected" "and changes no answer"
is "$(failing_calls w -U upgrader)" "" "what a superuser's upgrade made belongs to the workspace's owner"
is "$(failing_calls w -U helper)" "$(calls_needing 42501 write owner)" "and each role's level covers it"

if [ "${POSTGRES:-15}" = 15 ]; then
    skip "pg_upgrade is tested with POSTGRES=16 and later"
    done_testing
    exit
fi
old=$CLUSTER/old new=$CLUSTER/new
export PGHOST=$old
(
    # Both come from one source: pg_upgrade can fail on any table if the old server has patches that the new one lacks.
    fetch_installation 15
    install_extension
    start_server old
    sql -c 'CREATE EXTENSION kgpredict; CREATE ROLE helper LOGIN' -f test/server/sources.sql
    fill_workspace w
    sql -c "SELECT kgpredict.grant_access('w', 'helper', 'review')" -c 'CREATE INDEX ON w.entity_store (embedding)' >/dev/null
    { answers w && upcoming w; } >"$old/answers"
    mirrored --bindir >"$old/programs"
    control_server "$old" stop
)
create_server "$new"
as_server env -C "$new" "$(mirrored --bindir)/pg_upgrade" --no-sync -b "$(cat "$old/programs")" -B "$(mirrored --bindir)" \
    -d "$old/data" -D "$new/data" >"$new/report" ||
    { tail "$new/report" "$new"/data/pg_upgrade_output.d/*/log/pg_upgrade_dump_*.log >&2 && exit 1; }
control_server "$new" start
export PGHOST=$new
is "$(answers w && upcoming w)" "$(cat "$old/answers")" "pg_upgrade from 15 to $POSTGRES keeps every answer and the next items"
is "$(failing_calls w)" "" "and every call works"
is "$(failing_calls w -U helper)" "$(calls_needing 42501 write owner)" "and a reviewer is still a reviewer"
fill_workspace later
is "$(failing_calls later)" "" "and so does a new workspace"
remove_server "$new"

done_testing
