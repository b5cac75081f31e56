#!/usr/bin/env bash
# Nothing is lost in a dump, a restore, a rename, or when the extension is dropped.
source test/server/harness.sh

export PGOPTIONS='-c client_min_messages=warning'
sql -c "CREATE ROLE keeper LOGIN CREATEDB; CREATE ROLE colleague LOGIN; ALTER DATABASE $PGDATABASE OWNER TO keeper"
sql -U keeper -f test/server/sources.sql
fill_workspace kgp -U keeper
sql -U keeper -c "SELECT kgpredict.grant_access('kgp', 'colleague', 'review')" \
    -c "SELECT FROM kgpredict.cal_next('kgp.westerns', 2, 'away')" >/dev/null
expected=$(answers kgp && upcoming kgp)

# goes_on DATABASE DESCRIPTION
goes_on() {
    is "$(answers kgp -d "$1" -U keeper && upcoming kgp -d "$1" -U keeper)" "$expected" "$2 gives the same answers and items"
    is "$(failing_calls kgp -d "$1" -U keeper)" "" "and every call works, with no key collision"
    is "$(failing_calls kgp -d "$1" -U colleague)" "$(calls_needing 42501 write owner)" "and a reviewer is still a reviewer"
}

new_database() {
    createdb -U keeper "$1"
    sql -d "$1" -c 'CREATE EXTENSION kgpredict'
}

createdb -U keeper from_script
pg_dump -U keeper | sql -d from_script >/dev/null
goes_on from_script "the owner's plain dump"

pg_dump -U keeper -Fd -j2 -f "$CLUSTER/parallel.dump"
createdb -U keeper in_parallel
pg_restore --exit-on-error -j4 -d in_parallel "$CLUSTER/parallel.dump"
goes_on in_parallel "a parallel restore"

new_database alone
pg_dump -U keeper -Fc -n kgp | pg_restore --exit-on-error -U keeper -d alone
sql -d alone -f test/server/sources.sql
goes_on alone "one workspace that its owner restores elsewhere"

sql -d alone -U keeper -c 'ALTER SCHEMA kgp RENAME TO moved'
is "$(answers moved -d alone && upcoming moved -d alone)" "$expected" "a workspace can be renamed"

# What an earlier release stored. The file is never made again once its format has been released.
for dump in test/fixtures/format-*.sql.gz; do
    name=$(basename "$dump" .sql.gz)
    new_database "$name"
    gzip -dc "$dump" | sql -d "$name" >/dev/null
    sql -d "$name" -f test/server/sources.sql -c "SELECT kgpredict.upgrade_workspace('kept')" >/dev/null
    is "$(sql -d "$name" -f test/fixtures/kept.sql)" "$(cat "${dump%.sql.gz}.out")" "$name opens with all that it held"
    is "$(failing_calls kept -d "$name")" "" "and every call works on it"
done

# The vectors are of the extension's type, so they go with it. What people did stays.
judged="SELECT count(*), md5(string_agg(t, '' ORDER BY t)) FROM
        (SELECT j::text FROM kgp.cal_history j UNION ALL SELECT p::text FROM kgp.proposed_triples p) u (t)"
before=$(sql -c "$judged" && upcoming kgp)
is "$(failure -c 'DROP EXTENSION kgpredict')" "cannot drop extension kgpredict because other objects depend on it" \
    "the extension is not dropped from under a workspace by accident"
sql -c 'DROP EXTENSION kgpredict CASCADE' -c 'CREATE EXTENSION kgpredict'
is "$(sql -c "$judged" && upcoming kgp)" "$before" "and with CASCADE, judgements stay and reviews go on"

done_testing
