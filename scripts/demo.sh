#!/usr/bin/env bash
# make demo: runs the scripts in demo/ on a private cluster.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

need_packages wordnet-base
echo "Building kgpredict and starting a private cluster"
start_cluster
psql -Xq -v ON_ERROR_STOP=1 -P pager=off -P footer=off -c 'CREATE EXTENSION kgpredict' \
    -f demo/wordnet.sql -f demo/entities.sql -f demo/review.sql -f demo/reports.sql

echo "The graph is in the schema wordnet, and the results are in the views of the schema kgp."
if [ -t 0 ] && [ -t 1 ]; then
    echo "While this waits, open psql on them from another terminal:"
    echo "    $([ "$(id -u)" != 0 ] || echo 'sudo ')$(command -v psql) -h $PGHOST -p $PGPORT -U $PGUSER"
    read -r -p "Type psql to open it here, or press Enter to remove the cluster: " answer || true
    [ "$answer" != psql ] || psql
else
    echo "Run make demo in a terminal to open psql on them before the cluster is removed."
fi
