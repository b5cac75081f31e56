#!/usr/bin/env bash
# More than one server: a hot standby, and a source whose partitions lie on two others.
source test/server/harness.sh

export PGOPTIONS='-c search_path=public,kgpredict -c client_min_messages=warning'
primary=$CLUSTER/primary standby=$CLUSTER/standby
start_server primary
export PGHOST=$primary
sql -c 'CREATE EXTENSION kgpredict' -f test/server/sources.sql
fill_workspace w

as_server mkdir "$standby"
as_server "$(mirrored --bindir)/pg_basebackup" -R -c fast --no-sync -D "$standby/data"
configure_server "$standby" 'hot_standby_feedback = on'
control_server "$standby" start
catch_up() {
    await "SELECT pg_last_wal_replay_lsn() >= '$(sql -c 'SELECT pg_current_wal_lsn()')'" -h "$standby"
}
catch_up
is "$(answers w -h "$standby")" "$(answers w)" "a standby predicts the same, and has the same views"
is "$(failing_calls w -h "$standby")" "$(calls_needing 25006 review write owner)" \
    "all that reads works there, and the rest is refused as a write"

# One connection stays on the standby throughout, with the model in its cache.
PGHOST=$standby open_session
predicted="SELECT md5(string_agg(p::text, '')) FROM predict_triples('w.films', 'Noon is a musical made by Elm Yard.') p"
earlier=$(in_session "$predicted")
# follows DESCRIPTION STATEMENT
follows() {
    local now
    sql -c "$2" >/dev/null
    catch_up
    now=$(sql -c "$predicted")
    is "$(in_session "$predicted") $([ "$now" = "$earlier" ] || echo changed)" "$now changed" "it follows $1"
    earlier=$now
}
follows "an update" "SELECT FROM update_model('w.films', 'films.news', 'films.inbox')"
follows "a retrain" "SELECT FROM train('w.films', 'films.triples', 'films.documents', options => '{\"dim\": 5, \"epochs\": 2}',
                                       replace => true)"
sql -c "SELECT FROM cal_judge('w.westerns', 'film8', true)" >/dev/null
catch_up
expected=$(answers w && upcoming w)
is "$(answers w -h "$standby")" "$(answers w)" "and so do the views and a review's status"
remove_server "$primary"
control_server "$standby" promote
is "$(answers w -h "$standby" && upcoming w -h "$standby")" "$expected" "once it is promoted, the reviews go on there"
remove_server "$standby"

export PGHOST=$CLUSTER
sql -f test/server/sources.sql -c 'CREATE EXTENSION postgres_fdw' \
    -c 'CREATE TABLE triples (LIKE films.triples) PARTITION BY RANGE (head)' \
    -c 'CREATE TABLE documents (LIKE films.documents) PARTITION BY RANGE (entity)'
# shard NAME BOUNDS
shard() {
    start_server "$1"
    sql -h "$CLUSTER/$1" -c 'CREATE TABLE triples (head text, relation text, tail text)' \
        -c 'CREATE TABLE documents (entity text, doc_id text, body text)'
    sql <<SQL
CREATE SERVER $1 FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '$CLUSTER/$1', dbname '$PGDATABASE', async_capable 'on', fetch_size '7');
CREATE USER MAPPING FOR CURRENT_USER SERVER $1;
CREATE FOREIGN TABLE triples_$1 PARTITION OF triples FOR VALUES $2 SERVER $1 OPTIONS (table_name 'triples');
CREATE FOREIGN TABLE documents_$1 PARTITION OF documents FOR VALUES $2 SERVER $1 OPTIONS (table_name 'documents');
SQL
}
shard east "FROM (MINVALUE) TO ('film3')"
shard west "FROM ('film3') TO (MAXVALUE)"
sql -c 'INSERT INTO triples TABLE films.triples' -c 'INSERT INTO documents TABLE films.documents'
is "$(for server in east west; do sql -h "$CLUSTER/$server" -c 'SELECT count(*) FROM triples'; done | xargs)" "75 111" \
    "the triples lie on two other servers"

options='{"dim": 8, "epochs": 2, "threads": 1}'
sql -c "SELECT FROM train('remote', 'triples', 'documents', options => '$options')" \
    -c "SELECT FROM train('local', 'films.triples', 'films.documents', options => '$options')" >/dev/null
is "$(sql -c "SELECT p FROM predict_triples('remote', 'a western by Blue Gate') p")" \
    "$(sql -c "SELECT p FROM predict_triples('local', 'a western by Blue Gate') p")" "and train the same model as local ones"
is "$(sql -c "SELECT items FROM cal_start('remote', 'documents', 'western')")" 60 "a review reads them too"
remove_server "$CLUSTER/west"
is "$(failure -c "SELECT train('remote', 'triples', replace => true)") $(sql -c "SELECT triples FROM kgp.models WHERE model = 'remote'")" \
    'could not connect to server "west" 186' "with a server down, training fails and the earlier model stays"
remove_server "$CLUSTER/east"

done_testing
