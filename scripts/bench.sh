#!/usr/bin/env bash
# make bench: times the model functions through SQL on a private cluster, then gensim and numpy on the same inputs.
# The graph is WordNet's, or FB15k-237 if DATA names a folder with graphs/fb15k237 (see docs/benchmarks.md).
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

sql() {
    psql -XqAt -v ON_ERROR_STOP=1 "$@"
}

# load TABLE COLUMNS
load() {
    xzcat "$DATA/graphs/fb15k237/$1.tsv.xz" | sql -c "CREATE TABLE all_$1 ($2)" -c "COPY all_$1 FROM STDIN"
}

if [ -n "${PYTHON:-}" ]; then need_packages wordnet-base xz-utils; else need_packages wordnet-base xz-utils python3-gensim; fi
start_cluster
sql -c 'CREATE EXTENSION kgpredict'
if [ -n "${DATA:-}" ]; then
    load triples 'head text, relation text, tail text, split text'
    load documents 'doc_id text, entity text, body text'
    load entities 'entity text, label text'
    sql -c "CREATE TABLE triples AS SELECT * FROM all_triples WHERE split = 'train'" \
        -c "CREATE TABLE tested AS SELECT * FROM all_triples WHERE split = 'test'" \
        -c "CREATE TABLE documents AS SELECT * FROM all_documents WHERE doc_id LIKE '%#1.%'" \
        -c "CREATE TABLE inbox AS SELECT doc_id, body FROM all_documents WHERE doc_id LIKE '%#2.%' AND length(body) > 100 LIMIT 2000" \
        -c 'CREATE TABLE labels AS TABLE all_entities'
else
    sql -f demo/wordnet.sql -c 'CREATE TABLE all_triples AS TABLE wordnet.triples' \
        -c 'CREATE TABLE triples AS TABLE wordnet.known_triples' -c 'CREATE TABLE tested AS TABLE triples LIMIT 2000' \
        -c 'CREATE TABLE documents AS TABLE wordnet.known_documents' -c 'CREATE TABLE labels AS TABLE wordnet.known_labels' \
        -c 'CREATE TABLE inbox AS SELECT doc_id, body FROM wordnet.new_documents'
fi
sql -c ANALYZE -f bench/models.sql
sql -f bench/cancel.sql 2> >(grep -v 57014 >&2) # the code of the cancels that it asks for

# gensim gets the stems without stop words, ready made, so that both train on the same words.
sql -c "SELECT (SELECT string_agg(stem[1], ' ') FROM regexp_split_to_table(body, '\W+') word, ts_lexize('english_stem', word) stem)
        FROM documents" >"$CLUSTER/stems.txt"
read -r entities relations < <(sql -F ' ' -c "SELECT entities, relations FROM kgp.models WHERE model = 'softmax'")
"${PYTHON:-/usr/bin/python3}" bench/model_peers.py "$CLUSTER/stems.txt" "$entities" "$relations"
