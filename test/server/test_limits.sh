#!/usr/bin/env bash
# Past a limit comes a refusal with a hint, also where the system caps the memory. With LONG=1, also what passes 1 GB.
source test/server/harness.sh

export PGOPTIONS='-c search_path=public,kgpredict -c client_min_messages=warning -c statement_timeout=300s'
sql -f test/server/sources.sql

# refusal OPTION...: the error's SQLSTATE, and whether it has a hint.
refusal() {
    local output
    output=$(sql -v VERBOSITY=verbose "$@" 2>&1 || true)
    echo "$(grep -oP '^ERROR:  \K\w+' <<<"$output")$(grep -q '^HINT' <<<"$output" && echo ' hint')"
}
train="SELECT train('m', 'films.triples'"
chain() {
    echo "SELECT n AS head, 1 AS relation, n + 1 AS tail FROM generate_series(1, $1) n"
}
endless='(SELECT generate_series(1, 2000000000) AS n) t'

for option in dim=2048 threads=256; do
    is "$(sql -c "$train, options => jsonb_build_object('${option%=*}', ${option#*=} + 1))" 2>&1 | grep -o 'from 1 to [0-9]*')" \
        "from 1 to ${option#*=}" "the option ${option%=*} is refused with its range"
done
is "$(refusal -c "SELECT cal_start('s', 'SELECT 1 AS doc_id, repeat(''word '', 14000000) AS body', 'q')")" "54000 hint" "one text's size"
is "$(refusal -c "SELECT train('m', 'SELECT 1 AS head, n AS relation, 2 AS tail FROM $endless')")" "54000 hint" "relations"
small=(-c "SET kgpredict.max_memory = '32MB'")
is "$(refusal "${small[@]}" -c "SELECT train('m', 'SELECT n AS head, 1 AS relation, 2 AS tail FROM $endless')")" "53400 hint" \
    "more entities than fit, before their source is read to its end"
is "$(refusal "${small[@]}" -c "SELECT train('m', '$(chain 10000)', options => '{\"dim\": 2048, \"epochs\": 1000000}')")" \
    "53400 hint" "vectors that would not fit, before any training"
is "$(refusal -c "SELECT trr_start('s', 'SELECT 1 AS doc_id, repeat(''a '', 100000) AS body',
    'SELECT 1 AS doc_id, 2 * n AS start_char, 2 * n + 1 AS end_char, n AS entity FROM generate_series(0, 99999) n', 'r', '{a}')")" \
    "53400 hint" "ten thousand million pairs, before any is made"

# The limit on address space stands for any cap that makes the system refuse, such as vm.overcommit_memory = 2.
capped=$CLUSTER/capped
create_server "$capped" "shared_buffers = '8MB'" 'jit = off' 'kgpredict.max_threads = 8'
(ulimit -v $((1024 * 1024)) && control_server "$capped" start)
export PGHOST=$capped
createdb
sql -c 'CREATE EXTENSION kgpredict' -f test/server/sources.sql
is "$(sql -c 'SELECT FROM memory_use()' -c 'SHOW kgpredict.max_memory' | xargs)" 512MB "the default limit follows a cap on the process"
fill_workspace w
is "$(failing_calls w)" "" "under which everything works"
large="SELECT train('m', '$(chain 200000)', options => '{\"dim\": 2048, \"epochs\": 1}')"
is "$(refusal -c "$large")" "53400 hint" "a model that is too large is refused"
is "$(refusal -c "SET kgpredict.max_memory = '100GB'" -c "$large")" "53200 hint" "and also where the setting is too high"

# with_room MB STATEMENT: runs it in a connection that may map so much more, and then sees that the connection still works.
with_room() {
    local pid size output
    open_session
    pid=$(in_session 'SELECT pg_backend_pid() FROM memory_use()')
    size=$(awk '/^VmSize/ { print $2 }' "/proc/$pid/status")
    as_server prlimit --pid "$pid" --as=$(((size + $1 * 1024) * 1024))
    output=$(in_session "$2; SELECT 1")
    grep -oE '^(ERROR:  .*|[0-9]+)$' <<<"$output" | xargs
}
threaded="SELECT entities FROM train('m', '$(chain 5000)', options => '{\"epochs\": 2}', replace => true)"
is "$(with_room 10 "$threaded")" "ERROR: could not load OpenBLAS 1" "no room for OpenBLAS is an error"
is "$(with_room 120 "$threaded")" "ERROR: out of memory 1" "and so is no room for its buffer, which it would wait for without end"
is "$(with_room 300 "$threaded")" "5001 1" "with room for one buffer, fewer threads do the work"
is "$(grep -c 'by signal' "$capped/log" || true)" 0 "nothing crashed"
control_server "$capped" stop

# Made-up files of both kinds of control group, which only this server sees.
if unshare --mount true 2>/dev/null; then
    unshare --mount bash -es "$capped" <<'SCRIPT'
source scripts/cluster.sh
mount -t tmpfs -o mode=755 made-up /sys/fs/cgroup
mkdir /sys/fs/cgroup/memory
echo $((600 << 20)) | tee /sys/fs/cgroup/memory.max >/sys/fs/cgroup/memory/memory.limit_in_bytes
control_server "$1" start
SCRIPT
    is "$(sql -c 'SELECT FROM memory_use()' -c 'SHOW kgpredict.max_memory' | xargs)" 300MB "the default follows a container's cap too"
else
    skip "a container's cap can only be made up by root"
fi
remove_server "$capped"
export PGHOST=$CLUSTER

if ((!${LONG:-0})); then
    skip "models and sessions over 1 GB are tested with LONG=1"
    done_testing
    exit
fi
export PGOPTIONS="$PGOPTIONS -c statement_timeout=0 -c kgpredict.max_memory=10GB"
sql -c "SELECT FROM train('huge', '$(chain 140000)', method => 'transe',
                          options => '{\"dim\": 2000, \"epochs\": 1, \"loss\": \"margin\"}')" \
    -c "SELECT FROM update_model('huge', 'SELECT 0 AS head, 1 AS relation, 1 AS tail')" >/dev/null
is "$(sql -c "SELECT count(*) FROM loss_row('huge', entity_embedding('huge', '0'), '1')" \
    -c "SELECT embedding = entity_embedding('huge', entity) FROM kgp.entity_embeddings WHERE model = 'huge' AND entity = '99999'" \
    -c 'SELECT cached_bytes > 2^30 FROM memory_use()' | xargs)" "140002 t t" "a model whose vectors pass 1 GB trains, updates and loads"
sql -c "SELECT FROM drop_model('huge')" -c 'VACUUM' >/dev/null

sql -c "CREATE TABLE paragraphs AS SELECT n, string_agg('w' || (hashint4(n * 1000 + i) & 1048575), ' ') AS words
        FROM generate_series(0, 999) n, generate_series(1, 400) i GROUP BY n" \
    -c "SELECT FROM cal_start('huge', 'SELECT copy * 1000 + n AS doc_id, CASE WHEN (copy, n) = (379, 999) THEN ''comet '' ELSE '''' END
                                       || words AS body FROM generate_series(0, 379) copy, paragraphs', 'comet')" >/dev/null
is "$(sql -c 'SELECT sum(octet_length(body)) > 2^30 FROM kgp.review_documents' -c "SELECT item FROM cal_next('huge', 1)" \
    -c "SELECT FROM cal_judge('huge', '379999', true)" -c "SELECT count(*) FROM cal_next('huge', 5)" \
    -c 'SELECT cached_bytes > 2^30 FROM memory_use()' | xargs)" "t 379999 5 t" "a session whose texts and features each pass 1 GB works"
sql -d postgres -c "DROP DATABASE $PGDATABASE"

done_testing
