#!/usr/bin/env bash
# make reproduce: runs the paper's experiments on a private cluster, prints its tables, and draws its plots in
# build/reproduce. DATA names a folder with graphs/fb15k237 and graphs/wn18rr (see docs/paper.md).
# K is the number of entities taken out, and EPOCHS those of the paper's settings.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

if [ ! -d "${DATA:-}/graphs/fb15k237" ] || [ ! -d "$DATA/graphs/wn18rr" ]; then
    echo "Usage: make reproduce DATA=FOLDER, where FOLDER has graphs/fb15k237 and graphs/wn18rr." >&2
    exit 2
fi

sql() {
    psql -Xq -v ON_ERROR_STOP=1 -v k="${K:-200}" -v epochs="${EPOCHS:-1000}" "$@"
}

# load GRAPH TABLE COLUMNS
load() {
    xzcat "$DATA/graphs/$1/$2.tsv.xz" | sql -c "CREATE TABLE $1.$2 ($3)" -c "COPY $1.$2 FROM STDIN"
}

need_packages xz-utils
start_cluster
sql -f reproduce/measures.sql
for graph in fb15k237 wn18rr; do
    sql -c "CREATE SCHEMA $graph"
    load $graph triples 'head text, relation text, tail text, split text'
    load $graph entities 'entity text, label text'
    load $graph documents 'doc_id text, entity text, body text'
    sql -v graph=$graph -f reproduce/experiments.sql
done
mkdir -p build/reproduce
sql -f reproduce/report.sql | tee build/reproduce/tables.txt
echo "The plots are in build/reproduce. It took $((SECONDS / 60)) minutes and $((SECONDS % 60)) seconds."
