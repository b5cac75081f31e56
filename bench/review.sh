#!/usr/bin/env bash
# Measures the figures of docs/review-figures.md on a private cluster:
#     bench/review.sh topics|stopping FOLDER...     folders of document reviews
#     bench/review.sh relations|ablation|head_start FOLDER [RELATION,...]
# A folder holds xz-compressed tables in COPY's text format, with the columns given below. The peers need scikit-learn and
# the ablation's tokens need spaCy, in the Python that PYTHON names; without them those lines are left out.
set -euo pipefail
top=$(dirname "$(dirname "$(readlink -f "$0")")")
: "${PYTHON:=python3}"

sql() {
    psql -XqAt -v ON_ERROR_STOP=1 "$@"
}

fresh_database() {
    export PGDATABASE=review_bench PGOPTIONS='-c client_min_messages=warning'
    dropdb --if-exists "$PGDATABASE"
    createdb "$PGDATABASE"
    sql -c 'CREATE EXTENSION kgpredict' -f "$top/bench/review.sql"
}

# load FILE COLUMNS
load() {
    local table
    table=$(basename "$1")
    xzcat "$1.tsv.xz" | sql -c "CREATE TABLE $table ($2)" -c "COPY $table FROM STDIN" -c "ANALYZE $table"
}

# for_topics EXPRESSION FOLDER...
for_topics() {
    local folder
    for folder in "${@:2}"; do
        fresh_database
        load "$folder/documents" 'doc_id text, body text'
        load "$folder/topics" 'topic text, query text'
        load "$folder/qrels" 'topic text, doc_id text'
        sql -c "SELECT $1 FROM topics"
    done
}

has_module() {
    "$PYTHON" -c "import $1" 2>/dev/null
}

bench_topics() {
    for_topics "review_topic(topic, '{}')" "$@"
    ! has_module sklearn || OMP_NUM_THREADS=1 "$PYTHON" "$top/bench/review_peers.py" "$@"
}

bench_stopping() {
    for_topics 'stop_topic(topic)' "$@"
}

# measure_relations OPTIONS [TOKENS]
measure_relations() {
    sql -v names="$relations" -v options="$1" -v tokens="${2:-}" <<<"
        SELECT review_relations(string_to_array(NULLIF(:'names', ''), ','), :'options', NULLIF(:'tokens', ''))"
}

load_relations() {
    relations=${2:-}
    fresh_database
    load "$1/documents" 'doc_id text, body text'
    load "$1/mentions" 'doc_id text, start_char integer, end_char integer, entity text, entity_type text'
    load "$1/truth" 'head text, relation text, tail text'
    load "$1/relations" 'relation text, label text, head_type text, tail_type text, description text, aliases text'
}

bench_relations() {
    load_relations "$@"
    measure_relations '{}'
}

bench_ablation() {
    local name
    bench_relations "$@"
    for name in shape between context names related; do measure_relations "{\"without\": \"$name\"}"; done
    for name in keyword_pool bmi autotar; do measure_relations "{\"strategy\": \"$name\"}"; done
    has_module spacy || return 0
    sql -c 'COPY documents TO STDOUT (FORMAT csv)' | "$PYTHON" "$top/examples/review_spacy.py" "$CLUSTER/spacy"
    sql -c 'CREATE TABLE tokens (doc_id text, start_char integer, end_char integer, lemma text, pos text, dep text,
                                 head_start_char integer)' -c 'COPY tokens FROM STDIN (FORMAT csv)' <"$CLUSTER/spacy/tokens.csv"
    measure_relations '{}' tokens
    for name in lemmas pos dependencies; do measure_relations "{\"without\": \"$name\"}" tokens; done
}

bench_head_start() {
    local share
    load_relations "$@"
    sql -f "$top/bench/head_start.sql"
    for share in 0.1 0.5 NULL; do
        sql -v names="$relations" <<<"SELECT measure_head_start(string_to_array(NULLIF(:'names', ''), ','), $share, '{2,3}')"
    done
}

if [ $# -lt 2 ] || [ "$(type -t "bench_$1")" != function ]; then
    sed -n '2,6s/^# //p' "$0" >&2
    exit 2
fi
pushd "$top" >/dev/null
source scripts/packages.sh
source scripts/cluster.sh
need_packages xz-utils
start_cluster
popd >/dev/null
"bench_$1" "${@:2}"
